"""Method plugins: gene set tests and per-sample gene set scores."""
