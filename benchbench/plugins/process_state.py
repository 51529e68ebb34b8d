"""Restore process-wide state that a plugin changed, so that it cannot affect the next plugin."""

import os
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO

import numpy as np


@contextmanager
def restore_process_state() -> Iterator[None]:
    """Restore the output streams, the working directory and the warning filters on exit."""
    stdout = sys.stdout
    stderr = sys.stderr
    filters = list(warnings.filters)
    working_directory = os.getcwd()  # noqa: PTH109 (a hot path, and Path.cwd is slower)
    try:
        with np.errstate():
            yield
    finally:
        sys.stdout, sys.stderr = _reopen_stream(stdout, 1), _reopen_stream(stderr, 2)
        with suppress(OSError):
            os.chdir(working_directory)
        if warnings.filters != filters:
            # Other new filters stay: a library sets them once, when it is imported.
            warnings.filters[:] = [  # type: ignore[index]
                entry for entry in warnings.filters if entry[0] != "error" or entry in filters
            ]


def _reopen_stream(stream: TextIO, descriptor: int) -> TextIO:
    """Return `stream`, or a new one on its still open descriptor if it was closed."""
    if not getattr(stream, "closed", False):
        return stream
    return open(descriptor, "w", 1, stream.encoding, "backslashreplace", closefd=False)
