"""Test the perturbation contrasts, the translation of collections, the folds and the split."""

import gzip
import hashlib
import json
import re
from collections import Counter, defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.api.public_data import verify_data
from benchbench.catalogues.compendia import FOLD_COUNT, find_compendium, list_compendia
from benchbench.catalogues.download import download
from benchbench.catalogues.gene_tables import load_id_table
from benchbench.catalogues.named_collections import get_collection, load_named_sets
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.genewise.normalise import compute_library_sizes, compute_log_cpm
from benchbench.model.errors import InputError
from tests.catalogues.support import configure_source, is_mirrored, load_trial
from tests.support import SHARED, needs_shared

COMPENDIA = ["pathway_perturbation", "mirna_transfection", "drug_response"]
FAST_DATASETS = {"stem_ox01", "GSE186104_dexamethasone", "GSE11352", "GSE28645"}


def load_members(name):
    sets = load_named_sets(name)
    spans = zip(sets.names, pairwise(sets.offsets), strict=True)
    return {set_name: set(sets.ids[start:stop]) for set_name, (start, stop) in spans}


def find_reference_row(entry):
    """Return the row of the independently computed reference tables for `entry`."""
    directory, options = SHARED / "data" / "derived", entry.conversions[0].options
    if not options:
        return pd.read_csv(directory / "drug_truth.tsv", sep="\t", index_col="gse").loc[entry.name]
    table = pd.read_csv(directory / "contrasts.tsv", sep="\t", index_col=["case", "control"])
    return table.loc["|".join(options["case"]), "|".join(options["control"])]


def compute_gene_statistics(data):
    if data.scale == "ranking":
        return data.values[:, 0]
    values = data.values
    if data.scale == "counts":
        values = compute_log_cpm(values, compute_library_sizes(values), 2)
    return fit_moderated_model(values, data.design).t


def compute_target_rank(trial):
    """Rank the target by the centred mean gene statistic times the root of the set size."""
    statistics = compute_gene_statistics(trial.data)
    trial = trial.take_sets(trial.sets.sizes >= 5)
    scores = (trial.sets.mean(statistics) - statistics.mean()) * np.sqrt(trial.sets.sizes)
    scores *= trial.truth["target_direction"].sum()
    return int((scores >= scores[trial.truth["target"] == 1]).sum())


@needs_shared
@pytest.mark.parametrize(
    ("catalogue", "name"),
    [
        pytest.param(catalogue, name, marks=() if name in FAST_DATASETS else pytest.mark.slow)
        for catalogue in COMPENDIA
        for name in find_compendium(catalogue).entries
    ],
)
def test_contrast_matches_reference_table(catalogue, name):
    entry, trial = find_compendium(catalogue).get_entry(name), load_trial(catalogue, name)
    expected, is_target = find_reference_row(entry), trial.truth["target"] == 1
    assert list(trial.sets.names[is_target]) == [expected["true_set"]]
    sign = {"up": 1, "down": -1}[expected["direction"]]
    assert np.array_equal(trial.truth["target_direction"], sign * is_target)
    assert not trial.truth["related"][is_target].any()
    assert trial.data.fold == entry.fold
    if design := trial.data.design:
        assert (design.n_cases, (~design.case).sum()) == (expected["n_case"], expected["n_control"])
        assert (design.blocks is None) == pd.isna(expected["blocks"])
        assert all(re.fullmatch(r"sample\d+", sample) for sample in trial.data.samples)
    if (entry.species, entry.ids) == ("mouse", "ensembl"):
        # The reference matched upper-case symbols, where the source uses the table of orthologs.
        symbols = load_id_table("mouse").groupby("ensembl")["symbol"].first().str.upper()
        genes, members = symbols.reindex(trial.data.genes), load_members(*entry.sets)
        rows = [np.flatnonzero(genes.isin(members[set_name])) for set_name in trial.sets.names]
        trial = replace(trial, sets=bb.GeneSets.from_rows(trial.sets.names, rows, len(genes)))
    # The reference used other gene filters and id tables, which can reorder close scores.
    assert abs(compute_target_rank(trial) - expected["rank_z"]) <= 2


@needs_shared
def test_collection_is_translated_to_species_and_id_type():
    trial = load_trial("pathway_perturbation", "GSE176277_dexamethasone", sets="hallmark_2026")
    rows = dict(zip(trial.sets.names, trial.sets, strict=True))
    assert "ENSMUSG00000023067" in trial.data.genes[rows["HALLMARK_P53_PATHWAY"]]  # Cdkn1a
    assert np.isnan(trial.truth["target"]).all()
    assert "HALLMARK_INFLAMMATORY_RESPONSE" in trial.sets.names[trial.truth["related"] == 1]
    assert trial.about["collection"] == "hallmark_2026"


@needs_shared
def test_translation_keeps_weights():
    trial = load_trial("pathway_perturbation", "tgfb_D", sets="collectri")
    weights = trial.sets.weighted_matrix[[list(trial.sets.names).index("SNAI1")]].toarray()[0]
    assert weights[trial.data.genes == "999"].tolist() == [-1]  # SNAI1 represses CDH1


