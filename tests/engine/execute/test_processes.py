"""Fault handling in real worker processes, through the command line."""

import os
import random
import re
import shlex
import signal
import time
from pathlib import Path

import pandas as pd
import pytest

from tests.engine.execute.project import find_workers, have_exited, posix_only, wait_until

pytestmark = posix_only


def make_faulty_method(fault, genes=21):
    return {"faulty": {"fault": fault, "genes": genes, "label": fault}}


def parse_pending_count(output):
    """Return the number of pending method runs in the first progress line of a run."""
    return int(re.search(r"^config: ([\d,]+) ", output, re.MULTILINE)[1].replace(",", ""))


def assert_only_one_trial_fails(project, expected):
    failures = project.read_table("failures.tsv").set_index("method")
    assert sorted(failures.index) == sorted(expected)
    assert set(failures["trial"]) == {"dataset=genes21, replicate=1"}
    for method, (kind, message) in expected.items():
        assert failures.loc[method, "kind"] == kind
        assert message in failures.loc[method, "error"]
    counts = project.read_table("metrics.tsv").query("metric == 'mean_p'").set_index("method")["n"]
    assert counts.to_dict() == {"faulty": 3, **dict.fromkeys(expected, 2)}
    return failures


def test_exception_fails_one_trial_is_replayable_and_is_not_cached(project):
    expected = {
        "raise": ("error", "ZeroDivisionError"),
        "exit": ("error", "SystemExit"),
        "unstorable": ("error", "column"),
    }
    project.configure(methods=[*map(make_faulty_method, expected), "faulty"])
    project.run(status=1)
    failures = assert_only_one_trial_fails(project, expected)

    replay = project.start_command(shlex.split(failures.loc["raise", "replay"])[1:])
    output = replay.communicate()[1]
    assert "Traceback" in output and "ZeroDivisionError" in output

    (project.directory / "healthy").touch()
    assert parse_pending_count(project.run()) == 3
    assert set(project.read_table("metrics.tsv")["n"]) == {3}


@pytest.mark.slow
def test_crash_or_memory_overrun_fails_one_trial(project):
    expected = {
        "crash": ("crash", "signal 11"),
        "allocate_memory": ("memory", "memory_limit"),
        "allocate_memory_in_child": ("memory", "memory_limit"),
    }
    project.configure(methods=[*map(make_faulty_method, expected), "faulty"], memory_limit=0.5)
    project.run(status=1)
    assert_only_one_trial_fails(project, expected)


@pytest.mark.slow
def test_timeout_fails_one_trial(project):
    project.configure(methods=[make_faulty_method("hang"), "faulty"], time_limit=6)
    project.run(status=1)
    assert_only_one_trial_fails(project, {"hang": ("timeout", "time_limit")})


@pytest.mark.slow
def test_only_added_method_runs_and_is_disabled_if_it_always_fails(project):
    project.configure(replicates=100)
    project.run()
    before = project.list_result_files()
    project.configure(replicates=100, methods=["faulty", make_faulty_method("raise", genes=0)])
    assert parse_pending_count(project.run(status=1)) == 300
    assert project.list_result_files() == before
    counts = project.read_table("failures.tsv").groupby("kind")["count"].sum()
    assert counts["error"] + counts["stopped"] == 300 and counts["error"] <= 30
    assert (
        project.read_table("metrics.tsv").set_index("metric").loc["failed_trials", "value"] == 300
    )


@pytest.mark.parametrize("interruption", [pytest.param("ctrl-c", marks=pytest.mark.slow), "kill"])
def test_interrupted_run_leaks_no_process_or_shared_memory(project, interruption):
    project.configure(methods=[make_faulty_method("spawn_child_and_hang")])
    run = project.start()
    wait_until((project.directory / "hanging").exists)
    wait_until(project.list_result_files)
    descendants = run.children(recursive=True)
    assert "sleep" in [item.name() for item in descendants]
    mapped_paths = [item.path for item in run.memory_maps()] if hasattr(run, "memory_maps") else []
    if interruption == "kill":
        run.kill()
    else:
        os.killpg(run.pid, signal.SIGINT)
    wait_until(lambda: have_exited([run, *descendants]), 20)
    output = project.finish(run, -9 if interruption == "kill" else 1)
    assert ("resume" in output and "Ctrl-C" in output) == (interruption == "ctrl-c")
    assert not [
        path for path in mapped_paths if path.startswith("/dev/shm") and Path(path).exists()
    ]


