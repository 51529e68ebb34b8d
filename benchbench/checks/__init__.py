"""Conformance checks for built-in and third-party methods."""
