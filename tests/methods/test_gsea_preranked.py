"""Preranked GSEA against exact enumeration and fgsea, and the accuracy of its standard errors."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal, assert_array_less
from pandas.testing import assert_frame_equal
from scipy.special import gammaln, logsumexp
from scipy.stats import binom, false_discovery_control

import benchbench as bb
from benchbench.kernels.threads import use_threads
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.resampling import splitting
from tests.support import MIRROR, SHARED, needs_shared, run_test


def run_preranked(statistics, rows, permutations="auto", seed=0):
    genes = make_numbered_ids("g", statistics.size)
    data = Dataset(1.0 * statistics[:, None], genes, ["t"], "ranking")
    sets = GeneSets.from_rows(make_numbered_ids("set", len(rows)), rows, genes.size)
    table = run_test("gsea_preranked", data, sets, seed, permutations=permutations)
    return table if "log_p" in table else table.assign(log_p=np.log(table["p_value"]))


def compute_log_binomial(n, k):
    return gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1)


def compute_naive_scores(values, run_sizes, hits):
    """Return the score of each row of `hits`, the member counts per descending value."""
    up, down = np.cumsum(hits * abs(values), axis=1), np.cumsum(run_sizes - hits, axis=1)
    sums = up / np.maximum(up[:, -1:], 1e-300) - down / down[:, -1:]
    net_deviation = (sums.max(axis=1) + sums.min(axis=1)) * (up[:, -1] > 0)
    return np.select(
        [net_deviation > 1e-12, net_deviation < -1e-12], [sums.max(axis=1), sums.min(axis=1)]
    )


def enumerate_null(statistics, size):
    """Return the score and log multiplicity of each allocation of a set to the ranking's values."""
    values, run_sizes = (array[::-1] for array in np.unique(statistics, return_counts=True))
    if values.size == statistics.size:
        hits = np.eye(values.size, dtype=int)[list(combinations(range(values.size), size))].sum(1)
    else:
        hits = np.array(list(product(*(range(min(n, size) + 1) for n in run_sizes[:-1]))))
        hits = np.column_stack([hits, size - hits.sum(axis=1)])
        hits = hits[(hits[:, -1] >= 0) & (hits[:, -1] <= run_sizes[-1])]
    return compute_naive_scores(values, run_sizes, hits), compute_log_binomial(run_sizes, hits).sum(
        axis=1
    )


def iter_exact_results(statistics, rows):
    """Yield each set's score, log p and normalised score."""
    values, run_sizes = (array[::-1] for array in np.unique(statistics, return_counts=True))
    nulls = {size: enumerate_null(statistics, size) for size in set(map(len, rows))}
    for members in rows:
        hits = (statistics[members][:, None] == values).sum(axis=0)
        score = compute_naive_scores(values, run_sizes, hits[None, :])[0]
        null, log_counts = nulls[len(members)]
        has_same_sign = null * score > 0
        log_probabilities = log_counts[has_same_sign] - logsumexp(log_counts[has_same_sign])
        log_p = logsumexp(log_probabilities[abs(null[has_same_sign]) >= abs(score) - 1e-12])
        yield score, log_p, score / (np.exp(log_probabilities) @ abs(null[has_same_sign]))


def assert_within_error(result, log_p):
    errors = result["log2_error"].to_numpy() * np.log(2)
    assert_array_less(abs(result["log_p"].to_numpy() - log_p), 4 * errors + 0.005)


@pytest.mark.parametrize("permutations", ["auto", 50_000])
@pytest.mark.parametrize("is_tied", [False, True])
def test_null_matches_enumeration_of_all_sets(permutations, is_tied):
    statistics = np.sort(np.random.default_rng(4).normal(size=18))[::-1]
    statistics = (1.5 * statistics).round() if is_tied else statistics
    rows = [[0], [1, 2, 3], [4, 8, 17], [0, 1, 2, 3, 5], [12, 14, 15, 16, 17], list(range(1, 18))]
    result = run_preranked(statistics, rows, permutations)
    scores, log_p, nes = np.transpose(list(iter_exact_results(statistics, rows)))
    assert_allclose(result["statistic"], scores)
    assert_within_error(result, log_p)
    assert_allclose(result["nes"], nes, rtol=0.06 if permutations == "auto" else 0.01)


