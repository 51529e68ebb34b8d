"""An edit invalidates the cached results of the methods that depend on it, and no others."""

import json
import subprocess
import sys

import pytest

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.execute.worker_data import ReceivedFiles, list_files_to_send
from benchbench.engine.plan.result_keys import compute_method_key
from benchbench.inference.method import configure_method
from benchbench.inference.seeding import get_seed_identity
from benchbench.plugins import fingerprint
from benchbench.plugins.fingerprint import clear_code_caches
from tests.plugins.project import CONFIG, HEADER, assert_close, make_score_source
from tests.support import needs_r


def compute_cache_key(method, **options):
    clear_code_caches()
    return compute_method_key(configure_method(method, options))


def test_unresolved_framework_module_is_an_error(monkeypatch):
    monkeypatch.setitem(fingerprint._FRAMEWORK_MODULES, "method", "benchbench.engine.renamed")
    with pytest.raises(ModuleNotFoundError, match=r"benchbench\.engine\.renamed"):
        compute_cache_key("camera")


def test_edit_to_a_helper_reruns_only_the_method_that_imports_it(project):
    calls = project.directory / "calls.txt"
    log = f"def log(name):\n    with open({str(calls)!r}, 'a') as file: print(name, file=file)\n"
    project.write("methods/log.py", log)
    project.write("methods/helper.py", "SIGN = +1")
    body = "log('edited') or helper.SIGN * sets.mean(expression)"
    project.write(
        "methods/edited.py", make_score_source("edited", body, "import helper; from log import log")
    )
    body = "log('other') or sets.mean(expression)"
    project.write("methods/other.py", make_score_source("other", body, "from log import log"))
    methods = ["edited", "other", "zscore"]
    before = project.run(*methods).results("edited")
    stored = project.list_stored_results()
    assert sorted(calls.read_text().split()) == ["edited"] * 3 + ["other"] * 3
    calls.unlink()

    project.replace_text("methods/helper.py", "+1", "-1")
    run = project.run(*methods)

    assert calls.read_text().split() == ["edited"] * 3
    assert project.list_recomputed_methods(stored) == {"edited"}
    assert_close(run.results("edited")["statistic"], -before["statistic"])
    assert len(run.results("other")) == len(run.results("zscore")) == 9


@pytest.mark.parametrize(
    ("statement", "files"),
    [
        ("import helper", {"helper.py": "A = 1"}),
        ("from . import helper", {"methods/helper.py": "A = 1"}),
        ("import helper", {"methods/helper.py": "import deep", "methods/deep.py": "A = 1"}),
        ("from tools.deep import A", {"tools/__init__.py": "", "tools/deep.py": "A = 1"}),
        ("def late():\n    import helper", {"methods/helper.py": "A = 1"}),
        ("A = 1", {}),
    ],
    ids=["in the project", "relative", "indirect", "package", "in a function", "itself"],
)
def test_every_kind_of_import_is_followed(project, statement, files):
    files = {"methods/mine.py": make_score_source("mine", before=statement)} | files
    for name, text in files.items():
        project.write(name, text)
    first = compute_cache_key("mine")
    project.write("methods/unrelated.py", "A = 3")
    assert compute_cache_key("mine") == first
    project.replace_text(list(files)[-1], "A = 1", "A = 2")
    assert compute_cache_key("mine") != first
    project.replace_text(list(files)[-1], "A = 2", "A = 1")
    assert compute_cache_key("mine") == first


def test_moving_a_project_keeps_its_results(project):
    for location in ("here", "there"):
        project.write(
            f"{location}/methods/mine.py", make_score_source("mine", before="import helper")
        )
        project.write(f"{location}/methods/helper.py", "A = 1")
    assert compute_cache_key("here/methods/mine.py") == compute_cache_key("there/methods/mine.py")


def test_notebooks_function_is_keyed_by_what_it_uses(project):
    notebook = {"__name__": "__main__"}
    cell = make_score_source(
        "mine", "factor() * sets.mean(expression)", "A = B = 1\ndef factor(): return A"
    )
    exec(cell, notebook)
    first = compute_cache_key("mine")
    exec(f"\n\n{cell}B = 2", notebook)
    assert compute_cache_key("mine") == first
    exec("A = 2", notebook)
    assert compute_cache_key("mine") != first


def test_package_installed_again_as_the_same_version_counts_as_edited(project):
    project.install("their_package", make_score_source("theirs", before="A = 1"), entry="theirs")
    first = compute_cache_key("theirs")
    project.replace_text("site-packages/their_package.py", "A = 1", "A = 2")
    assert compute_cache_key("theirs") != first


