"""Convert a plugin's exception to an error that names the plugin and its source line."""

import sysconfig
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from benchbench.model.errors import InputError, PluginError
from benchbench.plugins.plugin import Plugin
from benchbench.utils.paths import PACKAGE_DIRECTORY


@contextmanager
def wrap_plugin_errors(plugin: Plugin) -> Iterator[None]:
    """Reraise any exception of a plugin that runs in the main process as a `PluginError`."""
    try:
        yield
    except InputError:
        raise
    except (Exception, SystemExit) as error:
        reason = describe_error(error)
        raise PluginError(f"the {plugin.kind} {plugin.name} failed: {reason}") from error


def describe_error(error: BaseException) -> str:
    """Format `error` with the innermost traceback frame that lies in the user's code."""
    if isinstance(error, InputError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    library_directories = [
        PACKAGE_DIRECTORY,
        *(Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib")),
    ]
    user_frames = [
        frame
        for frame in frames
        if not frame.filename.endswith(".pyx")  # compiled libraries give relative paths
        and not any(
            Path(frame.filename).is_relative_to(directory) for directory in library_directories
        )
    ]
    innermost_frame = (user_frames or frames)[-1]
    return f"{type(error).__name__}: {error} ({innermost_frame.filename}:{innermost_frame.lineno})"
