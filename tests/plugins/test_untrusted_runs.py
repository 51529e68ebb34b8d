"""Projects and runs can be moved and copied, and opening a received run executes no code."""

import json
import shutil

import pandas as pd
import pytest

import benchbench as bb
from benchbench.api.replay import replay
from tests.plugins.project import CONFIG, HEADER

PLUGINS = """
from pathlib import Path
Path({marker!r}).touch()

@register.test(null="competitive")
def mine(sets, *, levels: tuple[Path, ...]):
    raise ValueError("ORIGINAL " + levels[0].read_text())

@register.evaluator(needs=["p_value"], gives=["mean_p"])
def mean_p(results, power: int = 1):
    return results.groupby("trial")["p_value"].mean() ** power

@register.figure()
def blank(metrics, size: int = 2):
    from matplotlib.figure import Figure
    return Figure((size, size))
"""


@pytest.fixture(params=["methods", "lib"])
def plugin_path(project, monkeypatch, request):
    """The plugin file of the project `theirs`, which has a run. Importing it creates `marker`."""
    path = f"{request.param}/theirs.py"
    project.write(
        f"theirs/{path}", HEADER + PLUGINS.format(marker=str(project.directory / "marker"))
    )
    project.write("theirs/level.txt", "one")
    config = CONFIG | {
        "plugins": [path],
        "methods": ["camera", "fry", {"mine": {"levels": ["level.txt"]}}],
        "evaluators": ["power", "mean_p"],
        "figures": ["blank", {"points": {"metric": "mean_p"}}],
    }
    project.write("theirs/c.yaml", json.dumps(config))
    with monkeypatch.context() as patch:
        patch.chdir("theirs")
        bb.run("c.yaml", jobs=1, quiet=True)
    (project.directory / "marker").unlink()
    # The edit forces a new import if the file is loaded again.
    project.replace_text(f"theirs/{path}", "import Path", "import Path  # edited")
    return path


def get_replay_arguments(directory):
    return directory, bb.Run(directory).failures["replay"][0].split()[-2], "mine"


@pytest.mark.parametrize("transfer", [shutil.copytree, shutil.move])
def test_copied_or_moved_project_uses_its_own_files(project, monkeypatch, plugin_path, transfer):
    project.replace_text(f"theirs/{plugin_path}", "  # edited", "")
    transfer("theirs", "deep/copy")
    monkeypatch.chdir("deep/copy")
    stored = set(project.directory.glob("deep/copy/runs/c/results/*/*"))
    project.write("deep/copy/level.txt", "two")
    project.replace_text(f"deep/copy/{plugin_path}", "ORIGINAL", "COPY")
    with pytest.raises(ValueError, match="COPY two"):
        replay(*get_replay_arguments("runs/c"))
    assert set(bb.redraw("runs/c").figures) == {"blank", "mean_p"}
    rerun = bb.run("runs/c/config.yaml", out="runs/c", jobs=1, quiet=True)
    assert "COPY two" in rerun.failures["error"][0]
    assert set(project.directory.glob("deep/copy/runs/c/results/*/*")) == stored


@pytest.mark.parametrize("sent", ["the project", "the run", "the run, entered"])
def test_sent_run_is_redrawn_without_its_code(project, monkeypatch, plugin_path, sent):
    directory = "theirs/runs/c"
    if sent != "the project":
        directory = shutil.copytree(directory, "received")
        shutil.copy(f"theirs/{plugin_path}", project.write("received/methods/theirs.py", ""))
    if sent.endswith("entered"):
        monkeypatch.chdir(directory)
        directory = "."
    before = bb.Run(directory)
    expected_tables = [
        table[table["metric"] == "mean_p"] for table in (before.metrics, before.differences)
    ]
    svg = (before.folder / "figures/blank.svg").read_bytes()
    assert set(before.figures) == {"mean_p"}
    with pytest.raises(bb.InputError, match="--plugin"):
        replay(*get_replay_arguments(directory))

    after = bb.redraw(directory, set={"evaluators": ["auc", "mean_p"]})

    assert not (project.directory / "marker").exists()
    assert set(after.metrics["metric"]) == {"auc", "mean_p", "failed_trials"}
    for table, rows in zip((after.metrics, after.differences), expected_tables, strict=True):
        actual = table[table["metric"] == "mean_p"]
        pd.testing.assert_frame_equal(
            actual.reset_index(drop=True), rows.reset_index(drop=True), check_dtype=False
        )
    assert (after.folder / "figures/blank.svg").read_bytes() == svg
    assert "lack them: mean_p, blank." in (after.folder / "report.html").read_text("utf-8")


def test_path_in_a_sent_config_is_run_only_if_the_user_names_it(project, plugin_path):
    path = project.directory / "theirs" / plugin_path
    project.replace_text("theirs/runs/c/config.yaml", "- mean_p:", f"- {path}:")
    with pytest.raises(bb.InputError, match="not part of your project"):
        bb.redraw("theirs/runs/c")
    assert not (project.directory / "marker").exists()
    assert set(bb.redraw("theirs/runs/c", plugins=[path]).figures) == {"blank", "mean_p"}
    assert (project.directory / "marker").exists()
