"""The command line. Commands import the library only when they run, so that `--help` is quick."""

import io
import logging
import sys

from benchbench.model.errors import InputError

_TYPER_INTERRUPTED = 130


def main() -> None:
    """Run the command line. Exit with 0 on success, 2 for bad input, and 1 otherwise."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Escape characters that the output encoding lacks, as stderr does.
        sys.stdout.reconfigure(errors="backslashreplace")
    logging.basicConfig(format="%(message)s")
    try:
        from benchbench.cli.app import app

        app()
    except (KeyboardInterrupt, SystemExit) as signal:
        if isinstance(signal, SystemExit) and signal.code != _TYPER_INTERRUPTED:
            raise
        print("Stopped by Ctrl-C.", file=sys.stderr)
        sys.exit(1)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        location = f"{error.filename}: " if error.filename else ""
        print(f"error: {location}{error.strerror or error}", file=sys.stderr)
        sys.exit(1)
