"""Audit entries keep their kind in the dataset cache, and the study page selects them by it."""

import json

import numpy as np
import pandas as pd

import benchbench as bb
from benchbench.catalogues.serialization import (
    PreparedStudy,
    build_dataset,
    deserialize_study,
    serialize_study,
)
from benchbench.model.audit import Audit, AuditEntry
from tests.io.example import EXPR


def test_entry_kind_survives_serialization():
    audit = Audit([AuditEntry("samples", "a against b", [], "comparison")])
    arrays = serialize_study(PreparedStudy(build_dataset(EXPR), audit=audit))
    assert [entry.kind for entry in deserialize_study(arrays).audit.entries] == ["comparison"]


def test_entries_stored_without_a_kind_load_as_notes():
    arrays = serialize_study(PreparedStudy(build_dataset(EXPR)))
    arrays["audit"] = np.array(json.dumps([["genes", "1 dropped", ["TP53"]]]).encode())
    (entry,) = deserialize_study(arrays).audit.entries
    assert (entry.kind, entry.ids) == ("note", ["TP53"])


def test_study_page_starts_with_the_comparison_and_no_other_entry(tmp_path):
    expr = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 6))).rename(index="g{}".format)
    expr.to_csv(path := tmp_path / "up means.csv", index_label="gene")
    groups = pd.Series(["treated", "untreated"] * 3, expr.columns.astype(str), name="group")
    sets = {"s": list(expr.index[:10])}
    report = tmp_path / "report.html"
    bb.enrich(path, groups, sets, method="fry", group="group", case="treated", report=report)
    page_start = report.read_text().partition("<body")[2].partition("<h2")[0]
    assert "untreated" in page_start
    assert path.name not in page_start
