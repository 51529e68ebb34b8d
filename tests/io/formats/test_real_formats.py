"""Read files written by other programs, and compare their shapes with the manifest."""

import numpy as np
import pandas as pd
import pytest

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.expression import read_expression
from benchbench.io.study.loading import load_dataset, load_ranking
from benchbench.io.study.ranking import read_ranking
from benchbench.io.study.sets import read_sets
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError
from tests.io.example import get_audit_ids
from tests.support import SHARED, needs_shared

pytestmark = needs_shared


@pytest.fixture(scope="module")
def files():
    manifest = pd.read_csv(SHARED / "data" / "manifest.tsv", sep="\t", index_col="id")
    manifest["path"] = [SHARED / "data" / str(path) for path in manifest["path"]]
    return {id_.removeprefix("formats/"): row for id_, row in manifest.iterrows()}


@pytest.mark.parametrize(
    "name",
    [
        "gct_1.2", "gct_1.3", "featurecounts_one", "featurecounts_many", "series_matrix", "h5ad",
        "golub", "leukemia",
    ],
)  # fmt: skip
def test_matrices(files, name):
    layer = "raw" if name == "h5ad" else None  # its X is scaled
    read_options = ReadOptions(scale="log", missing="median", layer=layer)
    data = load_dataset(files[name].path, None, read_options, Audit())
    assert data.values.shape == (files[name].genes, files[name].samples)


@pytest.mark.parametrize("name", ["gmx", "gmx_hallmark", "grp", "gmt_mouse_reactome"])
def test_sets(files, name):
    sets = read_sets(files[name].path)
    assert len(sets) == files[name].sets
    assert not {"", "-666"} & set(sets.ids)
    assert name != "grp" or sets.ids.size == files[name].genes


def test_pairs_with_the_gene_first(files):
    assert len(read_sets(files["sets/kegg_2018"].path)) == 330


@pytest.mark.parametrize("name", ["rnk", "rnk_header"])
def test_rankings(files, name):
    assert read_ranking(files[name].path, ReadOptions(), None, "score", Audit()).values.shape == (
        files[name].genes,
        1,
    )


def test_numeric_descriptions_are_not_parsed_as_entrez_ids(files):
    audit = Audit()
    paths = files["rnk_header"].path, files["gmt_mouse_reactome"].path
    assert load_ranking(*paths, ReadOptions(), audit).data.n_genes == 12000
    assert get_audit_ids(audit, "kept as a gene") == []


@pytest.mark.parametrize(("name", "cases"), [("cls_categorical", 14), ("cls_named", 24)])
def test_classes(files, name, cases):
    count = int(files[name].samples)
    expr = files["gct_1.2"].path if count == 35 else pd.DataFrame(np.full((2, count), 0.5))
    case = load_dataset(expr, files[name].path, ReadOptions(case="AML"), Audit()).design.case
    assert list(case) == [False] * (count - cases) + [True] * cases


def test_continuous_profiles_load_but_are_rejected_as_groups(files):
    expr = pd.DataFrame(np.full((2, 38), 0.5))
    path = files["cls_continuous"].path
    assert load_dataset(expr, path, ReadOptions(), Audit()).n_samples == 38
    with pytest.raises(InputError, match="--control"):
        load_dataset(expr, path, ReadOptions(group="AFFX-BioB-5_st", case=206), Audit())


def test_series_matrix_with_no_values_serves_as_a_sample_table(files):
    path = files["series_matrix_no_values"].path
    with pytest.raises(InputError, match=r" 12 .*`expr`.*`samples`"):
        read_expression(path, ReadOptions())
    titles = [f"RNA_seq_{group}_{number}" for number in range(1, 7) for group in ("PS", "PIS")]
    read_options = ReadOptions(group="phenotype", case="progestin insensitivity")
    data = load_dataset(pd.DataFrame(0.5, ["a"], titles), path, read_options, Audit())
    assert list(data.design.case) == [False, True] * 6


def test_sparse_raw_matrix_and_labels_of_h5ad(files):
    read_options = ReadOptions(
        group="bulk_labels", case="Dendritic", control="CD19+ B", layer="raw", cells=False
    )
    data = load_dataset(files["h5ad"].path, None, read_options, Audit())
    assert (data.design.n_cases, data.design.n_controls) == (240, 95)
    assert (data.n_genes, data.values.min()) == (765, 0)
