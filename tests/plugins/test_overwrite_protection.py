"""No command overwrites one of its inputs, or another command's results."""

import re
import shutil
import tarfile
from pathlib import Path

import pytest
from typer.testing import CliRunner

import benchbench as bb
from benchbench.cli.app import app
from tests.plugins.project import CONFIG, HEADER
from tests.support import ROOT

STUDY = {"expr": "data/expr.tsv", "samples": "data/samples.csv", "sets": "data/sets.gmt"}
ADVICE = {"group": "group", "case": "b", "methods": ["camera"], "jobs": 1, "quiet": True}
ENRICH = [f"--{key}={value}" for key, value in (STUDY | {"group": "group", "case": "b"}).items()]
PLUGIN_ARGUMENTS = ["--method", "mine", "--option", "factor=data/factor.txt"]


@pytest.fixture
def read_all_files(project):
    """A project with a run, advice and a reproduction. Returns a reader of all its files."""
    with tarfile.open(ROOT / "tests/releases/0.1.0.tar.xz") as archive:
        archive.extraction_filter = getattr(tarfile, "data_filter", None)
        archive.extractall(project.directory)

    def read():
        paths = (path for path in project.directory.rglob("*") if "__pycache__" not in path.parts)
        return {path: path.read_bytes() for path in paths if path.is_file()}

    return read


COMMANDS = {
    "run": lambda out: bb.run(CONFIG | {"methods": ["camera"]}, out=out, jobs=1),
    "advise": lambda out: bb.advise(**STUDY, **ADVICE, out=out),
    "reproduce": lambda out: bb.reproduce("toy", out=out, jobs=1),
}


@pytest.mark.parametrize(
    ("command", "directories"),
    [
        ("run", ["advice", "papers", "papers/work/toy/power", "study/results", "study/figures"]),
        ("advise", ["study", "papers", "papers/work/toy/power", "advice/results"]),
        ("reproduce", ["study", "advice"]),
    ],
)
def test_directory_of_another_command_is_rejected(read_all_files, command, directories):
    before = read_all_files()
    for directory in directories:
        with pytest.raises(bb.InputError, match=directory.partition("/")[0]):
            COMMANDS[command](f"runs/{directory}")
    assert read_all_files() == before


@pytest.mark.parametrize(
    ("out", "arguments"),
    [
        ("methods/mine.py", PLUGIN_ARGUMENTS),
        ("methods/helper.py", PLUGIN_ARGUMENTS),
        ("data/factor.txt", PLUGIN_ARGUMENTS),
        ("data/sets.gmt", PLUGIN_ARGUMENTS),
        ("methods/_first_gene.py", ["--method", "first_gene"]),
        ("lib/own.py", ["--method", "lib/own.py"]),
        ("lib/w/a.tsv", ["--method", "lib/own.py", "--option", "folder=lib/w"]),
        ("x.tsv", ["--method", "camera", "--lengths", "x.tsv.audit.tsv"]),
        ("runs/advice/results.tsv", PLUGIN_ARGUMENTS),
        ("runs/study/metrics.tsv", PLUGIN_ARGUMENTS),
        ("runs/papers/claims.tsv", PLUGIN_ARGUMENTS),
    ],
)
def test_enrich_replaces_no_input_and_no_result(project, read_all_files, out, arguments):
    text = "@register.score()\ndef own(expression, sets, folder=''): return sets.mean(expression)"
    project.write("lib/own.py", HEADER + text)
    project.write("lib/w/a.tsv", "1")
    shutil.copy("data/samples.csv", "x.tsv.audit.tsv")
    before = read_all_files()
    with pytest.raises(bb.InputError, match=re.escape(Path(out).name)):
        CliRunner().invoke(
            app, ["enrich", *ENRICH, *arguments, "--out", out], catch_exceptions=False
        )
    assert read_all_files() == before


def test_enrich_replaces_its_own_table_even_beside_a_run(read_all_files):
    for _ in range(2):
        result = CliRunner().invoke(
            app, ["enrich", *ENRICH, *PLUGIN_ARGUMENTS, "--out", "runs/study/mine.tsv"]
        )
        assert result.exit_code == 0, result.output


def test_output_file_that_is_also_an_input_is_rejected(read_all_files):
    before = read_all_files()
    with pytest.raises(bb.InputError, match=r"metrics\.tsv"):
        bb.run(
            CONFIG | {"methods": [{"mine": {"factor": "runs/study/metrics.tsv"}}]}, out="runs/study"
        )
    with pytest.raises(bb.InputError, match=r"results\.tsv"):
        bb.advise(
            **STUDY,
            **ADVICE | {"methods": [{"mine": {"factor": "runs/advice/results.tsv"}}]},
            out="runs/advice",
        )
    assert read_all_files() == before


def test_edited_config_in_a_run_directory_is_backed_up(project):
    directory = project.run("camera").folder
    edited = f"# my notes\n{(directory / 'config.yaml').read_text()}"
    (directory / "config.yaml").write_text(edited)
    bb.run(directory / "config.yaml", out=directory, jobs=1, quiet=True)
    assert [path.read_text() for path in directory.glob("config.edited-*.yaml")] == [edited]


@pytest.mark.parametrize(
    ("command", "flag", "name"),
    [
        ("enrich", "--out", "e.h5ad"),
        ("enrich", "--out", "e.parquet.gz"),
        ("enrich", "--gene-table", "g.tsv.xz"),
        ("enrich", "--report", "r.pdf"),
        ("score", "--out", "s.rds"),
        ("score", "--report", "r.csv"),
        ("advise", "--out", "advice.html"),
        ("run quickstart", "--out", "run.xlsx"),
        ("reproduce all --quick", "--out", "papers.pdf"),
        ("data export airway", "--out", "airway.csv"),
    ],
)
def test_output_suffix_of_another_format_is_rejected(read_all_files, command, flag, name):
    inputs = {
        "enrich": ENRICH,
        "score": [ENRICH[0], ENRICH[2], "--method=zscore"],
        "advise": [*ENRICH, "--methods=camera"],
    }
    outputs = [f"{key}={value}" for key, value in {"--out": "o.tsv", flag: name}.items()]
    arguments = [*command.split(), *inputs.get(command, ()), *outputs]
    before = read_all_files()
    with pytest.raises(bb.InputError, match=f"{name}.*{flag}"):
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert read_all_files() == before


@pytest.mark.parametrize("link", ["symlink_to", "hardlink_to"])
def test_file_of_a_catalogue_is_protected_through_a_link(project, read_all_files, link):
    shutil.copy("data/samples.csv", "runs/study/audit.tsv")
    getattr(Path("linked.csv"), link)(Path("runs/study/audit.tsv"))
    project.write(
        "own.yaml",
        "format: 1\nsets_file: data/sets.gmt\ndatasets:\n"
        "  one: {expr: data/expr.tsv, samples: linked.csv, group: group, case: b}\n",
    )
    before = read_all_files()
    config = {"source": {"compendium": {"catalogue": "own.yaml"}}, "evaluators": ["set_table"]}
    with pytest.raises(bb.InputError, match=r"audit\.tsv.*input.*linked\.csv"):
        bb.run(config | {"methods": ["camera"]}, out="runs/study", jobs=1)
    assert read_all_files() == before
