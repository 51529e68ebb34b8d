"""Readers for input files, and writers for result tables."""
