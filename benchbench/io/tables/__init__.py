"""Parse delimited tables into rows of strings, or into ids and numeric columns."""
