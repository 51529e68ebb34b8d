import re
import shutil
import sys
from base64 import b64decode
from pkgutil import iter_modules

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import benchbench as bb
from benchbench.cli import main
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.plugins.registry import REGISTERED
from benchbench.report.pages.page import SortableText, Table, render_page
from tests.report.browser import find_clipped_elements, needs_chromium, run_in_browser

MARKUP = "</script><i>$x$"


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    """A finished run whose local methods are no longer registered."""

    @bb.register.test(null="competitive", citation="Doe & Roe (2020)")
    def removed_method(sets, rng):
        return rng.random(len(sets))

    @bb.register.test(null="competitive")
    def failing_method(sets):
        raise RuntimeError("<b>no luck</b>")

    config = {
        "name": "small",
        "description": MARKUP,
        "source": {"linear_additive": {"genes": 100}},
        "grid": {"samples": [8, 12]},
        "replicates": 6,
        "methods": [{"removed_method": {"label": MARKUP}}, "failing_method", "random"],
        "evaluators": ["power"],
    }
    try:
        return bb.run(config, out=tmp_path_factory.mktemp("run"), jobs=1, quiet=True)
    finally:
        del REGISTERED["method", "removed_method"], REGISTERED["method", "failing_method"]


@pytest.fixture
def run_directory(finished_run, tmp_path):
    return shutil.copytree(finished_run.folder, tmp_path / "copy")


def read_run_files(run_directory):
    return {
        name: (run_directory / name).read_bytes()
        for name in RunDirectory(run_directory).manifest["files"]
    }


def test_no_public_name_is_hidden_by_a_subpackage():
    assert {module.name for module in iter_modules(bb.__path__)} & set(dir(bb)) == {"register"}


def test_the_methods_paragraph_names_the_methods_once(tmp_path):
    config = {
        "source": {"linear_additive": {"genes": 100}},
        "permutations": 19,
        "methods": ["globaltest", "roast", {"safe": {"permutations": 9}}],
        "evaluators": ["power"],
        "figures": [{"table": {"metric": "power"}}],
        "experiments": {"one": {}, "two": {"permutations": 29}, "three": {"methods": ["fry"]}},
    }
    run = bb.run(config, out=tmp_path, jobs=1, quiet=True)
    page = (run.folder / "report.html").read_text(encoding="utf-8")
    one, two, three = re.findall(r"In the experiment (.*)", page)
    assert "ran globaltest [1], roast [2] and safe (up to 9 resamples) [3] on" in one
    assert "ran the same methods on" in two and "up to 29 resamples" in two
    assert "ran fry" in three and not re.search(r"\b[12]9\b", three)  # fry does not permute


def test_redraw_is_byte_identical_without_the_method_plugins(run_directory):
    before = read_run_files(run_directory)
    assert {"report.html", *(f"figures/power.{suffix}" for suffix in ("png", "svg", "tsv"))} <= {
        *before
    }
    (run_directory / "report.html").unlink()
    bb.redraw(run_directory)
    assert read_run_files(run_directory) == before


def test_new_evaluators_and_figures_replace_the_old_and_persist(run_directory, monkeypatch, capsys):
    changes = ["evaluators=[auc]", "figures=[{box: {metric: auc}}]", "formats=[pdf]"]
    arguments = [argument for change in changes for argument in ("--set", change)]
    monkeypatch.setattr(sys, "argv", ["benchbench", "report", str(run_directory), *arguments])
    with pytest.raises(SystemExit, match="0"):
        main()
    assert "report.html" in capsys.readouterr().out
    redrawn_run = bb.redraw(run_directory)
    assert set(redrawn_run.metrics["metric"]) == {"auc", "failed_trials"}
    assert sorted(path.name for path in (run_directory / "figures").iterdir()) == [
        "auc.pdf",
        "auc.tsv",
    ]
    assert '<img src="data:image/svg+xml' in (run_directory / "report.html").read_text(
        encoding="utf-8"
    )


def test_edited_config_may_change_only_outputs(run_directory):
    path = run_directory / "config.yaml"
    path.write_text(
        edited_config := path.read_text().replace("alpha: 0.05", "alpha: 0.999999") + "# mine\n"
    )
    assert bb.redraw(run_directory).metrics.query("metric == 'power'")["value"].min() == 1
    assert path.read_text() == edited_config
    path.write_text(edited_config.replace("replicates: 6", "replicates: 60"))
    with pytest.raises(bb.InputError, match=r"config\.yaml:\d+: .*`replicates`"):
        bb.redraw(run_directory)


