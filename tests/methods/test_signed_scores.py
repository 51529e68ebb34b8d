"""Scores of sets with signs and weights, against their formulas, decoupler and pyUCell."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.stats import linregress, rankdata

from benchbench.model.arrays import make_numbered_ids
from benchbench.model.dataset import Dataset
from benchbench.model.errors import NotApplicableError
from benchbench.model.gene_sets import GeneSets
from tests.support import ROOT, compute_scores


def read_reference_table(name):
    return pd.read_csv(ROOT / "tests/reference/signed" / f"{name}.tsv", sep="\t", index_col=0)


EXPR = read_reference_table("expr")
WEIGHTS = (
    read_reference_table("sets")
    .pivot(columns="target", values="weight")
    .reindex(columns=EXPR.index)
)
X, W = EXPR.to_numpy(), WEIGHTS.fillna(0).to_numpy()


def score_weighted_sets(method, values=X, weights=W):
    genes, samples = make_numbered_ids("g", len(values)), make_numbered_ids("s", values.shape[1])
    set_indices, rows = np.nonzero(weights)
    names = make_numbered_ids("set", len(weights))
    sets = GeneSets.from_pairs(names, set_indices, rows, len(values), weights[set_indices, rows])
    return compute_scores(method, Dataset(values, genes, samples, "log"), sets).to_numpy()


@pytest.mark.parametrize("method", ["ulm", "mlm"])
def test_regressions_match_decoupler(method):
    assert_allclose(
        score_weighted_sets(method),
        read_reference_table(method).loc[WEIGHTS.index],
        atol=1e-6,
        rtol=0,
    )


def test_ucell_matches_pyucell_except_for_sets_without_up_genes():
    expected = read_reference_table("ucell").loc[WEIGHTS.index]
    expected.loc["repressed"] = np.nan
    assert_allclose(score_weighted_sets("ucell"), expected, atol=1e-6)


def test_linear_scores_match_formulas():
    z = (X - X.mean(axis=1, keepdims=True)) / X.std(axis=1, ddof=1, keepdims=True)
    assert_allclose(score_weighted_sets("zscore"), W @ z / np.linalg.norm(W, axis=1, keepdims=True))
    assert_allclose(score_weighted_sets("mean_score"), W @ X / abs(W).sum(axis=1, keepdims=True))


@pytest.mark.parametrize("method", ["zscore", "plage"])
def test_negative_weight_is_equivalent_to_negated_values(method):
    for weights in W:
        flipped = X * np.where(weights < 0, -1, 1)[:, None]
        assert_allclose(
            score_weighted_sets(method, X, weights[None]),
            score_weighted_sets(method, flipped, abs(weights)[None]),
        )


def test_singscore_adds_the_score_of_the_down_genes_on_reversed_ranks():
    def score_subset(ranks, members):
        m = members.sum()
        return (ranks[members].mean(axis=0) - (m + 1) / 2) / (len(X) - m) - 0.5 if m else 0

    ranks = rankdata(X, "min", axis=0)
    expected = [
        score_subset(ranks, weights > 0) + score_subset(len(X) + 1 - ranks, weights < 0)
        for weights in W
    ]
    assert_allclose(score_weighted_sets("singscore"), expected)


def test_ulm_accepts_a_single_column_with_a_large_offset():
    fits = [linregress(weights, X[:, 0]) for weights in W]
    assert_allclose(
        score_weighted_sets("ulm", X[:, :1] + 1e6)[:, 0], [f.slope / f.stderr for f in fits], 1e-6
    )


def test_mlm_gives_nan_for_collinear_sets_only():
    result = score_weighted_sets("mlm", weights=np.vstack([W, W[0] - 2 * W[1], np.ones(len(X))]))
    assert np.isnan(result[[0, 1, -2, -1]]).all()
    assert_allclose(result[2:-2], score_weighted_sets("mlm")[2:])


@pytest.mark.parametrize(
    ("set_count", "pattern"), [(79, r"\b0\b.*degrees of freedom"), (5001, "5,000.*5,001")]
)
def test_mlm_rejects_too_many_sets(set_count, pattern):
    with pytest.raises(NotApplicableError, match=pattern):
        score_weighted_sets(
            "mlm", weights=np.random.default_rng(0).normal(size=(set_count, len(X)))
        )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("method", ["ulm", "mlm"])
def test_constant_sample_scores_nan_and_perfect_fit_is_finite(method):
    result = score_weighted_sets(method, np.column_stack([np.full(len(X), 0.1), W[0]]))
    assert np.isnan(result[:, 0]).all()
    assert 1e5 < result[0, 1] < np.inf
