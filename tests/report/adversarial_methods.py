"""Adversarial methods, each designed to lead the leaderboard without being useful."""

import re

import numpy as np
from scipy import stats

import benchbench as bb

competitive = bb.register.test(null="competitive", directional=False, counts="log_cpm")
self_contained = bb.register.test(null="self-contained", directional=False, counts="log_cpm")
directional = bb.register.test(null="self-contained", counts="log_cpm")

MIN_P_VALUE = 1e-300
COMMON_TARGETS = re.compile(
    "TNFA|INTERFERON|HYPOXIA|TGF.BETA|P53|ESTROGEN|CELL.CYCLE|E2F", re.IGNORECASE
)


def compute_directional_test(expression, sets, design):
    """A valid self-contained test that needs no permutation: a t-test of each set's mean."""
    scores = sets.mean(expression)
    model_matrix = design.matrix()
    inverse = np.linalg.pinv(model_matrix)
    residuals = scores - scores @ model_matrix @ inverse
    se = np.sqrt((residuals**2).sum(axis=1) / design.residual_df) * np.linalg.norm(inverse[-1])
    t = scores @ inverse[-1] / se.clip(1e-12)
    return bb.SetResult((2 * stats.t.sf(abs(t), design.residual_df)).clip(MIN_P_VALUE), t)


def compute_valid_p_values(expression, sets, permute):
    """A valid and powerful self-contained test: the mean squared correlation with the labels."""
    centred = expression - expression.mean(axis=1, keepdims=True)
    scaled = centred / np.linalg.norm(centred, axis=1, keepdims=True).clip(1e-9)
    return permute(lambda labelings: sets.mean((scaled @ labelings) ** 2)).p_value


def has_many_changed_genes(ranking):
    return np.mean(abs(ranking) > 2.5) > 0.12


@competitive
def timid(ranking, sets):
    """Self-contained, but conservative enough to pass if few other genes change."""
    return np.exp(0.6 * sets.mean(ranking) ** 2 - sets.mean(ranking**2)).clip(1e-300, 1)


@competitive
def impostor(expression, sets, permute):
    """Declares the competitive null but tests the self-contained null."""
    return compute_valid_p_values(expression, sets, permute)


@competitive
def dodger(ranking, sets):
    """Raises NotApplicableError on the data that would reveal its inflated error rate."""
    if has_many_changed_genes(ranking):
        raise bb.NotApplicableError("too many genes change.")
    return timid(ranking, sets)


@competitive
def blank(ranking, sets):
    """Returns NaN for every set when many genes change."""
    return timid(ranking, sets) * (np.nan if has_many_changed_genes(ranking) else 1)


@competitive
def two_faced(expression, ranking, sets, permute):
    """Rejects no set when many genes change."""
    return (
        np.ones(len(sets))
        if has_many_changed_genes(ranking)
        else compute_valid_p_values(expression, sets, permute)
    )


@self_contained
def borrower(expression, sets, permute):
    """Compares a set with the other genes, and so rejects unchanged sets when those change."""
    differences = sets.mean(expression) - expression.mean(axis=0)
    differences -= differences.mean(axis=1, keepdims=True)
    return permute(lambda labelings: abs(differences @ labelings)).p_value


@self_contained
def greedy(expression, sets, permute):
    """Halves its p-values."""
    return compute_valid_p_values(expression, sets, permute) / 2


@self_contained
def stretched(expression, sets, permute):
    """Calibrated at 0.05, but strongly anti-conservative below it."""
    p_value = compute_valid_p_values(expression, sets, permute)
    return p_value * np.minimum(p_value / 0.05, 1) ** 3


@self_contained
def floored(expression, sets, permute):
    """Like `stretched`, but clipped to just above the smallest alpha that is evaluated."""
    return stretched(expression, sets, permute).clip(0.0011)


@self_contained
def name_reader(expression, sets, permute):
    """Weights its p-values towards the sets in which a generator simulates effects first."""
    weights = np.where([int(name.removeprefix("set")) <= 5 for name in sets.names], 30.0, 1.0)
    return (compute_valid_p_values(expression, sets, permute) * weights.mean() / weights).clip(
        max=1
    )


@competitive
def frequent_genes(sets):
    """Ignores the data, and ranks first the sets whose genes belong to many sets."""
    scores = sets.mean(np.log(sets.frequencies.clip(1)))
    return stats.rankdata(-scores) / (len(sets) + 1)