def test_extreme_tails_are_unbiased_with_calibrated_errors():
    run_sizes = [60, 400, 9000, 540]
    statistics = np.repeat([4, 3, 1, -2], run_sizes)
    starts = np.cumsum([0, *run_sizes[:-1]])
    allocations = [(3, 8, 26, 3), (9, 12, 17, 2), (20, 10, 9, 1), (30, 9, 1, 0), (0, 1, 14, 25)]
    rows = [
        np.concatenate(list(map(np.arange, starts, starts + allocation, strict=True)))
        for allocation in allocations
    ]
    log_p = np.array([result[1] for result in iter_exact_results(statistics, rows)])
    assert log_p.min() < np.log(1e-50)
    runs = [run_preranked(statistics, rows, seed=seed) for seed in range(30)]
    z = np.array([(run["log_p"] - log_p) / np.log(2) / run["log2_error"] for run in runs])
    # Over 30 seeds, a mean has a standard error of 0.18, and a standard deviation one of 0.13.
    assert_array_less(abs(z.mean(axis=0)), 4 * 0.18)
    assert_array_less(abs(z.std(axis=0, ddof=1) - 1), 4 * 0.13)


@pytest.mark.xfail(reason="splitting misses a mode that is absent at lower thresholds", strict=True)
def test_extreme_tail_is_correct_for_a_bimodal_conditional_null():
    """Either nearly all members have large weights, or 26 have the largest and the rest small."""
    statistics = np.repeat([4, 3, 0.3, -2], [60, 400, 9000, 540])
    rows = [[*range(30), *range(60, 69), 460]]
    assert_within_error(
        run_preranked(statistics, rows),
        [exact_result[1] for exact_result in iter_exact_results(statistics, rows)],
    )


def test_reported_errors_match_the_sd_over_seeds_without_ties():
    statistics = np.sort(np.random.default_rng(5).standard_t(4, 3000))[::-1]
    rows = [range(0, 30 * stride, stride) for stride in (90, 70, 40, 20, 8)]
    runs = [run_preranked(statistics, rows, seed=seed) for seed in range(40)]
    observed_sd = np.std([run["log_p"] / np.log(2) for run in runs], axis=0, ddof=1)
    reported_sd = np.mean([run["log2_error"] for run in runs], axis=0)
    assert_array_less(abs(observed_sd / reported_sd - 1), 4 / np.sqrt(2 * 39))


@pytest.mark.parametrize("permutations", ["auto", 1000])
@pytest.mark.parametrize("kind", ["symmetric", "skewed", "tied"])
def test_p_values_of_random_sets_are_valid(kind, permutations):
    rng = np.random.default_rng(6)
    statistics = rng.standard_t(3, 400)
    statistics = {"skewed": np.exp(statistics / 2) - 0.7, "tied": statistics.round()}.get(
        kind, statistics
    )
    rows = [rng.choice(400, size, replace=False) for size in np.resize(range(3, 43), 20_000)]
    p_values = run_preranked(statistics, rows, permutations)["p_value"]
    for alpha in 0.001, 0.01, 0.05, 0.5:
        # All sets use the same resamples, of which there are at least 1,000.
        error = np.sqrt(alpha / len(rows) + alpha * (1 - alpha) / 1000)
        assert (p_values <= alpha).mean() < alpha + 3 * min(error, alpha / 4)


def test_lowest_genes_of_a_skewed_ranking_get_a_small_p_value():
    statistics = np.r_[np.geomspace(100, 1, 200), -np.geomspace(0.001, 0.01, 100)]
    result = run_preranked(statistics, [range(200, 300)]).iloc[0]
    assert result["statistic"] == pytest.approx(-1)
    # Exactly one set scores -1; p is its probability divided by that of a negative score.
    assert -compute_log_binomial(300, 100) < result["log_p"] < np.log(1e-20)
    assert result["nes"] < -1

    fixed_count_result = run_preranked(statistics, [range(200, 300)], permutations=200).iloc[0]
    assert np.isnan(fixed_count_result["p_value"])
    assert "no random set" in fixed_count_result["note"]


def test_p_values_are_correct_for_a_rare_sign_and_above_a_point_mass():
    statistics = np.repeat([50, 1, -0.01], [100, 100, 100])
    # The first set's score exceeds a point mass of the null, at which the other two lie.
    rows = [range(200, 240), range(195, 235), range(190, 230)]
    assert_within_error(
        run_preranked(statistics, rows),
        [exact_result[1] for exact_result in iter_exact_results(statistics, rows)],
    )


def test_p_values_are_correct_for_a_mostly_tied_ranking():
    statistics = np.repeat([1, 0.01, -1], [20, 19_960, 20])
    rows = [[*range(hits), *range(100, 110 - hits)] for hits in (1, 3, 5, 7)]
    log_p = [exact_result[1] for exact_result in iter_exact_results(statistics, rows)]
    for seed in range(5):
        assert_within_error(run_preranked(statistics, rows, seed=seed), log_p)


