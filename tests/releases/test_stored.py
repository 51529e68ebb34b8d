"""Data stored by each release still opens. `write.sh` creates a release's archive."""

import tarfile
from pathlib import Path

import pandas as pd
import pytest

import benchbench as bb
from benchbench.api.replay import replay
from benchbench.catalogues.compendia import find_compendium
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.papers.item import read_item
from benchbench.plugins.project import load_file

STUDY = {"expr": "data/expr.tsv", "samples": "data/samples.csv", "sets": "data/sets.gmt"}
KEYS = ["experiment", "samples", "method", "metric"]


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.tar.xz")), ids=lambda path: path.name)
def stored(request, tmp_path, monkeypatch):
    """The project, extracted to a new path, as the working directory."""
    with tarfile.open(request.param) as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def read_table(path):
    return pd.read_csv(path, sep="\t")


def test_a_run_opens(stored):
    run = bb.Run("runs/study")
    stored_metrics = read_table("runs/study/metrics.tsv")
    assert run.metrics["value"].tolist() == pytest.approx(
        stored_metrics["value"].tolist(), nan_ok=True
    )
    counts = run.results().groupby("method", observed=True)["p_value"].count().to_dict()
    assert counts == {"camera": 56, "gsea": 36, "mine": 36, "first_gene": 20}
    assert run.failed_calls == 6
    assert "mean_p" in set(run.values["metric"]) & set(run.differences["metric"])
    assert "significant_by_set" in set(run.estimates["metric"])
    assert "first_gene" in str(run) and "first_gene" in run._repr_html_()


def test_a_run_is_redrawn_with_the_same_estimates(stored):
    before = read_table("runs/study/metrics.tsv")
    assert set(bb.Run("runs/study").figures) == {"power", "mean_p"}
    bb.redraw("runs/study", set={"formats": ["png"]})
    both = before.merge(read_table("runs/study/metrics.tsv"), "left", KEYS)
    assert both["value_y"].tolist() == pytest.approx(before["value"].tolist(), nan_ok=True)
    assert {path.name for path in stored.glob("runs/study/figures/*.png")} == {
        "power.png",
        "mean_p.png",
    }


def test_run_resumes(stored):
    before = read_table("runs/study/metrics.tsv")
    run = bb.run("configs/study.yaml", jobs=1, quiet=True)
    assert set(run.failures["method"]) == {"fails"}
    assert len(before.merge(read_table("runs/study/metrics.tsv"), "inner", KEYS)) == len(before)
    with pytest.raises(ValueError, match="on purpose"):
        replay(*run.failures["replay"][0].split()[2:])


def test_advice_directory_is_rejected_as_a_run(stored):
    for open_run in (bb.Run, bb.redraw):
        with pytest.raises(bb.InputError, match=r"runs.advice.report\.html"):
            open_run("runs/advice")


def test_advice_resumes(stored):
    methods = ["camera", "fry"]
    advice = bb.advise(
        **STUDY, group="group", case="b", methods=methods, shuffles=40, trials=5,
        out="runs/advice", jobs=1, quiet=True,
    )  # fmt: skip
    assert not advice.failed_calls
    assert set(read_table("runs/advice/advice.tsv")["method"]) == set(methods)


def test_papers_directory_opens_and_resumes(stored):
    before = read_table("runs/papers/claims.tsv")[["claim", "verdict"]]
    item = "runs/papers/work/toy/power"
    assert set(bb.Run(item).results()["method"]) == {"zscore", "random"}
    assert set(bb.redraw(item).figures) == {"power"}
    assert not bb.reproduce("toy", jobs=1, quiet=True).failed
    assert read_table("runs/papers/claims.tsv")[["claim", "verdict"]].equals(before)


def test_the_shipped_configs_and_scenarios_are_read(stored, monkeypatch):
    monkeypatch.chdir("shipped")
    configs = list(Path("configs").rglob("[!_]*.yaml"))
    assert len(configs) > 50
    for path in configs:
        file = open_config(path)
        assert check_config(file).experiments
        if "claims" in file.document.data:
            assert len(read_item(file).claims) >= len(file.document.data["claims"])
    for path in Path("simulations").glob("*.yaml"):
        config = {"source": path.stem, "methods": ["camera"], "evaluators": ["power"]}
        assert (
            check_config(open_config(config)).experiments[0].grid_points[0].source.name != path.stem
        )


def test_the_shipped_catalogues_and_declarations_are_read(stored):
    catalogues = [path for path in stored.glob("shipped/compendia/*") if path.stem != "gene_sets"]
    assert len(catalogues) > 10
    assert all(find_compendium(str(path)).select_entries(None) for path in catalogues)
    for name in ("r_camera.yaml", "mean_z.py", "mean_shift.py"):
        assert [plugin.name for plugin in load_file(f"shipped/methods/{name}")] == [Path(name).stem]
