"""The GSEA family against its formulas, and on edge cases."""

from itertools import combinations

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from pandas.testing import assert_frame_equal

from benchbench.genewise.ranking_metrics import MannWhitney, SignalToNoise
from benchbench.kernels.threads import use_threads
from benchbench.methods.gsea import gsea_avg
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from benchbench.resampling.split_half import HalfSplitter
from tests.naive_running_sum import compute_naive_enrichment_score, compute_naive_running_sum
from tests.support import parametrize_cases, run_test

ROWS = [[3], [0, 5, 9, 40], range(10, 25), range(20, 35), range(30, 60), range(1, 60)]
SETS = GeneSets.from_rows(make_numbered_ids("set", len(ROWS)), ROWS, 60)
VALUES = np.random.default_rng(1).normal(1, 1, size=(60, 11))
CASE = np.arange(11) % 2 == 1


def make_dataset(values, case=CASE, blocks=None):
    genes, samples = make_numbered_ids("g", len(values)), make_numbered_ids("s", case.size)
    return Dataset(values, genes, samples, "log", Design(case, blocks))


def make_ranking(statistics):
    return Dataset(statistics[:, None], make_numbered_ids("g", statistics.size), ["t"], "ranking")


def compute_signal_to_noise(cases, controls):
    sds = [np.maximum(x.std(axis=1, ddof=1), 0.2 * abs(x.mean(axis=1))) for x in (cases, controls)]
    noise = sum(np.where(sd > 0, sd, 0.2) for sd in sds)
    return (cases.mean(axis=1) - controls.mean(axis=1)) / noise


def compute_mann_whitney(cases, controls):
    return np.sign(cases[:, :, None] - controls[:, None, :]).sum(axis=(1, 2))


METRICS = [(SignalToNoise, compute_signal_to_noise), (MannWhitney, compute_mann_whitney)]


@pytest.mark.parametrize("case", parametrize_cases("array"))
def test_signal_to_noise_matches_r(case):
    actual = SignalToNoise(case.data.values).rank_by_labels(case.design.labeling).statistics[0]
    expected = case.read_expected("signal_to_noise")["statistic"]
    assert_allclose(actual[case.expr.index.get_indexer(expected.index)], expected, rtol=1e-6)


@pytest.mark.parametrize("case", parametrize_cases("array"))
def test_nes_matches_r(case):
    # A mean of some 2,000 scores that vary by about a third has a relative error under 1%.
    actual = case.run_test("gsea", permutations=4999)
    expected = case.read_expected("gsea")
    assert_allclose(actual.loc[expected.index, "nes"], expected["nes"], rtol=0.04)


@pytest.mark.parametrize(("metric", "reference_metric"), METRICS)
@pytest.mark.parametrize("n_samples", [15, 900])
def test_metric_matches_formula_on_all_samples_and_on_subsets(metric, reference_metric, n_samples):
    rng = np.random.default_rng(2)
    groups = np.array([rng.permutation(n_samples) % 3 - 1 for _ in range(70)], dtype=np.int8).T
    values = rng.normal(size=(13, n_samples))
    values[:4] = values[:4].round()
    values[4], values[5], values[6] = 0.0, 7.3, 5.1 * (groups[:, 0] > 0)
    prepared = metric(values)
    for rankings, controls in [
        (prepared.rank_by_groups(groups), groups < 0),
        (prepared.rank_by_labels(1.0 * (groups > 0)), groups <= 0),
    ]:
        for b in (0, 1, 69):
            expected = reference_metric(values[:, groups[:, b] > 0], values[:, controls[:, b]])
            assert_allclose(rankings.statistics[b], expected, atol=1e-10)
        assert_array_equal(rankings.order, np.argsort(-rankings.statistics, kind="stable"))


def test_signal_to_noise_is_bit_identical_across_batches():
    labels = 1.0 * (np.random.default_rng(3).permuted(np.tile(CASE[:, None], 40), axis=0))
    metric = SignalToNoise(VALUES)
    expected = metric.rank_by_labels(labels[:, 17:18]).statistics[0]
    assert_array_equal(metric.rank_by_labels(labels).statistics[17], expected)
    assert_array_equal(metric.rank_by_labels(1 - labels).statistics[17], -expected)


@pytest.mark.parametrize(
    ("metric_name", "reference_metric"),
    [("signal_to_noise", compute_signal_to_noise), ("mann_whitney", compute_mann_whitney)],
)
def test_gsea_matches_formulas_over_all_permutations(metric_name, reference_metric):
    values = VALUES[:, :8]
    case = np.arange(8) < 4
    masks = [np.isin(np.arange(8), case_indices) for case_indices in combinations(range(8), 4)]
    statistics = [reference_metric(values[:, mask], values[:, ~mask]) for mask in masks]
    scores = np.array(
        [[compute_naive_enrichment_score(ranking, rows) for ranking in statistics] for rows in SETS]
    )
    observed, null = scores[:, :1], scores[:, 1:]
    has_same_sign = (scores >= 0) == (observed >= 0)
    p_value = (has_same_sign & (abs(scores) >= abs(observed) - 1e-12)).sum(
        axis=1
    ) / has_same_sign.sum(axis=1)
    up, down = (np.mean(abs(null), 1, where=side, keepdims=True) for side in (null >= 0, null < 0))
    normalised = scores / np.where(scores >= 0, up, down)

    def compute_fdr(threshold):
        side = (normalised >= 0) == (threshold >= 0)
        exceedances = (side & (abs(normalised) >= abs(threshold) - 1e-12)).sum(0)
        counts = side.sum(0)
        fractions = exceedances[counts > 0] / counts[counts > 0]
        return min(1, fractions[1:].mean() / fractions[0])

    result = run_test("gsea", make_dataset(values, case), SETS, metric=metric_name)
    assert_allclose(result["statistic"], observed[:, 0])
    assert_allclose(result["p_value"], p_value)
    assert_allclose(result["nes"], normalised[:, 0])
    assert_allclose(result["gsea_fdr"], [compute_fdr(threshold) for threshold in normalised[:, 0]])


