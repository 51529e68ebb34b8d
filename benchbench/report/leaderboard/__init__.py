"""Render a leaderboard as tables, sentences and plots."""
