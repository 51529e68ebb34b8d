"""Analysis plugins: downstream analyses of per-sample scores."""
