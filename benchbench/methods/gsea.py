"""Gene set enrichment analysis by label permutation, and its split-half average."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

import numpy as np
from annotated_types import Ge

from benchbench import register
from benchbench.genewise.contrast import GroupContrast
from benchbench.genewise.ranked_sets import RankedSets
from benchbench.genewise.ranking_metrics import Correlation, MannWhitney, SignalToNoise
from benchbench.kernels.running_sum import compute_running_sum
from benchbench.kernels.threads import split_range
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.gene_sets import GeneSets
from benchbench.resampling.normalised_scores import Normaliser, compute_false_discovery_rates
from benchbench.resampling.p_values import Rows
from benchbench.resampling.split_half import HalfSplitter

MetricName = Literal["signal_to_noise", "mann_whitney"]
_RankingMetric = SignalToNoise | MannWhitney

_GSEA_CITATION = "Subramanian et al. (2005), PNAS 102:15545"
# Large enough to fill the SIMD lanes, and small enough to fit in the CPU cache.
_SPLITS_PER_CHUNK = 64


def _create_two_group_metric(expression: Matrix, *, metric: MetricName) -> _RankingMetric:
    return SignalToNoise(expression) if metric == "signal_to_noise" else MannWhitney(expression)


def _create_metric(
    expression: Matrix,
    blocks: Indices | None,
    nuisance: Matrix | None,
    *,
    metric: MetricName | Literal["correlation"],
) -> _RankingMetric | Correlation:
    if metric == "correlation" or nuisance is not None:
        return Correlation(GroupContrast(expression, blocks, nuisance))
    return _create_two_group_metric(expression, metric=metric)


def _get_tags(*, metric: str) -> dict[str, str]:
    return _get_order_tags(metric=metric) | {
        "designs": "groups" if metric == "mann_whitney" else "contrast"
    }


def _get_order_tags(*, metric: str) -> dict[str, str]:
    """Declare that results depend on gene order for U, which takes few values and always ties."""
    return {"uses_order": "genes" if metric == "mann_whitney" else "none"}


def _compute_extra_columns(
    prepared: _RankingMetric | Correlation,
    observed: Vector,
    null: Iterable[Matrix],
    sets: GeneSets,
    data: Dataset,
    design: Design,
    leading_edge: bool = True,
) -> dict[str, Any]:
    normaliser = Normaliser(len(sets))
    for batch in null:
        normaliser.add(batch)
    nes = normaliser(observed[:, None])[:, 0]
    columns: dict[str, Any] = {"nes": nes}
    columns["gsea_fdr"] = compute_false_discovery_rates(nes, map(normaliser, null))
    statistics = prepared.rank_by_labels(design.labeling).statistics[0]
    ranked_sets = RankedSets(statistics, sets)
    if leading_edge:
        columns["leading_edge"] = ranked_sets.format_leading_edges(data.genes)
    genes = np.fromiter(ranked_sets.get_leading_genes(data.genes), dtype=object, count=len(sets))
    return {**columns, "genes": genes, "by_gene": {"ranking": statistics}}


@register.statistic(
    null="competitive",
    tail="same-sign",
    designs="contrast",
    prepare=_create_metric,
    finish=_compute_extra_columns,
    declares=_get_tags,
    threadsafe=True,
    citation=_GSEA_CITATION,
)
def gsea(
    prepared: _RankingMetric | Correlation,
    labelings: Matrix,
    sets: GeneSets,
    open_sets: Rows,
    metric: Literal[MetricName, "correlation"] = "signal_to_noise",
) -> Matrix:
    """Gene set enrichment analysis: tests whether a set concentrates at one end of the ranking.

    Genes are sorted by a metric, and the enrichment score is the maximum deviation from 0 of a
    running sum weighted by the metric's absolute value; it is 0 if the metric is 0 for every
    member. The score is competitive, but its null distribution is that of no gene being associated
    with the groups: labels are permuted, which preserves the correlation between genes. Only
    permuted scores of the observed sign count, so the smallest p-value is about 2 / permutations.
    Blocks restrict the permutations; the metric ignores them. Further columns: `nes`, the score
    over the mean permuted score of its sign; `gsea_fdr`, the method's own false discovery rate,
    which can be 0; and `leading_edge`.

    metric: `signal_to_noise` is the difference of means over the sum of the groups' sds, each at
        least 0.2 |mean|. On log intensities that lower bound replaces most sds, so adding a
        constant to the data changes the result. `mann_whitney` is 2U / (n0 n1) - 1. `correlation`
        is Pearson's, after blocks and covariates; it replaces `signal_to_noise` in a design beyond
        two groups, which is rotated.
    leading_edge: list the members between the extremum of the running sum and the enriched end of
        the ranking.
    """
    return (
        compute_running_sum(*prepared.rank_by_labels(labelings), sets.take(open_sets))
        .get_enrichment_scores()
        .T
    )


@register.statistic(
    null="competitive",
    tail="same-sign",
    prepare=_create_two_group_metric,
    declares=_get_order_tags,
    threadsafe=True,
    citation="Roder, Linstid and Oliveira (2019), BMC Bioinformatics 20:257",
)
def gsea_avg(
    prepared: _RankingMetric,
    labelings: Matrix,
    sets: GeneSets,
    open_sets: Rows,
    design: Design,
    rng: np.random.Generator,
    splits: Annotated[int, Ge(1)] = 1,
    metric: MetricName = "mann_whitney",
) -> Matrix:
    """GSEA's enrichment score, averaged over two disjoint halves of the samples (ES_avg).

    The null hypothesis and p-value are those of `gsea`. The observed labels and each permutation
    get new random splits, stratified by group; a block is never split. The score is therefore
    random, and changes with the seed. Its authors found more power than with `gsea` from about 40
    samples on, and less with 20.

    splits: how many random splits to average. The paper uses 25, which reduces the score's
        variance, at 25 times the cost.
    metric: the gene statistic within each half, as for `gsea`.
    """
    splitter = HalfSplitter(design)
    sets = sets.take(open_sets)
    totals = np.zeros((labelings.shape[1], len(sets)))
    for chunk in split_range(len(totals) * splits, _SPLITS_PER_CHUNK):
        permutation_indices = np.arange(chunk.start, chunk.stop) // splits
        rankings = prepared.rank_by_groups(
            splitter.draw_splits(labelings[:, permutation_indices], rng)
        )
        scores = compute_running_sum(*rankings, sets).get_enrichment_scores()
        starts = np.flatnonzero(np.diff(permutation_indices, prepend=-1))
        totals[permutation_indices[starts]] += np.add.reduceat(scores, 2 * starts)
    return totals.T / (2 * splits)
