"""Timings and real-data comparisons. reports/performance.md says how to run them."""
