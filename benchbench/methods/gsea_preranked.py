"""Gene set enrichment analysis of a ranking, against random sets."""

from collections.abc import Iterable, Iterator

import numpy as np

from benchbench import register
from benchbench.genewise.ranked_sets import RankedSets
from benchbench.kernels.sparse_running_sum import (
    HEIGHT_UNIT,
    compute_nested_heights,
    reverse_steps,
    sample_positions,
)
from benchbench.kernels.threads import map_in_threads, split_range
from benchbench.model.arrays import Indices, Mask, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import Columns, SetResult
from benchbench.resampling.splitting import (
    MIN_EXCEEDANCES,
    POPULATION_SIZE,
    TailEstimates,
    estimate_tails_by_splitting,
)

_RESAMPLES_PER_BATCH = 128


@register.test(
    null="competitive",
    independent_genes=True,
    designs="any",
    citation="Subramanian et al. (2005), PNAS 102:15545; Korotkevich et al. (2021), bioRxiv 060012",
)
def gsea_preranked(
    ranking: Vector,
    sets: GeneSets,
    data: Dataset,
    permutations: int,
    adaptive: bool,
    rng: np.random.Generator,
    leading_edge: bool = True,
) -> SetResult:
    """GSEA on a given ranking of the genes, or else on their moderated t, against random sets.

    The null is that the set is a random sample of its size from all genes. This assumes independent
    genes, so the type I error is inflated for correlated sets. The p-value is the fraction of
    random sets that score at least as far from 0, among those whose score has the same sign. Tied
    genes form one step of the running sum, so their order does not matter. The score is 0 if the
    maximum and minimum of the running sum have equal magnitude.

    With `permutations: auto`, small p-values are estimated by multilevel splitting, which samples
    increasingly extreme random sets. It stops near 1e-350, and gives that bound. With a number of
    permutations, the smallest p-value is about 2 divided by that number.

    The column `log2_error` is the Monte Carlo standard error of log2 p: 1 means a factor of two.
    Far into the tail of a ranking with only a few distinct values, p can be too small by more than
    that. `nes` and `leading_edge` are as for `gsea`.

    leading_edge: list the members between the extremum of the running sum and the enriched end of
        the ranking.
    """
    if ranking.min() == ranking.max():
        raise NotApplicableError(
            f"all {ranking.size} genes have the same statistic, {ranking[0]:g}, so they cannot be "
            "ranked."
        )
    ranked_sets = RankedSets(ranking, sets, pool_ties=True)
    scores = ranked_sets.scores
    null = _RandomSetNull(ranked_sets, sets, int(rng.integers(2**63)))
    tails, is_min_p_value = (
        (null.estimate_by_splitting(), None)
        if adaptive
        else null.estimate_by_sampling(permutations)
    )
    log_p = np.where(scores == 0, 0.0, tails.log_p)
    extra: Columns = {
        "nes": np.where(scores == 0, 0.0, scores / tails.null_mean),
        "log2_error": np.where(scores == 0, 0.0, np.sqrt(tails.variance) / np.log(2)),
    }
    if leading_edge:
        extra["leading_edge"] = ranked_sets.format_leading_edges(data.genes)
    return SetResult(
        np.exp(log_p),
        scores,
        extra=extra,
        untested="no random set had a score of its sign; use `permutations: auto`",
        log_p=log_p,
        at_floor=is_min_p_value,
        genes=ranked_sets.get_leading_genes(data.genes),
        by_gene={"ranking": ranking},
    )


class _RandomSetNull:
    """The null distribution of each set's score under random gene sampling.

    The same resamples serve all set sizes and both ends of the ranking.
    """

    def __init__(self, ranked_sets: RankedSets, sets: GeneSets, seed: int) -> None:
        self._steps, self._seed = ranked_sets.steps, seed
        self._sizes, self._size_indices = np.unique(sets.sizes, return_inverse=True)
        self._end_indices = (ranked_sets.scores < 0).astype(np.intp)
        self._heights = abs(ranked_sets.scores)

    def estimate_by_sampling(self, permutations: int) -> tuple[TailEstimates, Mask]:
        """Return tail estimates from `permutations` resamples, and a mask of minimum p-values."""
        tails, exceedances = self._count_exceedances(
            heights for _, heights in self._iter_batches(permutations)
        )
        return tails, (exceedances == 0) & (tails.log_p < 0) & (self._heights > 0)

    def estimate_by_splitting(self) -> TailEstimates:
        """Return tail estimates, refined by multilevel splitting where exceedances are few.

        Splitting starts from the initial resamples and runs once per set size and sign.
        """
        positions, batches = zip(*self._iter_batches(POPULATION_SIZE), strict=True)
        tails, exceedances = self._count_exceedances(batches)
        population, heights = np.concatenate(positions), np.concatenate(batches, axis=2)
        last_position = np.uint32(len(self._steps) - 1)
        ends = (population, self._steps), (last_position - population, reverse_steps(self._steps))
        is_rare = (exceedances < MIN_EXCEEDANCES) & (self._heights > 0)
        groups = np.where(is_rare, 2 * self._size_indices + self._end_indices, -1)
        estimates = np.array(tails)

        def estimate_group(group: int) -> None:
            size_index, end = divmod(group, 2)
            (end_positions, steps) = ends[end]
            size = self._sizes[size_index]
            in_group = groups == group
            rng = np.random.default_rng([self._seed, end, size, 1])
            estimates[:, in_group] = estimate_tails_by_splitting(
                self._heights[in_group],
                end_positions[:, :size],
                heights[end, size_index],
                steps,
                rng,
            )

        list(map_in_threads(estimate_group, np.unique(groups[is_rare]).tolist()))
        return TailEstimates(*estimates)

    def _count_exceedances(self, batches: Iterable[Matrix]) -> tuple[TailEstimates, Vector]:
        """Return p = (b + 1) / (B + 1), and b: the exceedances among B scores of the same sign."""
        same_sign_counts, exceedances, height_sums = np.zeros((3, self._heights.size))
        thresholds = np.maximum(self._heights - HEIGHT_UNIT, HEIGHT_UNIT)[:, None]
        null_index = self._end_indices, self._size_indices
        for heights in batches:
            same_sign_counts += np.count_nonzero(heights > 0, axis=2)[null_index]
            height_sums += np.maximum(heights, 0).sum(axis=2)[null_index]
            exceedances += np.count_nonzero(heights[null_index] >= thresholds, axis=1)
        same_sign_counts[same_sign_counts == 0] = np.nan
        variance = 1 / (exceedances + 1) - 1 / (same_sign_counts + 1)
        return TailEstimates(
            np.log((exceedances + 1) / (same_sign_counts + 1)),
            variance,
            height_sums / same_sign_counts,
        ), exceedances

    def _iter_batches(self, n_resamples: int) -> Iterator[tuple[Indices, Matrix]]:
        def draw_batch(chunk: slice) -> tuple[Indices, Matrix]:
            rng = np.random.default_rng([self._seed, chunk.start])
            positions = sample_positions(
                len(self._steps), chunk.stop - chunk.start, self._sizes[-1], rng
            )
            return positions, compute_nested_heights(positions, self._sizes, self._steps)

        return map_in_threads(draw_batch, split_range(n_resamples, _RESAMPLES_PER_BATCH))
