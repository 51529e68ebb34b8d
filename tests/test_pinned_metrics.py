"""Seeded runs give the stored metrics.

After an intended change of results, describe it in the changelog and update the stored metrics
with `python -m tests.test_pinned_metrics`.
"""

import tempfile
from pathlib import Path

import pandas as pd

import benchbench as bb

DIRECTORY = Path(__file__).with_name("pinned")
EXPECTED_PATH = DIRECTORY / "metrics.tsv"


def compute_metrics(output_directory):
    run = bb.run(DIRECTORY / "config.yaml", out=output_directory, jobs=1, quiet=True)
    assert run.failed_calls == 0
    keys = ["experiment", "method", "metric"]
    return run.metrics.astype(dict.fromkeys(keys, str)).set_index(keys)[["value"]].sort_index()


def test_seeded_runs_give_the_pinned_metrics(tmp_path):
    expected = pd.read_csv(EXPECTED_PATH, sep="\t", index_col=[0, 1, 2])
    pd.testing.assert_frame_equal(compute_metrics(tmp_path / "run"), expected, rtol=1e-6)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        metrics = compute_metrics(Path(directory) / "run")
    metrics.to_csv(EXPECTED_PATH, sep="\t", float_format="%.10g")
