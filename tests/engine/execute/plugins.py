"""Plugins with configurable faults. Tests copy this file into a project's `methods/`."""

import ctypes
import os
import subprocess
import sys
import time
import warnings
from contextlib import suppress
from pathlib import Path

import numpy as np

import benchbench as bb

ALLOCATION_SCRIPT = "import time; data = b'x' * 900_000_000; time.sleep(600)"


def wait_holding_gil():
    ctypes.PyDLL(None).sleep(600)


def spawn_child_and_hang():
    subprocess.Popen(["sleep", "600"])
    Path("hanging").touch()
    wait_holding_gil()


def allocate_memory():
    buffers = []
    while len(buffers) < 60:
        buffers.append(b"x" * 50_000_000)


def append_to_data():
    with Path("data.txt").open("a") as file:
        file.write("more")


def corrupt_process_state():
    sys.stdout.close()
    with Path(os.devnull).open("w") as sys.stderr:
        np.seterr(all="raise")
        warnings.simplefilter("error")
        os.chdir("methods")


def require_default_process_state():
    print(np.log(np.zeros(1)), Path("data.txt").read_text())
    print("a note", file=sys.stderr)


FAULTS = {
    "corrupt_process_state": corrupt_process_state,
    "require_default_process_state": require_default_process_state,
    "none": lambda: None,
    "raise": lambda: 1 / 0,
    "exit": sys.exit,
    "crash": lambda: ctypes.string_at(0),
    "hang": wait_holding_gil,
    "spawn_child_and_hang": spawn_child_and_hang,
    "allocate_memory": allocate_memory,
    "allocate_memory_in_child": lambda: subprocess.run([sys.executable, "-c", ALLOCATION_SCRIPT]),
    "append_to_data": append_to_data,
    "unstorable": lambda: {"odd": np.array([object(), object()])},
}


@bb.register.test(null="competitive")
def faulty(expression, sets, rng, fault: str = "none", genes: int = 0):
    """Fail on datasets with `genes` genes, or on all if 0, unless the file `healthy` exists."""
    with suppress(FileNotFoundError):
        time.sleep(float(Path("pause").read_text() or 0.05))
    should_fail = genes in (0, len(expression)) and not Path("healthy").exists()
    extra = FAULTS[fault]() if should_fail else None
    p_value = (rng.random(len(sets)) + expression[0, 0]) % 1
    return bb.SetResult(p_value, extra=extra or {})


def list_studies(count: int = 3):
    return [{"dataset": f"genes{20 + index}"} for index in range(count)]


def read_checksum():
    return Path("data.txt").read_text()


@bb.register.source(variants=list_studies, fetch=read_checksum)
def studies(variant):
    """Read a file in the project directory, and log the id of the reading process."""
    with Path("readers.txt").open("a") as file:
        print(os.getpid(), file=file)
    count = int(variant["dataset"].removeprefix("genes"))
    values = np.random.default_rng([count, len(read_checksum())]).normal(size=(count, 6))
    genes = [f"g{index}" for index in range(count)]
    data = bb.Dataset(values, genes, list("abcdef"), design=bb.Design(np.arange(6) < 3))
    sets = bb.GeneSets(["one", "two"], np.arange(10), np.array([0, 5, 10]), count)
    return bb.Trial(data, sets, {"enriched": np.array([1.0, 0.0])})


@bb.register.evaluator(needs=["p_value"])
def mean_p(results):
    return results.groupby("trial")["p_value"].mean()
