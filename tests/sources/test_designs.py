"""Test batches, covariates, classes, traits and unequal groups in the two main simulators."""

import numpy as np
import pytest

import benchbench as bb
from benchbench.engine.evaluate.rules import Estimate, is_inflated
from benchbench.inference.method import configure_method
from benchbench.model.errors import InputError
from benchbench.plugins.discovery import get_built_in_modules
from tests.sources.test_generators import NO_RANDOM_EFFECTS, generate_trial, split_groups

SMALL_OPTIONS = {"genes": 400, "sets": 4, "set_size": 20, "de_sets": 1, "shift": "up"}
GENERATORS = {
    "linear_additive": SMALL_OPTIONS | NO_RANDOM_EFFECTS | {"effect": 1},
    "negative_binomial": SMALL_OPTIONS | {"fold_change": 2},
}


def fit_coefficients(trial):
    """Return the true effects and least-squares coefficients of the well-expressed genes."""
    values = trial.data.values
    rows = slice(None)
    if trial.data.scale == "counts":
        values, rows = np.log2(values + 0.5), np.median(values, axis=1) > 50
    coefficients = np.linalg.lstsq(trial.data.design.matrix(), values[rows].T, rcond=None)[0]
    return trial.effects[rows], coefficients


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize(
    ("options", "kind"),
    [
        ({"batch_effect": 1}, "groups"),
        ({"covariates": 2}, "contrast"),
        ({"trait": True, "batch_effect": 1}, "contrast"),
        ({"classes": 3, "covariates": 1, "batch_effect": 1}, "term"),
    ],
)
def test_least_squares_on_design_recovers_effects(name, options, kind):
    trial = generate_trial(name, samples=6000, **GENERATORS[name], **options)
    effects, coefficients = fit_coefficients(trial)
    assert trial.data.design.kind == kind and effects.any()
    np.testing.assert_allclose(coefficients[-1], effects, atol=0.2)
    if kind == "term":
        np.testing.assert_allclose(coefficients[-2], 0, atol=0.2)


@pytest.mark.parametrize("name", GENERATORS)
@pytest.mark.parametrize(
    ("nuisance", "bias"), [({"batch_effect": 1}, 0.6), ({"covariates": 1}, 0.6)]
)
def test_hidden_confounder_biases_effect_estimates(name, nuisance, bias):
    """A covariate's group difference is twice its correlation, and its effect size is 0.5."""
    options = GENERATORS[name] | nuisance | {"confounding": 0.6, "samples": 4000}
    observed, hidden = (
        generate_trial(name, hidden=is_hidden, **options) for is_hidden in (False, True)
    )
    np.testing.assert_array_equal(observed.data.values, hidden.data.values)
    effects, coefficients = fit_coefficients(hidden)
    assert len(coefficients) == 2
    assert np.std(coefficients[-1] - effects) == pytest.approx(bias, rel=0.2)


def test_unequal_variances_and_depth():
    options = SMALL_OPTIONS | {"samples": 2000, "null": True}
    controls, cases = split_groups(
        generate_trial("linear_additive", case_sd=2, **NO_RANDOM_EFFECTS, **options).data
    )
    assert (controls.std(), cases.std()) == pytest.approx((1, 2), rel=0.01)
    values = generate_trial(
        "linear_additive", variance_df=4, **NO_RANDOM_EFFECTS, **options
    ).data.values
    assert np.var(1 / values.var(axis=1)) == pytest.approx(2 / 4, rel=0.4)
    data = generate_trial("negative_binomial", case_depth=0.5, case_dispersion=3, **options).data
    means = [group.mean(axis=1) for group in split_groups(data)]
    phis = [
        (group.var(axis=1) - mu) / mu**2
        for group, mu in zip(split_groups(data), means, strict=True)
    ]
    assert np.median(means[1] / means[0]) == pytest.approx(0.5, rel=0.02)
    assert np.median(phis[1] / phis[0]) == pytest.approx(3, rel=0.05)


@pytest.mark.parametrize("name", GENERATORS)
def test_anonymous_names_do_not_reveal_truth(name):
    trials = [
        generate_trial(name, seed=seed, anonymous=True, **GENERATORS[name]) for seed in range(30)
    ]
    assert len({trial.sets.names[trial.truth["enriched"] == 1][0] for trial in trials}) == 4
    assert len({trial.data.genes[trial.effects != 0][0] for trial in trials}) > 20


@pytest.mark.parametrize(
    ("options", "pattern"),
    [
        ({"paired": True, "batch_effect": 1}, "`paired`.*`batch_effect`"),
        ({"trait": True, "classes": 3}, "`trait`.*`classes: 3`"),
        ({"covariates": 18}, "`samples`.* 20 .* 20"),
        ({"batch_effect": 1, "confounding": 0.99}, "linear_additive.*`blocks`"),
    ],
)
def test_invalid_design_is_rejected(options, pattern):
    with pytest.raises(InputError, match=pattern):
        generate_trial("linear_additive", **options)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["correlated_sets", "correlated_counts"])
@pytest.mark.parametrize("independent", [False, True])
def test_methods_control_type1_error_with_observed_confounded_batch(source, independent, tmp_path):
    methods = [
        name
        for name in get_built_in_modules("method")
        if name not in ("gene", "set_size")
        and configure_method(name, {}).tags.independent_genes == independent
    ]
    options = {"genes": 440, "sets": 20, "de_sets": 0, "batch_effect": 1.0, "confounding": 0.6}
    config = {
        "source": {source: options | {"correlation": 0 if independent else 0.2}},
        "replicates": 60, "permutations": 39, "skip_inapplicable": True,
        "methods": methods, "evaluators": ["type1_error"], "formats": ["svg"],
    }  # fmt: skip
    run = bb.run(config, out=tmp_path, jobs=1, quiet=True)
    rates = run.metrics.query("metric == 'type1_error'").dropna(subset="value")
    assert run.failed_calls == 0 and len(rates) >= len(methods) - 3
    estimates = {row.method: Estimate(row.value, row.se, row.n) for row in rates.itertuples()}
    assert {
        name: estimate
        for name, estimate in estimates.items()
        if is_inflated(estimate, n_tests=len(estimates))
    } == {}
