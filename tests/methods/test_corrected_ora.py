"""`corrected_ora` is valid on gene lists that mislead the hypergeometric test."""

from hashlib import sha256

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import benchbench as bb
from benchbench.genewise.coexpression import load_reference
from benchbench.genewise.selection_bias import (
    COVARIATES_PATH,
    COVARIATES_SHA256,
    fit_selection_model,
)
from benchbench.methods.corrected_ora import _compute_tail


def enrich_list(genes, is_selected, sets, **options):
    return bb.enrich(
        genes=list(genes[is_selected]), universe=list(genes), sets=sets, jobs=1, **options
    )


def load_shipped_covariates():
    arrays = np.load(COVARIATES_PATH)
    table = pd.DataFrame(
        {"gene length": arrays["log_length"], "expression level": arrays["log_cpm"].mean(axis=1)},
        arrays["entrez"].astype(str).astype(object),
        dtype=float,
    ).dropna()
    return table[load_reference().gene_index.find_rows(table.index.to_numpy()) >= 0][::3]


def test_checksum_constant_matches_the_shipped_covariates():
    assert sha256(COVARIATES_PATH.read_bytes()).hexdigest() == COVARIATES_SHA256


def test_tail_is_binomial_without_correlation():
    hits, ones = np.arange(21.0), np.ones(21)
    p_value = _compute_tail(hits, 20 * ones, 3 * ones, 0 * ones, 15)
    assert p_value == pytest.approx(stats.binom.sf(hits - 1, 20, 0.15), rel=1e-6)


@pytest.mark.parametrize(("size", "rate", "hits"), [(200, 0.01, 12), (20, 0.05, 6), (50, 0.3, 30)])
def test_tail_approximates_the_probit_normal_mixture(size, rate, hits):
    shifts = np.linspace(-8, 8, 2001)
    tails = stats.binom.sf(
        hits - 1, size, stats.norm.cdf(stats.norm.ppf(rate) + 0.05**0.5 * shifts)
    )
    expected = np.trapezoid(tails * stats.norm.pdf(shifts), shifts)
    arguments = np.array([[hits], [size], [size * rate], [0.05]])
    assert 0.95 * expected <= _compute_tail(*arguments, np.inf)[0] <= 1.25 * expected


@pytest.mark.parametrize("covariate", ["gene length", "expression level"])
def test_default_for_a_list_adjusts_for_the_shipped_covariates(covariate):
    rng, values = np.random.default_rng(0), load_shipped_covariates()[covariate].sort_values()
    genes = values.index.to_numpy()
    is_selected = rng.random(genes.size) < 0.3 * np.linspace(0, 1, genes.size) ** 2
    sets = {
        f"null{index}": list(rng.choice(genes[-1000:], 100, replace=False)) for index in range(40)
    }
    sets["enriched"] = [*rng.choice(genes[is_selected], 70, replace=False), *genes[:30]]
    corrected = enrich_list(genes, is_selected, sets)
    assert corrected.loc[corrected["fdr"] < 0.05, "set"].tolist() == ["enriched"]
    assert corrected["fold_enrichment"][:40].mean() == pytest.approx(1, abs=0.1)
    uncorrected = enrich_list(genes, is_selected, sets, method="ora")
    assert (uncorrected["fdr"] < 0.05).sum() > 30
    assert uncorrected["expected"][0] == pytest.approx(100 * is_selected.mean())
    assert covariate in uncorrected.attrs["audit"]


def test_given_lengths_adjust_a_list_of_unknown_ids():
    rng, genes = np.random.default_rng(0), np.array([f"id_{index}" for index in range(3000)])
    is_selected = rng.random(3000) < 0.5 * np.linspace(0, 1, 3000) ** 3
    sets, lengths = {"long": list(genes[-300:])}, pd.Series(np.arange(3000) + 500, genes)
    assert enrich_list(genes, is_selected, sets)["fold_enrichment"][0] > 3
    table = enrich_list(genes, is_selected, sets, lengths=lengths)
    assert table["fold_enrichment"][0] == pytest.approx(1, abs=0.1)
    assert "gene length" in table.attrs["audit"]
    audit = enrich_list(
        genes, rng.permutation(is_selected), sets, lengths=lengths, method="ora"
    ).attrs["audit"]
    assert "gene length" not in audit


def test_lists_of_coexpressed_genes_give_few_false_discoveries():
    rng, genes = np.random.default_rng(0), load_shipped_covariates().index.to_numpy()
    reference = load_reference()
    loadings = reference.compute_loadings(reference.gene_index.find_rows(genes), None)
    neighbours = np.argsort(-loadings[rng.choice(genes.size, 40)] @ loadings.T)[:, :100]
    sets = {f"module{index}": list(genes[rows]) for index, rows in enumerate(neighbours)}
    noise_sd = np.sqrt((1 - np.square(loadings).sum(axis=1)).clip(0))
    study_counts = {"ora": 0, "corrected_ora": 0}
    for _ in range(10):
        z = loadings @ rng.normal(size=loadings.shape[1]) + rng.normal(0, noise_sd)
        for method in study_counts:
            study_counts[method] += (
                enrich_list(genes, z > 1.64, sets, method=method)["fdr"] < 0.05
            ).any()
    assert study_counts["ora"] >= 8
    assert study_counts["corrected_ora"] <= 2


@pytest.mark.parametrize("selected_count", [0, 1, 100, 999, 1000])
def test_selection_model_preserves_the_list_size_under_separation(selected_count):
    model = fit_selection_model(np.arange(1000) < selected_count, [np.arange(1000.0)])
    assert model.probabilities.sum() == pytest.approx(selected_count)
