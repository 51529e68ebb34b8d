"""Plan, execute, store and evaluate a benchmark run."""
