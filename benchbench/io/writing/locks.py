"""Lock a directory against concurrent runs."""

import errno
from contextlib import AbstractContextManager
from pathlib import Path

from benchbench.model.errors import InputError

_LOCKS_UNSUPPORTED_ERRNOS = (errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP, errno.ENOTSUP)


def acquire_lock(lock_file: Path, directory: Path) -> AbstractContextManager[object]:
    """Lock `directory` through `lock_file` until the returned context exits."""
    from filelock import FileLock, Timeout

    try:
        # A soft lock would outlive a killed run, and does not exclude a run that uses `flock`.
        return FileLock(lock_file, timeout=0, fallback_to_soft=False).acquire()
    except Timeout:
        raise InputError(
            f"another run is writing to {directory}. Wait for it, or choose another directory."
        ) from None
    except (OSError, NotImplementedError) as error:
        if isinstance(error, OSError) and error.errno not in _LOCKS_UNSUPPORTED_ERRNOS:
            raise
        raise InputError(
            f"{directory} is on a file system without locks, so two runs could overwrite each "
            "other there. Use `--out` to choose a directory on another disk, such as your home or "
            "a local one, or ask the administrator to enable locks (on Lustre, the mount option "
            "`flock`)."
        ) from None
