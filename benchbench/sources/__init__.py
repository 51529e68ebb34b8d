"""Source plugins, which produce datasets with their gene sets and ground truth."""
