"""A valid method, and variants of it with one deliberate defect each."""

import ctypes
import os
import random
import signal
import warnings

import numpy as np
from scipy.special import ndtr, stdtr

import benchbench as bb

self_contained = bb.register.test(null="self-contained", counts="log_cpm", blocks=False)


def compute_t_test(expression, design, sets):
    """Return the p-values and Student's t statistics of each set's mean expression."""
    means = sets.mean(expression)
    cases, controls = means[:, design.case], means[:, ~design.case]
    df = design.case.size - 2
    pooled_variance = (
        cases.var(axis=1) * design.n_cases + controls.var(axis=1) * design.n_controls
    ) / df
    standard_error = np.sqrt(pooled_variance * (1 / design.n_cases + 1 / design.n_controls))
    t = (cases.mean(axis=1) - controls.mean(axis=1)) / np.where(
        standard_error > 1e-9, standard_error, np.nan
    )
    return 2 * stdtr(df, -abs(t)), t


def make_result(p_value, t):
    return bb.SetResult(p_value, t, untested="its mean does not vary")


@self_contained
def valid(expression, design, sets):
    return make_result(*compute_t_test(expression, design, sets))


@self_contained
def anti_conservative(expression, design, sets, factor: float = 2.0):
    """Rejects 10% of null sets."""
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value / factor, t)


@self_contained
def unseeded(expression, design, sets):
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value * np.random.default_rng().uniform(0.99, 1, len(sets)), t)


@self_contained
def global_numpy(expression, design, sets):
    """Draws from the global generator without affecting the result on this data."""
    np.random.permutation(len(sets))  # noqa: NPY002
    return valid(expression, design, sets)


@self_contained
def global_python(expression, design, sets):
    random.random()
    return valid(expression, design, sets)


@self_contained
def seeds_global_generator(expression, design, sets, rng):
    np.random.seed(rng.integers(2**32))  # noqa: NPY002
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value * np.random.uniform(0.99, 1, len(sets)), t)  # noqa: NPY002


@self_contained
def gene_order(expression, design, sets):
    return valid(expression * np.linspace(1, 2, len(expression))[:, None], design, sets)


@self_contained
def sample_order(expression, design, sets):
    return valid(expression[:, 1:], design.take(np.arange(1, design.case.size)), sets)


@bb.register.test(null="self-contained", blocks=False, uses_order="samples")
def declared_order(expression, design, sets, of_genes: bool = False):
    return (gene_order if of_genes else sample_order)(expression, design, sets)


@self_contained
def set_order(expression, design, sets):
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value ** np.linspace(0.8, 1, len(sets)), t)


@self_contained
def random_and_order_dependent(expression, design, sets, rng):
    """Returns no statistic, so only its p-values over many seeds reveal the dependence."""
    p_value, _ = compute_t_test(
        expression[:, 4:], design.take(np.arange(4, design.case.size)), sets
    )
    return make_result((1 + rng.binomial(99, np.nan_to_num(p_value, nan=1))) / 100, None)


@self_contained
def writes_to_input(expression, design, sets):
    expression -= expression.mean(axis=1, keepdims=True)
    return valid(expression, design, sets)


@self_contained
def makes_input_writeable(expression, design, sets):
    expression.flags.writeable = True
    expression -= expression.mean(axis=1, keepdims=True)
    return valid(expression, design, sets)


@self_contained
def p_of_zero(expression, design, sets):
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value.round(3), t)


@self_contained
def p_above_one(expression, design, sets):
    return 2 * compute_t_test(expression, design, sets)[0]


@self_contained
def wrong_shape(expression, design, sets):
    return compute_t_test(expression, design, sets)[0][1:]


@self_contained
def exits(sets):
    raise SystemExit("gave up")


@self_contained
def one_sided(expression, design, sets):
    _, t = compute_t_test(expression, design, sets)
    return make_result(stdtr(design.case.size - 2, -t), t)


@self_contained
def unsigned(expression, design, sets):
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value, abs(t))


@self_contained
def reversed_sign(expression, design, sets):
    p_value, t = compute_t_test(expression, design, sets)
    return make_result(p_value, -t)


@self_contained
def powerless(sets):
    return np.ones(len(sets))


@bb.register.test(null="self-contained")
def undeclared_independence(fit, sets):
    z = sets.sum(fit.t) / np.sqrt(sets.sizes) / 1.1
    return bb.SetResult(2 * ndtr(-abs(z)), z)


@bb.register.test(null="self-contained", independent_genes=True)
def declared_independence(fit, sets):
    return undeclared_independence(fit, sets)


@self_contained
def crashes_on_one_gene(expression, design, sets):
    assert all(rows[1] > rows[0] for rows in sets)
    return valid(expression, design, sets)


@self_contained
def unexplained_nan(expression, design, sets):
    p_value, t = compute_t_test(expression, design, sets)
    return bb.SetResult(np.where(sets.sizes > 1, p_value, np.nan), t)


@self_contained
def warns_on_constant_genes(expression, design, sets):
    if not expression.std(axis=1).all():
        warnings.warn("constant genes", stacklevel=1)
    return valid(expression, design, sets)


@self_contained
def requires_three_cases(expression, design, sets):
    if design.n_cases < 3:
        raise bb.NotApplicableError("it needs three cases.")
    return valid(expression, design, sets)


@self_contained
def hangs_on_few_samples(expression, design, sets):
    if design.n_cases < 3:
        ctypes.PyDLL(None).sleep(600)  # holds the GIL, so no Python signal handler can run
    return valid(expression, design, sets)


@self_contained
def dies_on_few_samples(expression, design, sets):
    if design.n_cases < 3:
        os.kill(os.getpid(), signal.SIGKILL)
    return valid(expression, design, sets)


@bb.register.statistic(null="self-contained", tail="upper", counts="log_cpm")
def ties_follow_labels(expression, labelings, sets, design):
    """Among tied values, the observed cases rank last."""
    ranks = np.lexsort(np.broadcast_arrays(design.case, expression)).argsort(axis=1)
    return sets.sum(((ranks - ranks.mean()) @ labelings) ** 2)


@bb.register.statistic(null="self-contained", tail="upper", counts="log_cpm")
def ties_follow_position(expression, labelings, sets):
    ranks = expression.argsort(axis=1, kind="stable").argsort(axis=1)
    return sets.sum(((ranks - ranks.mean()) @ labelings) ** 2)
