"""Enumerate the trials of a run, derive their keys, and check that they can be generated."""
