"""A competitive test that predicts each set's inter-gene correlation from reference studies."""

import numpy as np
from scipy.special import chdtri, ndtri

from benchbench import register
from benchbench.genewise.moderated import (
    ModeratedFit,
    fit_moderated_model,
    fit_variance_prior,
    shrink_variances,
)
from benchbench.genewise.set_correlation import (
    MIN_GENES,
    REFERENCE_DF,
    UNCOVERED_CORRELATION,
    NullModel,
    SetScorer,
    fit_fallback_model,
    predict_vif,
)
from benchbench.genewise.tails import compute_t_tails
from benchbench.kernels.order import compute_average_ranks
from benchbench.model.arrays import Indices, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult

_MAD_TO_SD = 1.4826
_MAX_STATISTIC = 1e100  # so that squares do not overflow
# docs/moderated-camera.md says on which data these constants were chosen.
_MAX_NULL_VARIANCE = 2.0
_MAX_NULL_TAIL_RATIO, _TAIL_RATIO_EXPONENT = 1.2, 3
_MIN_T_SPREAD, _MAX_T_SPREAD = 0.7, 6.0
_MAX_STANDARD_SCORE = 10.0
_MAX_PRIOR_DF = 30.0
_OUTLIER_PROBABILITY = 0.05
_SETS_PER_TREND = 30


@register.test(null="competitive", counts="log_cpm", designs="contrast")
def moderated_camera(
    ranking: Vector, data: Dataset, sets: GeneSets, set_weights: Vector | None, fold: int | None
) -> SetResult:
    """A test of the set's mean t statistic, with its correlation moderated by reference studies.

    The null is that the set's genes change no more, in either direction, than the rest. The
    variance of their mean is predicted from the co-expression of human and mouse genes in public
    studies. On a matrix, that prediction is the prior for an estimate from the residuals. On a
    ranking that the reference does not describe, a conservative correlation is assumed. This is
    benchbench's own method, and docs/moderated-camera.md defines it.

    It adds the column `vif`, the factor by which correlation inflates the variance of the mean.
    """
    fit, genes = None, np.arange(sets.n_genes)
    if data.kind.has_samples:
        fit = fit_moderated_model(data.values, data.require_design(), trend=True)
        genes = np.flatnonzero((fit.variance > 0) | (fit.coefficient != 0))
    if genes.size < MIN_GENES:
        raise NotApplicableError(
            f"moderated_camera compares genes with each other, so it requires at least "
            f"{MIN_GENES} non-constant genes, got {genes.size}."
        )
    notes: list[str] = []
    if fit is None:
        scores, noise_fraction = _convert_ranking(ranking, notes)
    else:
        scores = fit.t[genes].clip(-_MAX_STATISTIC, _MAX_STATISTIC)
        noise_fraction = _MAX_NULL_VARIANCE / max(fit.z[genes].var(), _MAX_NULL_VARIANCE)
    if scores.std() < 1e-8:
        return SetResult(np.full(len(sets), np.nan), untested="all genes have the same statistic")
    scores = _standardise(_standardise(scores).clip(-_MAX_STANDARD_SCORE, _MAX_STANDARD_SCORE))
    scorer = SetScorer(sets if genes.size == sets.n_genes else sets.take_genes(genes))
    set_scores = scorer.compute_scores(scores)
    if fit is None:
        vif = predict_vif(scorer, data.genes, fold, scores[:, None], notes)
        if vif is None:
            null_model, noise_fraction = fit_fallback_model(scorer, set_scores, notes), 1.0
        else:
            null_model = NullModel(vif, REFERENCE_DF)
    else:
        residuals = _compute_standardised_residuals(fit, genes)
        vif = predict_vif(scorer, data.genes[genes], fold, residuals, notes)
        null_model = _moderate_vif(scorer, residuals, vif, notes)
    vif = 1 + noise_fraction * (null_model.vif - 1)
    statistic = set_scores / np.sqrt(vif)
    # A sum over few genes inherits the heavy tails of their scores; t has the kurtosis 6 / df.
    kurtosis = max(np.mean(scores**4) - 3, 0) * scorer.squared_matrix.power(2).sum(axis=1)
    kurtosis /= (scorer.variances * vif) ** 2
    tail = compute_t_tails(statistic, 1 / (noise_fraction / null_model.df + kurtosis / 6))
    return SetResult(
        tail.p,
        statistic,
        extra={"vif": vif},
        untested="it contains none or all of the genes that vary",
        log_p=tail.log,
        notes=notes,
    )


