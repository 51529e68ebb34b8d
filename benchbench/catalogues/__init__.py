"""Catalogues of studies and gene sets: schema, downloads, converters and ground truth."""
