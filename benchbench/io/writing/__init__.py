"""Atomic file writes, directory locks and table writers."""
