import io
import re
import shlex
import sys

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.cli import main
from benchbench.report.pages.references import mark_citation, resolve_citations
from benchbench.sources.compendium import list_citations
from tests.report.test_page import extract_downloads


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A run on two studies, with a third missing, in a directory whose name has a space."""
    directory = tmp_path_factory.mktemp("home") / "my studies"
    directory.mkdir()
    genes, samples = [f"g{index}" for index in range(60)], [f"s{index}" for index in range(8)]
    for seed, name in enumerate("ab"):
        values = np.random.default_rng(seed).normal(8, 1, (60, 8))
        pd.DataFrame(values, genes, samples).to_csv(directory / f"{name}.csv")
    pd.DataFrame({"sample": samples, "arm": [*"xy"] * 4}).to_csv(directory / "s.csv", index=False)
    lines = ("\t".join([f"set{index}", "", *genes[index::4]]) for index in range(4))
    (directory / "sets.gmt").write_text("\n".join(lines))
    (directory / "mine.yaml").write_text(
        "citation: Doe (2020), Journal 1:2\nsets_file: sets.gmt\n"
        "defaults: {samples: s.csv, group: arm, case: y, target: set0}\n"
        "datasets:\n  a: {expr: a.csv, disease: asthma}\n  b: {expr: b.csv, disease: gout}\n"
        "  c: {expr: c.csv}\n"
    )
    config = {
        "source": {"compendium": {"catalogue": str(directory / "mine.yaml")}},
        "methods": ["zscore", "camera"],
        "evaluators": ["target_rank"],
        "formats": ["svg"],
    }
    return bb.run(config, out=directory / "run", jobs=1, quiet=True, allow_missing=True)


@pytest.fixture(scope="module")
def page(run):
    return (run.folder / "report.html").read_text(encoding="utf-8")


def test_each_study_has_a_row_and_missing_study_is_reported(run, page):
    rows = pd.read_csv(io.BytesIO(extract_downloads(page)["studies.tsv"]), sep="\t")
    assert dict(zip(rows["dataset"], rows["disease"], strict=True)) == {"a": "asthma", "b": "gout"}
    keys = ["dataset", "method", "metric"]
    expected = run.values.astype(dict.fromkeys(keys, str)).set_index(keys)["value"].to_dict()
    assert rows.set_index(keys)["value"].to_dict() == pytest.approx(expected)
    assert ">gout</td>" in page and "These are unavailable: c;" in page


def test_report_has_no_local_directory(run, page):
    texts = [page.encode(), *extract_downloads(page).values()]
    assert "mine.yaml" in page and not any(b"my studies" in content for content in texts)


def test_printed_rerun_command_reproduces_metrics(run, page, monkeypatch):
    monkeypatch.chdir(run.folder)
    monkeypatch.setattr(sys, "argv", shlex.split(re.search("<dd>(benchbench run.*)</dd>", page)[1]))
    monkeypatch.setattr(sys, "argv", [*sys.argv, "--jobs=1"])
    with pytest.raises(SystemExit, match="0"):
        main()
    pd.testing.assert_frame_equal(bb.Run(run.folder / "again").metrics, run.metrics)


def test_references_are_numbered_in_reading_order(page):
    assert re.findall(r" \[(\d)\]", page.partition("We ran")[2])[:5] == [*"12345"]
    assert "<dt>[3]</dt><dd>Doe (2020), Journal 1:2</dd>" in page


def test_a_work_is_cited_once_and_gets_only_its_own_doi():
    short, long = "Smyth (2004), SAGMB 3:3", "Smyth (2004), Stat Appl Genet Mol Biol 3:3"
    other = "Smyth (2004), Elsewhere 4:1"
    texts, works = resolve_citations(
        [f"a{mark_citation(short)}", f"b{mark_citation(f'{other}; {long}')}"]
    )
    assert texts == ["a [1]", "b [1, 2]"]
    assert works == [f"{short}, doi:10.2202/1544-6115.1027", other]


def test_kegg_and_malacards_are_named_only_where_they_are_used():
    citations = {
        sets: str(
            list_citations(
                catalogue="geo2kegg", datasets=None, half=None, sets=sets, sets_file=None
            )
        )
        for sets in (None, "hallmark_entrez")
    }
    for word in ("KEGG pathways", "Kanehisa", "MalaCards", "Rappaport"):
        assert word in citations[None] and word not in citations["hallmark_entrez"]
