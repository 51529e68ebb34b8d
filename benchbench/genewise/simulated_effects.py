"""Effect patterns for simulations and spike-ins, and the ground truth that they imply."""

from typing import Literal

import numpy as np

from benchbench.model.arrays import Indices, Mask, Vector
from benchbench.model.gene_sets import GeneSets

Shift = Literal["up", "both", "few"]


def round_down_fraction(fraction: float, total: int) -> int:
    """Return floor(fraction × total), allowing for rounding error: 0.29 × 100 gives 29."""
    return int(fraction * total + 1e-9)


def make_shift_pattern(size: int, de_fraction: float, shift: Shift) -> Vector:
    """Return the effect multiplier of each changed gene of a set; there is at least one.

    `few` changes a quarter as many genes by twice as much, which preserves the sum of squares.
    """
    changed_count = round_down_fraction(de_fraction, size)
    if shift == "both":
        return np.repeat([1.0, -1.0], max(1, changed_count // 2))[:size]
    if shift == "few":
        return np.full(max(1, (changed_count + 2) // 4), 2.0)
    return np.ones(max(1, changed_count))


def find_enriched_sets(sets: GeneSets, effects: Vector) -> Mask:
    """Return whether each set has a larger fraction of changed genes than its complement."""
    changed_counts = np.bincount(sets.set_indices, effects[sets.members] != 0, minlength=len(sets))
    return changed_counts * sets.n_genes > np.count_nonzero(effects) * sets.sizes


def draw_rows(rng: np.random.Generator, start: int, stop: int, size: int) -> Indices:
    """Draw `size` row indices from `range(start, stop)` without replacement."""
    return start + rng.choice(stop - start, size, replace=False, shuffle=False)