def test_key_covers_the_content_of_a_path_option(project):
    function = "@register.score()\ndef mine(sets, *, table: Path): ..."
    project.write("methods/mine.py", f"{HEADER}from pathlib import Path\n{function}")
    assert (
        len({compute_cache_key("mine", table=project.write("table.txt", text)) for text in "121"})
        == 2
    )


@pytest.mark.parametrize(
    ("runs", "script", "helper"),
    [
        ("command: [./mine.py, '{out}']", "mine.py", "helper.py"),
        pytest.param("r: {file: mine.R, function: f}", "mine.R", "lib/helper.R", marks=needs_r),
    ],
)
def test_declaration_is_keyed_by_all_its_files(project, runs, script, helper):
    files = {
        "mine.yaml": f"format: 1\nkind: score\nfiles: [table.txt]\n{runs}",
        script: "import helper" if script.endswith(".py") else f"source('{helper}')",
        helper: "A = 1",
        "table.txt": "1",
    }
    for name, text in files.items():
        project.write(f"methods/{name}", text)
    keys = [compute_cache_key("mine")]
    project.write("methods/unrelated.R", "A = 3")
    assert compute_cache_key("mine") == keys[0]
    for name, text in files.items():
        project.write(f"methods/{name}", f"{text}\n# edited")
        keys.append(compute_cache_key("mine"))
    assert len(set(keys)) == len(keys)


def test_scripts_function_has_the_same_key_in_every_process(project):
    before = """
from dataclasses import dataclass
from functools import cache
from numba import njit
from numpy import median

@dataclass
class Settings:
    level: float = 0.5
    def twice(self): return 2 * self.level

@njit
def compiled(x): return x + 1

@cache
def again(n): return n and again(n - 1) + ("a" in {"a", "b", "c"})
"""
    script = make_score_source("mine", "Settings().twice(), compiled, again, median", before) + (
        "from benchbench.plugins import discovery, fingerprint\n"
        "print(fingerprint.compute_code_fingerprint(discovery.find_plugin('method', 'mine')))"
    )
    edits = [("", ""), ("", ""), ("2 * self", "3 * self"), ("x + 1", "x + 2"), ("n - 1", "n - 2")]
    paths = [project.write(f"{n}.py", script.replace(*edit)) for n, edit in enumerate(edits)]
    first, *others = (subprocess.check_output([sys.executable, path]) for path in paths)
    assert others[0] == first
    assert len(set(others)) == len(others)


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        ("Path", "w"),
        ("list[Path]", ["w/a.txt"]),
        ("dict[str, tuple[Path, ...]]", {"x": ["w"]}),
        ("str", "w/a.txt"),
        ("list[str]", ["w"]),
    ],
)
def test_key_covers_nested_path_options_but_not_their_location(
    project, monkeypatch, annotation, value
):
    function = f"@register.score()\ndef mine(sets, *, paths: {annotation}): ..."
    keys = []
    seeds = set()
    for location, contents in [("a", "12"), ("b", "12"), ("b", "21")]:
        project.write(
            f"{location}/methods/mine.py", f"{HEADER}from pathlib import Path\n{function}"
        )
        for name, content in zip("ab", contents, strict=True):
            project.write(f"{location}/w/{name}.txt", content)
        monkeypatch.chdir(project.directory / location)
        keys.append(compute_cache_key("mine", paths=value))
        seeds.add(get_seed_identity(configure_method("mine", {"paths": value}).configured))
    assert keys[0] == keys[1] != keys[2]
    assert len(seeds) == 1


STAGES = """
from pathlib import Path
from benchbench import Dataset, Design, GeneSets, Trial

def total(files): return sum(float(path.read_text()) for path in files)

def read(*, files: list[Path]): return total(files)

@register.source(load=read)
def own_source(rng, loaded):
    values = np.linspace(0, loaded, 120).reshape(20, 6)
    data = Dataset(values, map(str, range(20)), "abcdef", "log", Design([0, 1] * 3))
    return Trial(data, GeneSets.from_rows("xy", np.arange(20).reshape(2, 10), 20))

@register.test(null="both")
def level(expression, sets): return np.full(2, expression.max())

@register.evaluator(needs=["p_value"])
def shifted(results, *, files: list[Path]):
    return results.groupby("trial")["p_value"].mean() + total(files)

@register.figure()
def sized(metrics, *, files: list[Path]):
    from matplotlib.figure import Figure
    return Figure((total(files), 1))
"""


