"""Kill a worker and its descendants when its supervisor exits, even by SIGKILL.

This file runs as a script, once per worker. It is a separate process because a thread in the worker
could not run while a plugin holds the GIL.
"""

import os
import signal
import sys
from contextlib import suppress

import psutil


def list_process_tree(pid: int) -> list[psutil.Process]:
    """Return the process `pid` followed by its descendants, or an empty list if it has exited."""
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        return [root, *root.children(recursive=True)]
    return []


def kill_process_tree(pid: int) -> None:
    for process in list_process_tree(pid):
        with suppress(psutil.Error):
            process.kill()
    if sys.platform != "win32":
        # The process group also contains orphaned descendants.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.stdin.read()  # blocks until the supervisor's end of the pipe is closed
    kill_process_tree(int(sys.argv[1]))
