"""One competitive test for sets that change up, down, in both directions, or in a few genes."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.special import betainc, betaincinv, ndtri

from benchbench import register
from benchbench.genewise.moderated import ModeratedFit, fit_variance_prior
from benchbench.kernels.omnibus_components import compute_omnibus_components
from benchbench.kernels.order import compute_average_ranks
from benchbench.kernels.threads import map_in_threads, split_range
from benchbench.model.arrays import Ids, Indices, Matrix, Vector
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError, TooFewSamplesError
from benchbench.model.gene_sets import GeneSets
from benchbench.model.results import SetResult
from benchbench.resampling.p_values import (
    ALL_ROWS,
    ExceedanceCounter,
    Rows,
    compute_sequential_p_values,
    make_resample_budget,
)

_MIN_GENES = 10
_PILOT_RESAMPLES = 256
_SCORES_PER_BATCH = 1 << 19
_BINS_PER_SD, _MAX_BIN = 256, 8192
_MAX_STRATA, _MIN_GENES_PER_STRATUM = 10, 250
_SHIFT, _SPREAD, _FEW = range(3)
_NULL_INDICES = range(2)
# Chosen on the tuning data of reports/omnibus.md: the maximum fraction of a set's mean that is
# subtracted before its genes' distances are measured, and the penalty of each component.
_CENTRING_FRACTION = 0.8
_COMPONENT_PENALTIES = np.array([0.1, 0.0, 0.3], dtype=np.float32)[:, None, None]


@register.test(null="competitive", counts="log_cpm", designs="any")
def omnibus(
    fit: ModeratedFit,
    sets: GeneSets,
    set_weights: Vector | None,
    data: Dataset,
    permutations: int,
    adaptive: bool,
    rng: np.random.Generator,
) -> SetResult:
    """A combined test for a shift of the set, changes in both directions, and a few strong genes.

    The null is that the set's genes change no more than other genes that are as highly expressed.
    Rotations preserve the correlation between genes, and the rotated gene scores are
    quantile-mapped to the observed ones. The smallest p-value is 1 / (B + 1) for B rotations. This
    is benchbench's own method, and docs/omnibus.md defines it.

    It adds the columns `kind` (up, down, both ways or few genes), `genes` (the contributing genes)
    and `effect` (their mean log2 fold change).
    """
    if fit.df < 2:
        raise TooFewSamplesError(
            "omnibus requires at least 2 residual degrees of freedom (2 samples per group, or 3 "
            f"pairs) to separate an effect from correlated noise, got {fit.df:g}. Use the method "
            "fry."
        )
    varying_genes = np.flatnonzero(fit.effects.any(axis=1))
    if varying_genes.size < _MIN_GENES:
        raise NotApplicableError(
            f"omnibus compares genes with each other, so it requires at least {_MIN_GENES} "
            f"non-constant genes, got {varying_genes.size}."
        )
    if varying_genes.size < sets.n_genes:
        sets = sets.take_genes(varying_genes)
    scores = _GeneScores(fit, varying_genes, rng)
    statistic = _OmnibusStatistic(sets, scores, rng)
    components = [
        statistic.compute_components(scores.z[:, None], statistic.sets, ALL_ROWS, null)
        for null in _NULL_INDICES
    ]
    observed = [
        np.where(sets.sizes > 0, _compute_soft_maximum(null_components)[:, 0], np.nan)
        for null_components in components
    ]
    second_counter = ExceedanceCounter(observed[1], "upper")

    def sample_null(start: int, stop: int, rows: Rows) -> Iterator[Matrix]:
        for first, second in statistic.iter_null_statistics(stop - start, rows, rng):
            second_counter.add([second], rows)
            yield first

    resample_budget = make_resample_budget(permutations, adaptive, len(sets), "upper")
    result = compute_sequential_p_values(observed[0], sample_null, resample_budget, "upper")
    effect_sizes = (
        fit.coefficient if scores.is_signed else abs(fit.group_effect) / data.n_samples**0.5
    )
    direction, genes, columns = _describe_sets(
        statistic.sets,
        components[0].argmax(axis=0)[:, 0],
        scores,
        effect_sizes[varying_genes],
        data.genes[varying_genes],
    )
    return replace(
        result,
        p_value=np.maximum(result.p_value, second_counter.compute_result().p_value),
        direction=direction,
        genes=genes,
        extra={**columns, **result.extra},
        untested="none of its genes varies" if permutations else "no rotations",
        at_floor=None
        if result.at_floor is None
        else result.at_floor & (second_counter.exceedances == 0),
    )


class _GeneScores:
    """Standardised gene z-scores with shared noise damped, and their two null distributions.

    The scores are unsigned for a term of several columns.
    """

    def __init__(self, fit: ModeratedFit, genes: Indices, rng: np.random.Generator) -> None:
        effects, mean_expression = fit.effects[genes], fit.values.mean(axis=1)[genes]
        self._n_tested = fit.design.n_tested
        self.is_signed = self._n_tested == 1
        self.df = effects.shape[1]
        tested_basis = np.eye(self._n_tested, self.df)
        self._damping = _compute_damping_matrix(
            _moderate_effects(effects, tested_basis, mean_expression)[0]
        )
        tested_basis = self._build_frames(tested_basis.T[None])[..., 0]
        effects, df = _moderate_effects(effects @ self._damping, tested_basis, mean_expression)
        self.z = _compute_standardised_z(effects @ tested_basis.T, df)

        effects = _trim_effects(effects, tested_basis, df)
        if self.is_signed:
            effects -= effects.mean(axis=0)
        self._effects = effects.astype(np.float32)
        self._covariance = effects.T @ effects / genes.size
        # With unequal variances, the tested direction can have less variance than the residual
        # ones. Scale it up in the rotations; otherwise an estimated variance would be treated as
        # known.
        self._tested_scale = (
            max(self._compute_residual_to_tested_ratio(np.diag(self._covariance)), 1) ** 0.5
        )
        # Two estimates of the ratio of the gene scores' variance to the noise variance. The two
        # nulls bracket it widely, because the scores of strongly changed genes depend less on the
        # noise.
        damping_ratio = self._compute_residual_to_tested_ratio((self._damping**2).sum(axis=0))
        low, high = sorted([damping_ratio, float(fit.z[genes].var())])
        self._noise_fractions = [1 / max(low / 2, 1), 1 / max(high, 1) ** 2]

        pilot_size = max(32, _SCORES_PER_BATCH // 4 // genes.size)
        self._strata = _assign_strata(mean_expression, fit.values[genes].std(axis=1))
        pilot_bins = self._draw_bins(np.arange(genes.size), pilot_size, rng)
        self._tables = [self._build_quantile_table(bins) for bins in pilot_bins]

    def draw_null_scores(
        self, genes: Indices, n_resamples: int, rng: np.random.Generator
    ) -> list[Matrix]:
        """Return scores (genes × resamples) under each null, on the scale of the observed ones."""
        null_bins = self._draw_bins(genes, n_resamples, rng)
        starts = (_MAX_BIN + 1) * self._strata[genes, None]
        return [
            table.take(bins + starts) for table, bins in zip(self._tables, null_bins, strict=True)
        ]

    def _draw_bins(
        self, genes: Indices, n_resamples: int, rng: np.random.Generator
    ) -> list[Indices]:
        """Return, for each null, binned mixtures of rotated effects and random genes' scores."""
        directions = rng.standard_normal((n_resamples, self.df, self._n_tested))
        directions[:, : self._n_tested] *= self._tested_scale
        frames = self._build_frames(directions)
        variance = (self._covariance @ frames * frames).sum(axis=(0, 1))
        frames = frames * (_BINS_PER_SD / np.sqrt(variance + 1e-20))
        values = self._effects[genes] @ np.ascontiguousarray(frames, dtype=np.float32)
        rotated_scores = values[0] if self.is_signed else np.linalg.norm(values, axis=0)
        random_scores = self.z.take(
            rng.integers(self.z.size, size=rotated_scores.shape, dtype=np.int32)
        )
        mixtures = (
            rotated_scores * fraction**0.5 + random_scores * (_BINS_PER_SD * (1 - fraction) ** 0.5)
            for fraction in self._noise_fractions
        )
        return [
            np.clip(mixture + _MAX_BIN / 2, 0, _MAX_BIN).astype(np.int32) for mixture in mixtures
        ]

    def _compute_residual_to_tested_ratio(self, variances: Vector) -> float:
        tested_variances, residual_variances = np.split(variances, [self._n_tested])
        return float(residual_variances.mean() / (tested_variances.mean() + 1e-12))

    def _build_frames(self, directions: Matrix) -> Matrix:
        """Damp and orthonormalise `directions` (resamples × effects × tested); reverse the axes."""
        damped_directions = self._damping @ np.ascontiguousarray(directions.T)
        if self.is_signed:
            return damped_directions / np.linalg.norm(damped_directions, axis=1, keepdims=True)
        return np.linalg.qr(damped_directions.T)[0].T

    def _build_quantile_table(self, bins: Indices) -> Vector:
        """Return a flat table from (stratum, bin) to the observed score at the bin's quantile."""
        counts = np.bincount(bins.ravel(), minlength=_MAX_BIN + 1)
        quantiles = (np.cumsum(counts) - counts / 2) / bins.size
        strata = (
            np.sort(self.z[self._strata == stratum]) for stratum in range(self._strata.max() + 1)
        )
        return np.concatenate(
            [z.take((quantiles * z.size).astype(int), mode="clip") for z in strata]
        )


