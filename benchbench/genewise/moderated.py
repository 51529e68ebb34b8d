"""The moderated t of Smyth (2004), which shrinks gene variances towards an empirical prior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import digamma, ndtri_exp, stdtrit, zeta

from benchbench.genewise.linear_model import LinearFit, fit_linear_model
from benchbench.genewise.tails import Probability, compute_f_tail, compute_t_tails
from benchbench.model.arrays import Matrix, Vector, as_readonly
from benchbench.model.design import Design

_MIN_RELATIVE_VARIANCE = 1e-5  # of the median, so that a constant gene has a finite log variance
_MIN_TAIL_PROBABILITY = 1e-150
_TINY = float(np.finfo(np.float64).tiny)


@dataclass(frozen=True, eq=False)
class ModeratedFit(LinearFit):
    """A linear fit with its variance prior. `prior_df` may be infinite; a constant gene has t = 0.

    prior_variance: a scalar or, with a trend, one value per gene.
    """

    prior_df: float
    prior_variance: float | Vector

    @property
    def total_df(self) -> float:
        """The degrees of freedom of t, capped at the pooled residual df of all genes."""
        return min(self.df + self.prior_df, self.df * self.variance.size)

    @cached_property
    def posterior_variance(self) -> Vector:
        return as_readonly(
            shrink_variances(self.variance, self.df, self.prior_df, self.prior_variance)
        )

    @cached_property
    def f(self) -> Vector:
        return as_readonly(self.group_effect**2 / (self.design.n_tested * self.posterior_variance))

    @cached_property
    def t(self) -> Vector:
        """The moderated t. For a multi-column term, the unsigned t with the p-value of its F."""
        if self.design.n_tested == 1:
            return as_readonly(self.group_effect / np.sqrt(self.posterior_variance))
        return as_readonly(
            abs(stdtrit(self.total_df, np.maximum(self.p_value / 2, _MIN_TAIL_PROBABILITY)))
        )

    @cached_property
    def significance(self) -> Probability:
        if self.design.n_tested == 1:
            return compute_t_tails(self.t, self.total_df)
        return compute_f_tail(self.f, self.design.n_tested, self.total_df)

    @property
    def p_value(self) -> Vector:
        return as_readonly(self.significance.p)

    @cached_property
    def z(self) -> Vector:
        """A standard normal deviate under the null. For a multi-column term, it is upper-tailed."""
        if self.design.n_tested == 1:
            return as_readonly(convert_t_to_z(self.t, self.total_df))
        log_p = np.log(self.p_value) if self.significance.log is None else self.significance.log
        return as_readonly(np.where(self.f > 0, -ndtri_exp(np.minimum(log_p, -1e-16)), 0.0))

    @property
    def rotation_scale(self) -> Vector:
        """A rotation-invariant scale for each gene's effects.

        With u the group effect on this scale, t = u / sqrt(1 - u² / (df + prior_df)) for every
        gene and rotation, so the rotated statistics need only one matrix product.
        """
        return np.sqrt(self.posterior_variance + self.group_effect**2 / (self.df + self.prior_df))


def fit_moderated_model(
    values: Matrix, design: Design, weights: Matrix | None = None, trend: bool = False
) -> ModeratedFit:
    """Fit genes × samples. With `trend`, the prior variance depends on mean expression."""
    fit = fit_linear_model(values, design, weights)
    prior_df, prior = fit_variance_prior(
        fit.variance, fit.df, fit.values.mean(axis=1) if trend else None
    )
    return ModeratedFit(**vars(fit), prior_df=float(prior_df), prior_variance=prior[()])


def compute_two_sided_p(t: Vector, df: float | Vector) -> Vector:
    """Return two-sided p-values from Student's t distribution, never exactly 0."""
    return compute_t_tails(t, df).p


def convert_t_to_z(t: Vector, df: float) -> Vector:
    """Return the normal deviate with the tail probability of `t` (Hill's 1970 approximation)."""
    a = df - 0.5
    b = 48 * a * a
    u = a * np.log1p(t * t / df)
    correction = u + 3 - (((0.4 * u + 3.3) * u + 24) * u + 85.5) / (0.8 * u * u + (100 + b))
    return np.copysign(np.sqrt(u) * (1 + correction / b), t)


