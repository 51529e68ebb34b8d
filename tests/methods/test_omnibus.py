"""The omnibus test against a naive implementation, and on data with known truth."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.linalg import null_space, sqrtm
from scipy.special import logsumexp

import benchbench as bb
from benchbench.genewise.moderated import fit_moderated_model, fit_variance_prior
from benchbench.kernels.omnibus_components import compute_omnibus_components
from benchbench.model.arrays import make_numbered_ids
from tests.support import make_frames, run_test

GENE_COUNT, SET_SIZE = 1000, 20
ROWS = np.arange(GENE_COUNT).reshape(-1, SET_SIZE)
SETS = bb.GeneSets.from_rows(make_numbered_ids("set", len(ROWS)), ROWS, GENE_COUNT)


def simulate_noise(rng, samples=20, correlation=0.2):
    set_factors = np.repeat(rng.standard_normal((len(ROWS), samples)), SET_SIZE, axis=0)
    gene_noise = rng.standard_normal((GENE_COUNT, samples))
    return np.sqrt(correlation) * set_factors + np.sqrt(1 - correlation) * gene_noise


def make_case_mask(samples=20):
    return np.arange(samples) >= samples // 2


def run_omnibus(values, design=None, sets=SETS, **options):
    genes, samples = make_numbered_ids("g", len(values)), make_numbered_ids("s", values.shape[1])
    data = bb.Dataset(
        values, genes, samples, design=design or bb.Design(make_case_mask(samples.size))
    )
    return run_test("omnibus", data, sets, **options)


def compute_naive_components(z, fraction):
    distances = abs(z - fraction * z.mean(axis=0))
    few = np.sqrt((distances**6 / (distances**6 + 2.6**6)).mean(axis=0))
    return np.array([z.mean(axis=0), distances.mean(axis=0), few])


def compute_naive_p_values(values, case, rng, n_resamples=4000):
    """Implement docs/omnibus.md for one stratum, in double precision and with full sorts."""
    contrast = (case - case.mean()) / np.linalg.norm(case - case.mean())
    basis = np.column_stack([contrast, null_space(np.array([case, ~case], float))])
    df = basis.shape[1]

    def moderate_effects(effects, tested_direction):
        squares = (effects**2).sum(axis=1)
        variances = (squares - (effects @ tested_direction) ** 2) / (df - 1)
        prior_df, prior = fit_variance_prior(variances, df - 1, values.mean(axis=1))
        return effects / np.sqrt(squares + prior_df * prior)[:, None], df + prior_df

    undamped_effects = moderate_effects(values @ basis, np.eye(df)[0])[0]
    variances, eigenvectors = np.linalg.eigh(undamped_effects.T @ undamped_effects)
    typical_variance = np.median(variances) + 2 * np.sqrt(df / GENE_COUNT) * variances.mean()
    damping = sqrtm(
        eigenvectors @ np.diag(np.minimum(typical_variance / variances, 1)) @ eigenvectors.T
    ).real
    tested_direction = damping[0] / np.linalg.norm(damping[0])
    effects, total_df = moderate_effects(values @ basis @ damping, tested_direction)
    r = effects @ tested_direction
    z = stats.norm.ppf(stats.t.cdf(r * np.sqrt((total_df - 1) / (1 - r**2)), total_df - 1))
    z = (z - np.median(z)) / np.sqrt(np.mean((z - np.median(z)) ** 2))

    null_r_squared = stats.beta.ppf(
        (stats.rankdata(r**2) - 0.5) / GENE_COUNT, 0.5, (total_df - 1) / 2
    )
    capped_r_squared = np.minimum(
        r**2, null_r_squared * max(np.median(r**2) / np.median(null_r_squared), 1)
    )
    residuals = (effects - np.outer(r, tested_direction)) * np.sqrt(
        (1 - capped_r_squared) / (1 - r**2)
    )[:, None]
    effects = residuals + np.outer(np.sign(r) * np.sqrt(capped_r_squared), tested_direction)
    directions = rng.standard_normal((df, n_resamples))
    directions[0] *= max(effects[:, 1:].var(axis=0).mean() / effects[:, 0].var(), 1) ** 0.5
    rotated = stats.zscore(effects @ damping @ directions)
    damped_variances = (damping**2).sum(axis=0)
    low, high = sorted(
        [
            damped_variances[1:].mean() / damped_variances[0],
            fit_moderated_model(values, bb.Design(case)).z.var(),
        ]
    )
    nulls = []
    for fraction in (min(2 / low, 1), min(1 / high**2, 1)):
        mixed = fraction**0.5 * rotated + (1 - fraction) ** 0.5 * rng.choice(z, rotated.shape)
        nulls.append(np.sort(z)[mixed.argsort(axis=0).argsort(axis=0)])

    def compute_p_value(rows):
        fraction = 0.8 * max(1 - z.var() / SET_SIZE / nulls[0][rows].mean(axis=0).var(), 0)
        shift_sd = nulls[0][rows].mean(axis=0).std()

        def compute_statistic(scores, null):
            pilot = compute_naive_components(null[rows], fraction)
            means, sds = pilot.mean(axis=1)[:, None], pilot.std(axis=1)[:, None]
            mean, *others = compute_naive_components(scores[rows], fraction)
            shift = np.maximum(np.maximum(mean - max(means[0], 0), min(means[0], 0) - mean), 0)
            components = np.vstack([shift / shift_sd, (others - means[1:]) / sds[1:]])
            bounded_shift = np.minimum(components[0], np.sqrt(0.9 * df))
            components[0] += (
                np.sqrt(-(df - 1.5) * np.log(1 - bounded_shift**2 / df)) - bounded_shift
            )
            return logsumexp(2 * (components - [[0.1], [0], [0.3]]), axis=0) / 2

        return max(
            np.mean(compute_statistic(null, null) >= compute_statistic(z[:, None], null))
            for null in nulls
        )

    return np.array([compute_p_value(rows) for rows in ROWS])


def test_kernel_matches_formulas_with_signed_members():
    rng = np.random.default_rng(0)
    z = (2 * rng.standard_normal((9, 70))).astype(np.float32)
    signs = np.resize(np.float32([1, -1]), 9)
    components = compute_omnibus_components(
        z, np.arange(9, dtype=np.int32), np.array([0, 9]), signs / 9, np.array([0.5])
    )
    assert_allclose(components[:, 0], compute_naive_components(z * signs[:, None], 0.5), atol=1e-5)


@pytest.mark.parametrize("background", [0.0, 2.0])
def test_p_values_match_naive_implementation(background):
    rng = np.random.default_rng(1)
    values = simulate_noise(rng) + np.outer(rng.normal(0, 0.7, GENE_COUNT), rng.standard_normal(20))
    values += np.outer(background * rng.choice([-1, 0, 0, 0, 1], GENE_COUNT), make_case_mask())
    values *= np.sqrt(4 / rng.chisquare(4, (GENE_COUNT, 1)))
    actual = run_omnibus(values, permutations=4000)["p_value"]
    # The Monte Carlo error is 0.011, and the pilot of 256 resamples adds error to the weights.
    assert abs(actual - compute_naive_p_values(values, make_case_mask(), rng)).mean() < 0.025


def test_each_kind_is_detected_with_its_genes_and_effect():
    changes = np.zeros((len(ROWS), SET_SIZE))
    changes[0], changes[1], changes[2], changes[3, :3] = 1.5, -1.5, [1.2, -1.2] * 10, 4
    values = simulate_noise(np.random.default_rng(2), 24, 0.05) + np.outer(
        changes, make_case_mask(24)
    )
    result = run_omnibus(values).iloc[:4]
    assert (result["p_value"] < 0.01).all()
    assert list(result["kind"]) == ["up", "down", "both ways", "few genes"]
    assert list(result["direction"]) == [1, -1, 0, 1]
    assert_allclose(result["effect"], [1.5, -1.5, 1.2, 4], atol=0.35)
    assert sorted(result["genes"].iloc[3]) == list(make_numbered_ids("g", GENE_COUNT)[ROWS[3, :3]])


def test_highly_expressed_null_sets_have_controlled_type1_error():
    rng = np.random.default_rng(5)
    mean_expression = np.linspace(2, 12, 3000)
    values = rng.standard_normal((3000, 12)) * np.linspace(1, 0.2, 3000)[:, None]
    values += mean_expression[:, None] + np.outer(rng.normal(0, 0.3, 3000), make_case_mask(12))
    rows = [rng.choice(np.flatnonzero(mean_expression > 8), 100, replace=False) for _ in range(300)]
    sets = bb.GeneSets.from_rows(make_numbered_ids("set", 300), rows, 3000)
    assert (run_omnibus(values, sets=sets)["p_value"] < 0.05).mean() < 0.07


def test_at_least_three_pairs_are_required():
    rng = np.random.default_rng(6)
    changes = np.r_[np.full(SET_SIZE, 3), rng.standard_normal(GENE_COUNT - SET_SIZE)]

    def run_paired(pair_count):
        case = make_case_mask(2 * pair_count)
        values = 0.3 * simulate_noise(rng, 2 * pair_count, 0.5) + np.outer(changes, case)
        return run_omnibus(values, bb.Design(case, np.tile(np.arange(pair_count), 2)))

    assert run_paired(3)["p_value"].iloc[0] < 0.01
    with pytest.raises(bb.NotApplicableError, match="fry"):
        run_paired(2)


def test_signed_set_is_up_when_its_repressed_genes_are_down():
    signs = np.resize([1.0, -1.0], SET_SIZE)
    values = simulate_noise(np.random.default_rng(3), correlation=0)
    values[:SET_SIZE] += np.outer(signs, make_case_mask())
    sets = bb.GeneSets.from_rows(["on", "off"], ROWS[[0, 0]], GENE_COUNT, [signs, -signs])
    result = run_omnibus(values, sets=sets)
    assert list(result["kind"]) == ["up", "down"]
    assert (result["p_value"] < 0.01).all()


def test_multi_column_term_is_detected_without_direction():
    classes = np.eye(3)[np.arange(18) % 3]
    values = simulate_noise(np.random.default_rng(4), 18)
    values[:SET_SIZE] += 2 * classes[:, 1]
    result = run_omnibus(values, bb.Design.from_columns(classes[:, 1:], np.ones((18, 1))))
    assert result["p_value"].idxmin() == result.index[0]
    assert result["p_value"].iloc[0] < 0.01
    assert not result["direction"].any()


@pytest.mark.parametrize(("samples", "max_p_value"), [(6, 0.05), (20, 0.002)])
@pytest.mark.parametrize("effect", [2, 4, 10])
def test_strong_set_is_detected_in_small_samples(samples, max_p_value, effect):
    values = simulate_noise(np.random.default_rng(5), samples, 0)
    values[:SET_SIZE] += effect * make_case_mask(samples)
    assert run_omnibus(values, permutations="auto")["p_value"].iloc[0] < max_p_value


@pytest.mark.parametrize("samples", [6, 20])
@pytest.mark.parametrize("signs", [(1, 1), (1, -1)])
def test_type1_error_is_controlled_with_many_changed_background_genes(samples, signs):
    rng = np.random.default_rng(6)
    rates = []
    for _ in range(40):
        changes = 2 * rng.choice([0, *signs], GENE_COUNT, p=[0.8, 0.1, 0.1])
        values = simulate_noise(rng, samples, 0.4) + np.outer(changes, make_case_mask(samples))
        rates.append((run_omnibus(values, permutations=199)["p_value"] <= 0.05).mean())
    assert 0.005 < np.mean(rates) < 0.05 + 2 * stats.sem(rates)


def test_default_method_depends_on_the_input_type():
    expr, samples = make_frames(simulate_noise(np.random.default_rng(7)), make_case_mask())
    sets = {f"set{k}": list(expr.index[rows]) for k, rows in enumerate(ROWS[:8])}
    for method, arguments in [
        ("omnibus", {"expr": expr, "samples": samples, "group": "group", "case": "b"}),
        ("moderated_camera", {"ranking": expr["s0"]}),
        ("corrected_ora", {"genes": list(expr.index[:30]), "universe": list(expr.index)}),
    ]:
        expected = bb.enrich(sets=sets, method=method, jobs=1, **arguments)
        pd.testing.assert_frame_equal(bb.enrich(sets=sets, jobs=2, **arguments), expected)