def _assign_strata(mean_expression: Vector, sds: Vector) -> Indices:
    """Assign genes to equal-sized strata by mean expression, since power increases with it.

    There are fewer strata if the means vary little more between genes than values do between
    samples, because the strata would then reveal which genes are up-regulated.
    """
    stratum_count = min(
        _MAX_STRATA,
        mean_expression.size // _MIN_GENES_PER_STRATUM,
        2 * mean_expression.std() / np.median(sds),
    )
    edges = np.quantile(mean_expression, np.linspace(0, 1, max(int(stratum_count), 1) + 1)[1:-1])
    return np.unique(edges.searchsorted(mean_expression), return_inverse=True)[1].astype(np.int32)


def _moderate_effects(
    effects: Matrix, tested_basis: Matrix, mean_expression: Vector
) -> tuple[Matrix, float]:
    """Return the effects divided by their rotation-invariant moderated norm, and its df."""
    squares = np.einsum("ge,ge->g", effects, effects)
    df = effects.shape[1]
    residual_squares = np.maximum(squares - ((effects @ tested_basis.T) ** 2).sum(axis=1), 0)
    prior_df, prior = fit_variance_prior(
        residual_squares / (df - len(tested_basis)), df - len(tested_basis), mean_expression
    )
    extra_df = min(float(prior_df), 1000)
    return effects / np.sqrt(squares + extra_df * prior)[:, None], df + extra_df