@needs_shared
def test_related_sets_exist_in_default_collections():
    for catalogue, collections in [
        ("pathway_perturbation", ["hallmark_2026", "collectri"]),
        ("drug_response", ["hallmark_2026", "collectri"]),
        ("mirna_transfection", ["targetscan_human", "targetscan_rat"]),
    ]:
        names = {name for collection in collections for name in load_named_sets(collection).names}
        entries = find_compendium(catalogue).entries.values()
        # This export of CollecTRI omits the two complexes, which other exports have.
        names |= {"AP1", "NFKB"}
        assert {name for entry in entries for name in entry.related} - names == set()


def test_data_commands_include_sets_and_id_tables_of_dataset():
    names = {status.name for status in verify_data(["pathway_perturbation/airway_dexamethasone"])}
    assert {"collectri_activated", "genes_human"} < names
    assert "hallmark_2026" not in names


@pytest.mark.parametrize("catalogue", COMPENDIA)
def test_split_follows_documented_rule(catalogue):
    studies = defaultdict(list)
    for entry in find_compendium(catalogue).entries.values():
        studies[entry.study or entry.name].append(entry)

    def get_sort_key(study):
        stimuli = {entry.stimulus for entry in studies[study]}
        stratum = stimuli.pop() if len(stimuli) == 1 else ""
        return stratum, -len(studies[study]), hashlib.sha256(study.encode()).hexdigest()

    ordered_studies = sorted(studies, key=get_sort_key)
    for offset, half in enumerate(["tuning", "test"]):
        variants = configure_source(catalogue, half=half).call({}, "variants")
        expected = {entry.name for study in ordered_studies[offset::2] for entry in studies[study]}
        assert {variant["dataset"] for variant in variants} == expected


def test_study_has_one_fold_in_all_compendia():
    folds = defaultdict(set)
    for catalogue in list_compendia():
        for entry in find_compendium(catalogue).entries.values():
            folds[entry.study or entry.name].add(entry.fold)
            if series := re.match(r"GSE\d+", entry.name):
                folds[series[0]].add(entry.fold)
    assert {study: values for study, values in folds.items() if len(values) > 1} == {}
    assert set().union(*folds.values()) == set(range(FOLD_COUNT))


@needs_shared
@pytest.mark.parametrize("catalogue", ["geo2kegg", "tcga_counts", "mouse_knockout", *COMPENDIA])
def test_folds_have_balanced_study_counts(catalogue):
    entries = find_compendium(catalogue).entries.values()
    folds = {
        entry.study or entry.name: entry.fold
        for entry in entries
        if is_mirrored(entry.conversions[0])
    }
    counts = [Counter(folds.values())[fold] for fold in range(FOLD_COUNT)]
    assert max(counts) - min(counts) <= 1


@needs_shared
def test_method_receives_fold_after_protocol(tmp_path):
    (tmp_path / "plugins").mkdir()
    (plugin := tmp_path / "plugins" / "report_fold.py").write_text(
        "import numpy as np\n"
        "from benchbench import register\n"
        "@register.test(null='competitive')\n"
        "def report_fold(sets, fold):\n"
        "    return np.full(len(sets), fold / 10)\n"
    )
    (config := tmp_path / "config.yaml").write_text(
        "source: {pathway_perturbation: {datasets: [stem_ox01]}}\n"
        "protocol: [shuffle: {times: 1}]\n"
        f"plugins: [plugins/{plugin.name}]\n"
        f"methods: [{plugin.stem}]\n"
        "evaluators: [type1_error]\n"
    )
    results = bb.run(config, out=tmp_path / "run", jobs=1).results()
    assert set(results["p_value"]) == {
        find_compendium("pathway_perturbation").get_entry("stem_ox01").fold / 10
    }


def test_fold_is_none_by_default_and_survives_subsetting():
    data = bb.Dataset(np.eye(2), "ab", "xy")
    assert data.fold is None
    subset = replace(data, fold=3).take_samples(np.array([1])).take_genes(np.array([0]))
    assert replace(subset, scale="counts").fold == 3


@pytest.mark.parametrize(
    ("setting", "pattern"),
    [("direction: up", "direction.*target"), ("fold: 5", "fold"), ("sets: hallmark", "hallmark_")],
)
def test_invalid_dataset_key_is_rejected_with_its_line(tmp_path, setting, pattern):
    path = tmp_path / "studies.yaml"
    path.write_text(f"format: 1\ndatasets:\n  lung:\n    expr: lung.tsv\n    {setting}\n")
    with pytest.raises(InputError, match=rf"(?s)studies.yaml:5.*{pattern}"):
        find_compendium(path)


@needs_shared
@pytest.mark.parametrize("ontology", ["bp", "mf", "cc"])
def test_go_terms_contain_genes_of_their_children(ontology):
    name = f"go_{ontology}_2027"
    members = {key.partition("_")[0]: genes for key, genes in load_members(name).items()}
    path = download(get_collection(name).conversions[0].files["sets"])
    edges = [
        (term["id"], parent)
        for source in json.loads(gzip.decompress(path.read_bytes()))
        for term in source["genesets"]
        for parent in term["parents"]
        if term["id"] in members and parent in members
    ]
    assert len(edges) > len(members) / 2
    assert [edge for edge in edges if not members[edge[0]] <= members[edge[1]]] == []
