"""A project directory with faulty plugins, in which the command line runs as a subprocess."""

import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pytest

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
TIMEOUT_SECONDS = 180
CONFIG = {"source": "studies", "methods": ["faulty"], "evaluators": ["mean_p"]}


def wait_until(condition, timeout=TIMEOUT_SECONDS, interval=0.01):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"timed out after {timeout} s"
        time.sleep(interval)
    return result


def have_exited(processes):
    def has_exited(process):
        with suppress(psutil.NoSuchProcess):
            return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
        return True

    return all(map(has_exited, processes))


def find_workers(process):
    workers = []
    for child in process.children(recursive=True):
        with suppress(psutil.Error):
            if "--process-name" in child.cmdline():
                workers.append(child)
    return workers


def get_listening_addresses(process):
    return {
        connection.laddr.ip
        for member in [process, *process.children(recursive=True)]
        for connection in member.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }


class Project:
    def __init__(self, directory, launcher=()):
        self._python = [*launcher, sys.executable]
        self.directory, self.run_directory, self._processes = directory, directory / "run", []
        (directory / "methods").mkdir()
        shutil.copy(Path(__file__).with_name("plugins.py"), directory / "methods" / "faulty.py")
        (directory / "data.txt").write_text("data")

    def configure(self, **overrides):
        (self.directory / "config.yaml").write_text(json.dumps(CONFIG | overrides))

    def spawn(self, command, **options):
        options = {"cwd": self.directory, "start_new_session": True, "text": True} | options
        self._processes.append(psutil.Popen([*self._python, *command], **options))
        return self._processes[-1]

    def start(self, *arguments, out="run", jobs=1, **options):
        arguments = ["run", "config.yaml", "--out", out, "--jobs", str(jobs), *arguments]
        return self.start_command(arguments, **options)

    def start_command(self, arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        return self.spawn(["-m", "benchbench", *arguments], **pipes, **options)

    def run(self, *arguments, status=0, **options):
        return self.finish(self.start(*arguments, **options), status)

    def finish(self, process, status=0):
        """Wait for exit `status`, and return stdout and stderr, which must have no traceback."""
        output = "".join(process.communicate(timeout=TIMEOUT_SECONDS))
        assert process.returncode == status, output
        # A worker that is starting when its parent gets SIGKILL reads an empty pipe.
        orphan_count = output.count("pickle.load(from_parent)") if status == -9 else 0
        assert output.count("Traceback") == orphan_count, output
        return output

    def list_result_files(self):
        return set(self.run_directory.glob("results/*/*.parquet"))

    def read_metrics(self, out="run"):
        return (self.directory / out / "metrics.tsv").read_text()

    def read_table(self, name):
        return pd.read_csv(self.run_directory / name, sep="\t")

    def kill_processes(self):
        for process in self._processes:
            with suppress(psutil.Error):
                for member in [*process.children(recursive=True), process]:
                    member.kill()
            process.communicate()
