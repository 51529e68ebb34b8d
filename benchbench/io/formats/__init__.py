"""Readers for file formats other than plain delimited tables."""