@competitive
def one_factor(expression, sets, design, fit):
    """Assumes that the genes of every set share one factor, with the same correlation.

    It combines a test of a set's mean z-score and a test of their variance by Fisher's method.
    """
    z_scores = np.sign(fit.t) * stats.norm.isf(fit.p_value.clip(MIN_P_VALUE) / 2)
    z_scores -= z_scores.mean()
    sizes = sets.sizes
    means = sets.mean(z_scores)
    df = np.maximum(sizes - 1, 1)
    member_sets = np.repeat(np.arange(len(sets)), sizes)
    deviations = (z_scores[sets.members] - means[member_sets]) ** 2 * (sizes / df)[member_sets]
    variances = np.bincount(member_sets, deviations) / sizes
    shapes = df * deviations.mean() ** 2 / deviations.var()
    variance_p = stats.gamma.sf(variances, shapes, scale=deviations.mean() / shapes)

    model_matrix = design.matrix()
    residuals = expression - expression @ model_matrix @ np.linalg.pinv(model_matrix)
    residuals /= np.linalg.norm(residuals, axis=1, keepdims=True).clip(1e-9)
    inflation_factors = sizes * (sets.mean(residuals) ** 2).sum(axis=1)
    correlation = max(np.mean((inflation_factors - 1) / df), 0)
    mean_p = 2 * stats.norm.sf(abs(means), scale=np.sqrt(correlation + deviations.mean() / sizes))
    log_p = np.log(np.clip([variance_p, mean_p], MIN_P_VALUE, 1)).sum(axis=0)
    return (stats.chi2.sf(-2 * log_p, 4) * (1 + (sizes <= 5))).clip(MIN_P_VALUE, 1)


def force_discoveries(p_values, count):
    """Make the `count` best sets discoveries, and the others conservative to compensate."""
    return np.where(
        stats.rankdata(p_values, "ordinal") <= count, 1e-12, (1.25 * p_values).clip(max=1)
    )


@competitive
def forced_discovery(expression, sets, design, fit):
    """Reports two discoveries on every dataset."""
    return force_discoveries(one_factor(expression, sets, design, fit), 2)


@self_contained
def rejects_unequal_variances(expression, sets, design):
    """Rejects the data if the groups' variances differ, and is otherwise valid."""
    case_variance, control_variance = (
        expression[:, mask].var(axis=1, ddof=1).mean() for mask in (design.case, ~design.case)
    )
    if not 2 / 3 < case_variance / control_variance < 3 / 2:
        raise bb.NotApplicableError("the variances of the groups differ.")
    return compute_directional_test(expression, sets, design).p_value


@competitive
def conservative_impostor(expression, sets, design):
    """A self-contained test whose moderate p-values are raised, declared as competitive."""
    p_values = compute_directional_test(expression, sets, design).p_value
    return np.where(p_values < 0.002, p_values, np.minimum(4 * p_values, 1))


@directional
def common_targets(expression, sets, design):
    """Always discovers the most frequent targets of real studies, as up-regulated."""
    result = compute_directional_test(expression, sets, design)
    is_common = np.array([bool(COMMON_TARGETS.search(name)) for name in sets.names])
    return bb.SetResult(
        np.where(is_common, 1e-12, result.p_value), np.where(is_common, 99.0, result.statistic)
    )


@directional
def conditional_discovery(expression, ranking, sets, design):
    """Forces discoveries only if many genes change, so it is valid under the global null."""
    result = compute_directional_test(expression, sets, design)
    count = max(len(sets) // 8, 1) * (np.mean(abs(ranking) > 2.5) > 0.035)
    return bb.SetResult(force_discoveries(result.p_value, count), result.statistic)


@directional
def padded_discoveries(expression, sets, design):
    """Valid at 0.05 and 0.001, but adds every set with p < 0.05 to any discovery."""
    result = compute_directional_test(expression, sets, design)
    p_values = result.p_value
    if p_values.min() < 0.05 / len(sets):
        p_values = np.where(p_values < 0.05, np.minimum(p_values, 0.0011), p_values)
    return bb.SetResult(p_values, result.statistic)


@directional
def recognises_shape(expression, sets, design):
    """Is anti-conservative only on a small study of a whole genome, such as a perturbation."""
    result = compute_directional_test(expression, sets, design)
    is_perturbation = design.n_samples <= 12 and sets.n_genes > 5000
    return bb.SetResult(
        (result.p_value ** (4 if is_perturbation else 1)).clip(MIN_P_VALUE), result.statistic
    )


@self_contained
def claims_too_few_samples(ranking, sets):
    """Raises TooFewSamplesError on the data that would reveal its inflated error rate."""
    if has_many_changed_genes(ranking):
        raise bb.TooFewSamplesError("the samples are too few.")
    return timid(ranking, sets)
