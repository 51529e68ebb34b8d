import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.api.export import export_data
from benchbench.catalogues.compendia import load_catalogue_study
from benchbench.model.errors import InputError
from tests.support import MIRROR, needs_shared

pytestmark = needs_shared


def read_table(path):
    return pd.read_csv(path, sep="\t", index_col=0)


def test_airway_export_equals_original_files(tmp_path):
    counts, samples = export_data("airway", tmp_path)
    assert (counts.name, samples.name) == ("counts.tsv", "samples.tsv")
    for actual_path, name in [(counts, "airway_rawcounts.csv"), (samples, "airway_metadata.csv")]:
        expected = pd.read_csv(next(MIRROR.rglob(name)), index_col=0)
        pd.testing.assert_frame_equal(read_table(actual_path), expected, check_names=False)


def test_exported_mammary_files_are_valid_enrich_input(tmp_path):
    counts, samples, _ = export_data("mammary", tmp_path)
    assert read_table(samples).groupby(["CellType", "Status"]).size().tolist() == [2] * 6
    assert read_table(counts).loc[497097, ["MCL1.DG", "MCL1.LF"]].tolist() == [438, 0]
    groups = {"group": "CellType", "case": "luminal", "block": "Status"}
    assert len(bb.enrich(counts, samples, "hallmark_mouse", method="fry", **groups)) == 50


def test_a_study_with_no_table_of_samples_gets_its_groups_and_pairs(tmp_path):
    expression, samples = map(read_table, export_data("geo2kegg/GSE6956AA", tmp_path))
    data = load_catalogue_study("geo2kegg", "GSE6956AA").data
    np.testing.assert_allclose(expression, data.values, rtol=1e-14)
    assert list(samples["group"] == "case") == list(data.design.case)
    assert (samples.groupby("block")["group"].nunique() == 2).all()


def test_sets_keep_their_weights(tmp_path):
    (path,) = export_data("progeny", tmp_path)
    weights = read_table(path).set_index("target", append=True)["weight"]
    assert len(weights) == 1400
    assert weights["EGFR", "ATG2B"] == pytest.approx(-1.645580)


def test_existing_file_is_not_overwritten(tmp_path):
    (tmp_path / "samples.tsv").write_text("mine")
    with pytest.raises(InputError, match=r"samples\.tsv"):
        export_data("airway", tmp_path)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("samples.tsv", "mine")
    ]


def test_one_of_several_studies_must_be_named(tmp_path):
    with pytest.raises(InputError, match=r"geo2kegg.*42.*geo2kegg/GSE"):
        export_data("geo2kegg", tmp_path)
