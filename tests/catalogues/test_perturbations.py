"""Test the compendia with causal ground truth against known results of simple statistics."""

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.catalogues.compendia import find_compendium, load_catalogue_study
from benchbench.catalogues.download import download
from benchbench.catalogues.gene_ids import read_r_table
from benchbench.catalogues.gene_tables import load_id_table
from benchbench.catalogues.named_collections import load_named_sets
from benchbench.io.formats.r_objects import read_r_objects
from tests.catalogues.support import is_mirrored, load_trial
from tests.support import needs_shared

pytestmark = needs_shared
slow = pytest.mark.slow


def list_mirrored_entries(catalogue):
    entries = find_compendium(catalogue).entries.values()
    return [entry for entry in entries if is_mirrored(entry.conversions[0])]


def compute_auc(scores, is_target):
    """Return the probability that a target set scores above a non-target set."""
    differences = scores[is_target, None] - scores[~is_target]
    return (differences > 0).mean() + (differences == 0).mean() / 2


def test_knockdown_excludes_perturbed_gene_and_target_set_is_down():
    study = load_trial("encode_knockdown", "ADAR")
    assert study.data.scale == "ranking"
    assert (
        "ENSG00000160710"
        in find_compendium("encode_knockdown").get_entry("ADAR").origin.load().data.genes
    )
    assert "ENSG00000160710" not in study.data.genes
    assert "ENSG00000160710" not in load_catalogue_study("encode_knockdown", "ADAR").data.genes
    is_target = study.truth["target"] == 1
    assert list(study.sets.names[is_target]) == ["ADAR"]
    assert study.sets.mean(study.data.values[:, 0])[is_target] < 0


def test_ranking_datasets_run_only_preranked_methods(tmp_path):
    config = {
        "source": {"encode_knockdown": {"datasets": ["ADAR", "RPS10"]}},
        "methods": ["gsea_preranked", "fry"],
        "permutations": 50,
        "evaluators": ["target_rank"],
        "skip_inapplicable": True,
        "figures": [{"table": {"metric": "target_rank"}}],
    }
    metrics = bb.run(config, out=tmp_path, jobs=1).metrics.set_index(["method", "metric"])
    assert metrics.loc[("gsea_preranked", "target_rank"), "n"] == 2
    assert metrics.loc[("fry", "not_applicable_trials"), "value"] == 2


@slow
def test_mean_rank_recovers_knockdown_target_set():
    target_ranks = []
    for entry in list_mirrored_entries("encode_knockdown"):
        study = load_trial("encode_knockdown", entry.name)
        scores = study.sets.mean(pd.Series(study.data.values[:, 0]).rank().to_numpy())
        target_ranks.append((scores <= scores[study.truth["target"] == 1]).sum())
    assert len(target_ranks) == 50
    assert np.median(target_ranks) < 10  # of 197


@slow
def test_perturbed_id_matches_knockdown_symbol():
    symbols = load_id_table("human").groupby("ensembl")["symbol"].first()
    mismatches = {
        name: symbols.get(entry.perturbed[0], "")
        for name, entry in find_compendium("encode_knockdown").entries.items()
        if symbols.get(entry.perturbed[0]) != name
    }
    new_symbols = {"AARS": "AARS1", "ATP5C1": "ATP5F1C", "TROVE2": "RO60"}
    # Their ids, which are those of Ensembl 63, have no symbol in Ensembl 109.
    assert mismatches == new_symbols | dict.fromkeys(
        ["AATF", "BOP1", "DDX52", "NOL12", "TAF15"], ""
    )


@slow
def test_knockdown_samples_are_cases():
    for entry in list_mirrored_entries("encode_knockdown_counts"):
        data = entry.origin.load().data
        assert data.values.shape == (22794, 4)
        assert (data.values % 1 == 0).all()
        (gene_counts,) = data.values[data.genes == entry.perturbed[0]]
        gene_fractions = gene_counts / data.values.sum(axis=0)
        assert gene_fractions[data.design.case].mean() < gene_fractions[~data.design.case].mean()


@slow
def test_kinase_targets_match_publication_and_substrate_scores():
    compendium = find_compendium("kinase_perturbation")
    files = compendium.select_entries()[0].conversions[0].files
    table = read_r_table(download(files["targets"])).groupby("id")
    assert {name: set(entry.target) for name, entry in compendium.entries.items()} == {
        name: set(rows["target"]) for name, rows in table
    }
    aucs = []
    for name, entry in compendium.entries.items():
        study = load_trial("kinase_perturbation", name)
        study = study.take_sets(study.sets.is_size_between(5, 500))
        assert not {site.rpartition("_")[0] for site in study.data.genes} & set(entry.target)
        if (is_target := study.truth["target"] == 1).any():
            z_scores = study.sets.sum(study.data.values[:, 0]) / np.sqrt(study.sets.sizes)
            signed_scores = table["sign"].first()[name] * z_scores
            aucs.append(
                [compute_auc(signed_scores, is_target), compute_auc(study.sets.sizes, is_target)]
            )
    assert len(aucs) == 57
    assert np.mean(aucs, axis=0) == pytest.approx([0.84, 0.65], abs=0.02)


@slow
def test_knockout_targets_are_pathways_containing_gene():
    symbols = load_id_table("mouse").groupby("entrez")["symbol"].first()
    for name, entry in find_compendium("mouse_knockout").entries.items():
        assert symbols[entry.perturbed[0]] == name.partition("_")[2]
    sets = load_named_sets("kegg_2018_mouse")
    aucs = []
    member_set_names = sets.names.repeat(np.diff(sets.offsets))
    for entry in list_mirrored_entries("mouse_knockout"):
        r_object = read_r_objects(download(entry.conversions[0].files["expression"]))["rmaData"]
        (gene,) = r_object.get_entries()["KOgeneEntrez"].to_array()
        study = load_trial("mouse_knockout", entry.name)
        is_target = study.truth["target"] == 1
        assert set(study.sets.names[is_target]) == set(member_set_names[sets.ids == gene])
        assert gene not in study.data.genes
        assert set(study.data.samples[study.data.design.case]) == set(
            r_object.get_entries()["case"].to_array()
        )
        study = study.take_sets(study.sets.is_size_between(5, 500))
        aucs.append(compute_auc(study.sets.sizes, study.truth["target"] == 1))
    assert len(aucs) == 7
    assert np.mean(aucs) == pytest.approx(0.77, abs=0.03)
