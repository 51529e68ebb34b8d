"""Compare our rank of each ENCODE knockdown's true set with the one in Wang et al. (2024).

    python -m benchmarks.published_2024 [--out runs/published_2024]

Both rank 197 sets, and 1 is best. Only the knockdowns that both have are compared. Ours remove the
knocked-down gene and use each method's defaults, so the ranks should be alike, but not equal. The
standard error is that of the mean paired difference, over knockdowns.
"""

import argparse
from pathlib import Path

import pandas as pd

import benchbench as bb
from benchbench.catalogues.download import RemoteFile, download
from benchbench.evaluators.by_trial import TrialRows, rank_by_evidence
from benchmarks.timing import format_markdown_table

BASE_URL = (
    "https://raw.githubusercontent.com/hedgehug/Benchmark/"
    "c49b74041e9fa2f5690eeae76e6358a4302a795f/Benchmark_results"
)
GIT_BLOBS = {
    "camera": "6979828e3c3fb6cb766a1a7867b5d4f2543e023c",
    "GSEA": "0c79e69b94ee8867312f967cdd254484763de777",
    "gsva": "af0db4da8e3a20c8670a332a9bfc88032456642e",
    "Ora": "c791d1bb6b97266501b03c86ece66049d32e8abe",
    "padog": "f90a96cd4fe6ae0f6a7abf09e284598c8cfc5985",
    "plage": "f5994c9c2ee004ca4fb6d523761fdbbef1b0befa",
    "roast": "02a5b606de8e76c8713f5413f0d8af9084431792",
    "safe": "4d4552135b308e1c6a809055aac8ec0ba66dbe6b",
    "ssgsea": "2a620b44eaa05e9fed5a8938bbc6adce9e377519",
    "zscore": "8d646b928be042aea502f2d88a095bd8d645ef0f",
}
COUNT_METHODS = ("camera", "gsva", "padog", "plage", "roast", "safe", "ssgsea", "zscore")
# For each compendium, maps our methods to the most similar published ones.
METHOD_PAIRS = {
    "encode_knockdown": {"gsea_preranked": "GSEA"},
    "encode_knockdown_counts": {"ora": "Ora", **{name: name for name in COUNT_METHODS}},
}


def load_published_ranks(name: str) -> pd.Series:
    file = download(RemoteFile(f"{BASE_URL}/{name}_result.txt", GIT_BLOBS[name], "git_blob"))
    return pd.read_csv(file, sep="\t", names=["dataset", "rank"], index_col="dataset")["rank"]


def compute_target_ranks(run: bb.Run, method: str) -> pd.Series:
    results = run.results(method)
    results["rank"] = rank_by_evidence(TrialRows(results))
    targets = results[results["target"] == 1].astype({"dataset": str})
    return targets.groupby("dataset")["rank"].mean()


def compare_ranks(compendium: str, output_directory: Path) -> list[dict[str, object]]:
    config = {
        "source": compendium,
        "methods": [*METHOD_PAIRS[compendium]],
        "evaluators": ["target_rank"],
    }
    if compendium == "encode_knockdown":
        config["permutations"] = "auto"
    run = bb.run(config, out=output_directory / compendium, allow_missing=True, quiet=True)
    rows: list[dict[str, object]] = []
    for method, name in METHOD_PAIRS[compendium].items():
        ranks = pd.DataFrame(
            {"ours": compute_target_ranks(run, method), "theirs": load_published_ranks(name)}
        ).dropna()
        differences = ranks["ours"] - ranks["theirs"]
        rows.append(
            {
                "data": compendium,
                "our method": method,
                "their method": name,
                "knockdowns": len(ranks),
                "our median rank": f"{ranks['ours'].median():g}",
                "their median rank": f"{ranks['theirs'].median():g}",
                "ours minus theirs": f"{differences.mean():.1f} ± {differences.sem():.1f}",
                "Spearman": f"{ranks['ours'].corr(ranks['theirs'], method='spearman'):.2f}",
            }
        )
    return rows


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("runs/published_2024"))
    output_directory = parser.parse_args().out
    print(
        format_markdown_table(
            [
                row
                for compendium in METHOD_PAIRS
                for row in compare_ranks(compendium, output_directory)
            ]
        )
    )
