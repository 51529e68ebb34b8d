"""Convert downloaded files once, and cache the result as arrays that need no pickle."""

import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from benchbench.catalogues.download import RemoteFile, download, write_cache_file
from benchbench.model.errors import InputError
from benchbench.utils.paths import get_cache_directory

Arrays = dict[str, NDArray[Any]]
Converters = Mapping[str, Callable[..., Any]]

# Increment when any converter's output changes, to invalidate caches and stored results.
CONVERTERS_VERSION = 1


@dataclass(frozen=True, eq=False)
class Conversion:
    """A converter with its input files and options, and the cache of its output.

    recipe: the converter's name in catalogues, which is part of the cache key.
    converter: called with the path of each of `files` and with `options`, all as keywords.
    serialize: turns the converter's return value into arrays.
    """

    recipe: str
    converter: Callable[..., Any]
    files: Mapping[str, RemoteFile]
    options: Mapping[str, Any] = field(default_factory=dict)
    serialize: Callable[[Any], Arrays] = dict

    @cached_property
    def key(self) -> str:
        checksums = {role: remote.checksum for role, remote in self.files.items()}
        return hash_json(CONVERTERS_VERSION, self.recipe, checksums, dict(self.options))

    @property
    def cache_path(self) -> Path:
        return get_cache_directory() / "converted" / f"{self.recipe}-{self.key[:24]}.npz"

    def fetch(self) -> None:
        """Create the cache file if it is missing, without reading an existing one."""
        if not self.cache_path.is_file():
            self._convert()

    def load(self) -> Arrays:
        return self._read_cache() or self._convert()

    def is_intact(self) -> bool:
        return self._read_cache() is not None

    def _read_cache(self) -> Arrays | None:
        try:
            with self.cache_path.open("rb") as file, np.load(file, allow_pickle=False) as archive:
                arrays = dict(archive)
            # The archive has a CRC for each array, but none for the list of arrays.
            return arrays if arrays.pop("contents").tolist() == list(arrays) else None
        except Exception:  # corruption raises many exception types; all need a rebuild
            return None

    def _convert(self) -> Arrays:
        paths = {role: download(remote) for role, remote in self.files.items()}
        try:
            arrays = self.serialize(self.converter(**paths, **self.options))
        except KeyError as error:
            names = ", ".join(remote.name for remote in self.files.values())
            raise InputError(
                f"{names}: the recipe {self.recipe} requires {error}, which is missing. The "
                f"file does not have the structure that its catalogue expects."
            ) from None
        archive_arrays: dict[str, Any] = {**arrays, "contents": np.array(list(arrays))}
        with write_cache_file(self.cache_path) as temporary_path, temporary_path.open("wb") as file:
            np.savez(file, **archive_arrays)
        return arrays


def hash_json(*values: Any) -> str:
    """Return the SHA-256 hex digest of `values` serialised as JSON."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()
