"""Render results as HTML, Markdown, LaTeX and terminal text."""
