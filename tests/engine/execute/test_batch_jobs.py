import shlex

import pytest

from benchbench.engine.config.experiment import Cluster
from benchbench.engine.execute.batch_jobs import _parse_job_ids, build_job_script

pytest.importorskip("dask_jobqueue")


def build_script(kind, keys, **overrides):
    settings = {"interface": "ib0", "jobs": 1, "cores": 4, "memory": 8, "queue": "short"}
    cluster = Cluster(kind=kind, account="lab", **settings | overrides)
    return build_job_script(cluster, "tls://127.0.0.1:1", keys, "job1")


@pytest.mark.parametrize(
    ("kind", "prefix", "requests"),
    [
        ("slurm", "#SBATCH", ["-p short", "-A lab", "--cpus-per-task=4", "--mem=8G"]),
        ("pbs", "#PBS", ["-q short", "-A lab", "-l select=1:ncpus=4:mem=7630MB"]),
        ("sge", "#$", ["-q short", "-P lab", "-pe smp 4", "-l mem_free=2000M"]),
    ],
)
def test_script_requests_cores_and_memory_and_quotes_paths(tmp_path, kind, prefix, requests):
    (keys := tmp_path / "Ann's $HOME").mkdir()
    (python := keys / "python").touch()
    lines = build_script(kind, keys, python=str(python)).splitlines()
    assert {f"{prefix} {text}" for text in requests} <= set(lines)
    words = shlex.split(lines[-1])
    assert words[0] == str(python) and words[words.index("--tls-key") + 1] == str(keys / "key")


def test_parallel_environment_directive_overrides_default(tmp_path):
    text = build_script("sge", tmp_path, directives=("-pe threads 4",))
    assert "#$ -pe threads 4" in text and "smp" not in text.split("\n\n")[1]


def test_job_ids_are_read_from_each_systems_listing():
    pbs = "server:\nJob ID   Username Queue\n-------- --------\n812.server ann short R 00:01\n"
    sge = "job-ID prior name\n-----\n   71 0.5 benchbench ann r  \n   72 0.5 benchbench ann Eqw 1\n"
    assert [_parse_job_ids(text) for text in ("5\n17\n", pbs, sge)] == [
        ["5", "17"],
        ["812"],
        ["71"],
    ]