def _standardise(values: Vector) -> Vector:
    return (values - values.mean()) / values.std()


def _convert_ranking(ranking: Vector, notes: list[str]) -> tuple[Vector, float]:
    """Return gene scores, and the fraction of their variance that may be noise.

    A large variance shows real changes only if the unit is that of a z-score. A ranking does not
    state its unit, so its tails must also be heavier than those of rescaled noise.
    """
    ranking = ranking.clip(-_MAX_STATISTIC, _MAX_STATISTIC)
    spread = _MAD_TO_SD * np.median(abs(ranking - np.median(ranking)))
    if not _MIN_T_SPREAD <= spread <= _MAX_T_SPREAD:
        notes.append(
            f"the ranking is not on the scale of z-scores (its robust standard deviation is "
            f"{spread:.3g}), so moderated_camera uses its conservative model: normal scores of the "
            "ranks, all treated as noise. A t or Wald statistic has more power"
        )
        return ndtri((compute_average_ranks(ranking[None])[0] - 0.5) / ranking.size), 1.0
    fraction_by_scale = _MAX_NULL_VARIANCE / ranking.var()
    fraction_by_shape = (_MAX_NULL_TAIL_RATIO * spread**2 / ranking.var()) ** _TAIL_RATIO_EXPONENT
    return ranking, min(max(fraction_by_scale, fraction_by_shape), 1.0)


def _compute_standardised_residuals(fit: ModeratedFit, genes: Indices) -> Matrix:
    """Return genes × df residual effects, with centred columns and a mean square of 1."""
    residuals = fit.compute_effects(genes)[:, 1:] / np.sqrt(fit.posterior_variance[genes, None])
    residuals -= residuals.mean(axis=0)
    return residuals / (residuals.std() or 1)


def _moderate_vif(
    scorer: SetScorer, residuals: Matrix, prior_vif: Vector | None, notes: list[str]
) -> NullModel:
    """Shrink the residuals' VIFs towards a function of `prior_vif`, fitted over all sets."""
    if prior_vif is None:
        pairs = scorer.count_pairs(np.ones(scorer.sets.n_genes)) / scorer.square_sums
        prior_vif = 1 + UNCOVERED_CORRELATION * pairs
        notes.append(
            "moderated_camera's reference does not describe these genes, so it estimates the "
            "correlations from this study's residuals alone"
        )
    df = residuals.shape[1]
    observed_vif = scorer.compute_square_sums(residuals) / df
    is_tested = ~np.isnan(observed_vif)
    if (set_count := np.count_nonzero(is_tested)) < 3:
        return NullModel(np.maximum(observed_vif, prior_vif), df + 2)
    trend = np.log(prior_vif[is_tested]).round(6) if set_count >= _SETS_PER_TREND else None
    prior_df, scale = fit_variance_prior((observed_vif / prior_vif)[is_tested], df, trend)
    # The prior is itself estimated, from sets that share the same residual directions.
    with np.errstate(divide="ignore"):
        prior_df = 1 / (1 / prior_df + 1 / _MAX_PRIOR_DF + 1 / (set_count * df / 2))
    prior_vif = prior_vif.copy()
    prior_vif[is_tested] *= scale
    vif = shrink_variances(observed_vif, df, prior_df, prior_vif)
    lower_bound = observed_vif * df / chdtri(df, _OUTLIER_PROBABILITY)
    return NullModel(np.maximum(vif, lower_bound).clip(1), df + float(prior_df))
