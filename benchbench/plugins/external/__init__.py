"""Adapters that run R functions and external commands as methods."""
