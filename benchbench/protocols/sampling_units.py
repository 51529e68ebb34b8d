"""The sampling units of resampling steps: single samples or matched blocks."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design

# Smaller blocks are matched samples, which stay together; larger ones are batches, and are strata.
_MIN_MEAN_BATCH_SIZE = 4
# A column with more distinct values is treated as continuous, such as age.
_MAX_FACTOR_LEVELS = 8


@dataclass(frozen=True, eq=False)
class SamplingUnits:
    """A partition of the samples into sampling units, and of the units into strata.

    unit_indices: the unit of each sample.
    strata: the stratum of each unit.
    matched: if true, units are blocks, stratified by their case and control counts. Otherwise they
        are samples, stratified by group, block and covariate or, without a design, by event.
    """

    unit_indices: Indices
    strata: Indices
    matched: bool

    @property
    def count(self) -> int:
        return self.strata.size

    def shuffle_within_strata(self, rng: np.random.Generator) -> Indices:
        """Return all unit indices, sorted by stratum and in random order within each."""
        return np.lexsort((rng.random(self.count), self.strata))

    def mask_samples(self, units: Indices) -> Mask:
        """Return a mask of the samples that belong to `units`."""
        is_selected = np.zeros(self.count, dtype=bool)
        is_selected[units] = True
        return is_selected[self.unit_indices]


def find_sampling_units(data: Dataset) -> SamplingUnits:
    design = data.design
    sample_indices = np.arange(data.n_samples)
    if design is None:
        events = np.zeros_like(sample_indices) if data.survival is None else data.survival.event
        return SamplingUnits(sample_indices, events.astype(np.intp), matched=False)
    if design.blocks is None or data.n_samples >= _MIN_MEAN_BATCH_SIZE * design.n_blocks:
        return SamplingUnits(sample_indices, _assign_strata(design), matched=False)
    case_counts = (
        np.bincount(design.blocks, design.case).astype(np.intp) if design.has_groups else 0
    )
    return SamplingUnits(
        design.blocks, case_counts * data.n_samples + np.bincount(design.blocks), matched=True
    )


def _assign_strata(design: Design) -> Indices:
    """Stratify by group and block, and by categorical covariates if no stratum has size 1."""

    def select_categorical(columns: Matrix) -> list[Vector]:
        max_levels = max(2, min(_MAX_FACTOR_LEVELS, design.n_samples // 2))
        return [column for column in columns.round(9).T if np.unique(column).size <= max_levels]

    def encode_rows(columns: list[Any]) -> Indices:
        return np.unique(np.column_stack(columns), axis=0, return_inverse=True)[1].ravel()

    blocks = np.zeros(design.n_samples) if design.blocks is None else design.blocks
    base_columns = [*select_categorical(design.tested), blocks]
    strata = encode_rows(
        base_columns
        if design.nuisance is None
        else base_columns + select_categorical(design.nuisance)
    )
    return strata if np.bincount(strata).min() > 1 else encode_rows(base_columns)


def draw_systematic_sample(units: Indices, count: int, rng: np.random.Generator) -> Indices:
    """Draw `count` of `units` at equal intervals from a random start.

    All units have the same inclusion probability. If `units` is sorted by stratum, each stratum's
    count is within 1 of its proportional allocation.
    """
    indices = (np.arange(count) * units.size + rng.integers(units.size)) // count
    return units[indices]