def shrink_variances(
    variances: Matrix, df: float, prior_df: float | Matrix, prior_variance: float | Matrix
) -> Matrix:
    """Return the posterior variances, which are positive. The arguments broadcast."""
    gene_weight = df / (df + prior_df)
    return gene_weight * variances + np.maximum((1 - gene_weight) * prior_variance, _TINY)


def fit_variance_prior(
    variances: Matrix, df: float, trend: Vector | None = None
) -> tuple[Vector, Vector]:
    """Estimate the prior degrees of freedom and variance from the genes along the last axis.

    The estimates match the mean and variance of the log variances to those of a scaled F
    distribution. Given a covariate `trend`, such as the gene means, the prior variance is a natural
    spline in it.
    """
    if trend is not None:
        return _fit_trended_prior(variances, df, trend)
    clipped_variances = _clip_variances(variances)
    n_genes = clipped_variances.shape[-1]
    pooled_variance = clipped_variances.sum(axis=-1) / n_genes
    if n_genes == 1:
        return np.zeros_like(pooled_variance), pooled_variance
    log_variances = np.log(clipped_variances)
    centre = log_variances.sum(axis=-1) / n_genes
    log_variances -= centre[..., None]
    prior_df = _solve_prior_df(
        np.einsum("...g,...g->...", log_variances, log_variances) / (n_genes - 1), df
    )
    return prior_df, np.where(
        np.isinf(prior_df), pooled_variance, _compute_prior_variance(centre, df, prior_df)
    )


def _fit_trended_prior(variances: Vector, df: float, covariate: Vector) -> tuple[Vector, Vector]:
    n_genes = variances.size
    n_knots = 1 + (n_genes >= 3) + (n_genes >= 6) + (n_genes >= 30)
    knots = np.unique(np.quantile(covariate, np.linspace(0, 1, n_knots)))
    if knots.size < 2:
        return fit_variance_prior(variances, df)
    basis = _build_natural_spline_basis(covariate, knots)
    log_variances = np.log(_clip_variances(variances))
    coefficients, _, rank, _ = np.linalg.lstsq(basis, log_variances, rcond=None)
    centre = basis @ coefficients
    prior_df = _solve_prior_df(np.sum((log_variances - centre) ** 2) / (n_genes - rank), df)
    return prior_df, _compute_prior_variance(centre, df, prior_df)


def _clip_variances(variances: Matrix) -> Matrix:
    # The median is at most twice the mean, so this test usually avoids computing it.
    bound = 2 * _MIN_RELATIVE_VARIANCE * variances.sum(axis=-1) / variances.shape[-1]
    if (variances.min(axis=-1) > bound).all():
        return variances
    median = np.median(variances, axis=-1, keepdims=True)
    return np.maximum(variances, _MIN_RELATIVE_VARIANCE * np.where(median > 0, median, 1.0))


def _solve_prior_df(variance_of_logs: Vector | float, df: float) -> Vector:
    """Solve trigamma(prior_df / 2) = the variance in excess of sampling; inf if there is none."""
    excess = variance_of_logs - zeta(2, df / 2)
    target = np.where(excess > 0, excess, 1.0)
    # Newton's method on 1 / trigamma, which is convex and nearly linear (Smyth 2004, appendix).
    half_df = 0.5 + 1 / target
    for _ in range(50):
        trigamma = zeta(2, half_df)
        step = trigamma * (trigamma / target - 1) / (2 * zeta(3, half_df))
        half_df = half_df + step
        if (abs(step) < 1e-8 * half_df).all():
            break
    return np.where(excess > 0, 2 * half_df, np.inf)


def _compute_prior_variance(log_centre: Vector, df: float, prior_df: Vector) -> Vector:
    return np.exp(log_centre - _compute_log_bias(df) + _compute_log_bias(prior_df))


def _compute_log_bias(df: float | Vector) -> Vector:
    """Return the mean of log(chi-square / df), which tends to 0 as df grows."""
    half_df = np.minimum(df / 2, 1e17)
    return digamma(half_df) - np.log(half_df)


def _build_natural_spline_basis(x: Vector, knots: Vector) -> Matrix:
    """Return a basis with one column per knot: 1, x, and differences of truncated cubics."""
    x, knots = ((points - knots[0]) / (knots[-1] - knots[0]) for points in (x, knots))
    cubes = np.maximum(x[:, None] - knots[:-1], 0) ** 3 / (1 - knots[:-1])
    return np.column_stack([np.ones_like(x), x, cubes[:, :-1] - cubes[:, -1:]])