def test_every_plugin_kind_tracks_files_relative_to_the_config(project):
    project.write("methods/stages.py", HEADER + STAGES)
    config = {
        "source": {"own_source": {"files": ["source"]}},
        "methods": ["level"],
        "evaluators": [{"shifted": {"files": ["evaluator"]}}],
        "figures": [{"sized": {"files": ["figure"]}}],
        "formats": ["svg"],
    }
    path = project.write("configs/c.yaml", json.dumps(config))
    values = {"source": 0.25, "evaluator": 1, "figure": 1}
    for edit in [{}, {"source": 0.5}, {"evaluator": 2}, {"figure": 2}]:
        values |= edit
        for name, value in values.items():
            project.write(f"configs/{name}", str(value))
        run = bb.run(path, jobs=1, quiet=True)
        assert run.metrics["value"].tolist() == [values["source"] + values["evaluator"]]
        assert (
            f'width="{72 * values["figure"]}pt"' in (run.folder / "figures/sized.svg").read_text()
        )


@pytest.mark.parametrize(
    ("declared", "script"),
    [
        ("files: [w/a.R, w/b.R]", ""),
        ("files: [w]", ""),
        ("options: {table: w/a.R}", ""),
        ("", "source(file.path('w', 'a.R'))"),
        ("", "d <- 'HOME/w'; for (f in list.files(d, full.names = TRUE)) source(f)"),
        ("", "readLines('HOME/w/a.R')"),
        ("", "readLines(paste0(Sys.getenv('OWN_FOLDER'), '/a.R'))"),
    ],
)
@needs_r
def test_program_key_covers_the_files_that_it_reads(project, monkeypatch, declared, script):
    location = project.directory / "methods"
    monkeypatch.setenv("OWN_FOLDER", str(location / "w"))
    declaration = f"format: 1\nkind: score\nr: {{file: mine.R, function: f}}\n{declared}"
    project.write("methods/mine.yaml", declaration)
    project.write("methods/mine.R", script.replace("HOME", location.as_posix()))
    keys = []
    for contents in ("12", "21"):
        for name, content in zip("ab", contents, strict=True):
            project.write(f"methods/w/{name}.R", content)
        keys.append(compute_cache_key("mine"))
    assert keys[0] != keys[1] == compute_cache_key("mine")


def test_commands_option_names_a_file_beside_the_config(project):
    script = "import sys\nopen(sys.argv[2], 'w').write(open(sys.argv[1]).read())"
    project.write("methods/_copy.py", script)
    command = [sys.executable, "_copy.py", "{table}", "{out}"]
    declaration = {"format": 1, "kind": "test", "null": "both", "command": command}
    project.write("methods/mine.yaml", json.dumps(declaration | {"options": {"table": ""}}))
    config = CONFIG | {"methods": [{"mine": {"table": "p.tsv"}}], "replicates": 1}
    path = project.write("configs/c.yaml", json.dumps(config))
    (first, *_) = project.run("camera").results()["set"]
    for p_value in (0.25, 0.5):
        project.write("configs/p.tsv", f"set\tp_value\n{first}\t{p_value}\n")
        assert bb.run(path, jobs=1, quiet=True).results()["p_value"].max() == p_value


def test_remote_worker_receives_the_paths_in_options(project):
    function = "@register.score()\ndef mine(sets, *, paths: list[Path]): ..."
    project.write("methods/mine.py", f"{HEADER}from pathlib import Path\n{function}")
    project.write("w/inner/a.txt", "1")
    project.write("b.txt", "2")
    config = check_config(open_config(CONFIG | {"methods": [{"mine": {"paths": ["w", "b.txt"]}}]}))
    received = ReceivedFiles(project.directory / "elsewhere")
    for name, file in list_files_to_send(config.experiments).items():
        received.write_file(name, file.read_bytes())
    received.replace_option_paths(config.experiments)
    directory, file = config.experiments[0].methods[0].configured.options["paths"]
    assert directory.is_relative_to(received.directory) and file.is_relative_to(received.directory)
    assert [(directory / "inner/a.txt").read_text(), file.read_text()] == ["1", "2"]


def test_catalogue_is_relative_to_the_config(project):
    for location in ("", "configs/"):
        project.write(
            f"{location}ours.yaml", "format: 1\nsets: go_bp\ndatasets: {a: {expr: e.tsv}}"
        )
        project.write(f"{location}e.tsv", "")
    config = CONFIG | {"source": {"compendium": {"catalogue": "ours.yaml"}}, "methods": ["fry"]}
    (experiment,) = check_config(
        open_config(project.write("configs/c.yaml", json.dumps(config)))
    ).experiments
    assert (
        experiment.grid_points[0].source.options["catalogue"]
        == project.directory / "configs/ours.yaml"
    )
