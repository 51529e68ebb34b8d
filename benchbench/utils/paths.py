"""Locations of the bundled YAML files and the cache."""

import os
from pathlib import Path
from typing import Literal

PACKAGE_DIRECTORY = Path(__file__).resolve().parents[1]

BundledDirectory = Literal["simulations", "compendia", "configs"]


def get_bundled_directory(directory: BundledDirectory) -> Path:
    """Return a bundled directory: inside the package in a wheel, next to it in a checkout."""
    wheel_directory = PACKAGE_DIRECTORY / "shipped"
    return (wheel_directory if wheel_directory.is_dir() else PACKAGE_DIRECTORY.parent) / directory


def find_yaml_files(directory: BundledDirectory, project: Path | None = None) -> dict[str, Path]:
    """Return YAML paths by name, such as `examples/shuffle`. Project files override bundled ones.

    Files whose names start with `_` are included by other files, and are not listed.
    """
    roots = [get_bundled_directory(directory)]
    if project is not None:
        roots.append(project / directory)
    return {
        path.relative_to(root).with_suffix("").as_posix(): path
        for root in roots
        for path in sorted(root.rglob("[!_]*.yaml"))
    }


def get_cache_directory() -> Path:
    """Return `$BENCHBENCH_CACHE` if it is set, or else the platform's user cache directory."""
    if override := os.environ.get("BENCHBENCH_CACHE"):
        return Path(override).expanduser()
    from platformdirs import user_cache_path

    return user_cache_path("benchbench")
