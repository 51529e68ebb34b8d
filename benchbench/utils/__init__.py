"""Utilities that know nothing of gene sets."""
