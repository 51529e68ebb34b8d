"""Time the scores of single cells, on simulated counts.

python -m benchmarks.cells peers              against pyUCell and decoupler, on one thread
python -m benchmarks.cells million DIRECTORY  from a file to a file; needs 17 GB of disk
"""

import argparse
import json
import logging
import os
import subprocess
import sys
import time
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    format_ratio,
    mark_if_missed,
    measure_best,
    restart_with_threads,
)

GENES = np.array([f"gene{number}" for number in range(20_000)], dtype=object)
TARGET_SPEEDUPS = {"ucell": 10, "aucell": 20, "ulm": 10}
MAX_SECONDS, MAX_GB = 180, 2
CHUNK_SIZE = 2000


def simulate_counts(n_cells, rng):
    """Return cells × genes counts with unequal depths and about 1,000 detected genes per cell."""
    abundances = np.random.default_rng(0).lognormal(0, 2, GENES.size)
    # Sample genes by indexing uniformly into an array that repeats each gene by its abundance.
    pool = np.repeat(np.arange(GENES.size), rng.poisson(2e6 * abundances / abundances.sum()))
    depths = rng.poisson(1600 * rng.lognormal(0, 0.5, n_cells))
    reads = pool[rng.integers(pool.size, size=depths.sum())].astype(np.int32)
    csr_arrays = np.ones(reads.size, np.float32), reads, np.append(0, depths.cumsum())
    matrix = sparse.csr_matrix(csr_arrays, shape=(n_cells, GENES.size)).tocsc()
    matrix.sum_duplicates()
    return matrix.tocsr()


def simulate_gene_sets(set_count):
    rng = np.random.default_rng(1)
    return {
        f"set{k}": list(rng.choice(GENES, rng.integers(15, 200), replace=False))
        for k in range(set_count)
    }


def measure_with_clock(clock, function):
    start_time = clock()
    result = function()
    return clock() - start_time, result


def compute_peer_scores(method, cells, sets, network):
    import decoupler
    import pyucell

    if method == "ucell":
        pyucell.compute_ucell_scores(cells, sets, suffix="", n_jobs=1)
        return cells.obs[list(sets)]
    # By default decoupler leaves out the genes that no cell detects.
    getattr(decoupler.mt, method)(cells, network, empty=False)
    return cells.obsm[f"score_{method}"]


def compare_with_peers(n_cells, clock):
    """Time benchbench and each peer on one log-normalised AnnData, after a warm-up run."""
    from anndata import AnnData

    import benchbench as bb

    matrix = simulate_counts(n_cells, np.random.default_rng(2))
    matrix.data = np.log1p(
        1e4 * matrix.data / np.repeat(matrix.sum(axis=1).A1, np.diff(matrix.indptr))
    )
    cells = AnnData(matrix, var=pd.DataFrame(index=GENES))
    for set_count in (50, 1000):
        sets = simulate_gene_sets(set_count)
        network = pd.Series(sets, name="target").rename_axis("source").explode().reset_index()
        network["weight"] = 1.0
        for method, target in TARGET_SPEEDUPS.items():
            function = partial(bb.score, cells, sets, method=method, jobs=1)
            function()
            seconds, actual = measure_best(partial(measure_with_clock, clock, function))
            warmup_sets = dict(list(sets.items())[:3])
            compute_peer_scores(
                method, cells[:20].copy(), warmup_sets, network[network["source"].isin(warmup_sets)]
            )
            peer = partial(compute_peer_scores, method, cells.copy(), sets, network)
            peer_seconds, expected = measure_with_clock(clock, peer)
            expected = expected[actual.index].to_numpy().T
            ratio = peer_seconds / seconds
            correlation = np.corrcoef(actual.to_numpy().ravel(), expected.ravel())[0, 1]
            yield {
                "method": method,
                "sets": set_count,
                "ours": format_duration(seconds),
                "peer": format_duration(peer_seconds),
                "ratio": mark_if_missed(format_ratio(ratio), ratio >= target),
                "largest difference": f"{abs(actual.to_numpy() - expected).max():.1g}",
                "correlation": f"{correlation:.4f}",
            }


