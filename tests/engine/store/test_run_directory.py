"""Run directories that are damaged, shared, or contain paths that resolve outside them."""

import json
import os
import pickle
import re
import shutil
from contextlib import suppress
from hashlib import sha256

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import benchbench as bb
from benchbench.api.run import run_config
from benchbench.api.stored_run import Run
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.store.result_files import MethodRunResult, ResultStore, encode_results
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.io.writing.atomic import PARTIAL_SUFFIX
from benchbench.plugins.registry import REGISTERED
from tests.engine.fuzzing import draw_corrupted_bytes, draw_corrupted_data
from tests.io.test_limits import PickleCanary

CONFIG = {
    "source": {"linear_additive": {"genes": 100}},
    "replicates": 20,
    "methods": ["random"],
    "evaluators": ["power"],
}


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    return bb.run(CONFIG, out=tmp_path_factory.mktemp("run"), jobs=1).folder


@pytest.fixture
def run_copy(finished_run, tmp_path):
    return shutil.copytree(finished_run, tmp_path / "copy")


def edit_manifest(directory, **overrides):
    path = directory / "manifest.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | overrides))


def read_all_tables(directory):
    run = Run(directory)
    return str(run), run.values, run.differences, run.results()


def test_damaged_result_is_recomputed_and_replicates_are_added(finished_run, run_copy, caplog):
    path = next(run_copy.glob("results/*/*.parquet"))
    path.write_bytes(path.read_bytes()[:-20] + bytes(20))
    results = bb.run(CONFIG, out=run_copy, jobs=1, set={"replicates": 25}).results()
    assert str(path) in caplog.text
    assert results["replicate"].nunique() == 25
    assert results["p_value"][:40].tolist() == Run(finished_run).results()["p_value"].tolist()


def test_damaged_tables_are_reported_and_regenerated(finished_run, run_copy):
    names = ["trials/all.parquet", "tables/values.parquet", "metrics.tsv"]
    for name in names:
        (run_copy / name).write_bytes(b"PAR1")
    with pytest.raises(bb.InputError, match=r"trials.all\.parquet"):
        Run(run_copy).results()
    bb.run(CONFIG, out=run_copy)
    assert [(run_copy / n).read_bytes() for n in names] == [
        (finished_run / n).read_bytes() for n in names
    ]


def test_untracked_files_are_preserved(run_copy, tmp_path):
    user_files = [
        run_copy / "notes.txt",
        run_copy / "tables/mine.tsv",
        run_copy / f"other/.a.1{PARTIAL_SUFFIX}",
    ]
    user_files.append(next(run_copy.glob("results/*")) / "mine.parquet")
    for path in user_files:
        path.parent.mkdir(exist_ok=True)
        path.write_text("mine")
    bb.run(CONFIG, out=run_copy, set={"replicates": 5})
    (tmp_path / "metrics.tsv").write_text("mine")
    with pytest.raises(bb.InputError, match=r"metrics\.tsv"):
        bb.run(CONFIG, out=tmp_path)
    assert {path.read_text() for path in [*user_files, tmp_path / "metrics.tsv"]} == {"mine"}


def test_locked_directory_rejects_second_run(run_copy):
    with (
        RunDirectory(run_copy).lock(),
        pytest.raises(bb.InputError, match=re.escape(str(run_copy))),
    ):
        bb.run(CONFIG, out=run_copy)


def test_newer_format_is_rejected(run_copy):
    edit_manifest(run_copy, format=2, files=None)
    with pytest.raises(bb.InputError, match=r"format 2.*format 1"):
        bb.run(CONFIG, out=run_copy)


@pytest.mark.parametrize("escape", ["dots", "absolute", "link", "linked tables", "linked results"])
def test_paths_cannot_escape_run_directory(run_copy, tmp_path, escape):
    outside = tmp_path / "outside"
    outside.mkdir()
    outside_files = [outside / "values.parquet", outside / f"{'0' * 24}.parquet"]
    for path in outside_files:
        path.write_text("mine")
    (run_copy / "link").symlink_to(outside)
    if escape.startswith("linked"):
        link_path = (
            run_copy / "tables" if escape == "linked tables" else next(run_copy.glob("results/*"))
        )
        shutil.rmtree(link_path)
        link_path.symlink_to(outside)
    else:
        start = {"dots": "../outside", "absolute": str(outside), "link": "link"}[escape]
        files = json.loads((run_copy / "manifest.json").read_text())["files"]
        edit_manifest(run_copy, files=[*files, f"{start}/values.parquet"])
    with pytest.raises(bb.InputError):
        bb.run(CONFIG, out=run_copy, set={"replicates": 5})
    assert {path: path.read_text() for path in outside.iterdir()} == dict.fromkeys(
        outside_files, "mine"
    )


