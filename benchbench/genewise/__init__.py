"""Per-gene statistics and transforms, batched over genes."""
