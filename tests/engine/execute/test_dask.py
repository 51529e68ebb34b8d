import json
import pickle
import subprocess
import sys

import cloudpickle
import numpy as np
import pandas as pd
import psutil
import pytest

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.execute.schedule import list_pending_tasks
from benchbench.engine.execute.task import TaskRunner
from benchbench.engine.execute.worker_data import ReceivedFiles, get_remote_name, list_source_data
from benchbench.engine.plan.numbering import make_plan
from tests.engine.execute.project import (
    find_workers,
    get_listening_addresses,
    have_exited,
    posix_only,
    wait_until,
)

pytest.importorskip("distributed")
pytestmark = posix_only

LOOPBACK = next(
    name
    for name, addresses in psutil.net_if_addrs().items()
    if "127.0.0.1" in (entry.address for entry in addresses)
)
CLUSTER = {"kind": "slurm", "interface": LOOPBACK, "jobs": 1, "cores": 2, "memory": 4}
MINIMAL_CONFIG = {"source": "linear_additive", "methods": ["random"], "evaluators": ["power"]}
PERMUTED_CONFIG = {"replicates": 300, "protocol": [{"shuffle": {"times": 1}}]}
LOOPBACK_ARGUMENTS = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.mark.slow
def test_dask_metrics_equal_joblib_locally_and_after_worker_loss(project, tmp_path):
    project.configure(**PERMUTED_CONFIG)
    project.run(out="joblib")
    # Start Dask in a directory from which neither the plugin nor the data can be found.
    spawn_options = {"cwd": tmp_path, "stderr": subprocess.DEVNULL}
    scheduler_file = tmp_path / "scheduler.json"
    options = [*LOOPBACK_ARGUMENTS, "--scheduler-file", str(scheduler_file)]
    project.spawn(["-m", "dask", "scheduler", "--port", "0", *options], **spawn_options)
    wait_until(lambda: scheduler_file.exists() and scheduler_file.read_text().endswith("}"))
    options += ["--nthreads", "1", "--local-directory", str(tmp_path / "scratch")]
    nannies = [project.spawn(["-m", "dask", "worker", *options], **spawn_options) for _ in range(2)]

    (project.directory / "pause").touch()
    (project.directory / "readers.txt").unlink()
    run = project.start("--scheduler", json.loads(scheduler_file.read_text())["address"])
    wait_until(lambda: project.list_result_files() and all(map(find_workers, nannies)))
    (worker_process,) = find_workers(nannies[0])
    dask_worker = worker_process.parent()
    nannies[0].kill()
    dask_worker.kill()
    wait_until(lambda: have_exited([worker_process]))
    assert run.poll() is None
    (project.directory / "pause").unlink()
    project.finish(run)
    assert project.read_metrics() == project.read_metrics("joblib")
    readers = (project.directory / "readers.txt").read_text().split()
    assert set(readers) == {str(run.pid)}
    assert len(readers) <= 3 * 3  # each dataset: once in preflight and once per worker
    assert not find_workers(nannies[1])

    (project.directory / "pause").touch()
    run = project.start("--backend", "dask", out="local", jobs=2)
    wait_until(lambda: list(project.directory.glob("local/results/*/*.parquet")))
    assert get_listening_addresses(run) == {"127.0.0.1"}
    (project.directory / "pause").unlink()
    assert "tls://" not in project.finish(run)
    assert project.read_metrics("local") == project.read_metrics("joblib")


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"cluster": {"kind": "slurm"}}, "`interface`"),
        ({"cluster": {"kind": "slurm", "interface": LOOPBACK}}, "'jobs'"),
        ({"cluster": CLUSTER | {"core": 2}}, "'core'.*'cores'"),
        ({"cluster": CLUSTER | {"interface": "nowhere0"}}, "interface.*'nowhere0'"),
        ({"cluster": CLUSTER}, "`sbatch`"),
    ],
)
def test_invalid_cluster_is_rejected(tmp_path, monkeypatch, overrides, message):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(bb.InputError, match=message):
        bb.run(MINIMAL_CONFIG | overrides, out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(bb.InputError, match=r"benchbench-gsea\[dask\]"):
        bb.run(MINIMAL_CONFIG | {"backend": "dask"}, out=tmp_path)


def test_worker_runs_without_shared_files(tmp_path, monkeypatch):
    from pathlib import Path

    from benchbench.plugins.registry import REGISTERED
    from benchbench.sources import pools

    monkeypatch.setitem(REGISTERED, ("method", "from_a_file"), None)
    del REGISTERED["method", "from_a_file"]

    @bb.register.test(null="competitive")
    def from_a_file(sets, expression, *, file: Path):
        return np.full(len(sets), (float(file.read_text()) + expression.sum()) % 1)

    counts, number, sets, samples = (tmp_path / n for n in ("c.tsv", "p.txt", "s.gmt", "s.tsv"))
    values = np.random.default_rng(0).negative_binomial(5, 0.05, (60, 6))
    table = pd.DataFrame(values, [f"g{index}" for index in range(60)], list("abcdef"))
    table.to_csv(counts, sep="\t", index_label="gene")
    number.write_text("0.25")
    sets.write_text("\t".join(["set", "", *table.index[:9]]))
    pd.Series(list("xxxyyy"), table.columns, name="group").to_csv(
        samples, sep="\t", index_label="id"
    )
    file_options = {"expr": counts, "samples": samples, "sets": sets, "group": "group", "case": "x"}
    sources = {
        "files": file_options,
        "negative_binomial": {"counts": counts, "sets": 4, "de_sets": 1},
    }
    config = MINIMAL_CONFIG | {
        "methods": [{"from_a_file": {"file": number}}],
        "experiments": {name: {"source": {name: options}} for name, options in sources.items()},
    }
    plans = make_plan(check_config(open_config(config)))
    points = [plan.grid_points[0] for plan in plans]
    tasks = list_pending_tasks(plans, None)
    expected = [TaskRunner(points, lambda *_: None).run(task).files for task in tasks]

    received = ReceivedFiles(tmp_path / "received")
    received.write_file(get_remote_name(number), number.read_bytes())
    for data in (source for point in points for source in list_source_data(point, 0)):
        received.write_file(data.name, data.serialize())
    for path in (counts, number, sets, samples):
        path.unlink()
    pools._fit_pool.cache_clear()
    remote_runner = TaskRunner(pickle.loads(cloudpickle.dumps(points)), lambda *_: None, received)
    assert all(expected)
    assert [remote_runner.run(task).files for task in tasks] == expected
