"""Evaluator plugins, which compute performance metrics from method results."""
