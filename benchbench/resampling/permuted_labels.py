"""Permute the case and control labels, within blocks if the design has them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from math import comb, prod
from typing import Literal

import numpy as np

from benchbench.model.arrays import Indices, Mask, Matrix
from benchbench.model.design import Design
from benchbench.plugins.plugin import Tail
from benchbench.resampling.p_values import ResampleBudget

PermutationSource = Literal["random", "rotations", "all", "half"]


def count_permutations(design: Design) -> int:
    """Return the number of distinct label vectors, including the observed one."""
    blocks = _get_block_codes(design)
    sizes = np.bincount(blocks).tolist()
    cases = np.bincount(blocks[design.case], minlength=len(sizes)).tolist()
    return prod(map(comb, sizes, cases, strict=True))


def enumerate_permuted_labels(design: Design) -> Mask:
    """Return all label vectors except the observed one, as permutations × samples."""
    blocks = _get_block_codes(design)
    labels = np.zeros((1, blocks.size), dtype=bool)
    for block in range(design.n_blocks):
        samples = np.flatnonzero(blocks == block)
        case_count = int(design.case[samples].sum())
        cases = np.array(list(combinations(samples, case_count)), dtype=np.intp)
        block_labels = np.zeros((len(cases), blocks.size), dtype=bool)
        np.put_along_axis(block_labels, cases, True, axis=1)
        labels = (labels[:, None] | block_labels).reshape(-1, blocks.size)
    return labels[(labels != design.case).any(axis=1)]


def sample_permuted_labels(design: Design, count: int, rng: np.random.Generator) -> Mask:
    """Sample independent permutations × samples. The sequence does not depend on the batching."""
    blocks = _get_block_codes(design)
    block_order = np.argsort(blocks, kind="stable")
    keys = rng.random((count, blocks.size)) + 2 * blocks
    labels = np.empty(keys.shape, dtype=bool)
    np.put_along_axis(labels, np.argsort(keys, axis=1), design.case[block_order], axis=1)
    return labels


def make_canonical_design(design: Design) -> Design:
    """Return the design with the cases first in each block, which is invariant to permutation."""
    blocks = _get_block_codes(design)
    case = np.empty_like(design.case)
    case[np.argsort(blocks, kind="stable")] = design.case[np.lexsort((~design.case, blocks))]
    return Design(case, design.blocks)


def has_mirror(design: Design) -> bool:
    """Return whether a permutation can swap the groups in every block that contains both."""
    cases = np.bincount(_get_block_codes(design), design.case)
    sizes = np.bincount(_get_block_codes(design))
    return bool(((2 * cases == sizes) | (cases == 0) | (cases == sizes)).all())


def count_null_permutations(design: Design) -> int:
    """Return the number of label vectors other than the observed one and its group swap."""
    return count_permutations(design) - 1 - has_mirror(design)


def sample_distinct_permutations(
    design: Design, count: int, rng: np.random.Generator
) -> list[Mask]:
    """Sample `count` distinct label vectors, excluding the observed one and its group swap."""
    blocks = _get_block_codes(design)
    is_in_mixed_block = np.isin(blocks, np.intersect1d(blocks[design.case], blocks[~design.case]))
    excluded_labels = [design.case, design.case ^ is_in_mixed_block][: 1 + has_mirror(design)]
    unique_labels = {labels.tobytes(): labels for labels in excluded_labels}
    while len(unique_labels) < len(excluded_labels) + count:
        for labels in sample_permuted_labels(design, count, rng):
            unique_labels.setdefault(labels.tobytes(), labels)
    return list(unique_labels.values())[len(excluded_labels) : len(excluded_labels) + count]


def sample_rotations(design: Design, count: int, rng: np.random.Generator) -> Matrix:
    """Sample rotations × samples: random replacements for the tested column of the design.

    Each is uniformly distributed in the orthogonal complement of the other columns, and has the
    norm of the tested column's projection on it. The test is exact for normal errors (Langsrud
    2005).
    """
    basis = design.untested_basis
    vectors = np.vstack([design.tested.T, rng.standard_normal((count, design.n_samples))])
    vectors -= (vectors @ basis) @ basis.T
    norms = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors[1:] * (norms[0] / norms[1:])


@dataclass(frozen=True)
class PermutedLabels:
    """The permuted labels of one test, in batches of samples × permutations.

    Iterating yields the first round of resamples, and the same batches every time.

    source: `random` permutations; `rotations`; or an enumeration of `all` label vectors except the
        observed one, so that (b + 1) / (B + 1) is the exact p-value once it is exhausted. If the
        statistic is invariant to swapping the groups, the `half` that agree with the observed
        labels at one fixed sample give the same p-value.
    min_p_value: the minimum attainable p-value of an enumeration.
    """

    design: Design
    tail: Tail
    budget: ResampleBudget
    seed: int
    batch_size: int
    source: PermutationSource = "random"
    min_p_value: float | None = None

    @property
    def count(self) -> int:
        return self.budget.min_resamples

    @cached_property
    def _enumerated_labels(self) -> Mask:
        labels = enumerate_permuted_labels(self.design)
        case = self.design.case
        if self.source == "half":
            sample = np.argmax((labels != case).any(axis=0))
            labels = labels[labels[:, sample] == case[sample]]
        if len(labels) == self.count:
            return labels
        return labels[np.random.default_rng(self.seed).permutation(len(labels))]

    def __iter__(self) -> Iterator[Matrix]:
        return self.iter_batches(0, self.count)

    def iter_batches(self, start: int, stop: int) -> Iterator[Matrix]:
        rng = np.random.default_rng([self.seed, 2, start] if start else self.seed)
        sampler = sample_rotations if self.source == "rotations" else sample_permuted_labels
        for batch_start in range(start, stop, self.batch_size):
            size = min(self.batch_size, stop - batch_start)
            batch = (
                self._enumerated_labels[batch_start : batch_start + size]
                if self.source in ("all", "half")
                else sampler(self.design, size, rng)
            )
            yield np.ascontiguousarray(batch.T, dtype=np.float64)


def _get_block_codes(design: Design) -> Indices:
    return np.zeros(design.case.size, dtype=np.intp) if design.blocks is None else design.blocks