def test_shared_store_allows_concurrent_writes(finished_run, run_copy, tmp_path):
    config = check_config(open_config(CONFIG))
    store = run_copy / "results"
    directory = next(store.iterdir())
    recent_file, stale_file = (directory / f".{name}{PARTIAL_SUFFIX}" for name in "ab")
    recent_file.touch()
    stale_file.touch()
    os.utime(stale_file, (0, 0))
    second_run = run_config(config, tmp_path / "second", 1, False, True, store).folder
    assert recent_file.exists() and not stale_file.exists()
    assert (second_run / "metrics.tsv").read_bytes() == (finished_run / "metrics.tsv").read_bytes()
    mtime = (second_run / "metrics.tsv").stat().st_mtime_ns
    ResultStore(store).add(
        directory.name, encode_results([MethodRunResult(1, {"p_value": np.zeros(2)})])
    )
    assert len(run_config(config, second_run, 1, False, True, store).results()) == 40
    assert (second_run / "metrics.tsv").stat().st_mtime_ns == mtime


def test_damaged_file_rewritten_by_another_run_is_kept(run_copy):
    path = next(run_copy.glob("results/*/*.parquet"))
    content = path.read_bytes()
    store = ResultStore(run_copy / "results")
    path.write_bytes(b"")
    assert len(store.get_index(path.parent.name)) < 20
    path.write_bytes(content)
    assert store.remove_damaged_files() == [] and path.exists()


def test_non_parquet_file_with_valid_checksum_is_ignored(tmp_path):
    path = tmp_path / "method" / f"{sha256(b'other').hexdigest()[:24]}.parquet"
    path.parent.mkdir()
    path.write_bytes(b"other")
    assert ResultStore(tmp_path).get_index("method").empty


def test_a_pickle_among_the_results_is_never_loaded(run_copy, tmp_path):
    content = pickle.dumps(PickleCanary(tmp_path / "ran"))
    directory = next(run_copy.glob("results/*"))
    (directory / f"{sha256(content).hexdigest()[:24]}.parquet").write_bytes(content)
    assert len(Run(run_copy).results()) == 40
    assert not (tmp_path / "ran").exists()


def test_reading_a_run_imports_none_of_its_plugins(run_copy, tmp_path):
    plugin = run_copy / "trap.py"
    plugin.write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    edit_manifest(run_copy, config=Run(run_copy).manifest["config"] | {"plugins": [str(plugin)]})
    assert len(read_all_tables(run_copy)[-1]) == 40
    assert "<img" in Run(run_copy)._repr_html_()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("kind", "key"), [("evaluator", "evaluators"), ("figure", "figures")])
def test_evaluator_or_figure_error_names_plugin_and_keeps_results(run_copy, monkeypatch, kind, key):
    monkeypatch.setitem(REGISTERED, (kind, "broken"), None)
    del REGISTERED[kind, "broken"]
    getattr(bb.register, kind)(name="broken")(lambda: 1 / 0)
    result_files = set(run_copy.glob("results/*/*"))
    with pytest.raises(bb.InputError, match=rf"{kind} broken.*ZeroDiv.*test_run_directory.py:\d+"):
        bb.run(CONFIG | {key: ["broken"]}, out=run_copy)
    assert set(run_copy.glob("results/*/*")) == result_files
    assert (run_copy / "metrics.tsv").exists() == (kind == "figure")


def test_group_exceeding_free_memory_is_rejected(run_copy, monkeypatch):
    monkeypatch.setattr("benchbench.engine.evaluate.evaluation._BYTES_PER_GROUP_ROW", 10**6)
    monkeypatch.setattr("benchbench.utils.memory.get_available_memory", lambda: 100)
    with pytest.raises(bb.InputError, match=r"p_value_histogram.* 40 .*`replicates`"):
        bb.run(CONFIG | {"evaluators": ["p_value_histogram"]}, out=run_copy)


@settings(max_examples=60)
@given(data=st.data())
def test_corrupted_file_gives_result_or_input_error(finished_run, data):
    names = [
        path.relative_to(finished_run) for path in sorted(finished_run.rglob("*")) if path.is_file()
    ]
    path = finished_run / data.draw(st.just("manifest.json") | st.sampled_from(names))
    content = path.read_bytes()
    if path.name == "manifest.json" and data.draw(st.integers(0, 3)):
        path.write_text(json.dumps(data.draw(draw_corrupted_data(json.loads(content)))))
    else:
        path.write_bytes(data.draw(draw_corrupted_bytes(content)))
    try:
        with suppress(bb.InputError):
            read_all_tables(finished_run)
    finally:
        path.write_bytes(content)
