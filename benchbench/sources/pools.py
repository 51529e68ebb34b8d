"""Gene pools for simulated counts: a mean, a dispersion and a length per gene."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal

import numpy as np

from benchbench.model.arrays import Vector, compute_hash_order
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset
from benchbench.model.errors import InputError
from benchbench.model.sample_order import compute_sample_order

PoolName = Literal["stand_in", "pickrell"]

# Fitted to the Pickrell counts.
_LOG_MEAN_QUANTILES = (
    (0.0, 0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1.0),
    (-0.05, 1.00, 2.66, 4.66, 5.74, 6.58, 8.52, 11.68),
)
_MIN_MEAN_CPM = 0.1


@dataclass(frozen=True, eq=False)
class GenePool:
    means: Vector
    dispersions: Vector
    lengths: Vector | None


def load_pool(
    *, pool: PoolName, counts: Path | None = None, lengths: Path | None = None
) -> GenePool | None:
    """Return the fitted pool, or None for `stand_in`, which is parametric."""
    checksum = compute_pool_checksum(pool, counts, lengths)
    return _fit_pool(counts or pool, lengths, checksum) if checksum else None


def draw_genes(pool: GenePool | None, size: int, rng: np.random.Generator) -> GenePool:
    """Draw `size` genes with replacement from `pool`, or from the parametric model if None."""
    if pool is None:
        means = np.exp(np.interp(rng.random(size), *_LOG_MEAN_QUANTILES))
        dispersions = (0.093 + 1.07 / means) * rng.lognormal(0.0, 0.73, size)
        return GenePool(means, dispersions, rng.lognormal(8.07, 0.62, size))
    rows = rng.integers(pool.means.size, size=size)
    drawn_lengths = None if pool.lengths is None else pool.lengths[rows]
    return GenePool(pool.means[rows], pool.dispersions[rows], drawn_lengths)


def compute_pool_checksum(pool: PoolName, counts: Path | None, lengths: Path | None) -> str:
    """Return the checksum of the pool's input data, downloading it if necessary.

    The result is empty for `stand_in`, which has no input data.
    """
    if counts is not None and pool != "stand_in":
        raise InputError(f"`counts` and `pool: {pool}` are mutually exclusive. Set only one.")
    if lengths is not None and (counts is None or _is_catalogue(counts)):
        raise InputError(
            "`lengths` requires `counts` to be a table; other pools have their own lengths."
        )
    if counts is None and pool == "stand_in":
        return ""
    from benchbench.catalogues.compendia import find_compendium
    from benchbench.catalogues.download import compute_file_checksum

    if counts is not None and not _is_catalogue(counts):
        return "+".join(
            compute_file_checksum(path) for path in (counts, lengths) if path is not None
        )
    return find_compendium(counts or pool).select_entries()[0].origin.fetch()


@lru_cache(maxsize=4)
def _fit_pool(origin: str | Path, lengths: Path | None, checksum: str) -> GenePool:
    """Estimate the pool. `checksum` is only a cache key, so that an edit invalidates the cache."""
    from benchbench.genewise.edger import estimate_tagwise_dispersions
    from benchbench.genewise.normalise import compute_column_totals, compute_library_sizes

    data = _load_counts(origin, lengths)
    if data.scale != "counts":
        raise InputError(f"`counts` must be raw counts, but {origin} contains {data.scale} values.")
    if data.n_samples < 3:
        raise InputError(
            f"`counts` must have at least 3 samples, but {origin} has {data.n_samples}."
        )
    mean_cpm = (data.values * 1e6 / compute_column_totals(data.values)).mean(axis=1)
    data = data.take_genes(mean_cpm > _MIN_MEAN_CPM)
    case = None if data.design is None else data.design.case
    dispersions = estimate_tagwise_dispersions(
        data.values, case, compute_library_sizes(data.values)
    )
    return GenePool(data.values.mean(axis=1), dispersions, data.lengths)


def _load_counts(origin: str | Path, lengths: Path | None) -> Dataset:
    from benchbench.catalogues.compendia import load_catalogue_study
    from benchbench.io.read_options import ReadOptions
    from benchbench.io.study.loading import load_dataset

    if isinstance(origin, str) or _is_catalogue(origin):
        data = load_catalogue_study(origin).data
    else:
        data = load_dataset(
            origin, None, ReadOptions(scale="counts", filter="none", lengths=lengths), Audit()
        )
    return data.take_genes(compute_hash_order(data.genes)).take_samples(compute_sample_order(data))


def _is_catalogue(path: Path) -> bool:
    return path.suffix in (".yaml", ".yml")
