"""A source for a study in memory, which is sent to the workers with the plan, not via disk."""

from hashlib import sha256

import numpy as np

from benchbench.inference.seeding import serialize_key
from benchbench.model.trial import Trial
from benchbench.plugins.plugin import ConfiguredPlugin, Plugin


def create_in_memory_source(trial: Trial) -> ConfiguredPlugin:
    """Return a source that yields `trial`. Its results are keyed by an order-dependent checksum."""
    checksum = _compute_checksum(trial)
    plugin = Plugin("source", "study", lambda: trial, frozenset(), {"fetch": lambda: checksum})
    return ConfiguredPlugin(plugin, {})


def _compute_checksum(trial: Trial) -> str:
    data = trial.data
    sets = trial.sets
    design = trial.data.require_design()
    digest = sha256(
        serialize_key(
            data.scale, data.universe, list(data.genes), list(data.samples), list(sets.names)
        )
    )
    for array in (
        data.values,
        data.lengths,
        design.matrix(),
        np.array([design.n_tested]),
        sets.weights,
        design.blocks,
        sets.members,
        sets.offsets,
    ):
        digest.update(sha256(b"" if array is None else np.ascontiguousarray(array).data).digest())
    return digest.hexdigest()