def test_leading_edge_spans_from_the_enriched_end_to_the_extremum():
    data = make_dataset(VALUES)
    statistics = compute_signal_to_noise(VALUES[:, CASE], VALUES[:, ~CASE])
    order = np.argsort(-statistics)
    expected = []
    for rows in SETS:
        sums = compute_naive_running_sum(order, abs(statistics[order]), rows)
        is_up = sums.max() > -sums.min()
        edge = order[: sums.argmax() + 1] if is_up else order[: sums.argmin() : -1]
        expected.append(",".join(data.genes[edge[np.isin(edge, rows)]]))
    for result in (
        run_test("gsea", data, SETS),
        run_test("gsea_preranked", make_ranking(statistics), SETS),
    ):
        assert set(result["direction"]) == {-1, 1}
        assert list(result["leading_edge"]) == expected
    assert "leading_edge" not in run_test("gsea", data, SETS, leading_edge=False)


@pytest.mark.parametrize(("metric", "reference_metric"), METRICS)
def test_gsea_avg_is_the_mean_score_of_its_halves(metric, reference_metric):
    design = Design(CASE)
    splits = 25
    labels = 1.0 * np.column_stack([CASE, np.roll(CASE, 1), np.sort(CASE)])
    actual = gsea_avg(
        metric(VALUES), labels, SETS, slice(None), design, np.random.default_rng(5), splits
    )
    groups = HalfSplitter(design).draw_splits(
        labels.repeat(splits, axis=1), np.random.default_rng(5)
    )
    statistics = [reference_metric(VALUES[:, half > 0], VALUES[:, half < 0]) for half in groups.T]
    scores = [
        [compute_naive_enrichment_score(ranking, rows) for ranking in statistics] for rows in SETS
    ]
    assert_allclose(actual, np.reshape(scores, (len(SETS), 3, -1)).mean(axis=2), atol=1e-12)


def test_halves_are_disjoint_stratified_uniform_and_symmetric_in_the_groups():
    labels = np.tile(1.0 * (np.arange(10) % 2)[:, None], 10_000)
    splitter = HalfSplitter(Design(np.arange(10) < 5))
    groups = splitter.draw_splits(labels, np.random.default_rng(6))
    first, second = groups[:, ::2], groups[:, 1::2]
    assert_array_equal(first + second, 2 * labels - 1)
    assert {((half > 0).sum(), (half < 0).sum()) for half in groups.T} == {(2, 3), (3, 2)}
    counts = np.unique(first, axis=1, return_counts=True)[1]
    assert counts.size == 100
    assert abs(counts - 100).max() < 45
    assert_array_equal(splitter.draw_splits(1 - labels, np.random.default_rng(6)), -groups)


def test_halves_do_not_split_blocks_and_contain_both_groups():
    blocks = np.array([0, 0, 1, 1, 1, 2, 2, 3, 4, 4])
    design = Design(np.array([1, 0, 1, 0, 0, 1, 1, 0, 0, 0]), blocks)
    groups = HalfSplitter(design).draw_splits(
        np.tile(design.labeling, 200), np.random.default_rng(7)
    )
    assert (groups.max(axis=0) == 1).all()
    assert (groups.min(axis=0) == -1).all()
    for block in range(5):
        assert not np.ptp(abs(groups[blocks == block]), axis=0).any()


@pytest.mark.parametrize(
    ("case", "blocks"), [([1, 0, 0, 0, 0], None), ([1, 0, 1, 0, 0], [0, 0, 0, 1, 1])]
)
def test_gsea_avg_rejects_a_design_that_cannot_be_split(case, blocks):
    with pytest.raises(NotApplicableError, match=rf"{sum(case)} cases.*`block`"):
        run_test("gsea_avg", make_dataset(VALUES[:, :5], np.array(case), blocks), SETS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["gsea", "gsea_avg"])
@pytest.mark.parametrize("metric", ["signal_to_noise", "mann_whitney"])
@pytest.mark.parametrize("blocks", [None, [0, 0, 1, 1]])
def test_two_samples_per_group_with_constant_genes_give_no_discovery(method, metric, blocks):
    values = VALUES[:, :4].round()
    values[20:35] = 0.0
    result = run_test(method, make_dataset(values, CASE[:4], blocks), SETS, metric=metric)
    assert result["note"].iloc[3] == "none of its genes varies between samples"
    assert result["p_value"].drop("set4").between(1 / 6, 1).all()


@pytest.mark.parametrize("method", ["gsea", "gsea_avg", "gsea_preranked"])
def test_results_are_independent_of_thread_count(method):
    data = make_dataset(np.random.default_rng(8).normal(size=(60, 20)), np.arange(20) < 9)
    with use_threads(1):
        expected = run_test(method, data, SETS)
    with use_threads(2):
        assert_frame_equal(run_test(method, data, SETS), expected, check_exact=True)
