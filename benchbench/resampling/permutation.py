"""The permutation engine: p-values for a statistic that is a function of the labels."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from inspect import signature
from itertools import starmap

import numpy as np

from benchbench.kernels.threads import map_in_threads
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import TooFewSamplesError
from benchbench.model.results import DEFAULT_ALPHA, SetResult, as_numbers
from benchbench.plugins.plugin import Tail
from benchbench.resampling.p_values import (
    ALL_ROWS,
    Rows,
    compute_sequential_p_values,
    make_resample_budget,
)
from benchbench.resampling.permuted_labels import (
    PermutationSource,
    PermutedLabels,
    count_permutations,
    has_mirror,
)

MAX_CACHED_VALUES = 2**24
_MAX_ENUMERATED = 2**20

# Maps (batch number, labels, rows) to statistics, rows × permutations.
BatchStatistic = Callable[[int, Matrix, Rows], Matrix]


class TooFewPermutationsError(TooFewSamplesError):
    """The design has too few distinct permutations for a p-value below 0.05."""


@dataclass(frozen=True)
class Permuter:
    """The plugin inputs `permute` and `rotate`, which compute resampling p-values for a test.

    rotates: use rotations even if the labels could be permuted. Designs other than two groups
    always
        use rotations.
    """

    design: Design
    permutations: int
    adaptive: bool
    rng: np.random.Generator
    n_rows: int
    rotates: bool = False

    def __call__(
        self,
        statistic: Callable[..., Matrix],
        tail: Tail = "upper",
        *,
        threadsafe: bool = False,
        most: int | None = None,
        family: int | None = None,
    ) -> SetResult:
        """Test `statistic`, which maps labels (samples × batch) to values (sets × batch).

        If `statistic` has a parameter `open_sets`, it must return only the rows of those sets.

        most: the limit on resamples under `permutations: auto`, for an expensive statistic.
        family: the number of sets in the FDR adjustment, if these sets are only a subset of them.
        """
        takes_rows = "open_sets" in signature(statistic).parameters

        def compute_batch(_: int, batch: Matrix, rows: Rows) -> Matrix:
            if takes_rows:
                return as_numbers(statistic(batch, open_sets=rows))
            return as_numbers(statistic(batch))[rows]

        observed = compute_batch(0, self.design.labeling, ALL_ROWS)[:, 0]
        permuted_labels = self.make_permuted_labels(family or observed.size, tail, most)
        return run_permutation_test(
            observed, NullStatistics(compute_batch, permuted_labels, threadsafe)
        )

    def make_permuted_labels(
        self, family_size: int, tail: Tail, max_resamples: int | None = None, signed: bool = False
    ) -> PermutedLabels:
        """Choose between random permutations, enumeration and rotations, and set the budget.

        `signed` states that an upper-tailed statistic changes when the groups are swapped.
        """
        design = self.design
        is_rotated = self.rotates or self.design.kind != "groups"
        if self.adaptive and tail == "same-sign" and (is_rotated or has_mirror(design)):
            tail = "absolute"  # equivalent for a symmetric null, and needs half the resamples
        budget = make_resample_budget(self.permutations, self.adaptive, family_size, tail)
        if max_resamples is not None:
            budget = replace(
                budget,
                max_resamples=max(budget.min_resamples, min(budget.max_resamples, max_resamples)),
            )
        # A batch must fit in the cache, yet amortise the cost of a pass over the data.
        min_batch_size = 64 if design.n_samples > 128 else 16
        batch_size = min(max(2**19 // max(self.n_rows, 1) // 8 * 8, min_batch_size), 256)
        random_labels = PermutedLabels(
            design, tail, budget, int(self.rng.integers(2**63)), batch_size
        )
        if is_rotated:
            return replace(random_labels, source="rotations")
        permutation_count = count_permutations(design)
        ties_with_mirror = has_mirror(design) and not (signed and tail == "upper")
        sides = 2 if ties_with_mirror or tail in ("same-sign", "doubled") else 1
        min_p_value = sides / min(permutation_count, 2**1000)  # avoids float overflow
        source: PermutationSource = "all"
        if permutation_count > budget.min_resamples + 1:
            if ties_with_mirror and tail in ("upper", "absolute"):
                source, permutation_count = "half", permutation_count // 2
            # Random sampling from so few permutations would redraw the observed labels and could
            # mask a discovery.
            max_enumerated = min(4 * budget.max_resamples, max_resamples or _MAX_ENUMERATED)
            if not self.adaptive or permutation_count > max_enumerated:
                return random_labels
        budget = replace(
            budget,
            min_resamples=min(budget.min_resamples, permutation_count - 1),
            max_resamples=permutation_count - 1,
        )
        return replace(random_labels, budget=budget, source=source, min_p_value=min_p_value)


class NullStatistics:
    """Null statistics. Iterating yields the first round, in batches of sets × permutations.

    With `cache_batches`, a null distribution of up to MAX_CACHED_VALUES values is kept for the next
    iteration. A larger one is recomputed, so that memory does not grow with the permutations.
    """

    def __init__(
        self,
        statistic: BatchStatistic,
        permuted_labels: PermutedLabels,
        threadsafe: bool,
        cache_batches: bool = False,
    ) -> None:
        self.permuted_labels = permuted_labels
        self._statistic = statistic
        self._threadsafe = threadsafe
        self._cache_batches = cache_batches
        self._batches: list[Matrix] | None = None

    def __iter__(self) -> Iterator[Matrix]:
        if self._batches is not None:
            yield from self._batches
            return
        batches = []
        for batch in self._compute_batches(0, self.permuted_labels.count, ALL_ROWS):
            self._cache_batches &= len(batch) * self.permuted_labels.count <= MAX_CACHED_VALUES
            if self._cache_batches:
                batches.append(batch)
            yield batch
        if self._cache_batches:
            self._batches = batches

    def iter_batches(self, start: int, stop: int, rows: Rows) -> Iterator[Matrix]:
        return self._compute_batches(start, stop, rows) if start else iter(self)

    def _compute_batches(self, start: int, stop: int, rows: Rows) -> Iterator[Matrix]:
        numbered_batches = enumerate(
            self.permuted_labels.iter_batches(start, stop), start=start + 1
        )
        arguments = ((number, batch, rows) for number, batch in numbered_batches)
        if self._threadsafe:
            return map_in_threads(
                lambda batch_arguments: self._statistic(*batch_arguments), arguments
            )
        return starmap(self._statistic, arguments)


def run_permutation_test(observed: Vector, null: NullStatistics, strict: bool = False) -> SetResult:
    """Return the p-values of `observed`. Raise if an adaptive test cannot reach DEFAULT_ALPHA."""
    permuted_labels = null.permuted_labels
    design = null.permuted_labels.design
    min_p_value = null.permuted_labels.min_p_value
    if (
        permuted_labels.budget.is_adaptive
        and min_p_value is not None
        and min_p_value >= DEFAULT_ALPHA
    ):
        in_blocks = "" if design.blocks is None else f" in {design.n_blocks} blocks"
        raise TooFewPermutationsError(
            f"{design.n_cases} against {design.n_controls} samples{in_blocks} have only "
            f"{count_permutations(design)} distinct permutations, so the minimum attainable "
            f"p-value is {min(min_p_value, 1):.2g}."
        )
    result = compute_sequential_p_values(
        observed, null.iter_batches, permuted_labels.budget, permuted_labels.tail, strict
    )
    if min_p_value is None:
        return result
    return replace(result, at_floor=result.p_value <= min_p_value * (1 + 1e-9))
