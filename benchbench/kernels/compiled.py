"""Decorators that compile functions with numba."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, cast

from numba import njit
from numba.core import event


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile on first use, with a disk cache, no GIL, and numpy's division-by-zero semantics.

    numba does not invalidate its cache when a callee in another file changes, so a kernel may call
    only kernels of its own file.
    """
    return _compile_function(function, fastmath=False)


def reduction_kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile like `kernel`, and allow sums to be reassociated so that they vectorise."""
    return _compile_function(function, fastmath={"reassoc", "contract", "nsz"})


def _compile_function[F: Callable[..., Any]](function: F, fastmath: Any) -> F:
    dispatcher: Any = njit(nogil=True, error_model="numpy", fastmath=fastmath)(function)
    # Without a writable cache directory, as in a container, each process compiles again.
    with suppress(RuntimeError, AttributeError):  # the latter under NUMBA_DISABLE_JIT
        dispatcher.enable_caching()
    return cast(F, dispatcher)


class _CompileNotice(event.Listener):
    """Log once that kernels are being compiled, to explain the delay of the first call."""

    has_logged = False

    def on_start(self, event: Any) -> None:
        if not self.has_logged and event.data["dispatcher"].py_func.__module__.startswith(
            "benchbench."
        ):
            self.has_logged = True
            logging.getLogger("benchbench").warning(
                "Compiling for this machine: a few seconds, once for each method."
            )

    def on_end(self, event: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())
