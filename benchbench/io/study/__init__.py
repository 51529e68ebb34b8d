"""Load and validate a user's study: expression matrix, samples, design, gene ids and sets."""
