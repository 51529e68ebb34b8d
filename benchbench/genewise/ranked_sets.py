"""Enrichment scores and leading edges of gene sets along one ranking."""

import numpy as np

from benchbench.kernels.order import compute_descending_order
from benchbench.kernels.sparse_running_sum import (
    HEIGHT_UNIT,
    build_steps,
    compute_peaks,
    reverse_steps,
)
from benchbench.model.arrays import Ids, Indices, Vector
from benchbench.model.gene_sets import GeneSets


class RankedSets:
    """Gene sets positioned along one ranking of the genes.

    pool_ties: treat both ends symmetrically. A run of tied genes is one step, and a set whose peak
        and trough have equal magnitude scores 0, so negating the statistics negates the scores
        exactly. Otherwise ties are broken as in `kernels.running_sum`: by gene index, and in favour
        of the trough.
    """

    def __init__(self, statistics: Vector, sets: GeneSets, pool_ties: bool = False) -> None:
        order: Indices = compute_descending_order(statistics[None, :])[0]
        self.steps = build_steps(statistics[order], pool_ties)
        sorted_sets = sets.take_genes(order)
        positions = sorted_sets.members.astype(np.uint32)
        offsets = sorted_sets.offsets.copy()
        self._rows, self._offsets = order[positions], offsets
        peak, upper_counts = compute_peaks(positions, offsets, self.steps)
        reversed_sets = np.uint32(order.size - 1) - positions[::-1], positions.size - offsets[::-1]
        depth, lower_counts = (
            values[::-1] for values in compute_peaks(*reversed_sets, reverse_steps(self.steps))
        )
        difference = np.rint((peak - depth) / HEIGHT_UNIT)
        conditions = [difference > 0, difference < 0 if pool_ties else depth > 0]
        self.scores: Vector = np.select(conditions, [peak, -depth])
        self._leading_counts = np.select(conditions, [upper_counts, -lower_counts])

    def get_leading_genes(self, genes: Ids) -> list[Ids]:
        """Return each set's members up to the peak, or from the trough on, most extreme first."""
        members = np.split(genes[self._rows], self._offsets[1:-1])
        return [
            (ids if count > 0 else ids[::-1])[: abs(count)]
            for ids, count in zip(members, self._leading_counts.tolist(), strict=True)
        ]

    def format_leading_edges(self, genes: Ids) -> Ids:
        """Return each set's leading-edge genes as a comma-separated string."""
        return np.array(
            [",".join(ids.tolist()) for ids in self.get_leading_genes(genes)], dtype=object
        )
