"""One R process that runs the jobs of r_peers.R. Loading packages and data is not timed."""

import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np


class RSession:
    def __init__(self):
        script = Path(__file__).with_name("r_peers.R")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        self._process = subprocess.Popen(["Rscript", script], **pipes)
        self._directory = self._written_inputs = None

    def measure_job(self, job, workload):
        """Return R's elapsed seconds and its result as a flat array."""
        if (
            self._written_inputs is None
            or self._written_inputs[0] is not workload.expr
            or self._written_inputs[1] is not workload.sets
        ):
            self._write_inputs(workload)
        print(
            job,
            self._directory,
            workload.permutations,
            sep="\t",
            file=self._process.stdin,
            flush=True,
        )
        seconds = float(self._process.stdout.readline())
        return seconds, np.fromfile(self._directory / "result.bin")

    def close(self):
        self._process.communicate()
        self._remove_directory()

    def _write_inputs(self, workload):
        self._remove_directory()
        self._directory = Path(tempfile.mkdtemp())
        self._written_inputs = (workload.expr, workload.sets)
        np.ascontiguousarray(workload.expr, dtype=float).tofile(self._directory / "expr.bin")
        (self._directory / "genes.txt").write_text("\n".join(workload.expr.index) + "\n")
        workload.samples.to_csv(self._directory / "samples.tsv", sep="\t", index_label="sample")
        workload.write_sets(self._directory)
        if workload.formula:
            (self._directory / "formula").write_text(f"{workload.formula[0]}\n")
        if workload.scale == "counts":
            (self._directory / "counts").touch()

    def _remove_directory(self):
        if self._directory is not None:
            shutil.rmtree(self._directory)