def _compute_damping_matrix(effects: Matrix) -> Matrix:
    """Return a matrix that shrinks high-variance principal components to a typical variance."""
    gene_count, df = effects.shape
    variances, eigenvectors = np.linalg.eigh(effects.T @ effects)
    # The second term allows for the sampling variation of the eigenvalues.
    typical_variance = np.median(variances) + 2 * np.sqrt(df / gene_count) * variances.mean()
    return eigenvectors / np.sqrt(np.maximum(variances / typical_variance, 1)) @ eigenvectors.T


def _compute_standardised_z(tested_effects: Matrix, df: float) -> Vector:
    n_tested = tested_effects.shape[1]
    residual_fractions = np.maximum(1 - np.round((tested_effects**2).sum(axis=1), 14), 0)
    z = -ndtri(
        np.maximum(betainc((df - n_tested) / 2, n_tested / 2, residual_fractions) / 2, 1e-300)
    )
    if n_tested == 1:
        z *= np.sign(tested_effects[:, 0])
        z -= np.median(z)
    return (z / (np.sqrt(np.mean(z**2)) or 1)).astype(np.float32)


def _trim_effects(effects: Matrix, tested_basis: Matrix, df: float) -> Matrix:
    """Cap each gene's tested effect at the null quantile of its rank.

    Otherwise a strongly changed set would be extreme in most rotations too, and lose power.
    """
    projections = effects @ tested_basis.T
    r_squared = np.clip((projections**2).sum(axis=1), 1e-30, 1 - 1e-12)
    quantiles = (compute_average_ranks(r_squared[None])[0] - 0.5) / r_squared.size
    null_r_squared = betaincinv(len(tested_basis) / 2, (df - len(tested_basis)) / 2, quantiles)
    capped_r_squared = np.minimum(
        r_squared, null_r_squared * max(np.median(r_squared) / np.median(null_r_squared), 1)
    )
    tested_scale, residual_scale = np.sqrt(
        [capped_r_squared / r_squared, (1 - capped_r_squared) / (1 - r_squared)]
    )[..., None]
    return effects * residual_scale + projections @ tested_basis * (tested_scale - residual_scale)


