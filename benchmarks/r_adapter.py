"""Measure the R adapter's overhead per method run, and compare R's camera with ours.

python -m benchmarks.r_adapter [--replicates N]
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

import benchbench as bb
from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    mark_if_missed,
    restart_with_threads,
)

EXAMPLES = Path(__file__).resolve().parents[1] / "methods"
MAX_OVERHEAD_SECONDS = 0.02
TOLERANCE = 1e-8
SOURCE = {"linear_additive": {"genes": 1000, "samples": 20, "sets": 20}}

# Wraps the example plugin in a timer. The overhead is the total runtime minus the time in R.
_TIMING_WRAPPER = """
example <- r_camera
r_camera <- function(...) {
  began <- Sys.time()
  result <- example(...)
  result$in_r <- as.numeric(Sys.time() - began, units = "secs")
  result$process <- Sys.getpid()
  result
}
"""


@bb.register.evaluator(needs=["seconds", "in_r"], gives=["in_r", "overhead"])
def split_time(results):
    trials = results.groupby("trial")[["seconds", "in_r"]].first()
    return trials.assign(overhead=trials["seconds"] - trials["in_r"]).drop(columns="seconds")


def iter_rows(replicates, directory):
    declaration = directory / "r_camera.yaml"
    declaration.write_text((EXAMPLES / "r_camera.yaml").read_text())
    (directory / "r_camera.R").write_text((EXAMPLES / "r_camera.R").read_text() + _TIMING_WRAPPER)
    config = {
        "source": SOURCE,
        "replicates": replicates,
        "methods": [str(declaration), {"camera": {"correlation": 0.01}}],
    }
    config["evaluators"] = ["runtime", "split_time"]
    run = bb.run(config, out=directory / "run", jobs=2, quiet=True)
    if run.failed_calls:
        raise SystemExit(str(run))
    metrics = run.metrics.set_index(["method", "metric"])

    def format_time(method, metric):
        row = metrics.loc[method, metric]
        return f"{format_duration(row['value'])} ± {format_duration(row['se'])}"

    r_results, our_results = (
        run.results(m).set_index(["trial", "set"]) for m in ("r_camera", "camera")
    )
    difference = np.max(abs(r_results["p_value"] / our_results["p_value"] - 1).to_numpy())
    meets_target = metrics.loc[("r_camera", "overhead"), "value"] < MAX_OVERHEAD_SECONDS
    process_count = r_results["process"].nunique()
    yield "R's camera through the adapter, a trial", format_time("r_camera", "runtime"), ""
    yield "of which in the R function", format_time("r_camera", "in_r"), ""
    yield (
        "of which the adapter",
        mark_if_missed(format_time("r_camera", "overhead"), meets_target),
        f"under {format_duration(MAX_OVERHEAD_SECONDS)}",
    )
    yield "our camera, a trial", format_time("camera", "runtime"), ""
    yield (
        f"largest relative difference in {len(our_results):,} p-values",
        mark_if_missed(f"{difference:.1e}", difference < TOLERANCE),
        f"under {TOLERANCE:g}",
    )
    yield (
        f"R processes for {replicates} trials",
        mark_if_missed(str(process_count), process_count == 2),
        "2",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--replicates", type=int, default=400)
    replicates = parser.parse_args().replicates
    restart_with_threads(1)
    with tempfile.TemporaryDirectory() as temporary_directory:
        rows = list(iter_rows(replicates, Path(temporary_directory)))
    print("1,000 genes, 20 samples and 20 sets, on two workers; means ± standard errors.\n")
    print(
        format_markdown_table(
            [dict(zip(["what", "measured", "target"], row, strict=True)) for row in rows]
        )
    )


if __name__ == "__main__":
    main()
