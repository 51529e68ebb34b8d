"""Download files with pinned checksums into the cache.

A file is moved to its cache path atomically, after its checksum is verified. A failure therefore
leaves no partial file, and processes can share a cache without locks.
"""

import gzip
import hashlib
import os
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Literal
from urllib.parse import unquote, urlsplit

from benchbench.io.protection import declare_inputs
from benchbench.io.writing.atomic import replace_atomically
from benchbench.model.errors import AbsentFileError, InputError, UnavailableError
from benchbench.utils.paths import get_cache_directory

Algorithm = Literal["sha256", "git_blob"]


@dataclass(frozen=True)
class RemoteFile:
    """A public file, pinned by its SHA-256 or its git blob id."""

    url: str
    checksum: str
    algorithm: Algorithm = "sha256"

    @property
    def name(self) -> str:
        return PurePosixPath(urlsplit(self.url).path).name

    @property
    def cache_path(self) -> Path:
        return get_cache_directory() / "downloads" / f"{self.checksum[:16]}-{self.name}"

    def is_intact(self) -> bool:
        return self.cache_path.is_file() and self.matches_checksum(self.cache_path)

    def matches_checksum(self, path: Path) -> bool:
        return compute_file_checksum(path, self.algorithm) == self.checksum


def compute_file_checksum(path: Path, algorithm: Algorithm = "sha256") -> str:
    if algorithm == "git_blob":
        digest = hashlib.sha1(b"blob %d\0" % path.stat().st_size, usedforsecurity=False)
    else:
        digest = hashlib.sha256()
    with path.open("rb") as file:
        return hashlib.file_digest(file, lambda: digest).hexdigest()


def download(remote: RemoteFile) -> Path:
    """Return the cache path of a file, downloading it first if it is missing or corrupt."""
    declare_inputs(remote.cache_path)
    if remote.is_intact():
        return remote.cache_path
    location = _resolve_location(remote)
    if isinstance(location, Path) and not location.is_file():
        raise AbsentFileError(
            f"{remote.name} is not in BENCHBENCH_MIRROR: {location} does not exist."
        )
    with write_cache_file(remote.cache_path) as temporary_path:
        if isinstance(location, Path):
            declare_inputs(location)
            shutil.copyfile(location, temporary_path)
        else:
            from benchbench.catalogues.http import save_url

            # Servers send `Content-Encoding: gzip` both for a stored .gz file and for a file that
            # they compressed in transit. Only the checksum distinguishes the two.
            is_encoded = save_url(location, temporary_path, remote.name)
            if is_encoded and not remote.matches_checksum(temporary_path):
                _replace_with_decompressed(temporary_path)
        if (checksum := compute_file_checksum(temporary_path, remote.algorithm)) != remote.checksum:
            raise UnavailableError(
                f"{location} has the wrong checksum: its {remote.algorithm} is {checksum}, but "
                f"the catalogue specifies {remote.checksum}. The file is modified or truncated, "
                f"and was discarded. Try again, or set BENCHBENCH_MIRROR to an intact copy."
            )
    return remote.cache_path


def _replace_with_decompressed(path: Path) -> None:
    """Replace a gzip file by its content. A corrupt file is left to fail its checksum."""
    with (
        suppress(gzip.BadGzipFile, EOFError, zlib.error),
        replace_atomically(path) as temporary_path,
        gzip.open(path) as source,
        temporary_path.open("wb") as target,
    ):
        shutil.copyfileobj(source, target)


@contextmanager
def write_cache_file(path: Path) -> Iterator[Path]:
    """Yield a temporary path that atomically replaces `path`; raise OSError as InputError."""
    try:
        with replace_atomically(path) as temporary_path:
            yield temporary_path
    except OSError as error:
        raise InputError(
            f"{path} could not be written: {error}. Free disk space, or set BENCHBENCH_CACHE to "
            f"a writable directory."
        ) from None


def _resolve_location(remote: RemoteFile) -> Path | str:
    """Return the URL of `remote`, or its URL or local path under BENCHBENCH_MIRROR."""
    mirror = os.environ.get("BENCHBENCH_MIRROR")
    if not mirror:
        return remote.url
    path = urlsplit(remote.url).path.lstrip("/")
    if mirror.startswith(("http://", "https://")):
        return f"{mirror.rstrip('/')}/{path}"
    try:
        directory = Path.from_uri(mirror) if mirror.startswith("file:") else Path(mirror)
    except ValueError:
        raise InputError(
            f"BENCHBENCH_MIRROR is {mirror!r}, which is not the URL of a local absolute path. Set "
            "it to a directory, or to a URL such as file:///data/mirror."
        ) from None
    return directory.expanduser() / unquote(path)
