"""Test the bundled catalogues against the data manifest and the mirror."""

import re

import numpy as np
import pandas as pd
import pytest

from benchbench.api.public_data import list_data
from benchbench.catalogues.compendia import find_compendium, list_compendia, load_catalogue_study
from benchbench.catalogues.download import download
from benchbench.catalogues.named_collections import list_collections, load_named_sets
from benchbench.catalogues.serialization import deserialize_study
from benchbench.catalogues.set_selection import select_gene_sets
from benchbench.catalogues.study_converters import read_poor_prognosis
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError, UnavailableError
from tests.catalogues.support import (
    configure_source,
    fetch_checksum,
    is_mirrored,
    load_trial,
    read_manifest,
)
from tests.support import ROOT, SHARED, needs_shared

slow = pytest.mark.slow

# The rows of the manifest that no catalogue has, by the start of their ids, and why.
NOT_CATALOGUED = {
    "formats/": "examples of file formats, for the tests of the readers",
    "derived/": "has no public address",
    "published/": "other authors' results, to compare ours with",
    "malacards/dataset_to_disease": "written into geo2kegg.yaml, and tested below",
    "airway/deseq2_results": "a result table, for the tests of the readers",
    "eabenchmark/": "no evaluator scores the neighbours of a target pathway",
    "annotation/hgnc_lookup": "upper-cases its symbols; symbols_human has HGNC's as written",
    "verhaak/full": "could not be inspected",
    "adrenocortical/": "has only 1,900 of the study's genes",
    "drugs/annotation": "the drugs and their mechanisms are written into drug_response.yaml",
    "mirna/bartel_duplexes": "the seeds are written into mirna_transfection.yaml",
    "dex/GSE137535_samples": "the groups are written into pathway_perturbation.yaml",
    "dex/GSE159094_samples": "the groups are written into pathway_perturbation.yaml",
    "dex/GSE186104_samples": "the groups are written into pathway_perturbation.yaml",
}


def test_compendia_list_all_datasets():
    sizes = {name: len(configure_source(name).call({}, "variants")) for name in list_compendia()}
    assert {name: size for name, size in sizes.items() if size > 1} == {
        "drug_response": 25,
        "mirna_transfection": 30,
        "pathway_perturbation": 27,
        "encode_knockdown": 197,
        "encode_knockdown_counts": 10,
        "geo2kegg": 42,
        "kinase_perturbation": 94,
        "mouse_knockout": 10,
        "tcga": 15,
        "tcga_counts": 15,
    }
    assert configure_source("tcga", datasets=["READ"]).call({}, "variants") == [{"dataset": "READ"}]


def test_every_entry_is_pinned_credited_and_documented():
    page = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    for item in list_data():
        assert item.parent.credit and item.parent.terms and f"`{item.parent.name}`" in page
        for file in (
            file for conversion in item.entry.conversions for file in conversion.files.values()
        ):
            assert re.match(r"https://[\w.]+/[^/]+/[^/]+/[0-9a-f]{40}/", file.url)


@pytest.mark.parametrize(
    ("catalogue", "options", "pattern"),
    [
        ("geo2keg", {}, "'geo2kegg'"),
        ("geo2kegg", {"datasets": ["gse1297"]}, "'GSE1297'"),
        ("geo2kegg", {"sets": "gobp"}, "'go_bp'"),
        ("nki", {"sets": "kinase_substrates"}, "veer.*symbol.*phosphosite.*hallmark_symbols"),
        ("kinase_perturbation", {"sets": "kegg_2018"}, "phosphosite.*entrez.*: kinase_substrates"),
        ("geo2kegg", {"half": "test"}, "geo2kegg.*half: test"),
    ],
)
def test_invalid_name_is_rejected_before_download(catalogue, options, pattern):
    with pytest.raises(InputError, match=pattern):
        configure_source(catalogue, **options)


@needs_shared
def test_files_and_checksums_match_manifest():
    conversions = [conversion for item in list_data() for conversion in item.entry.conversions]
    files = {file for conversion in conversions for file in conversion.files.values()}
    for file in files:
        column = "sha256" if file.algorithm == "sha256" else "git_blob_sha1"
        assert file.checksum == read_manifest().loc[file.url, column]
    uncatalogued_ids = read_manifest()[~read_manifest().index.isin([file.url for file in files])][
        "id"
    ]
    assert [name for name in uncatalogued_ids if not name.startswith(tuple(NOT_CATALOGUED))] == []
    assert [
        prefix for prefix in NOT_CATALOGUED if not uncatalogued_ids.str.startswith(prefix).any()
    ] == []


@needs_shared
def test_disease_codes_match_publication():
    path = read_manifest().set_index("id").loc["malacards/dataset_to_disease", "path"]
    codes = dict(re.findall(r"^(\S+).*\[(\w+)\]", (SHARED / "data" / path).read_text(), re.M))
    entries = find_compendium("geo2kegg").entries
    assert {name: entry.malacards for name, entry in entries.items()} == codes


