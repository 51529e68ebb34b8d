"""Derive random generators from the identity of a trial or method, never its position in a run.

Keys exclude code, paths and file contents, so editing code or reordering a file does not change
the random draws.
"""

import json
from collections.abc import Callable, Mapping
from hashlib import blake2b
from pathlib import Path
from typing import Any

import numpy as np

from benchbench.io.input_paths import iter_leaves
from benchbench.plugins.plugin import ConfiguredPlugin

# Generators are created on request: most methods use none, and creation has a measurable cost.
RngFactory = Callable[[], np.random.Generator]


def memoize_rng(rng_factory: RngFactory) -> RngFactory:
    """Return a factory that creates the generator once and then returns the same object."""
    rng: np.random.Generator | None = None

    def get_rng() -> np.random.Generator:
        nonlocal rng
        if rng is None:
            rng = rng_factory()
        return rng

    return get_rng


def serialize_key(*parts: Any) -> bytes:
    return json.dumps(parts, sort_keys=True, default=str).encode()


def derive_key(key: bytes, part: bytes) -> bytes:
    return blake2b(key + part, digest_size=16).digest()


def create_rng(key: bytes) -> np.random.Generator:
    return np.random.default_rng(int.from_bytes(key))


def get_seed_identity(stage: ConfiguredPlugin) -> bytes:
    options = select_effective_options(stage, stage.changed_options)
    return serialize_key(
        stage.name, {name: value for name, value in options.items() if not contains_path(value)}
    )


def create_method_rng(trial_key: bytes, method: ConfiguredPlugin) -> np.random.Generator:
    return create_rng(derive_key(trial_key, get_seed_identity(method)))


def create_shared_null_rng(origin_key: bytes, method: ConfiguredPlugin) -> np.random.Generator:
    return create_method_rng(derive_key(origin_key, b"shared null"), method)


def select_effective_options(stage: ConfiguredPlugin, options: Mapping[str, Any]) -> dict[str, Any]:
    """Drop the options that only enumerate trials, such as the number of label permutations."""
    if stage.plugin.kind not in ("source", "protocol"):
        return dict(options)
    return {
        name: value for name, value in options.items() if name in stage.plugin.parameters["main"]
    }


def contains_path(value: Any) -> bool:
    """Return whether `value` is a path or a container with a path in it."""
    return any(
        isinstance(leaf, Path) or (isinstance(leaf, str) and Path(leaf).is_absolute())
        for leaf in iter_leaves(value)
    )
