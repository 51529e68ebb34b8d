"""Runs on a real single-node SLURM, in a network namespace that has only loopback."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import ExitStack

import psutil
import pytest

from tests.engine.execute.project import Project, wait_until

pytestmark = pytest.mark.slow

PROGRAMS = ["munged", "slurmctld", "slurmd", "sbatch", "unshare", "nsenter", "ip"]
CLUSTER = {"kind": "slurm", "interface": "lo", "jobs": 1, "cores": 1, "memory": 2}
PERMUTED_CONFIG = {"replicates": 200, "protocol": [{"shuffle": {"times": 1}}]}
SLURM_CONF = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket={directory}/munge
StateSaveLocation={directory}/state
SlurmdSpoolDir={directory}/spool
SlurmctldPidFile={directory}/slurmctld.pid
SlurmdPidFile={directory}/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc={directory}/ended
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdParameters=config_overrides
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
KillWait=5
NodeName=localhost NodeAddr=127.0.0.1 CPUs=4 RealMemory=16000
PartitionName=short Nodes=localhost Default=YES State=UP
"""
# Prints the HTTP status that each listening port of a process returns for /health.
HTTP_STATUS_SCRIPT = """
import http.client, sys, psutil
for socket in psutil.Process(int(sys.argv[1])).net_connections():
    if socket.status == psutil.CONN_LISTEN:
        connection = http.client.HTTPConnection("127.0.0.1", socket.laddr.port, timeout=30)
        try:
            connection.request("GET", "/health")
            print(connection.getresponse().status)
        except (OSError, http.client.HTTPException):
            pass  # the port that takes TLS only
"""


class Slurm:
    def __init__(self, directory, namespace):
        self.directory = directory
        conf = f"SLURM_CONF={directory}/slurm.conf"
        self.launcher = ["nsenter", f"--net=/proc/{namespace}/ns/net", "env", conf]

    def run_command(self, *command):
        return subprocess.run([*self.launcher, *command], capture_output=True, text=True).stdout

    def list_jobs(self):
        return self.run_command("squeue", "--noheader", "-o", "%i").split()

    def read_completion_log(self):
        return (self.directory / "ended").read_text()


@pytest.fixture(scope="module")
def slurm(tmp_path_factory):
    if missing := [name for name in PROGRAMS if not shutil.which(name)]:
        pytest.skip(f"needs {', '.join(missing)}; `.ci/run --full` installs SLURM")
    if os.geteuid() or subprocess.run(["unshare", "--net", "true"]).returncode:
        pytest.skip("SLURM's daemons need root, and the right to make a network namespace")
    directory = tmp_path_factory.mktemp("slurm")
    (directory / "slurm.conf").write_text(SLURM_CONF.format(directory=directory))
    (directory / "munge.key").touch(0o600)
    (directory / "munge.key").write_bytes(os.urandom(128))
    with ExitStack() as stack:
        log = stack.enter_context((directory / "daemons.log").open("w"))

        def start(*command, stdout=log):
            process = subprocess.Popen(command, stdout=stdout, stderr=log, cwd=directory)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        # SLURM resolves no address while 127.0.0.1 is the only one.
        network = "ip link set lo up && ip addr add 127.0.0.2/8 dev lo && echo && exec sleep 3600"
        namespace_process = start("unshare", "--net", "sh", "-c", network, stdout=subprocess.PIPE)
        assert namespace_process.stdout.readline()
        cluster = Slurm(directory, namespace_process.pid)
        files = [f"--{name}-file={directory}/munge.{name}" for name in ("key", "pid", "seed")]
        start(
            *cluster.launcher,
            "munged",
            "--foreground",
            "--force",
            f"--socket={directory}/munge",
            *files,
        )
        wait_until((directory / "munge").exists)
        start(*cluster.launcher, "slurmctld", "-D")
        start(*cluster.launcher, "slurmd", "-D", "-N", "localhost")
        wait_until(
            lambda: cluster.run_command("sinfo", "--noheader", "-o", "%t").strip() == "idle",
            interval=1,
        )
        yield cluster
        cluster.run_command("scancel", "--user=root")
        wait_until(lambda: not cluster.list_jobs(), interval=1)


