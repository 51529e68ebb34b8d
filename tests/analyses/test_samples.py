from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from scipy.stats import pearsonr, spearmanr

from benchbench.analyses.clustering import select_then_cluster
from benchbench.analyses.correlation import correlate_platforms
from benchbench.analyses.score_tables import keep_scores, mean_difference
from benchbench.analyses.score_tests import moderated_t
from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.errors import NotApplicableError
from benchbench.model.results import SampleScores

DESIGN = Design(np.arange(20) % 2 == 0)
NAMES = make_numbered_ids("s", 40)


def make_dataset(seed):
    values = np.random.default_rng(seed).normal(size=(40, 20))
    return Dataset(values, NAMES, make_numbered_ids("x", 20), design=DESIGN)


def make_sample_scores(data):
    return SampleScores(data.values, NAMES, data)


def test_clustering_selects_top_sets_and_matches_adjusted_rand_formula():
    scores = make_dataset(0).values.copy()
    has_case_profile = DESIGN.case ^ (np.arange(20) == 0)
    scores[:5] = 0.01 * scores[:5] + np.outer([2, 1, 0.5, -1, -2], 2 * has_case_profile - 1)
    result = select_then_cluster(scores, NAMES, DESIGN)
    joint_pairs, cluster_pairs, class_pairs = 36 + 45, 36 + 55, 45 + 45
    expected_pairs = cluster_pairs * class_pairs / 190
    assert result["adjusted_rand"] == approx(
        (joint_pairs - expected_pairs) / ((cluster_pairs + class_pairs) / 2 - expected_pairs)
    )
    assert sorted(result["selected"].split(", ")) == NAMES[:5].tolist()


@pytest.mark.parametrize("seed", range(4))
def test_clustering_equals_scikit_learn(seed):
    from sklearn.cluster import AgglomerativeClustering
    from sklearn.metrics import adjusted_rand_score

    scores = make_dataset(seed).values
    top_rows = np.argsort(moderated_t(scores, DESIGN).p_value)[:30]
    distance = np.round(1 - spearmanr(scores[top_rows]).statistic, 12)
    labels = AgglomerativeClustering(metric="precomputed", linkage="complete").fit_predict(distance)
    result = select_then_cluster(scores, NAMES, DESIGN, top=30)
    assert result["adjusted_rand"] == approx(adjusted_rand_score(DESIGN.case, labels))


def test_platforms_are_matched_by_sample_name():
    first = make_dataset(1)
    values = np.round(first.values + make_dataset(2).values)
    values[0] = 0.1
    second = replace(first, values=values).take_samples(np.arange(19, 1, -1))
    result = correlate_platforms(first.values, NAMES, first, {"rnaseq": make_sample_scores(second)})
    pairs = list(zip(first.values[1:, 2:], values[1:, 2:], strict=True))
    assert result["spearman"][1:] == approx([spearmanr(*pair).statistic for pair in pairs])
    assert result["pearson"][1:] == approx([pearsonr(*pair).statistic for pair in pairs])
    assert np.isnan([result["spearman"][0], result["pearson"][0]]).all()


def test_correlate_platforms_requires_one_part_with_common_samples():
    first = make_dataset(1)
    with pytest.raises(NotApplicableError, match=r"`parts`.*\b0\b"):
        correlate_platforms(first.values, NAMES, first, {})
    renamed = make_sample_scores(replace(first, samples=make_numbered_ids("y", 20)))
    with pytest.raises(NotApplicableError, match=r"\b0\b.*rnaseq.*y1"):
        correlate_platforms(first.values, NAMES, first, {"rnaseq": renamed})


def test_keep_scores_aligns_scores_with_set_sample_and_part():
    first = make_dataset(1)
    second = replace(make_dataset(2), design=None).take_samples(np.array([4, 1]))
    columns = keep_scores(
        first.values, NAMES, first, {"rnaseq": make_sample_scores(second)}, ("s3", "s9")
    )
    rows = {tuple(row[:3]): row[3:] for row in zip(*columns.values(), strict=True)}
    assert len(rows) == 2 * 22
    assert rows["s9", "main", "x3"] == (1, "case", first.values[8, 2])
    np.testing.assert_equal(rows["s3", "rnaseq", "x2"], (np.nan, "all", second.values[2, 1]))
    with pytest.raises(NotApplicableError, match=r"`sets`.*'MSY'"):
        keep_scores(first.values, NAMES, first, {}, ("MSY",))


def test_mean_difference_is_case_minus_control():
    scores = make_dataset(3).values
    result = mean_difference(scores, DESIGN)
    assert result.statistic == approx(scores[:, ::2].mean(axis=1) - scores[:, 1::2].mean(axis=1))
    assert result.p_value == approx(moderated_t(scores, DESIGN).p_value)
