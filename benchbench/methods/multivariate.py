"""Two-sample tests on the distances between samples over a set's genes."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np

from benchbench import register
from benchbench.kernels.compiled import kernel
from benchbench.kernels.distances import fill_distances, fill_tree_orders
from benchbench.kernels.threads import run_in_chunks, split_range
from benchbench.model.arrays import Indices, Matrix
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult
from benchbench.resampling.p_values import Rows
from benchbench.resampling.permutation import Permuter

_MAX_DISTANCES_IN_MEMORY = 2**25
_DISTANCES_PER_TASK = 2**17
_PAIRS_PER_PRODUCT = 512
_MAX_SETS_IN_MEMORY = 2048


@register.test(
    null="self-contained",
    counts="log_rpkm",
    directional=False,
    citation="Baringhaus and Franz (2004), Journal of Multivariate Analysis 88:190-206",
)
def n_statistic(expression: Matrix, sets: GeneSets, permute: Permuter) -> SetResult:
    """The N-statistic: how much further apart samples are between the groups than within them.

    The null is that the set's genes have one joint distribution in both groups. With D the mean
    Euclidean distance between and within groups 0 and 1, N = n0 n1 / n × sqrt(D01 - D00 / 2 -
    D11 / 2). Genes are not scaled, and there is no direction. Blocks restrict the permutations,
    but are not removed from the distances.
    """
    # A `register.statistic` would need all sets' distances in every batch. Instead, each chunk of
    # sets that fits in memory is tested on the same sequence of permutations.
    chunk_size = int(
        np.clip(_MAX_DISTANCES_IN_MEMORY // _count_sample_pairs(expression), 1, _MAX_SETS_IN_MEMORY)
    )
    parts = [
        replace(permute, rng=deepcopy(permute.rng), n_rows=_MAX_SETS_IN_MEMORY)(
            _EnergyDistance(expression, sets.members, sets.offsets[chunk.start : chunk.stop + 1]),
            threadsafe=True,
            family=len(sets),
        )
        for chunk in split_range(len(sets), chunk_size)
    ]

    def concatenate_column(get_column: Callable[[SetResult], Any]) -> Any:
        return (
            None if get_column(parts[0]) is None else np.concatenate(list(map(get_column, parts)))
        )

    return SetResult(
        concatenate_column(lambda part: part.p_value),
        concatenate_column(lambda part: part.statistic),
        extra={
            name: np.concatenate([part.extra[name] for part in parts]) for name in parts[0].extra
        },
        untested=parts[0].untested,
        at_floor=concatenate_column(lambda part: part.at_floor),
    )


def _count_sample_pairs(expression: Matrix) -> int:
    return expression.shape[1] * (expression.shape[1] - 1) // 2


class _EnergyDistance:
    """The N-statistic of a chunk of sets, as a function of a batch of permuted labels."""

    def __init__(self, expression: Matrix, members: Indices, offsets: Indices) -> None:
        n_sets = offsets.size - 1
        n_samples = expression.shape[1]
        n_pairs = _count_sample_pairs(expression)
        self._first_samples, self._second_samples = np.triu_indices(n_samples, 1)
        self._distances = np.empty((n_sets, n_pairs))
        self._sample_sums = np.zeros((n_sets, n_samples))

        def fill_chunk(chunk: slice) -> None:
            fill_distances(expression, members, offsets[chunk.start :], self._distances[chunk])
            _round_and_sum_distances(self._distances[chunk], self._sample_sums[chunk])

        run_in_chunks(fill_chunk, n_sets, max(1, _DISTANCES_PER_TASK // n_pairs))

    def __call__(self, labelings: Matrix, open_sets: Rows) -> Matrix:
        is_case = labelings > 0
        sample_sums = self._sample_sums[open_sets]
        between_sums = np.zeros((len(sample_sums), labelings.shape[1]))
        for pairs in split_range(self._first_samples.size, _PAIRS_PER_PRODUCT):
            is_between = is_case[self._first_samples[pairs]] != is_case[self._second_samples[pairs]]
            between_sums += self._distances[open_sets, pairs] @ is_between.astype(np.float64)
        _convert_to_n_statistics(
            between_sums, sample_sums @ labelings, sample_sums, labelings[:, 0].sum()
        )
        return between_sums


@kernel
def _round_and_sum_distances(distances: Matrix, sample_sums: Matrix) -> None:
    """Round `distances` in place and sum them per sample.

    All sums are exact on the rounding grid, so equivalent permutations tie.
    """
    n_samples = sample_sums.shape[1]
    for s in range(distances.shape[0]):
        total = distances[s].sum()
        shift = 6.0 * 2.0 ** np.floor(np.log2(total)) if total > 0 else 0.0
        pair = 0
        for i in range(n_samples):
            row_sum = 0.0
            for j in range(i + 1, n_samples):
                distances[s, pair] = (distances[s, pair] + shift) - shift
                row_sum += distances[s, pair]
                sample_sums[s, j] += distances[s, pair]
                pair += 1
            sample_sums[s, i] += row_sum


@kernel
def _convert_to_n_statistics(
    between_sums: Matrix, case_sums: Matrix, sample_sums: Matrix, n1: float
) -> None:
    """Overwrite `between_sums` with N, given the summed distances from cases to all samples."""
    n0 = sample_sums.shape[1] - n1
    between_scale, control_scale, case_scale = 1 / (n0 * n1), 0.5 / n0**2, 0.5 / n1**2
    for s in range(between_sums.shape[0]):
        total = sample_sums[s].sum()
        for b in range(between_sums.shape[1]):
            within_cases = case_sums[s, b] - between_sums[s, b]
            within_controls = total - case_sums[s, b] - between_sums[s, b]
            energy = between_sums[s, b] * between_scale - (
                within_cases * case_scale + within_controls * control_scale
            )
            between_sums[s, b] = n0 * n1 / (n0 + n1) * np.sqrt(max(energy, 0.0))


def _compute_tree_orders(expression: Matrix, sets: GeneSets) -> Indices:
    n_pairs = _count_sample_pairs(expression)
    orders = np.empty((len(sets), expression.shape[1]), dtype=np.int32)

    def fill_chunk(chunk: slice) -> None:
        distances = np.empty((chunk.stop - chunk.start, n_pairs))
        fill_distances(expression, sets.members, sets.offsets[chunk.start :], distances)
        fill_tree_orders(distances, orders[chunk])

    run_in_chunks(fill_chunk, len(sets), max(1, _DISTANCES_PER_TASK // n_pairs))
    return orders


@register.statistic(
    null="self-contained",
    tail="upper",
    counts="log_rpkm",
    prepare=_compute_tree_orders,
    uses_order="samples",
    threadsafe=True,
    citation="Friedman and Rafsky (1979), Annals of Statistics 7:697-717",
)
def mst_ks(labelings: Matrix, prepared: Indices, open_sets: Rows) -> Matrix:
    """A Kolmogorov-Smirnov test along the minimum spanning tree of the samples.

    The null is that the set's genes have one joint distribution in both groups; the test is mostly
    sensitive to a shift, and has no direction. Samples are listed from one end of the tree's
    longest path, and the statistic is sqrt(n0 n1 / n) times the largest difference between the two
    groups' empirical CDFs. The root is the end with the lower sample index, regardless of its
    label, so it may differ from GSAR's. The statistic takes few values, which makes the test
    conservative with few samples. Blocks restrict the permutations, but are not removed from the
    distances.
    """
    n, n1 = len(labelings), labelings[:, 0].sum()
    steps = (n * labelings - n1).astype(np.int32)
    return _compute_max_deviations(prepared[open_sets], steps, 1 / np.sqrt(n * n1 * (n - n1)))


@kernel
def _compute_max_deviations(orders: Indices, steps: Indices, scale: float) -> Matrix:
    """Return max |running sum| (sets × permutations) of `steps` (samples × permutations)."""
    batch_size = steps.shape[1]
    deviations = np.empty((orders.shape[0], batch_size))
    running_sums, maxima = np.empty(batch_size, np.int32), np.empty(batch_size, np.int32)
    for s in range(orders.shape[0]):
        running_sums[:], maxima[:] = 0, 0
        for sample in orders[s]:
            row = steps[sample]
            for b in range(batch_size):
                running_sum = np.int32(running_sums[b] + row[b])
                running_sums[b] = running_sum
                maxima[b] = max(maxima[b], running_sum, np.int32(-running_sum))
        for b in range(batch_size):
            deviations[s, b] = maxima[b] * scale
    return deviations
