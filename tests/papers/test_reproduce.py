"""Tests of `reproduce` on a small project-local paper."""

import re

import pandas as pd
import pytest
from matplotlib.image import imread

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from tests.report.browser import CHROMIUM, find_clipped_elements

FILES = {
    "_paper": """
title: A <b>toy</b>
citation: Nobody
items: [gone, broken, power, again]
conclusions:
  - {says: It wins., claims: [power/best, power/all]}
  - {says: It is middling., claims: [power/best, power/h*]}
  - {says: It carries over., claims: [again/all]}
  - {says: It is fast., claims: [gone/x]}
""",
    "why_strong": """
extends: _trials.yaml
description: The effect is too strong.
source: {linear_additive: {genes: 100, effect: 0.01, sample_sd: 0, effect_sd: 0}}
""",
    "_trials": """
data: simulated
source: {linear_additive: {genes: 100, effect: 3, sample_sd: 0, effect_sd: 0}}
replicates: 30
methods: [zscore, random]
evaluators: [power]
notes: [Shared.]
quick: {replicates: 3}
""",
    "power": """
extends: _trials.yaml
notes: [Own.]
figures: [{table: {name: power_table, metric: power, title: Power}}]
claims:
  - {id: best, metric: power, order: zscore > random}
  - {id: all, metric: power, where: {method: zscore}, value: "1.00"}
  - {id: half, metric: power, where: {method: zscore}, value: "0.50", cause: Too easy.}
  - {id: low, metric: power, where: {method: zscore}, bound: < 0.5, cause: why_strong.yaml}
""",
    "again": """
extends: _trials.yaml
figures: [{points: {name: dots, metric: power}}]
data: substitute
original: {source: golub}
claims: [{id: all, metric: power, where: {method: zscore}, value: 1}]
""",
    "gone": "extends: _trials.yaml\nsource: golub\nclaims: [{id: x, metric: power, value: 1}]",
    "broken": "extends: _trials.yaml\nmethods: [nosuch]\nclaims: [{id: y, metric: m, value: 1}]",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    directory = tmp_path_factory.mktemp("project")
    (directory / "configs/toy").mkdir(parents=True)
    for name, text in FILES.items():
        (directory / f"configs/toy/{name}.yaml").write_text(text)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(directory)
        patch.setenv("BENCHBENCH_MIRROR", str(tmp_path_factory.mktemp("empty_mirror")))
        patch.setenv("BENCHBENCH_CACHE", str(tmp_path_factory.mktemp("empty_cache")))
        yield directory


@pytest.fixture(scope="module")
def reproduction(project):
    return bb.reproduce("toy", jobs=1, quiet=True)


def test_every_claim_has_a_verdict_despite_failed_items(reproduction):
    table = pd.read_csv(reproduction.folder / "claims.tsv", sep="\t")
    assert (
        " ".join(table) == "paper item claim published ours se verdict data kind reference margin"
    )
    assert table[["item", "claim", "verdict", "data"]].to_numpy().tolist() == [
        ["gone", "x", "not_run", "simulated"],
        ["broken", "y", "not_run", "simulated"],
        ["power", "best", "agrees", "simulated"],
        ["power", "all", "agrees", "simulated"],
        ["power", "half", "differs", "simulated"],
        ["power", "low", "differs", "simulated"],
        ["again", "all", "not_comparable", "substitute"],
    ]
    assert reproduction.failed == ["toy/broken"]


def test_claims_table_has_kind_reference_and_margin(reproduction):
    table = reproduction.claims.query("item == 'power'")[["kind", "reference", "margin"]]
    expected = [["ordering", 0, 0], ["number", 1, 0.2], ["number", 0.5, 0.1], ["bound", 0.5, 0]]
    assert table.to_numpy().tolist() == expected


@pytest.mark.parametrize("name", ["README.md", "toy/README.md"])
def test_page_starts_with_conclusions_and_marks_tested_causes(reproduction, name):
    page = (reproduction.folder / name).read_text("utf-8")
    for text in [
        "It wins. | **holds**",
        "It is middling. | **fails**",
        "It carries over. | **stays open**",
        "It is fast. | **was not run**",
    ]:
        assert page.index(text) < page.index("| agrees | differs |")
    assert re.search(r"Too easy\.[ |*]+Not tested", page)
    assert re.search(
        r"too strong\.[ |*]+Tested by `toy/why_strong`. With that change: 1 agrees", page
    )


def test_pages_give_reasons_and_contain_no_local_paths(reproduction, project):
    page = (reproduction.folder / "toy/README.md").read_text("utf-8")
    for text in ["Its data is unavailable", "nosuch", "Too easy.", "- Shared.\n- Own.", r"\<b>"]:
        assert text in page
    assert "Too easy." in (reproduction.folder / "README.md").read_text("utf-8")
    public_paths = [
        p
        for p in reproduction.folder.rglob("*.*")
        if "work" not in p.relative_to(reproduction.folder).parts
    ]
    assert any(p.suffix == ".tex" for p in public_paths)
    assert not [path for path in public_paths if str(project.parent).encode() in path.read_bytes()]


def test_the_report_has_the_conclusions_figures_and_verdicts(reproduction, project, tmp_path):
    page = (reproduction.folder / "report.html").read_text("utf-8")
    assert "<b>Holds.</b>" in page and "<b>Fails.</b>" in page and "Too easy." in page
    assert '<img src="data:image/svg+xml' in page and str(project) not in page
    assert page.count('data-name="verdict"') == len(reproduction.claims)
    assert CHROMIUM is None or find_clipped_elements(page, tmp_path) == []


def test_table_figure_is_stored_as_rows_and_shown_in_the_report(reproduction):
    (table,) = reproduction.records["toy/power"].text_tables["power_table"]
    assert table.columns == ["zscore", "random"]
    assert [row[0] for row in table.rows] == ["1 [1]"]
    assert table.note.startswith("Power")
    page = (reproduction.folder / "report.html").read_text("utf-8")
    assert all(f">{value}</td>" in page for row in table.rows for value in row)


def test_figure_has_every_format_and_png_is_compressed_with_small_error(reproduction):
    assert {path.suffix for path in reproduction.folder.glob("toy/again/dots.*")} == {
        ".png",
        ".svg",
        ".pdf",
        ".tsv",
    }
    compressed_path = reproduction.folder / "toy/again/dots.png"
    original_path = reproduction.folder / "work/toy/again/figures/dots.png"
    assert compressed_path.stat().st_size < 0.6 * original_path.stat().st_size
    colours = imread(original_path)[..., :3]
    errors = abs(imread(compressed_path)[..., :3] - colours).max(axis=2)
    assert errors.max() < 0.05
    assert errors[(colours == colours[0, 0]).all(axis=2)].max() == 0
    assert (errors > 0.02).mean() < 0.001


def test_items_share_results_and_rerun_preserves_records(reproduction):
    result_paths = sorted(reproduction.folder.glob("work/toy/_results/*/*.parquet"))
    index = (reproduction.folder / "claims.tsv").read_bytes()
    rerun = bb.reproduce("toy/power", jobs=1, quiet=True)
    assert rerun.records["toy/power"].seconds == reproduction.records["toy/power"].seconds > 0
    assert sorted(reproduction.folder.glob("work/toy/_results/*/*.parquet")) == result_paths != []
    assert not (reproduction.folder / "work/toy/again/results").exists()
    assert (reproduction.folder / "claims.tsv").read_bytes() == index


def test_quick_run_is_marked_and_undecided(project):
    quick = bb.reproduce("toy/power", quick=True, jobs=1, quiet=True)
    assert set(quick.claims["verdict"]) == {"undecided"}
    assert "It has replicates = " in (quick.folder / "report.html").read_text("utf-8")
    for path in [quick.folder / "README.md", next(quick.folder.glob("toy/power/*.tex"))]:
        assert "Quick run" in path.read_text("utf-8")


def test_original_data_is_used_if_available(reproduction, project):
    path = project / "configs/toy/again.yaml"
    path.write_text(FILES["again"].replace("{source: golub}", "{replicates: 20}"))
    rerun = bb.reproduce("toy/again", jobs=1, quiet=True)
    assert rerun.claims[["verdict", "data"]].to_numpy().tolist() == [["agrees", "original"]]
    assert rerun.records["toy/again"].seconds > reproduction.records["toy/again"].seconds


def test_item_runs_as_ordinary_config(project):
    run = bb.run("toy/power", out="alone", jobs=1, quiet=True)
    assert run.metrics.set_index("method").loc["zscore", "value"] == 1


@pytest.mark.parametrize(
    ("target", "options", "message"),
    [
        ("tyo", {}, "'tyo'.*'toy'"),
        ("toy/fig9", {}, "'fig9'.*power"),
        ("toy", {"out": "configs"}, "configs.*`out`"),
        ("toy", {"out": "runs/papers", "quick": True}, "papers.*full.*quick.*`out`"),
    ],
)
def test_invalid_target_or_output_directory_raises(reproduction, target, options, message):
    with pytest.raises(bb.InputError, match=message):
        bb.reproduce(target, **options)


def test_extends_reports_error_location_and_rejects_cycles(tmp_path):
    (tmp_path / "a.yaml").write_text("extends: _b.yaml\nevaluators: [power]")
    (tmp_path / "_b.yaml").write_text("source: linear_additive\nmethods:\n- zscore\n- nosuch")
    with pytest.raises(bb.InputError, match=r"_b\.yaml:4: "):
        check_config(open_config(tmp_path / "a.yaml"))
    (tmp_path / "_b.yaml").write_text("extends: a.yaml")
    with pytest.raises(bb.InputError, match=r"a\.yaml"):
        open_config(tmp_path / "a.yaml")
