"""Compute metrics from stored results, and apply decision rules to them."""
