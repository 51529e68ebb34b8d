"""The scheduler's policies, tested with a synchronous backend."""

import importlib
import sys
from concurrent.futures import Future

import numpy as np
import pytest

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.execute.change_detection import InputChangeDetector
from benchbench.engine.execute.schedule import Scheduler, list_pending_tasks
from benchbench.engine.execute.supervisor import WorkerFailure
from benchbench.engine.execute.task import TaskResult
from benchbench.engine.plan.numbering import make_plan
from benchbench.engine.store.failures import Failure
from benchbench.engine.store.result_files import MethodRunResult, ResultStore, encode_results
from benchbench.plugins import imports
from benchbench.plugins.registry import REGISTERED

CONFIG = {"source": "linear_additive", "methods": ["random"], "evaluators": ["power"]}


class SynchronousBackend:
    def __init__(self, run_task, slots=1):
        self.run_task, self.slots = run_task, slots

    def submit(self, task):
        future = Future()
        try:
            future.set_result(self.run_task(task))
        except BaseException as error:
            future.set_exception(error)
        return future


def mask_first_trial(task):
    done = np.zeros_like(task.pending_mask)
    done[0] = True
    return done


def return_success(task):
    return TaskResult(
        mask_first_trial(task),
        [(0, encode_results([MethodRunResult(int(task.keys[0]))]))],
        has_imported=True,
    )


def return_error(task):
    failure = Failure(
        task.grid_point, int(task.trial_numbers[0]), int(task.keys[0]), 0, "error", "no"
    )
    return TaskResult(mask_first_trial(task), failures=[failure])


def return_timeout(task):
    return WorkerFailure(0, 0, "timeout", "too slow")


class SchedulerHarness:
    def __init__(self, directory, **overrides):
        config = check_config(open_config(CONFIG | {"replicates": 50} | overrides))
        detector = InputChangeDetector(config.experiments)
        plans = make_plan(config)
        self.store = ResultStore(directory)
        tasks = list_pending_tasks(plans, self.store)
        self.key = plans[0].method_keys[0]
        self.scheduler = Scheduler(plans, tasks, self.store, detector, lambda _: None)

    def run(self, run_task, slots=1):
        self.scheduler.run(SynchronousBackend(run_task, slots))
        return len(self.scheduler.failures)

    @property
    def stored_count(self):
        return len(self.store.get_index(self.key))


@pytest.mark.parametrize(
    ("run_task", "point_count", "expected_attempts"),
    [
        (return_error, 1, 10),
        (return_timeout, 1, 3),
        (return_error, 20, 10 + 19),
        (return_timeout, 20, 10),
    ],
)
def test_always_failing_method_is_disabled(tmp_path, run_task, point_count, expected_attempts):
    assert (
        SchedulerHarness(tmp_path, grid={"samples": list(range(10, 10 + point_count))}).run(
            run_task
        )
        == expected_attempts
    )


def test_disabled_method_resumes_after_first_success(tmp_path):
    harness = SchedulerHarness(tmp_path, grid={"samples": [10, 20]})
    failure_count = harness.run(
        lambda task: (
            return_error if task.grid_point == 0 and task.trial_numbers[0] < 15 else return_success
        )(task)
    )
    assert (failure_count, harness.stored_count) == (15, 85)


@pytest.mark.parametrize("error", [KeyboardInterrupt, OSError])
def test_completed_results_are_stored_on_interruption(tmp_path, error):
    submitted_tasks = []

    def run_task(task):
        submitted_tasks.append(task)
        if len(submitted_tasks) == 4:
            raise error
        return return_success(task)

    harness = SchedulerHarness(tmp_path)
    with pytest.raises(error):
        harness.run(run_task, slots=8)
    assert harness.stored_count == 7


def test_repeated_startup_failures_abort_the_run(tmp_path):
    with pytest.raises(ChildProcessError, match="exited with status 7"):
        SchedulerHarness(tmp_path).run(
            lambda _: WorkerFailure(None, 0, "crash", "exited with status 7")
        )


PLUGIN = """
from pathlib import Path
import benchbench as bb

@bb.register.test(null="competitive")
def edited(sets, *, file: Path):
    from installed_plugin import late_helper
"""


@pytest.mark.parametrize(
    ("edited", "expected_name"),
    [("late_helper.py", "code of edited"), ("option.txt", "option.txt")],
)
def test_results_made_after_an_edit_are_not_stored(tmp_path, monkeypatch, edited, expected_name):
    """Use an installed plugin: workers import it, whereas a local plugin file is sent to them."""
    package = tmp_path / "installed_plugin"
    package.mkdir()
    for name, content in [("__init__.py", PLUGIN), ("late_helper.py", ""), ("option.txt", "")]:
        (package / name).write_text(content)
    monkeypatch.syspath_prepend(tmp_path)
    libraries = (*imports._get_library_directories(), str(tmp_path))
    monkeypatch.setattr(imports, "_get_library_directories", lambda: libraries)
    monkeypatch.setitem(sys.modules, package.name, None)
    del sys.modules[package.name]
    monkeypatch.setitem(REGISTERED, ("method", "edited"), None)
    del REGISTERED["method", "edited"]
    importlib.import_module(package.name)
    harness = SchedulerHarness(
        tmp_path / "store", methods=[{"edited": {"file": package / "option.txt"}}]
    )

    def run_task(task):
        if task.trial_numbers[0] == 5:
            (package / edited).write_text("x = 1")
        return return_success(task)

    with pytest.raises(bb.InputError, match=expected_name):
        harness.run(run_task)
    assert 0 < harness.stored_count <= 5
