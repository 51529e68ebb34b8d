"""The sample scores against their formulas, and on edge cases."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, ndtr, pdtr
from scipy.stats import rankdata

from benchbench.kernels.kernel_cdf import compute_gaussian_log_odds, compute_poisson_log_odds
from benchbench.kernels.threads import use_threads
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from tests.naive_running_sum import compute_naive_running_sum
from tests.support import compute_scores, run_test

SCORES = ["gsva", "ssgsea", "plage", "zscore", "singscore", "aucell", "ucell", "mean_score"]
SCORES += ["ulm", "mlm"]
ROWS = [[3], [0, 5, 9, 40], range(10, 40), range(1, 100)]
VALUES = np.random.default_rng(1).normal(6, 1, size=(100, 8))
TIED = VALUES.round(1)


def make_inputs(values, rows=ROWS, scale="log"):
    n_genes, n_samples = values.shape
    design = Design(np.arange(n_samples) >= n_samples // 2) if n_samples > 1 else None
    data = Dataset(
        values, make_numbered_ids("g", n_genes), make_numbered_ids("s", n_samples), scale, design
    )
    return data, GeneSets.from_rows(make_numbered_ids("set", len(rows)), rows, n_genes)


def test_gaussian_kernel_matches_formula():
    sds = TIED.std(axis=1, ddof=1)
    u = (TIED[:, :, None] - TIED[:, None, :]) / (sds / 4)[:, None, None]
    expected = ndtr(np.trunc(u * 1000) / 1000).mean(axis=2)
    assert_allclose(expit(compute_gaussian_log_odds(TIED, sds)), expected, atol=1e-14, rtol=0)


@pytest.mark.parametrize("is_integer", [True, False])
def test_poisson_kernel_is_exact_for_small_and_large_counts(is_integer):
    rng = np.random.default_rng(2)
    means = np.repeat([0.3, 4, 60, 200, 256, 330, 2000, 1e5], 4)[:, None]
    counts = abs(means + rng.normal(size=(32, 30)) * 3 * np.sqrt(means))
    counts = counts.round() if is_integer else counts
    expected = pdtr(np.floor(counts)[:, :, None], counts[:, None, :] + 0.5).mean(axis=2)
    assert_allclose(expit(compute_poisson_log_odds(counts)), expected, atol=1e-12, rtol=0)


def test_absolute_gsva_is_the_distance_from_trough_to_peak():
    orders = np.argsort(-rankdata(TIED, "max", axis=1).T, axis=1, kind="stable")
    weights = abs(51 - np.arange(1, 101))
    expected = [
        [np.ptp(compute_naive_running_sum(order, weights, rows)) for order in orders]
        for rows in ROWS
    ]
    assert_allclose(
        compute_scores("gsva", *make_inputs(TIED), kernel="none", statistic="absolute"), expected
    )


def test_poisson_kernel_rejects_log_values():
    with pytest.raises(NotApplicableError, match=r"`kernel: poisson`.*'log'"):
        compute_scores("gsva", *make_inputs(VALUES), kernel="poisson")


def compute_naive_singscore(sample, rows):
    m = len(rows)
    return (rankdata(sample, "min")[rows].mean() - (m + 1) / 2) / (sample.size - m) - 0.5


def compute_naive_aucell(sample, rows, top_fraction=0.05):
    top = round(top_fraction * sample.size)
    max_area = np.maximum(top - np.arange(1, len(rows) + 1), 0).sum()
    return np.maximum(top - rankdata(-sample, "ordinal")[rows], 0).sum() / max_area


def compute_naive_ucell(sample, rows, max_rank=100):
    min_rank_sum = len(rows) * (len(rows) + 1) / 2
    u = np.minimum(rankdata(-sample)[rows], max_rank).sum() - min_rank_sum
    return 1 - u / (len(rows) * max_rank - min_rank_sum) if len(rows) <= max_rank else np.nan


@pytest.mark.parametrize(
    ("method", "reference", "options"),
    [
        ("singscore", compute_naive_singscore, {}),
        ("aucell", compute_naive_aucell, {}),
        ("aucell", compute_naive_aucell, {"top_fraction": 0.28}),
        ("ucell", compute_naive_ucell, {}),
        ("ucell", compute_naive_ucell, {"max_rank": 35}),
        ("mean_score", lambda sample, rows: sample[rows].mean(), {}),
    ],
)
def test_score_matches_formula(method, reference, options):
    expected = [[reference(sample, list(rows), **options) for sample in TIED.T] for rows in ROWS]
    assert_allclose(compute_scores(method, *make_inputs(TIED), **options), expected, atol=1e-13)


def test_gene_is_the_expression_itself():
    data, sets = make_inputs(VALUES)
    result = compute_scores("gene", data, sets)
    assert_array_equal(result, VALUES)
    assert_array_equal(result.index, data.genes)


def test_plage_is_the_first_singular_vector_with_the_sign_of_zscore():
    z = (VALUES - VALUES.mean(axis=1, keepdims=True)) / VALUES.std(axis=1, ddof=1, keepdims=True)
    for rows, actual in zip(
        ROWS, compute_scores("plage", *make_inputs(VALUES)).to_numpy(), strict=True
    ):
        vector = np.linalg.svd(z[rows])[2][0]
        assert_allclose(actual, vector * np.sign(vector @ z[rows].sum(axis=0)), atol=1e-10)


def test_plage_handles_a_repeated_largest_eigenvalue():
    rows = [range(size) for size in range(2, 41)]
    result = compute_scores("plage", *make_inputs(np.eye(40), rows)).to_numpy()
    assert_allclose(np.linalg.norm(result, axis=1), 1)
    for size, vector in enumerate(result, start=2):
        assert_allclose(np.linalg.norm(vector[:size] - vector.mean()), 1)


@pytest.mark.parametrize("method", ["gsva", "plage", "zscore"])
def test_constant_genes_are_dropped_and_may_leave_a_set_without_a_score(method):
    values = np.vstack([VALUES, np.zeros(8), np.full(8, 1e9 + 0.1)])
    rows = [*([*members, 100, 101] for members in ROWS), [100, 101]]
    result = compute_scores(method, *make_inputs(values, rows)).to_numpy()
    assert_allclose(result[:-1], compute_scores(method, *make_inputs(VALUES)))
    assert np.isnan(result[-1]).all()


@pytest.mark.parametrize(
    ("method", "sample_count"),
    [("gsva", 1), ("gsva", 2), ("plage", 1), ("plage", 2), ("zscore", 1), ("zscore", 2)],
)
def test_cross_sample_scores_require_three_samples(method, sample_count):
    with pytest.raises(NotApplicableError, match=rf"\b3\b.*\b{sample_count}\b"):
        compute_scores(method, *make_inputs(VALUES[:, :sample_count]))


@pytest.mark.parametrize("method", ["gsva", "ssgsea", "singscore"])
def test_set_of_all_genes_has_no_score_and_does_not_affect_others(method):
    result = compute_scores(method, *make_inputs(VALUES, [*ROWS, range(100)])).to_numpy()
    assert np.isnan(result[-1]).all()
    assert_array_equal(result[:-1], compute_scores(method, *make_inputs(VALUES)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", SCORES)
@pytest.mark.parametrize("scale", ["log", "counts"])
def test_constant_matrix_gives_notes_and_no_p_values(method, scale):
    result = run_test(method, *make_inputs(np.full((100, 8), 3.0), scale=scale))
    assert result["p_value"].isna().all()
    assert (result["note"] != "").all()


@pytest.mark.parametrize(("method", "scale"), [*((m, "log") for m in SCORES), ("gsva", "counts")])
def test_results_are_independent_of_thread_count(method, scale):
    rng = np.random.default_rng(3)
    rows = [rng.choice(4000, 6) for _ in range(150)]
    inputs = make_inputs(rng.poisson(20, size=(4000, 40)).astype(float), rows, scale)
    with use_threads(1):
        expected = compute_scores(method, *inputs)
    with use_threads(2):
        assert_array_equal(compute_scores(method, *inputs), expected)
