"""Derive null datasets from a real study by label permutation or rotation."""

from functools import lru_cache

import numpy as np

from benchbench.model.arrays import Mask, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.model.model_matrix import compute_residuals
from benchbench.protocols.group_effect import add_fold_changes, fit_group_effect
from benchbench.resampling.permuted_labels import (
    count_null_permutations,
    sample_distinct_permutations,
)


def count_valid_permutations(design: Design) -> int:
    """Return the number of distinct label permutations, or 0 beyond a two-group design.

    In other designs, permuting the labels would break their association with the covariates.
    """
    return count_null_permutations(design) if design.kind == "groups" else 0


def permute_design(design: Design, number: int, seed: int) -> Design:
    """Return permutation `number` (1-based) of a cycle of distinct ones determined by `seed`."""
    permutation_count = count_null_permutations(design)
    index = (number - 1) % permutation_count
    # Round up to a power of two, so that few sequences are drawn and cached.
    count = min(permutation_count, 1 << index.bit_length())
    blocks = None if design.blocks is None else tuple(design.blocks.tolist())
    permuted_labels = _draw_distinct_permutations(tuple(design.case.tolist()), blocks, seed, count)
    return Design(permuted_labels[index], design.blocks)


@lru_cache(maxsize=16)
def _draw_distinct_permutations(
    case: tuple[bool, ...], blocks: tuple[int, ...] | None, seed: int, count: int
) -> list[Mask]:
    design = Design(np.array(case), None if blocks is None else np.array(blocks))
    return sample_distinct_permutations(design, count, np.random.default_rng(seed))


def rotate_design(design: Design, remove_effect: bool, rng: np.random.Generator) -> Design:
    """Replace the tested columns by random columns orthogonal to the other columns.

    With `remove_effect`, the original tested columns are kept as covariates. Subtracting their fit
    instead would leave zero-variance dimensions that the methods still count as residual degrees
    of freedom. As covariates, they give an exact null for normal errors, with fewer degrees of
    freedom and unmodified values.
    """
    if remove_effect and design.residual_df <= design.n_tested:
        raise InputError(
            f"{design.n_samples} samples are too few to rotate: no residual degrees of freedom "
            f"remain after the real effect is removed. At least "
            f"{design.n_samples - design.residual_df + design.n_tested + 1} are required."
        )
    nuisance = design.matrix()[:, : None if remove_effect else -design.n_tested]
    random_columns = compute_residuals(rng.standard_normal(design.tested.shape), nuisance)
    directions, r_factor = np.linalg.qr(random_columns)
    tested = directions * np.sign(np.diag(r_factor)) * compute_tested_norm(design)
    return Design.from_columns(tested, nuisance, design.blocks)


def compute_tested_norm(design: Design) -> float:
    """Return the size, in standard errors, of a unit effect in a gene with unit residual variance.

    A trait or a multi-column term has no natural unit, and gets the value for two equal groups.
    """
    if design.has_groups:
        return float(np.linalg.norm(compute_residuals(design.tested, design.untested_basis)))
    return float(np.sqrt(design.n_samples) / 2)


@lru_cache(maxsize=1)
def remove_group_effect(data: Dataset, seed: int) -> Dataset:
    """Subtract the fitted effect. Cached, so that all variants share one matrix and its results."""
    return add_fold_changes(
        data, -fit_group_effect(data).coefficient, np.random.default_rng([seed, 1])
    )


def draw_null_dataset(
    data: Dataset, rotate: bool, seed: int, rng: np.random.Generator
) -> tuple[Dataset, Vector]:
    """Return a random null dataset without the real effect, and each gene's residual SD."""
    design = data.require_design()
    if rotate or not count_valid_permutations(design):
        return data.with_outcome(rotate_design(design, True, rng), None), compute_residual_std(data)
    null_data = remove_group_effect(data, seed)
    # Thinning adds noise.
    residual_std = compute_residual_std(null_data if data.scale == "counts" else data)
    return null_data.with_outcome(
        permute_design(design, 1, int(rng.integers(2**63))), None
    ), residual_std


@lru_cache(maxsize=1)
def compute_residual_std(data: Dataset) -> Vector:
    # An all-zero gene gets 0: its log CPM varies only with the library sizes.
    return np.asarray(np.sqrt(fit_group_effect(data).variance) * data.values.any(axis=1))
