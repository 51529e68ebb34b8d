"""SeqGSEA's test of differential expression: a running sum down negative binomial gene scores."""

from collections.abc import Callable, Iterable
from typing import Literal

import numpy as np

from benchbench import register
from benchbench.genewise.contrast import GroupContrast
from benchbench.genewise.normalise import compute_size_factors
from benchbench.kernels.compiled import kernel
from benchbench.kernels.order import compute_descending_order
from benchbench.kernels.running_sum import compute_running_sum
from benchbench.kernels.threads import map_in_threads
from benchbench.model.arrays import Matrix, Vector
from benchbench.model.design import Design
from benchbench.model.errors import TooFewSamplesError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import Columns
from benchbench.resampling.p_values import Rows
from benchbench.resampling.permuted_labels import PermutedLabels

# Maps labels (samples × permutations) to scores (permutations × genes).
_GeneScorer = Callable[[Matrix], Matrix]

_MIN_DISPERSION = 1e-8


def _build_scaled_scorer(
    expression: Matrix, design: Design, null_labelings: PermutedLabels, scale_by: str = "all"
) -> _GeneScorer:
    """Return a scorer that divides each gene's score by its mean over the permutations.

    With `scale_by="all"`, the mean includes the observed labels.
    """
    if min(design.n_cases, design.n_controls) < 2:
        raise TooFewSamplesError(
            "seqgsea estimates a variance in each group, so it requires at least 2 samples per "
            f"group, got {design.n_cases} and {design.n_controls}."
        )
    score_genes = _build_gene_scorer(expression)
    if not null_labelings.count:
        return score_genes
    includes_observed = scale_by == "all"
    totals = score_genes(design.labeling)[0] * includes_observed
    totals += sum(map_in_threads(lambda batch: score_genes(batch).sum(axis=0), null_labelings))
    scales = (null_labelings.count + includes_observed) / np.where(totals > 0, totals, np.inf)
    return lambda labelings: score_genes(labelings) * scales


def _compute_nes(observed: Vector, null: Iterable[Matrix]) -> Columns:
    total, count = np.zeros(observed.size), 0
    for batch in null:
        total += batch.sum(axis=1)
        count += batch.shape[1]
    return {"nes": observed * count / np.where(total > 0, total, np.nan)}


@register.statistic(
    null="competitive",
    tail="upper",
    scale="counts",
    prepare=_build_scaled_scorer,
    finish=_compute_nes,
    threadsafe=True,
    citation="Wang and Cairns (2013), BMC Bioinformatics 14(Suppl 5):S16",
)
def seqgsea(
    labelings: Matrix,
    prepared: _GeneScorer,
    sets: GeneSets,
    open_sets: Rows,
    scale_by: Literal["all", "permuted"] = "all",
) -> Matrix:
    """SeqGSEA without its splicing part: GSEA's running sum down unsigned scores of counts.

    The null is that the set's genes differ between the groups no more than other genes do. A gene's
    score is the squared difference of its normalised group means over their variance, which is at
    least Poisson's. It is divided by its mean over the permutations, and the statistic is the peak
    of the running sum; there is no direction. With no permutations the scores are not divided.

    The R package excludes the observed labels from that mean, which is anti-conservative. Here they
    are included, so that the p-value is valid. The variances are those of the 2015 version; later
    ones take them from DESeq2.

    scale_by: the labels in that mean: `all`, or as in R only the `permuted`.
    """
    scores = prepared(labelings)
    return compute_running_sum(
        compute_descending_order(scores), scores, sets.take(open_sets)
    ).peak.T


def _build_gene_scorer(counts: Matrix) -> _GeneScorer:
    """Return a scorer whose group sums are exact, and so independent of batching and rounding."""
    factors = compute_size_factors(counts)
    normalised_counts = counts / factors
    values = GroupContrast(normalised_counts)
    squares = GroupContrast(values.centred**2)
    noise = GroupContrast(1 / factors[None, :])
    means, mean_squares = normalised_counts.mean(axis=1), values.sums_of_squares / factors.size
    mean_noise = float(np.mean(1 / factors))

    def score_genes(labelings: Matrix) -> Matrix:
        n_cases = float(labelings[:, 0].sum())
        return _compute_gene_scores(
            values.compute_products(labelings),
            squares.compute_products(labelings),
            noise.compute_products(labelings),
            means,
            mean_squares,
            mean_noise,
            n_cases,
            factors.size - n_cases,
        )

    return score_genes


@kernel
def _compute_gene_scores(
    values: Matrix,
    squares: Matrix,
    noise: Matrix,
    means: Vector,
    mean_squares: Vector,
    mean_noise: float,
    n_cases: float,
    n_controls: float,
) -> Matrix:
    """Return scores (permutations × genes) from the cases' sums of centred values."""
    scores = np.empty(values.shape)
    case_scale, control_scale = 1 / n_cases, 1 / n_controls
    for b in range(values.shape[0]):
        case_noise = mean_noise + noise[b, 0] * case_scale
        control_noise = mean_noise - noise[b, 0] * control_scale
        for g in range(values.shape[1]):
            case_shift, control_shift = values[b, g] * case_scale, -values[b, g] * control_scale
            case_variance = mean_squares[g] + squares[b, g] * case_scale - case_shift * case_shift
            control_variance = (
                mean_squares[g] - squares[b, g] * control_scale - control_shift * control_shift
            )
            variance = _compute_variance_of_mean(
                means[g] + case_shift, case_variance, case_noise, n_cases
            )
            variance += _compute_variance_of_mean(
                means[g] + control_shift, control_variance, control_noise, n_controls
            )
            scores[b, g] = (case_shift - control_shift) ** 2 / variance if variance > 0 else 0.0
    return scores


@kernel
def _compute_variance_of_mean(mean: float, variance: float, noise: float, n: float) -> float:
    return max(variance * (1 / (n - 1)), mean * (noise + _MIN_DISPERSION * mean) * (1 / n))
