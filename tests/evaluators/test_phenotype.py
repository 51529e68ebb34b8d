from itertools import permutations

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from benchbench.catalogues.named_collections import list_collections
from benchbench.evaluators.phenotype import relevance, relevance_p, target_rank
from tests.evaluators.tables import NAN, make_results
from tests.support import SHARED, needs_shared

PUBLISHED = SHARED / "data" / "published" / "geistlinger2021"


def test_relevance_gives_ties_their_worst_rank_and_untested_sets_no_weight():
    table = make_results(p_value=[0.01, 0.2, 0.2, 0.7, NAN], relevance=[2, 10, 0, NAN, 5])
    score, optimum = 0.8 * 2 + 0.4 * 10, 0.8 * 10 + 0.6 * 5 + 0.4 * 2
    assert relevance(table).loc[0].tolist() == approx([100 * score / optimum, score, optimum])


def test_relevance_of_a_perfect_a_flat_and_an_unscored_study():
    p_value = [[0.1, 0.2, 0.3], [0.5] * 3, [0.1, 0.2, 0.3]]
    table = make_results(p_value=p_value, relevance=[[3, 1, 0], [3, 1, 0], [NAN] * 3])
    np.testing.assert_allclose(relevance(table)["relevance"], [100, 0, NAN])
    assert relevance(table).loc[2].isna().all()
    assert np.isnan(relevance_p(table)[2])


def test_relevance_p_matches_exact_enumeration_in_any_batch():
    set_relevance = np.array([0, 3.3, 0, 1.1, 2.2, 0])
    table = make_results(p_value=[0.3, 0.2, 0.1, 0.6, 0.4, 0.5], relevance=set_relevance)
    score = relevance(table).loc[0, "relevance_score"]
    exact_p = np.mean(
        [set_relevance @ order / 6 >= score - 1e-9 for order in permutations(range(6))]
    )
    p_value = relevance_p(table, 20_000)[0]
    assert p_value == approx(exact_p, abs=4 * np.sqrt(exact_p * (1 - exact_p) / 20_000))
    larger_study = make_results(p_value=np.linspace(0.01, 1, 40), relevance=np.arange(40.0)[::-1])
    assert relevance_p(pd.concat([larger_study.assign(trial=7), table]), 20_000).tolist() == [
        p_value,
        1 / 20_001,
    ]


def test_target_rank_averages_ties_and_ranks_untested_target_last():
    targets = [[1, 0, 0, 0, 0], [0, 1, 0, 0, 0], [1, 0, 0, 1, 0], [NAN] * 5]
    ranks = target_rank(
        make_results(p_value=[0.01, 0.2, 0.2, NAN, NAN], statistic=NAN, target=targets)
    )
    np.testing.assert_allclose(ranks["target_rank"], [20, 50, 60, NAN])
    np.testing.assert_allclose(ranks["target_detected"], [1, 0, 0.5, NAN])


@pytest.fixture(scope="module")
def published():
    """Return the published summary, joined with scores recomputed from its p-values."""
    keys = ["input", "dataset", "method"]
    summary = pd.read_csv(PUBLISHED / "summary.tsv.gz", sep="\t")
    summary = summary.query("collection == 'KEGG' and run in ['main', 'counts']")
    files = [PUBLISHED / f"pvalues_kegg_{name}.tsv.gz" for name in ("geo2kegg", "tcga")]
    p_values = pd.concat(pd.read_csv(file, sep="\t") for file in files)
    rows = p_values.merge(summary[[*keys, "disease"]].reset_index(names="trial"), on=keys)
    assert len(rows) == len(p_values)
    kegg = list_collections()["kegg_2018"]
    scores = {disease: kegg.load_relevance(disease) for disease in rows["disease"].unique()}
    rows["relevance"] = [
        scores[disease].get(name, 0)
        for disease, name in zip(rows["disease"], rows["gene_set"], strict=True)
    ]
    computed_scores = relevance(rows.rename(columns={"p": "p_value"}))
    sets = rows.groupby("trial")["gene_set"].agg(frozenset).rename("sets")
    table = (
        summary.rename(columns={"relevance": "score"}).join(computed_scores, how="inner").join(sets)
    )
    return table.set_index(keys)


@needs_shared
def test_ora_on_gse1297_scores_as_the_authors_report(published):
    ora = published.loc["array", "GSE1297", "ora"]
    assert ora["relevance_score"] == approx(802.6036, abs=5e-5)
    assert ora["relevance_optimum"] == approx(1200.644, abs=5e-4)
    assert ora["relevance"] == approx(66.85, abs=5e-3)


@needs_shared
def test_every_stored_ranking_scores_as_published(published):
    assert len(published) == 22 * 10 + 11 * 15
    np.testing.assert_allclose(published["relevance_score"], published["score"], atol=5.1e-5)
    # The authors take a study's optimum from the sets that ORA tested, for every method.
    ora_rows = published.xs("ora", level="method").reindex(published.index.droplevel("method"))
    np.testing.assert_allclose(ora_rows["relevance_optimum"], published["optimal"], atol=5.1e-5)
    is_different = abs(published["relevance"] - published["pct_optimal"]) > 5.1e-5
    assert (published["sets"].to_numpy() != ora_rows["sets"].to_numpy())[is_different].all()
    assert set(published.index[is_different].get_level_values("method")) == {"gsa"}


def test_the_statistic_breaks_a_tie_in_p():
    table = make_results(
        p_value=[0.01, 0.01, 0.01, 0.5], statistic=[2, -5, 3, 9], target=[0, 1, 0, 0]
    )
    assert target_rank(table)["target_rank"].tolist() == [25]