def test_plugin_may_return_a_matplotlib_figure(run_directory, monkeypatch):
    monkeypatch.setitem(REGISTERED, ("figure", "bars"), None)
    del REGISTERED["figure", "bars"]

    @bb.register.figure()
    def bars(metrics):
        figure = Figure((3, 2))
        figure.subplots().bar(metrics["method"], metrics["value"])
        return figure

    bb.redraw(
        run_directory, config={"evaluators": ["power"], "figures": ["bars"], "formats": ["svg"]}
    )
    assert "failing_method on 12" in (run_directory / "figures/bars.svg").read_text()
    assert len(pd.read_csv(run_directory / "figures/bars.tsv", sep="\t")) == 8


@pytest.mark.parametrize(
    "changes, message",
    [
        ({"evaluators": ["runtime"]}, "runtime.*`seconds`"),
        ({"evaluators": ["relevance"]}, "relevance.*`relevance`"),
        ({"evaluators": ["power_at_equal_error"]}, "power_at_equal_error.*null"),
        ({"figures": [{"line": {"metric": "power", "x": "sample"}}]}, "'sample'.*'samples'"),
        ({"seed": 3}, "`seed`"),
    ],
)
def test_invalid_override_raises_and_leaves_files_unchanged(run_directory, changes, message):
    before = read_run_files(run_directory), RunDirectory(run_directory).manifest
    with pytest.raises(bb.InputError, match=message):
        bb.redraw(run_directory, set=changes)
    assert (read_run_files(run_directory), RunDirectory(run_directory).manifest) == before


def test_redraw_rejects_locked_incomplete_or_missing_directory(run_directory, tmp_path):
    with (
        RunDirectory(run_directory).lock(),
        pytest.raises(bb.InputError, match=re.escape(str(run_directory))),
    ):
        bb.redraw(run_directory)
    shutil.rmtree(run_directory / "results")
    with pytest.raises(bb.InputError, match=r"\b24\b"):
        bb.redraw(run_directory)
    with pytest.raises(bb.InputError, match="nowhere"):
        bb.redraw(tmp_path / "nowhere")
    assert not (tmp_path / "nowhere").exists()


def test_notebook_html_has_table_and_figures(finished_run):
    html = finished_run._repr_html_()
    assert "<table" in html and "data:image/svg+xml" in html
    assert "<i>" not in html and "<b>no luck" not in html
    assert isinstance(finished_run.figures["power"], Figure)
    assert finished_run.figures["power"]._repr_png_().startswith(b"\x89PNG")


@needs_chromium
def test_report_renders_in_a_browser(finished_run, tmp_path):
    script = """
        const all = (query) => [...document.querySelectorAll(query)];
        all("details").forEach((element) => { element.open = true; });
        const root = document.documentElement;
        return {
          overflow: root.scrollWidth - root.clientWidth,
          sections: all("h2").map((element) => element.textContent),
          pictures: all("img").map((element) => element.naturalWidth > 0),
          markup: all("i, td b").length,
          outside: all("[src], [href]")
            .map((element) => element.getAttribute("src") ?? element.getAttribute("href"))
            .filter((element) => !/^(data:|#)/.test(element)),
          png: document.querySelector("[download='power.png']").href,
          text: document.body.innerText,
        };"""
    page = (finished_run.folder / "report.html").read_text(encoding="utf-8")
    for result in run_in_browser(page, script, tmp_path):
        assert result["sections"][:3] == ["Findings", "Tables", "Figures"]
        assert (result["overflow"], result["markup"], result["outside"]) == (0, 0, [])
        assert result["pictures"] == [True]
        png = (finished_run.folder / "figures/power.png").read_bytes()
        assert b64decode(result["png"].partition(",")[2]) == png
        for text in (MARKUP, "<b>no luck</b>", "failing_method on 12", "Doe & Roe (2020)"):
            assert text in result["text"]
        assert "Bars: 95% intervals" in result["text"] and "replay . " in result["text"]
    assert find_clipped_elements(page, tmp_path) == []


@needs_chromium
def test_a_long_table_sorts_and_filters_all_of_its_rows(tmp_path):
    values = [np.nan, *np.random.default_rng(0).permutation(2000) - 5.0]
    table = pd.DataFrame({"name": [f"{MARKUP} row{value:g}" for value in values]})
    table["value"] = [SortableText(f"{value:g} ± 1", value) for value in values]
    script = """
        const top = () =>
          [...document.querySelector("tbody").rows[0].cells].map((c) => c.textContent);
        const count = () => document.querySelector("tbody").rows.length;
        const results = [count()];
        for (const _ of "ab") {
          document.querySelectorAll("th button")[1].click();
          results.push(top()[1]);
        }
        document.querySelector(".more").click();
        results.push(count());
        const filter = document.querySelector("input");
        filter.value = "ROWNAN";
        filter.dispatchEvent(new Event("input"));
        return [...results, count(), top()[0], document.querySelectorAll("i").length];"""
    (result,) = run_in_browser(render_page("t", [], {"T": [Table(table)]}), script, tmp_path, [360])
    assert result == [100, "-5 ± 1", "1994 ± 1", 600, 1, f"{MARKUP} rownan", 0]
