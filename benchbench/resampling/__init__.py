"""Permutation tests, rotation tests and their p-values."""