class _OmnibusStatistic:
    """Each set's components (shift, spread, few), standardised by its pilot resamples."""

    def __init__(self, sets: GeneSets, scores: _GeneScores, rng: np.random.Generator) -> None:
        sum_by_set = partial(np.bincount, sets.set_indices, minlength=len(sets))
        weights = _get_member_weights(sets) if scores.is_signed else abs(_get_member_weights(sets))
        weights = weights / sum_by_set(abs(weights))[sets.set_indices]
        self.sets = replace(sets, weights=weights)
        self._scores = scores
        genes, compact_sets = self.sets.drop_unused_genes()
        pilots = scores.draw_null_scores(genes, _PILOT_RESAMPLES, rng)
        self._centring_fractions = np.zeros(len(sets))
        if scores.is_signed:
            variance = (
                self._compute_raw_components(pilots[0], compact_sets, ALL_ROWS)[_SHIFT].var(axis=1)
                + 1e-12
            )
            independent_variance = sum_by_set(weights**2) * scores.z.var()
            self._centring_fractions[:] = _CENTRING_FRACTION * np.maximum(
                1 - independent_variance / variance, 0
            )
        components = np.array(
            [self._compute_raw_components(pilot, compact_sets, ALL_ROWS) for pilot in pilots]
        )
        self._means = components.mean(axis=3)[..., None]
        self._sds = components.std(axis=3)[..., None] + 1e-3
        # Only the first null captures the variance of the shift under inter-gene correlation.
        self._sds[1, _SHIFT] = self._sds[0, _SHIFT]

    def compute_components(self, scores: Matrix, sets: GeneSets, rows: Rows, null: int) -> Matrix:
        """Return components × sets × resamples. `sets` is the subset `rows` of all sets."""
        components = self._compute_raw_components(scores, sets, rows)
        means = self._means[null][:, rows]
        # A shift must exceed both the median and the mean gene score. Otherwise unchanged genes
        # would be reported as down wherever many others are up.
        baseline = np.clip(
            components[_SHIFT], np.minimum(means[_SHIFT], 0), np.maximum(means[_SHIFT], 0)
        )
        components[_SHIFT] -= baseline
        components[_SPREAD:] -= means[_SPREAD:]
        components /= self._sds[null][:, rows]
        is_signed, df = self._scores.is_signed, self._scores.df
        components[_SHIFT] = _transform_shift_to_z(components[_SHIFT], df) if is_signed else -np.inf
        return components - _COMPONENT_PENALTIES

    def iter_null_statistics(
        self, n_resamples: int, rows: Rows, rng: np.random.Generator
    ) -> Iterator[list[Matrix]]:
        """Yield, per batch, one matrix (sets in `rows` × resamples) for each null."""
        genes, sets = self.sets.take(rows).drop_unused_genes()
        batch_size = 64 * min(max(_SCORES_PER_BATCH // max(genes.size, len(sets), 1) // 64, 1), 64)
        batch_sizes = [chunk.stop - chunk.start for chunk in split_range(n_resamples, batch_size)]

        def compute_batch(batch: tuple[int, np.random.Generator]) -> list[Matrix]:
            null_scores = self._scores.draw_null_scores(genes, *batch)
            return [
                _compute_soft_maximum(self.compute_components(null_scores[null], sets, rows, null))
                for null in _NULL_INDICES
            ]

        return map_in_threads(
            compute_batch, zip(batch_sizes, rng.spawn(len(batch_sizes)), strict=True)
        )

    def _compute_raw_components(self, scores: Matrix, sets: GeneSets, rows: Rows) -> Matrix:
        return compute_omnibus_components(
            scores,
            sets.members,
            sets.offsets,
            _get_member_weights(sets),
            self._centring_fractions[rows],
        )


def _get_member_weights(sets: GeneSets) -> Vector:
    return (np.ones(sets.members.size) if sets.weights is None else sets.weights).astype(np.float32)


def _transform_shift_to_z(shift: Matrix, df: int) -> Matrix:
    """Convert a standardised rotated mean, which is bounded by sqrt(df), to a normal |z|."""
    r_squared = np.minimum(shift**2 / df, 0.9)
    return np.sqrt(-max(df - 1.5, 1) * np.log1p(-r_squared)) + abs(shift) - np.sqrt(r_squared * df)


def _compute_soft_maximum(components: Matrix) -> Matrix:
    """Return log(Σ exp(2 × component)) / 2, rounded so that summation order cannot break ties."""
    maximum = components.max(axis=0)
    return np.round(maximum + np.log(np.exp(2 * (components - maximum)).sum(axis=0)) / 2, 3)


def _describe_sets(
    sets: GeneSets, top_components: Indices, scores: _GeneScores, changes: Vector, ids: Ids
) -> tuple[Vector, list[Ids], dict[str, Vector]]:
    """Return each set's direction, contributing genes, and the columns `kind` and `effect`."""
    sum_by_set = partial(np.bincount, sets.set_indices, minlength=len(sets))
    set_indices = sets.set_indices
    weights = _get_member_weights(sets)
    z, changes = (values[sets.members] * np.sign(weights) for values in (scores.z, changes))
    mean, signed_squares, squares = (
        sum_by_set(abs(weights) * terms) for terms in (z, z * abs(z), z * z)
    )
    # A direction dominates if it accounts for at least 3/4 of the sum of squares.
    dominant_sign = np.sign(signed_squares) * (abs(signed_squares) >= squares / 2)
    direction = np.where(top_components == _SHIFT, np.sign(mean), dominant_sign) * scores.is_signed
    names = np.array(["both ways" if scores.is_signed else "many genes", "up", "down"], object)
    # mean(|z|)² / mean(z²) is 0.64 for normal noise, and lower if a few genes dominate.
    is_few = (top_components == _FEW) | (sum_by_set(abs(weights * z)) ** 2 < squares / 2)
    kind = np.where(is_few, "few genes", names[direction.astype(int)])

    has_direction = direction[set_indices] != 0
    strength = np.where(has_direction, z * direction[set_indices], abs(z))
    is_contributing = strength > np.where(is_few, 2, 1)[set_indices]
    counts = sum_by_set(is_contributing)
    effect = sum_by_set(is_contributing * np.where(has_direction, changes, abs(changes)))
    order = np.flatnonzero(is_contributing)[
        np.lexsort((-strength[is_contributing], set_indices[is_contributing]))
    ]
    genes = np.split(ids[sets.members[order]], np.cumsum(counts).astype(int))[:-1]
    return direction, genes, {"kind": kind, "effect": effect / np.where(counts, counts, np.nan)}
