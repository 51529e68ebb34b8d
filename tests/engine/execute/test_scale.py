"""Scalability to 100,000 trials and to 10,000 grid points."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.execute.schedule import list_pending_tasks
from benchbench.engine.plan.experiment_index import build_experiment_index, concat_tables
from benchbench.engine.plan.numbering import make_plan
from benchbench.engine.plan.preflight import run_preflight
from benchbench.engine.plan.trials import TrialFactory
from benchbench.engine.store.result_files import MethodRunResult, ResultStore, encode_results

TRIAL_COUNT, SET_COUNT = 100_000, 200
CONFIG = {
    "source": {"linear_additive": {"sets": SET_COUNT, "overlap": True}},
    "replicates": TRIAL_COUNT,
    "methods": ["random"],
    "evaluators": ["type1_error"],
}
RUN_SCRIPT = f"""
import sys
import benchbench as bb
bb.run({CONFIG}, out=sys.argv[1], jobs=1)
print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
"""


def make_plan_and_task():
    (plan,) = make_plan(check_config(open_config(CONFIG)))
    (task,) = list_pending_tasks([plan], None)
    return plan, task


def test_planning_makes_no_trial(monkeypatch):
    monkeypatch.delattr(TrialFactory, "make_trial")
    assert np.unique(make_plan_and_task()[1].keys).size == TRIAL_COUNT


def record_calls(monkeypatch, owner, name):
    calls = []
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *a, **k: calls.append(a) or original(*a, **k))
    return calls


def test_largest_grid_builds_one_table_and_checks_1000_points(monkeypatch):
    grid = {"samples": list(range(4, 204, 2)), "effect": [index / 100 for index in range(100)]}
    config = CONFIG | {"source": {"linear_additive": {"genes": 100}}, "replicates": 1, "grid": grid}
    (plan,) = make_plan(check_config(open_config(config)))
    tables = record_calls(monkeypatch, pd.DataFrame, "__init__")
    trials = build_experiment_index(plan).trials
    assert len(tables) == 1
    assert trials.groupby(["samples", "effect"])["cell"].first().tolist() == list(range(10_000))
    factory_calls = record_calls(monkeypatch, TrialFactory, "make_trial")
    run_preflight(plan)
    assert len(factory_calls) == 1000 and (factory_calls[0][1], factory_calls[-1][1]) == (
        plan.grid_points[0],
        plan.grid_points[-1],
    )


def test_concat_tables_is_not_quadratic(monkeypatch):
    tables = [pd.DataFrame({"a": [index]}) for index in range(100)]
    lookups = record_calls(monkeypatch, pd.DataFrame, "__getitem__")
    assert concat_tables(tables)["a"].tolist() == list(range(100))
    assert len(lookups) < 1000


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's record of peak memory")
def test_20_million_stored_rows_are_evaluated_in_under_1_gb(tmp_path):
    """Prefill the store, which leaves the work of the main process unchanged."""
    plan, task = make_plan_and_task()
    columns = {"p_value": (np.arange(SET_COUNT) + 0.5) / SET_COUNT, "enriched": np.zeros(SET_COUNT)}
    for keys in np.split(task.keys, 100):
        records = [MethodRunResult(key, columns) for key in keys.tolist()]
        ResultStore(tmp_path / "results").add(plan.method_keys[0], encode_results(records))
    process = subprocess.run(
        [sys.executable, "-c", RUN_SCRIPT, tmp_path], capture_output=True, text=True
    )
    assert process.returncode == 0, process.stderr
    assert int(process.stdout) * 1024 < 1e9
    (row,) = pd.read_csv(tmp_path / "metrics.tsv", sep="\t").itertuples()
    assert (row.value, row.n) == (pytest.approx(0.05), TRIAL_COUNT)