@pytest.mark.slow
def test_sigint_during_worker_startup_prints_no_traceback(project):
    project.configure()
    run = project.start(jobs=2)
    wait_until(lambda: find_workers(run))
    time.sleep(0.1)
    descendants = run.children(recursive=True)
    os.killpg(run.pid, signal.SIGINT)
    assert project.finish(run, 1).splitlines()[-1].count("Ctrl-C") == 1
    wait_until(lambda: have_exited(descendants), 20)


@pytest.mark.slow
def test_run_killed_20_times_equals_uninterrupted_run(project):
    project.configure(replicates=1000, protocol=[{"shuffle": {"times": 1}}])
    project.run(out="uninterrupted")
    rng = random.Random(0)
    pause = project.directory / "pause"
    manifest = project.run_directory / "manifest.json"

    def get_manifest_mtime():
        return manifest.stat().st_mtime_ns if manifest.exists() else 0

    pause.touch()
    for kill in range(20):
        file_count = len(project.list_result_files())
        original_mtime = get_manifest_mtime()
        phase = rng.choice(["start", "start", "work"]) if kill < 17 else "outputs"
        if phase == "outputs":
            pause.unlink(missing_ok=True)
            (project.run_directory / "failures.tsv").unlink(missing_ok=True)
        run = project.start(jobs=2 if phase == "work" else 1)
        wait_until(lambda: get_manifest_mtime() != original_mtime)  # noqa: B023
        if phase == "work":
            wait_until(lambda: len(project.list_result_files()) > file_count)  # noqa: B023
        elif phase == "outputs":
            wait_until((project.run_directory / "failures.tsv").exists)
        time.sleep(rng.uniform(0, 1 if phase == "work" else 0.08))
        run.kill()
        project.finish(run, -9)
    project.run()
    assert project.read_metrics() == project.read_metrics("uninterrupted")


@pytest.mark.slow
def test_killed_workers_and_a_full_disk_lose_nothing(project):
    import resource

    project.configure(replicates=2000)
    project.run(out="uninterrupted")
    (project.directory / "pause").touch()
    run = project.start()
    wait_until(project.list_result_files)
    assert re.match(r"error: .* to run\b", project.run(status=2))
    (first,) = find_workers(run)
    first.kill()
    file_count = len(project.list_result_files())
    wait_until(lambda: have_exited([first]) and len(project.list_result_files()) > file_count + 1)
    os.killpg(run.pid, signal.SIGINT)
    project.finish(run, 1)

    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000))

    (project.directory / "pause").unlink()
    before = project.list_result_files()
    output = project.run(status=1, preexec_fn=limit_file_size)
    assert output.startswith("error: run/trials/all.parquet: no disk space")
    assert output.count("\n") == 1
    assert project.list_result_files() == before
    assert not list(project.run_directory.rglob("*partial"))
    stored_count = sum(pd.read_parquet(path)["trial"].nunique() for path in before)
    assert 0 < stored_count < 6000
    assert parse_pending_count(project.run()) == 6000 - stored_count
    assert project.read_metrics() == project.read_metrics("uninterrupted")


@pytest.mark.slow
def test_a_dataset_that_changes_during_a_run_is_not_stored_under_its_old_key(project):
    project.configure(methods=[make_faulty_method("append_to_data")])
    assert re.search(r"genes21.* changed", project.run(status=2))
    assert len(project.list_result_files()) == 1


@pytest.mark.slow
def test_a_dry_run_counts_and_writes_nothing(project):
    project.configure(replicates=10)
    project.run()
    before = {path: path.stat().st_mtime_ns for path in project.run_directory.rglob("*")}
    (project.directory / "pause").touch()
    output = project.run("--dry-run", "--set", "replicates=4010")
    assert "12,030 trials" in output and re.search(r"stored +30 ", output)
    # 12,000 method runs sleep for 10 minutes in total; machine load can only add to that.
    assert int(output.split("time    about ")[1].split(" min")[0]) >= 10
    assert "MB more" in output
    assert {path: path.stat().st_mtime_ns for path in project.run_directory.rglob("*")} == before


def test_process_state_is_restored_between_plugins(project):
    project.configure(
        methods=[
            make_faulty_method("corrupt_process_state", 0),
            make_faulty_method("require_default_process_state", 0),
        ]
    )
    assert project.run().count("[-inf] data") == 3
    assert project.read_table("failures.tsv").empty


def test_unencodable_output_is_escaped(project):
    (project.directory / "greek.py").write_text(
        'import benchbench as bb\n@bb.register.test(null="competitive")\n'
        'def greek(sets):\n    raise ValueError("\\u03b1 is missing")\n'
    )
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    check = project.start_command(["check", "greek.py"], env=environment, encoding="cp1252")
    output, errors = check.communicate()
    assert "\\u03b1 is missing" in output and "Traceback" not in errors