@needs_shared
@pytest.mark.parametrize("catalogue", ["geo2kegg", "tcga"])
def test_target_pathway_title_matches_disease(catalogue):
    compendium = find_compendium(catalogue)
    titles = dict(name.split("_", 1) for name in load_named_sets(compendium.sets[0]).names)
    titles = {key: re.sub("'s|_DCM", "", title).replace("_", " ") for key, title in titles.items()}
    for entry in compendium.entries.values():
        disease = entry.disease.lower().replace("type 2 diabetes", "type ii diabetes mellitus")
        matching_ids = [key for key, title in titles.items() if title.lower() == disease]
        assert list(entry.target) == matching_ids


@needs_shared
def test_docs_list_unmirrored_datasets():
    section = (ROOT / "docs" / "data.md").read_text(encoding="utf-8").split("## Never opened")[1]
    rows = re.findall(r"^\| (`.*`) \| (.*) \|$", section.split("\n## ")[0], re.M)
    documented_names = {
        f"{catalogue}/{name}"
        for catalogues, names in rows
        for catalogue in re.findall(r"\w+", catalogues)
        for name in names.split(", ")
    }
    unmirrored_names = {
        item.name for item in list_data() if not any(map(is_mirrored, item.entry.conversions))
    }
    # Most of these are absent, and the page gives their number.
    knockdowns = {name for name in unmirrored_names if name.startswith("encode_knockdown/")}
    assert f"{len(knockdowns)} of the 197" in section
    assert documented_names == unmirrored_names - knockdowns


def list_grouped_studies():
    fast_names = {"geo2kegg/GSE6956AA", "golub/golub"}
    items = list_data(["geo2kegg", "tcga", "tcga_counts", "tcga_tpm", "golub"])
    return [
        pytest.param(item, id=item.name, marks=() if item.name in fast_names else slow)
        for item in items
    ]