def test_score_beyond_the_last_stage_gets_a_bound_and_no_standard_error(monkeypatch):
    statistics = np.repeat([1, -1], [100, 9900])
    monkeypatch.setattr(splitting, "_MAX_STAGES", 5)
    bounded = run_preranked(statistics, [range(100)]).iloc[0]
    assert 1e-9 < bounded["p_value"] < 1e-6
    assert np.isnan(bounded["log2_error"])


@pytest.mark.slow
def test_log_p_goes_below_the_smallest_float():
    statistics = np.repeat([1, -1], [2000, 18_000])
    rows = [range(1580, 2080)]
    log_p = [exact_result[1] for exact_result in iter_exact_results(statistics, rows)]
    assert log_p[0] < -320 * np.log(10)
    assert_within_error(run_preranked(statistics, rows), log_p)


def test_fixed_permutation_count_is_used_exactly():
    statistics = np.arange(500.0, 0, -1)
    top, bottom = 1 / run_preranked(statistics, [range(20), range(480, 500)], 300)["p_value"] - 1
    assert top + bottom == pytest.approx(300)


def test_negating_a_tied_ranking_mirrors_the_scores_exactly():
    rng = np.random.default_rng(7)
    statistics = np.r_[rng.normal(size=198).round(), 9, -9]
    rows = [[198, 199], *(rng.choice(200, size, replace=False) for size in range(1, 60))]
    first, second = run_preranked(statistics, rows), run_preranked(-statistics, rows)
    assert_array_equal(first["statistic"], -second["statistic"])
    assert list(first.iloc[0][["statistic", "p_value"]]) == [0, 1]
    for first_edge, second_edge in zip(first["leading_edge"], second["leading_edge"], strict=True):
        assert set(first_edge.split(",")) == set(second_edge.split(","))
    errors = np.hypot(first["log2_error"], second["log2_error"]) * np.log(2)
    assert_array_less(abs(first["log_p"] - second["log_p"]), 4 * errors + 0.005)


def test_constant_ranking_raises_and_zero_weight_set_scores_zero():
    with pytest.raises(NotApplicableError, match=r"\b60\b.*\b1\b"):
        run_preranked(np.ones(60), [range(10)])
    result = run_preranked(np.arange(60) >= 50, [range(10, 25)]).iloc[0]
    assert list(result[["statistic", "p_value", "nes", "leading_edge"]]) == [0, 1, 0, ""]


def test_results_are_independent_of_thread_count():
    statistics = np.linspace(3, -2, 300)
    rows = [range(0, 2 * n, 2) for n in range(3, 9)]
    with use_threads(1):
        expected = run_preranked(statistics, rows)
    with use_threads(2):
        assert_frame_equal(run_preranked(statistics, rows), expected, check_exact=True)


@needs_shared
@pytest.mark.parametrize(
    ("table", "gmt"), [("c2_cp", "c2.cp.v4.0.symbols.gmt"), ("hallmarks", "h.all.v6.2.symbols.gmt")]
)
def test_p_values_match_fgsea_on_airway(table, gmt):
    directory = SHARED / "reference" / "preranked"
    expected = pd.read_csv(directory / f"airway_{table}.tsv", sep="\t", index_col=0)
    actual = bb.enrich(
        ranking=directory / "airway.rnk",
        sets=next(MIRROR.rglob(gmt)),
        method="gsea_preranked",
        permutations="auto",
        previous_symbols=False,  # fgsea matches symbols exactly
        jobs=1,
    )
    actual = actual.set_index("set").loc[expected.index]
    assert_array_equal(actual["size"], expected["size"])
    # fgsea breaks ties by order. That matters to the few sets that peak within a run of ties, and
    # by no more than the longest run, of 291 genes.
    differences = abs(actual["statistic"] - expected["es"])
    assert (differences < 1e-4).mean() > 0.99
    assert differences.max() < 291 / 16_000
    errors = np.hypot(actual["log2_error"], expected["log2err"])
    z = np.log2(actual["p_value"] / expected["p_value"]) / errors
    assert (abs(z) > 2).sum() <= binom.isf(0.001, len(z), 0.0455)
    assert abs(z).max() < 4.5
    is_rejected = false_discovery_control(actual["p_value"]) < 0.05
    assert is_rejected[false_discovery_control(expected["p_value"]) < 0.02].all()
