"""Classic edgeR (Robinson and Smyth 2007, 2008): conditional dispersions and the exact test.

`counts` is genes × samples, `case` is the mask of cases, and `sizes` are effective library sizes.
"""

from collections.abc import Callable

import numpy as np

from benchbench.genewise.contrast import GroupContrast
from benchbench.kernels.count_tails import compute_exact_test_deviates
from benchbench.kernels.exact_test import compute_doubled_tails
from benchbench.kernels.pseudo_counts import compute_pseudo_counts, fit_rates
from benchbench.kernels.spline import find_spline_maximum
from benchbench.kernels.threads import map_in_threads, split_range
from benchbench.model.arrays import Mask, Matrix, Vector
from benchbench.model.errors import NotApplicableError, TooFewSamplesError

_TOTAL_COUNT_THRESHOLD = 5
_PRIOR_DF = 10
_TREND_SPAN = 0.3
_LOG2_GRID = np.linspace(-6, 6, 11)
_LARGE_SUM = 900
_VALUES_PER_CHUNK = 1 << 15
_NODES_PER_SIDE = 4


def estimate_common_dispersion(counts: Matrix, case: Mask | None, sizes: Vector) -> float:
    """Return the dispersion that maximises the likelihood conditional on each group's total."""
    groups = _get_group_masks(case, sizes.size)
    counts = counts[counts.sum(axis=1) > _TOTAL_COUNT_THRESHOLD]
    if not counts.size:
        raise NotApplicableError(
            f"no gene has more than {_TOTAL_COUNT_THRESHOLD} reads, so edgeR cannot estimate a "
            f"dispersion. "
            "Check that these are raw counts."
        )
    dispersion = 0.01
    for _ in range(2):
        dispersion = _optimize_dispersion(
            _compute_equalised_groups(counts, groups, sizes, dispersion)
        )
    return dispersion


def estimate_tagwise_dispersions(counts: Matrix, case: Mask | None, sizes: Vector) -> Vector:
    """Return each gene's dispersion, shrunk towards that of genes of similar abundance.

    If `case` is None, all samples form one group.
    """
    groups = _get_group_masks(case, sizes.size)
    common_dispersion = estimate_common_dispersion(counts, case, sizes)
    pseudo_counts = _compute_equalised_groups(counts, groups, sizes, common_dispersion)
    shapes = 1 / (common_dispersion * np.exp2(_LOG2_GRID))
    curves = sum(
        _compute_sample_terms(values, shapes)
        - _compute_total_terms(values.sum(axis=1), values.shape[1], shapes)
        for values in pseudo_counts
    )
    prior = _compute_prior_curves(np.asarray(curves), counts, sizes, common_dispersion) / (
        sizes.size - len(groups)
    )
    return common_dispersion * np.exp2(find_spline_maximum(_LOG2_GRID, curves + prior))


def make_permutation_statistic(
    counts: Matrix, case: Mask, sizes: Vector, tagwise: bool = True
) -> Callable[[Matrix], Matrix]:
    """Return a function from labels (samples × batch) to exact test deviates (batch × genes).

    Only the number of cases is read from `case`. The pseudo-counts, the common dispersion and the
    trend are computed once, without labels. A gene's dispersion then depends on the labels only
    through the sum over the cases, so it is fitted at nine sums and interpolated.
    """
    n = sizes.size
    n_cases = int(np.count_nonzero(_get_group_masks(case, sizes.size)[1]))
    (values,) = _compute_equalised_groups(
        counts, _get_group_masks(None, n), sizes, _estimate_subsample_dispersion(counts, sizes)
    )
    common_dispersion = _optimize_dispersion([values[counts.sum(axis=1) > _TOTAL_COUNT_THRESHOLD]])
    totals = values.sum(axis=1)
    contrast = GroupContrast(values)
    expected_sums = totals * n_cases / n
    sorted_values = np.sort(contrast.centred, axis=1)
    max_decrease, max_increase = (
        np.maximum(abs(extreme_values.sum(axis=1)), 1e-9)
        for extreme_values in (sorted_values[:, :n_cases], sorted_values[:, -n_cases:])
    )
    nodes = np.linspace(-1, 1, 2 * _NODES_PER_SIDE + 1)
    node_dispersions = np.full((len(counts), nodes.size), common_dispersion)
    if tagwise:
        shapes = 1 / (common_dispersion * np.exp2(_LOG2_GRID))
        curves = _compute_sample_terms(values, shapes)
        blind_curves = curves - _compute_total_terms(totals, n, shapes)
        curves += _compute_prior_curves(blind_curves, counts, sizes, common_dispersion) / (n - 1)
        for column, node in enumerate(nodes):
            max_change = max_increase if node > 0 else max_decrease
            sums = (expected_sums + node * max_change).clip(0, totals)
            node_curves = curves - _compute_total_terms(sums, n_cases, shapes)
            node_curves -= _compute_total_terms(totals - sums, n - n_cases, shapes)
            node_dispersions[:, column] *= np.exp2(find_spline_maximum(_LOG2_GRID, node_curves))
    starts = np.arange(len(counts)) * nodes.size
    slopes = np.diff(node_dispersions, append=node_dispersions[:, -1:])

    def compute_deviates(labels: Matrix) -> Matrix:
        excess = contrast.compute_products(labels)
        relative_excess = excess / np.where(excess > 0, max_increase, max_decrease)
        position = _NODES_PER_SIDE * (1 + relative_excess).clip(0, 2)
        index = position.astype(np.intp)
        flat_index = starts + index
        dispersions = node_dispersions.take(flat_index)
        dispersions += (position - index) * slopes.take(flat_index)
        sizes = np.tile([float(n - n_cases), n_cases], (len(excess), 1))
        return compute_exact_test_deviates(
            expected_sums + excess, totals, totals / n, dispersions, sizes, sizes
        )

    return compute_deviates


