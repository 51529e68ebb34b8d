"""Subprocess options and shell quoting that differ between Windows and POSIX."""

import re
import shlex
import subprocess
import sys
from collections.abc import Iterable
from typing import Any

IS_WINDOWS = sys.platform == "win32"

_CREATE_NEW_PROCESS_GROUP = 0x200  # `subprocess` defines it only on Windows
_WINDOWS_SAFE_ARGUMENT = re.compile(r"[\w./\\:-]+")


def get_detach_options() -> dict[str, Any]:
    """Return the `Popen` keywords that keep the terminal's Ctrl-C from reaching a child."""
    if IS_WINDOWS:
        return {"creationflags": _CREATE_NEW_PROCESS_GROUP}
    return {"start_new_session": True}


def format_shell_command(arguments: Iterable[str]) -> str:
    """Return a command line for a POSIX shell or, on Windows, for cmd.exe."""
    return " ".join(map(_quote_for_windows if IS_WINDOWS else shlex.quote, arguments))


def _quote_for_windows(argument: str) -> str:
    if _WINDOWS_SAFE_ARGUMENT.fullmatch(argument):
        return argument
    # `list2cmdline` quotes only an argument with whitespace, but `&`, `(` and `,` need quotes too.
    return '"' + subprocess.list2cmdline([f" {argument}"]).removeprefix('" ')
