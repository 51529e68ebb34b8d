"""Figures, tables and pages generated from evaluated results."""