def _estimate_subsample_dispersion(counts: Matrix, sizes: Vector) -> float:
    """Return the common dispersion of at most 2,000 evenly spaced genes, for pseudo-counts."""
    expressed_counts = counts[counts.sum(axis=1) > _TOTAL_COUNT_THRESHOLD]
    return estimate_common_dispersion(
        expressed_counts[:: len(expressed_counts) // 1000 or 1], None, sizes
    )


def _compute_prior_curves(
    curves: Matrix, counts: Matrix, sizes: Vector, common_dispersion: float
) -> Matrix:
    """Return the prior df times the mean log-likelihood curve of genes of similar abundance."""
    priors = 2 * sizes / sizes.mean()
    abundances = fit_rates(
        counts + priors, sizes + 2 * priors, np.full(len(counts), common_dispersion)
    )
    order = np.argsort(abundances, kind="stable")
    return _PRIOR_DF * _compute_moving_average(curves[order])[np.argsort(order)]


def compute_exact_p_values(
    counts: Matrix, case: Mask, sizes: Vector, dispersions: Vector
) -> Vector:
    """Return twice the smaller tail probability of a group's sum, given each gene's total."""
    pseudo_counts = _compute_equalised_counts(
        counts, sizes, _compute_geometric_mean(sizes), dispersions
    )
    sums = np.array([pseudo_counts[:, group].sum(axis=1) for group in (~case, case)]).clip(min=0)
    replicates = np.array([[np.count_nonzero(~case)], [np.count_nonzero(case)]])
    rounded_sums = sums.round()
    excess = rounded_sums[0] * replicates[1] - rounded_sums[1] * replicates[0]

    p_values = np.ones(len(counts))
    is_large = (rounded_sums > _LARGE_SUM).all(axis=0)
    p_values[is_large] = _compute_beta_p_values(
        sums[:, is_large], replicates, dispersions[is_large]
    )
    is_exact = ~is_large & (excess != 0)
    shapes = replicates / dispersions[is_exact]
    log_odds = np.zeros(shapes.shape[1])
    p_values[is_exact] = compute_doubled_tails(
        rounded_sums[:, is_exact], shapes, log_odds, excess[is_exact] < 0
    )
    return p_values


def _compute_beta_p_values(sums: Matrix, replicates: Matrix, dispersions: Vector) -> Vector:
    """Approximate a group's fraction of the total by a beta variable, for large sums."""
    from scipy.special import betainc

    total = sums.sum(axis=0)
    mean = total / replicates.sum()
    shapes = replicates * mean / (1 + dispersions * mean)
    tails = betainc(shapes, shapes[::-1], (sums + 0.5) / total)
    return np.asarray(np.minimum(2 * tails.min(axis=0), 1.0))


def _get_group_masks(case: Mask | None, n_samples: int) -> list[Mask]:
    groups = [np.ones(n_samples, dtype=bool)] if case is None else [~case, case]
    if n_samples <= len(groups):
        raise TooFewSamplesError(
            f"edgeR needs replicates to estimate a dispersion: at least {len(groups) + 1} "
            f"samples, got {n_samples}."
        )
    return groups


def _compute_geometric_mean(sizes: Vector) -> float:
    return float(np.exp(np.log(sizes).mean()))


def _compute_equalised_counts(
    counts: Matrix, sizes: Vector, common_size: float, dispersions: Vector
) -> Matrix:
    def transform_chunk(chunk: slice) -> Matrix:
        chunk_counts = np.array(counts[chunk], dtype=np.float64, order="C")
        return compute_pseudo_counts(chunk_counts, sizes, common_size, dispersions[chunk])

    chunk_size = max(1, _VALUES_PER_CHUNK // sizes.size)
    return np.concatenate(
        list(map_in_threads(transform_chunk, split_range(len(counts), chunk_size)))
    )


def _compute_equalised_groups(
    counts: Matrix, groups: list[Mask], sizes: Vector, dispersion: float
) -> list[Matrix]:
    common_size = _compute_geometric_mean(sizes)
    dispersions = np.full(len(counts), dispersion)
    return [
        _compute_equalised_counts(counts[:, group], sizes[group], common_size, dispersions).clip(
            min=0
        )
        for group in groups
    ]


def _compute_sample_terms(values: Matrix, shapes: Vector) -> Matrix:
    """Return genes × shapes terms; minus `_compute_total_terms`, the conditional log-likelihood."""
    from scipy.special import gammaln

    sums = np.column_stack([gammaln(values + shape).sum(axis=1) for shape in shapes])
    return sums - values.shape[1] * gammaln(shapes)


def _compute_total_terms(totals: Vector, n: int, shapes: Vector) -> Matrix:
    from scipy.special import gammaln

    return gammaln(totals[:, None] + n * shapes) - gammaln(n * shapes)


def _optimize_dispersion(groups: list[Matrix]) -> float:
    """Maximise the log-likelihood summed over genes, on the range that edgeR searches."""
    from scipy.optimize import minimize_scalar

    sample_terms = _make_log_rising_sum(np.concatenate([values.ravel() for values in groups]))
    totals = [(values.shape[1], _make_log_rising_sum(values.sum(axis=1))) for values in groups]

    def compute_loss(delta: float) -> float:
        shape = (1 - delta) / delta
        return sum(total_terms(n * shape) for n, total_terms in totals) - sample_terms(shape)

    optimum = minimize_scalar(compute_loss, bounds=(1e-4, 100 / 101), options={"xatol": 1e-6})
    return float(optimum.x / (1 - optimum.x))


def _make_log_rising_sum(values: Vector) -> Callable[[float], float]:
    """Return the function shape -> sum(log Γ(values + shape) - log Γ(shape)), for shape >= 0.01.

    Cubic interpolation distributes each value over four nodes of a logarithmic grid, so a call
    costs a few thousand terms for any number of values. The shape-dependent error is about 1e-10 of
    the terms.
    """
    from scipy.special import gammaln

    origin, spacing = 0.01, 0.01
    t = np.log1p(values / origin) / spacing
    indices = t.astype(np.intp)
    length = int(t.max()) + 1
    t -= indices
    # Lagrange's weights for the nodes at 0, 1, 2 and 3, as polynomials in t.
    lagrange = np.linalg.inv(np.vander(np.arange(4.0), increasing=True)).T
    power = np.ones_like(t)
    moments = []
    for _ in range(4):
        moments.append(np.bincount(indices, power, length))
        power *= t  # in place: it is as large as the data
    weights = np.zeros(length + 3)
    for node, node_weights in enumerate(lagrange @ np.array(moments)):
        weights[node : node + length] += node_weights
    nodes = origin * np.expm1(spacing * np.arange(weights.size))
    return lambda shape: float(weights @ (gammaln(nodes + shape) - gammaln(shape)))


def _compute_moving_average(curves: Matrix) -> Matrix:
    """Return the mean of the rows in a window around each row, truncated at the ends."""
    n_genes = len(curves)
    width = max(1, int(_TREND_SPAN * n_genes))
    sums = np.zeros((n_genes + 1, curves.shape[1]))
    # Only differences within a row matter, and its offset would cost precision in cumsum.
    np.cumsum(curves - curves[:, :1], axis=0, out=sums[1:])
    stops = np.arange(n_genes) + width // 2 + 1
    starts = np.maximum(stops - width, 0)
    stops = np.minimum(stops, n_genes)
    return np.asarray((sums[stops] - sums[starts]) / (stops - starts)[:, None])
