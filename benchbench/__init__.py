"""Benchmark gene set enrichment methods on simulated and real data."""

import lazy_loader

__version__ = "0.2.0"

# __init__.pyi lists the public names. They are imported on first use, so that `benchbench --help`
# imports no numerical library.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
