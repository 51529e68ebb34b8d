import numpy as np
import pytest

from benchbench.genewise.linear_model import fit_linear_model
from benchbench.kernels.threads import use_threads
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError


def make_shuffled_design(kind, rng):
    case, blocks = {
        "groups": (np.arange(9) < 4, None),
        "pairs": (np.arange(60) % 2 == 0, np.arange(60) // 2),
        "uneven": (np.array([1, 0, 0, 1, 1, 0, 1, 0, 0, 1]), np.repeat(range(4), [3, 4, 2, 1])),
    }[kind]
    return Design(case, blocks).take(rng.permutation(case.size))


def fit_dense_qr(y, w, design):
    q, r = np.linalg.qr(design.matrix() * np.sqrt(w)[:, None], mode="complete")
    group_column = design.n_blocks
    effects = (q.T @ (y * np.sqrt(w)))[group_column:]
    effects[0] *= np.sign(r[group_column, group_column])
    return effects, 1 / abs(r[group_column, group_column])


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("kind", ["groups", "pairs", "uneven"])
def test_fit_equals_a_dense_qr_of_each_gene(kind, weighted):
    rng = np.random.default_rng(1)
    design = make_shuffled_design(kind, rng)
    values = rng.normal(8, 1, (20, design.case.size))
    weights = rng.lognormal(0, 1, values.shape) if weighted else np.ones(values.shape)
    fit = fit_linear_model(values, design, weights if weighted else None)
    dense_fits = [fit_dense_qr(y, w, design) for y, w in zip(values, weights, strict=True)]
    effects, unscaled_sd = map(np.array, zip(*dense_fits, strict=True))
    np.testing.assert_allclose(fit.effects, effects, atol=1e-11)
    np.testing.assert_allclose(fit.compute_effects(np.array([7, 2])), effects[[7, 2]], atol=1e-11)
    np.testing.assert_allclose(fit.coefficient, effects[:, 0] * unscaled_sd, atol=1e-11)
    np.testing.assert_allclose(fit.variance, np.mean(effects[:, 1:] ** 2, axis=1), rtol=1e-11)


def test_a_gene_constant_within_blocks_has_exact_zeros():
    rng = np.random.default_rng(2)
    design = make_shuffled_design("uneven", rng)
    values = rng.normal(8, 1, (5, design.n_blocks))[:, design.blocks]
    fit = fit_linear_model(values, design, rng.lognormal(0, 1, values.shape))
    assert not fit.effects.any()
    assert not fit.variance.any()


def test_effects_are_independent_of_thread_count():
    rng = np.random.default_rng(3)
    design = make_shuffled_design("pairs", rng)
    values, weights = rng.lognormal(0, 1, (2, 5000, 60))
    with use_threads(2):
        threaded = fit_linear_model(values, design, weights).effects
    np.testing.assert_array_equal(threaded, fit_linear_model(values, design, weights).effects)


def test_design_without_replicates_raises():
    with pytest.raises(NotApplicableError, match=r"\b2\b.*\b3\b"):
        fit_linear_model(np.ones((4, 2)), Design(np.array([True, False])))