@needs_shared
@pytest.mark.parametrize("item", list_grouped_studies())
def test_study_shape_matches_manifest(item):
    conversions = list(filter(is_mirrored, item.entry.conversions))
    if not conversions:
        with pytest.raises(UnavailableError, match=item.entry.name):
            item.entry.origin.fetch()
        return
    data = item.entry.origin.load().data
    expected = read_manifest().loc[conversions[0].files["expression"].url]
    assert data.values.shape == (expected["genes"], expected["samples"])
    assert (
        (data.scale == "counts") == (item.parent.name == "tcga_counts") == (data.values.max() > 50)
    )
    paired_names = {"GSE22780", "GSE3467", "GSE6956AA", "GSE6956C", "GSE7305"}
    if item.parent.name.startswith("tcga") or item.entry.name in paired_names:
        for group in (data.design.case, ~data.design.case):
            assert sorted(data.design.blocks[group]) == list(range(data.n_samples // 2))
    else:
        assert data.design.blocks is None


@needs_shared
@slow
@pytest.mark.parametrize(
    ("name", "samples", "cases"),
    [
        ("leukemia/leukemia", 37, 17),
        ("pickrell/balanced", 58, 29),
        ("pickrell/esnaola", 69, 29),
        ("pickrell/recount", 69, 29),
        ("pickrell_huang/argonne", 36, 13),
        ("pickrell_huang/yale", 36, 13),
        ("nki/veer", 97, 46),
        ("ovarian/GSE51088", 122, None),
    ],
)
def test_kept_and_dropped_counts_sum_to_manifest_shape(name, samples, cases):
    (item,) = list_data([name])
    study = item.entry.origin.load()
    files = item.entry.conversions[0].files
    matrices = read_manifest().loc[
        [files[role].url for role in ("expression", "first", "second") if role in files]
    ]
    dropped_counts = {
        subject: sum(
            len(ids) for entry_subject, _, ids, _ in study.audit.entries if entry_subject == subject
        )
        for subject in ("genes", "samples")
    }
    assert study.data.n_genes + dropped_counts["genes"] == matrices["genes"].max()
    assert study.data.n_samples + dropped_counts["samples"] == matrices["samples"].sum()
    assert study.data.n_samples == samples
    assert (study.data.design and study.data.design.n_cases) == cases
    assert study.data.n_genes > 7000


@needs_shared
@slow
def test_preprocessing_keeps_gene_ids_aligned_with_values():
    def compute_mean_difference(data, gene):
        row = data.values[list(data.genes).index(gene)]
        return row[data.design.case].mean() - row[~data.design.case].mean()

    # on the Y chromosome
    assert compute_mean_difference(load_catalogue_study("pickrell").data, "RPS4Y1") > 100
    two_platform_study = load_catalogue_study("pickrell_huang")
    assert compute_mean_difference(two_platform_study.data, "6192") > 2  # RPS4Y1 again
    assert compute_mean_difference(two_platform_study.parts["rnaseq"], "6192") > 100
    assert two_platform_study.parts["rnaseq"].scale == "counts"
    assert np.isfinite(two_platform_study.parts["rnaseq"].lengths).all()
    # CD10, which MLL lacks
    assert compute_mean_difference(load_catalogue_study("leukemia").data, "4311") < -2
    assert load_catalogue_study("ovarian").data.survival.event.sum() == 93


@needs_shared
@slow
def test_vst_from_counts_matches_published_file():
    entry = find_compendium("tcga").get_entry("READ")
    expected, actual = (
        deserialize_study(conversion.load()).data for conversion in entry.conversions
    )
    assert list(actual.genes) == list(expected.genes)
    assert list(actual.samples) == list(expected.samples)
    # The dispersion comes from a numerical search, whose error shows at counts of zero.
    np.testing.assert_allclose(actual.values, expected.values, atol=1e-4)


@needs_shared
def test_prognosis_group_sizes_match_publication():
    files = find_compendium("nki").get_entry("vijver").conversions[0].files
    is_poor = read_poor_prognosis(download(files["clinical"]))
    assert (is_poor.sum(), (~is_poor).sum()) == (180, 115)
    assert 373 in is_poor.index


@needs_shared
@pytest.mark.parametrize(
    "name",
    [
        pytest.param(
            name, marks=slow if name.startswith(("c2_", "go_", "doro", "hallmark_ens")) else ()
        )
        for name in list_collections()
    ],
)
def test_collection_set_count_matches_manifest(name):
    collection, sets = list_collections()[name], load_named_sets(name)
    urls = [file.url for role, file in collection.conversions[0].files.items() if role != "titles"]
    parts = {"c2_v3_pathways": 833, "dorothea_human": 271, "dorothea_mouse": 273}
    parts |= {"go_bp_2027": 6172, "go_cc_2027": 920, "go_mf_2027": 1386}
    parts |= {"collectri_activated": 1103, "targetscan_rat": 449}
    assert len(set(sets.names)) == parts.get(name, read_manifest().loc[urls, "sets"].sum())
    is_weighted = name in ("dorothea_human", "dorothea_mouse", "progeny", "collectri")
    assert (sets.weights is not None) == is_weighted
    pattern = {
        "entrez": r"\d+",
        "ensembl": r"(ENSG|LRG_)\d+",
        "symbol": r"\S*[A-Za-z]\S*",
        "phosphosite": r".+_[A-Z]\d+",
    }[collection.ids]
    assert pd.Series(sets.ids).str.fullmatch(pattern).mean() > 0.999


@needs_shared
def test_trial_has_target_and_relevance_of_its_disease():
    study = load_trial("geo2kegg", "GSE1297")
    assert study.about == {
        "disease": "Alzheimer disease",
        "data": "original",
        "study": "GSE1297",
        "collection": "kegg_2017",
        "stimulus": "",
        "half": "",
    }
    (target,) = np.flatnonzero(study.truth["target"])
    assert study.sets.names[target].startswith("hsa05010_Alzheimer")
    published = pd.read_csv(
        SHARED / "data/published/geistlinger2021/pvalues_kegg_geo2kegg.tsv.gz", sep="\t"
    )
    ora = published.query("dataset == 'GSE1297' and method == 'ora'").set_index("gene_set")["p"]
    scores = pd.Series(study.truth["relevance"], [name[:8] for name in study.sets.names])
    weights = 1 - ora.rank(method="max") / len(ora)
    assert (weights * scores).sum() == pytest.approx(802.6036)
    other_sets = load_trial("geo2kegg", "GSE1297", sets=["hallmark_entrez", "sex_entrez"])
    assert (len(other_sets.sets), other_sets.truth) == (52, {})
    assert fetch_checksum("geo2kegg", "GSE1297") != fetch_checksum(
        "geo2kegg", "GSE1297", sets="kegg_2018"
    )


@needs_shared
@slow
def test_go_sets_have_relevance_but_no_target():
    study = load_trial("geo2kegg", "GSE1297", sets="go_bp")
    assert list(study.truth) == ["relevance"]
    assert np.count_nonzero(study.truth["relevance"]) > 50


@needs_shared
def test_mismatched_ids_and_duplicate_set_names_are_rejected(tmp_path):
    (tmp_path / "symbols.gmt").write_text("A\t\tTP53\tEGFR\n")
    with pytest.raises(InputError, match=r"(?s)golub.*TP53"):
        load_trial("golub", "golub", sets_file=str(tmp_path / "symbols.gmt"))
    with pytest.raises(InputError, match=r"kegg_2017 and kegg_2018.*hsa.*`sets`"):
        load_trial("golub", "golub", sets=["kegg_2017", "kegg_2018"])


@needs_shared
def test_count_trial_excludes_low_count_genes():
    study, unfiltered_data = load_trial("mammary", "mammary"), load_catalogue_study("mammary").data
    assert unfiltered_data.n_genes == 27179
    assert 14000 < study.data.n_genes < 18000
    assert study.data.values.sum(axis=1).min() >= 15
    assert list(study.data.sample_table["CellType"] == "luminal") == list(study.data.design.case)


@needs_shared
def test_unweighted_sets_get_unit_weights_when_pooled():
    compendium = find_compendium("nki")
    pooled_sets = select_gene_sets(
        compendium, compendium.get_entry("veer"), ("hallmark_symbols", "progeny"), None
    ).load(Audit())
    assert (pooled_sets.weights[:-1400] == 1).all()
    assert np.array_equal(pooled_sets.weights[-1400:], load_named_sets("progeny").weights)
