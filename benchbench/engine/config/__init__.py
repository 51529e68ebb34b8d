"""Read a YAML config and validate it against the plugins' signatures."""
