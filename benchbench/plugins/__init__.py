"""The one registry of plugins: what they declare, and how they are found."""