@pytest.fixture
def project(slurm, tmp_path):
    (directory := tmp_path / "Ann's 100% project").mkdir()
    project = Project(directory, launcher=slurm.launcher)
    yield project
    project.kill_processes()


def list_key_directories(project):
    return list(project.directory.glob(".benchbench-keys-*"))


def test_run_continues_past_walltime_and_equals_local_metrics(slurm, project):
    project.configure(**PERMUTED_CONFIG)
    project.run(out="local")
    (project.directory / "my env").symlink_to(sys.prefix)
    python = project.directory / "my env" / os.path.relpath(sys.executable, sys.prefix)
    job_options = {"walltime": "00:01:00", "queue": "short", "python": str(python)}
    project.configure(
        cluster=CLUSTER | job_options | {"prologue": ["echo $$ > job.pid"]}, **PERMUTED_CONFIG
    )
    (project.directory / "pause").write_text("1")
    run = project.start()
    wait_until(lambda: project.list_result_files() or run.poll() is not None, interval=0.5)
    assert run.poll() is None, run.communicate()

    (keys,) = list_key_directories(project)
    assert keys.stat().st_mode & 0o077 == 0
    (first_job,) = slurm.list_jobs()
    (dask_worker,) = psutil.Process(int((project.directory / "job.pid").read_text())).children()
    for process in (run, dask_worker):
        assert (
            slurm.run_command(sys.executable, "-c", HTTP_STATUS_SCRIPT, str(process.pid)) == "404\n"
        )

    wait_until(lambda: set(slurm.list_jobs()) - {first_job} or run.poll() is not None, interval=2)
    (project.directory / "pause").unlink()
    assert "tls://" not in project.finish(run)
    assert (
        "JobState=TIMEOUT"
        in slurm.read_completion_log().split(f"JobId={first_job} ")[1].splitlines()[0]
    )
    assert project.read_metrics() == project.read_metrics("local")
    assert project.read_table("failures.tsv").empty
    wait_until(lambda: not slurm.list_jobs(), timeout=30, interval=1)
    assert not list_key_directories(project)


def test_failed_jobs_abort_the_run_with_their_log(slurm, project):
    project.configure(cluster=CLUSTER | {"jobs": 2, "prologue": ["echo no module R >&2; exit 1"]})
    output = project.run(status=1)
    assert "error: cluster" in output and "    no module R" in output
    assert not slurm.list_jobs() and not list_key_directories(project)


def test_rejected_job_is_an_input_error(project):
    project.configure(cluster=CLUSTER | {"queue": "nowhere"})
    assert "invalid partition" in project.run(status=2)
    assert not list_key_directories(project)


@pytest.mark.parametrize("name", ["SIGHUP", "SIGTERM"])
def test_a_signal_cancels_the_jobs_and_removes_the_keys(slurm, project, name):
    project.configure(cluster=CLUSTER | {"jobs": 2, "directives": ["--hold"]})
    original_handler = signal.signal(signal.SIGHUP, signal.SIG_DFL)  # the tests may run under nohup
    run = project.start()
    signal.signal(signal.SIGHUP, original_handler)
    assert any(line.startswith("config: 3 ") for line in run.stderr)  # the first progress line
    assert len(slurm.list_jobs()) == 2 and list_key_directories(project)
    run.send_signal(getattr(signal, name))
    assert name in project.finish(run, status=1)
    assert not slurm.list_jobs() and not list_key_directories(project)


def test_the_default_memory_limit_in_a_job_is_within_its_allowance(slurm, tmp_path):
    program = "from benchbench.engine.execute.backend import *; print(compute_memory_limit_gb(1))"
    command = shlex.join([sys.executable, "-c", program])
    slurm.run_command(
        "sbatch", "--wait", "--mem=2G", "-o", str(tmp_path / "output"), "--wrap", command
    )
    assert 0.5 < float((tmp_path / "output").read_text()) < 2
