"""Seeded datasets for the checks. Each trial is a copy, so methods never share arrays."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Literal

import numpy as np

from benchbench.inference.seeding import create_rng, serialize_key
from benchbench.model.arrays import Ids, Mask, Matrix
from benchbench.model.dataset import Scale
from benchbench.model.trial import Trial
from benchbench.protocols.background import change_background
from benchbench.sources.linear_additive import linear_additive
from benchbench.sources.negative_binomial import negative_binomial

CORRELATION = 0.2

_SOURCE_OPTIONS: dict[str, Any] = {
    "genes": 450, "sets": 30, "set_size": 5, "max_set_size": 24,
    "de_sets": 1, "de_fraction": 0.5, "shift": "up",
}  # fmt: skip
_VARIANCE_DF = 6


@dataclass(frozen=True)
class DataKind:
    scale: Scale
    paired: bool

    def __str__(self) -> str:
        values = "counts" if self.scale == "counts" else "log values"
        return f"{'paired' if self.paired else 'unpaired'} {values}"


DATA_KINDS = tuple(
    DataKind(scale, paired) for scale in ("log", "counts") for paired in (False, True)
)


def simulate_null_trial(
    data_kind: DataKind, replicate: int = 0, correlation: float = 0.0, samples: int = 12
) -> Trial:
    """Simulate a trial in which no gene changes."""
    return _shuffle_trial(
        _simulate_cached_trial(data_kind, replicate, correlation, samples, True), replicate
    )


def simulate_effect_trial(data_kind: DataKind, replicate: int = 0) -> Trial:
    """Simulate 10 cases with half of one set's genes up by 2 standard deviations or fourfold."""
    return _shuffle_trial(_simulate_cached_trial(data_kind, replicate, 0.0, 20, False), replicate)


def simulate_background_trial(data_kind: DataKind, null: str, replicate: int) -> Trial:
    """Simulate a trial in which half of all genes change but `null` holds for many sets.

    For the competitive null the changed genes are drawn at random; for the self-contained null they
    fill half of the sets. Log values rise; counts change in both directions, so that they can
    still be normalised.
    """
    rng = create_rng(serialize_key("background", str(data_kind), null, replicate))
    shift: Literal["up", "both"] = "both" if data_kind.scale == "counts" else "up"
    if null == "competitive":
        return change_background(
            simulate_null_trial(data_kind, replicate, samples=20), rng, 0.5, 2.0, shift
        )
    overrides = {"de_sets": 15, "de_fraction": 1.0, "shift": shift}
    return _simulate_trial(data_kind, rng, False, samples=20, **overrides).reorder(rng)


def has_effect(trial: Trial, names: Ids) -> Mask:
    """Return a mask of the `names` that have the effect.

    They are sets or, for a per-gene score, genes.
    """
    assert trial.effects is not None
    sets, genes = trial.sets.names[trial.truth["enriched"] > 0], trial.data.genes[trial.effects > 0]
    return np.isin(names, [*sets, *genes])


def replace_values(trial: Trial, values: Matrix) -> Trial:
    return replace(trial, data=replace(trial.data, values=values))


def remove_ties(trial: Trial) -> Trial:
    """Increase counts until all are distinct. Log values have no ties and are unchanged."""
    if trial.data.scale != "counts":
        return trial
    counts = trial.data.values.ravel()
    order = np.argsort(counts, kind="stable")
    steps = np.arange(counts.size)
    distinct_counts = np.empty(counts.size)
    distinct_counts[order] = counts[order] + steps + 1
    return replace_values(trial, distinct_counts.reshape(trial.data.values.shape))


def simulate_sparse_trial(scale: Scale, replicate: int) -> Trial:
    """Simulate a null trial in which 90% of the values are 0.

    Controls come first, and each set is a contiguous range of rows. A few genes outside the sets
    are highly expressed, which normalising counts requires. Each replicate has its own sample
    names, and therefore its own hash order.
    """
    rng = create_rng(serialize_key("sparse", replicate))
    options: dict[str, Any] = _SOURCE_OPTIONS | {"genes": 470, "samples": 12}
    trial = linear_additive(rng, True, **options)
    means = np.where(trial.sets.frequencies > 0, 0.1, 50.0)
    counts = rng.poisson(means[:, None], trial.data.values.shape).astype(np.float64)
    values = counts if scale == "counts" else np.log2(1 + counts)
    data = replace(
        trial.data, values=values, scale=scale, samples=f"{replicate}_" + trial.data.samples
    )
    copy = replace(trial, data=data.take_samples(np.arange(data.n_samples)))
    return copy.take_genes(np.arange(data.n_genes)).take_sets(np.arange(len(trial.sets)))


def _shuffle_trial(trial: Trial, replicate: int) -> Trial:
    return trial.reorder(create_rng(serialize_key("order", replicate)))


@lru_cache(maxsize=512)
def _simulate_cached_trial(
    data_kind: DataKind, replicate: int, correlation: float, samples: int, null: bool
) -> Trial:
    rng = create_rng(serialize_key(str(data_kind), replicate, correlation, samples, null))
    return _simulate_trial(data_kind, rng, null, samples=samples, correlation=correlation)


def _simulate_trial(
    data_kind: DataKind, rng: np.random.Generator, null: bool, **overrides: Any
) -> Trial:
    options: dict[str, Any] = {**_SOURCE_OPTIONS, "paired": data_kind.paired, **overrides}
    if data_kind.scale == "counts":
        return negative_binomial(rng, null, loaded=None, fold_change=4.0, library_sd=0.2, **options)
    trial = linear_additive(
        rng, null, effect=2.0, gene_sd=0.0, sample_sd=0.0, effect_sd=0.0, **options
    )
    # Unequal variances, as on arrays: with equal ones, a moderated t would be exactly normal.
    shape = (trial.data.n_genes, 1)
    sds = 0.5 * np.sqrt(_VARIANCE_DF / rng.chisquare(_VARIANCE_DF, shape))
    return replace_values(trial, rng.normal(8.0, 0.5, shape) + sds * trial.data.values)
