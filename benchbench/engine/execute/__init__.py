"""Compute missing results in supervised worker processes, locally or on a cluster."""
