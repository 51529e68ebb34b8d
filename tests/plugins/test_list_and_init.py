"""The commands that show plugins and start a project."""

import subprocess
import sys

import pytest

import benchbench as bb
from benchbench.api.init import init_project
from benchbench.api.listing import format_listing
from benchbench.api.run import load_config
from tests.plugins.project import make_score_source
from tests.support import ROOT


def test_list_shows_all_origins_and_import_errors(project):
    method_path, _ = init_project(project.directory)
    project.install("their_package", make_score_source("theirs"), entry="theirs")
    project.write("methods/declared.yaml", "format: 1\nkind: score\ncommand: [program, '{out}']")
    broken = project.write("methods/broken.py", make_score_source("broken", "1 +"))
    duplicate = project.write("methods/twice.py", make_score_source("my_method"))

    overview = format_listing(None, None, project.directory)

    assert {"gsva", "my_method", "theirs", "declared", "compare", "power"} <= set(overview.split())
    assert f"broken: {broken}:6" in overview
    assert (
        f"broken: {duplicate}:4: the method name 'my_method' is already used by {method_path}:4"
        in overview
    )


def test_list_shows_location_and_options(project):
    method_path, _ = init_project(project.directory)
    assert f"  {method_path}:4\n" in format_listing("methods", None, project.directory)
    assert "option: clip=3.0 (float)" in format_listing("method", "my_method", project.directory)


@pytest.mark.parametrize(
    "kind", ["sources", "protocols", "analyses", "evaluators", "figures", "configs", "compendia"]
)
def test_each_entry_of_a_kind_can_be_shown_in_full(project, kind):
    lines = format_listing(kind, None, project.directory).splitlines()
    names = [line for line in lines if line[:1].strip()]
    assert names
    for name in names:
        assert name in format_listing(kind, name, project.directory).splitlines()[0]


@pytest.mark.parametrize(
    ("kind", "name", "suggestion"),
    [("metods", None, "methods"), ("methods", "gsav", "gsva"), ("configs", "quik", None)],
)
def test_list_rejects_an_unknown_name(project, kind, name, suggestion):
    with pytest.raises(bb.InputError, match=f"'{suggestion}'" if suggestion else "quickstart"):
        format_listing(kind, name, project.directory)


@pytest.mark.parametrize("arguments", [["--help"], ["list"], ["list", "methods"]], ids=" ".join)
def test_no_numerical_library_is_imported(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "benchbench", *arguments]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "scipy", "numba", "matplotlib"}


def test_init_makes_a_config_that_finds_its_method(project):
    method, config = init_project("new/project")
    assert method.as_posix() == "new/project/methods/my_method.py"
    assert config.as_posix() == "new/project/configs/compare.yaml"
    (experiment,) = load_config(config, None, None, None)[1].experiments
    assert experiment.methods[0].plugin.file == method.resolve()


@pytest.mark.parametrize("existing", ["configs/compare.yaml", "methods/my_method.py", "configs"])
def test_init_overwrites_nothing(project, existing):
    path = project.write(existing, "mine")
    with pytest.raises(bb.InputError, match=path.name):
        init_project(project.directory)
    assert [file for file in project.directory.rglob("*") if file.is_file()] == [path]
    assert path.read_text() == "mine"
