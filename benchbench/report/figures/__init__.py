"""Figure plugins."""
