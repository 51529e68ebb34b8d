"""Reproduce published benchmarks: parse, evaluate and report their claims."""