def write_cells(path, n_cells):
    import h5py
    from anndata.io import sparse_dataset, write_elem

    rng = np.random.default_rng(3)
    obs = pd.DataFrame(
        {"donor": pd.Categorical(rng.integers(100, size=n_cells).astype(str))},
        pd.Index([f"cell{number}" for number in range(n_cells)], dtype=object),
    )
    with h5py.File(path, "w") as file:
        file.attrs.update({"encoding-type": "anndata", "encoding-version": "0.1.0"})
        write_elem(file, "obs", obs)
        write_elem(file, "var", pd.DataFrame(index=pd.Index(GENES, dtype=object)))
        dataset_options = {"indptr_dtype": "int64", "chunks": (1 << 16,)}
        write_elem(
            file,
            "X",
            simulate_counts(min(CHUNK_SIZE, n_cells), rng),
            dataset_kwargs=dataset_options,
        )
        for start in range(CHUNK_SIZE, n_cells, CHUNK_SIZE):
            sparse_dataset(file["X"]).append(simulate_counts(min(CHUNK_SIZE, n_cells - start), rng))
        print(f"{n_cells:,} cells, of {file['X/data'].size / n_cells:,.0f} detected genes.\n")


def measure_score_command(directory, n_cells, methods, suffix):
    """Time `benchbench score` on two cores, then remove the files."""
    cells, sets, output_path = (
        directory / name for name in ("cells.h5ad", "sets.json", f"scores.{suffix}")
    )
    paths = [cells, sets, output_path, Path(f"{output_path}.audit.tsv")]
    if any(path.exists() for path in paths):
        raise SystemExit(
            f"{directory} already contains one of {[path.name for path in paths]}. Choose another "
            "directory."
        )
    directory.mkdir(parents=True, exist_ok=True)
    try:
        sets.write_text(json.dumps(simulate_gene_sets(1000)))
        write_cells(cells, n_cells)
        for method in methods:
            options = {"expr": cells, "sets": sets, "method": method, "out": output_path, "jobs": 2}
            command = [sys.executable, "-m", "benchbench", "score"]
            command += [f"--{name}={value}" for name, value in options.items()]
            process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
            seconds, (_, status, usage) = measure_with_clock(
                time.perf_counter, partial(os.wait4, process.pid, 0)
            )
            if status:
                raise SystemExit(f"{method} failed.")
            output_path.unlink()
            peak = usage.ru_maxrss * 1024 / 1e9
            yield {
                "method": method,
                "time": mark_if_missed(
                    format_duration(seconds), seconds < MAX_SECONDS * n_cells / 1e6
                ),
                "CPU time": format_duration(usage.ru_utime + usage.ru_stime),
                "peak memory": mark_if_missed(f"{peak:.2f} GB", peak < MAX_GB),
            }
    finally:
        for path in paths:
            path.unlink(missing_ok=True)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    subparsers = parser.add_subparsers(dest="part", required=True)
    peers, million = subparsers.add_parser("peers"), subparsers.add_parser("million")
    peers.add_argument("--cells", type=int, default=4000)
    peers.add_argument("--cpu", action="store_true", help="CPU time, for a busy machine")
    million.add_argument("directory", type=Path)
    million.add_argument("--cells", type=int, default=1_000_000)
    million.add_argument("--format", choices=["parquet", "h5ad"], default="parquet")
    million.add_argument(
        "--methods",
        nargs="+",
        default=[*TARGET_SPEEDUPS, "ssgsea", "singscore", "mean_score", "zscore"],
    )
    arguments = parser.parse_args()
    if arguments.part == "peers":
        restart_with_threads(1)
        logging.disable(logging.WARNING)
        warnings.simplefilter("ignore")
        rows = compare_with_peers(
            arguments.cells, time.process_time if arguments.cpu else time.perf_counter
        )
    else:
        rows = measure_score_command(
            arguments.directory, arguments.cells, arguments.methods, arguments.format
        )
    print(format_markdown_table(list(rows)))


if __name__ == "__main__":
    main()
