"""Compare our KEGG p-values with those that Geistlinger et al. (2021) stored, study by study.

    python benchmarks/published_2021.py DIRECTORY [--out runs/published_2021]

DIRECTORY holds their results as pvalues_kegg_geo2kegg.tsv.gz and pvalues_kegg_tcga.tsv.gz.
Unavailable studies are skipped. reports/agreement_2021.md explains the tables.
"""

import argparse
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import benchbench as bb

INPUTS = {"geo2kegg": "array", "tcga": "vst"}
KEYS = ["dataset", "method", "gene_set"]
MIN_CORRELATION = 0.9
RERUN_COUNT = 20

ANNOTATED_ONLY: dict[str, Any] = {"annotated_only": True}
UNPAIRED = ANNOTATED_ONLY | {"ignore_blocks": True}
CAMERA: dict[str, dict[str, Any]] = {
    "geo2kegg": {"correlation": "estimate", "negative_correlation": True},
    "tcga": {"correlation": 0.01},
}


def get_method_options(compendium: str) -> dict[str, dict[str, Any]]:
    return {
        "ora": {"selection": "switching", "universe": "annotated"},
        "safe": UNPAIRED,
        "gsea": UNPAIRED,
        "gsa": ANNOTATED_ONLY,
        "padog": ANNOTATED_ONLY,
        "camera": ANNOTATED_ONLY | CAMERA[compendium],
        "globaltest": UNPAIRED | {"reference": "permutation"},
        "samgs": UNPAIRED,
        "roast": ANNOTATED_ONLY,
        "gsva": ANNOTATED_ONLY,
    }


def compute_results(
    compendium: str, methods: list[str], run_count: int, output_directory: Path
) -> pd.DataFrame:
    """Return the p-values of `run_count` runs that differ only in their permutations."""
    config = {
        "source": compendium,
        "protocol": [{"repeat": {"times": run_count}}],
        "methods": [{name: get_method_options(compendium)[name]} for name in methods],
        "evaluators": ["significant_share"],
    }
    results = bb.run(config, out=output_directory / compendium, allow_missing=True).results()
    results["gene_set"] = results["set"].astype(str).str.partition("_")[0]
    results = results.astype(dict.fromkeys(KEYS, str))
    table = results.pivot(index=KEYS, columns="repeat", values="p_value")
    return table.join(results[results["repeat"] == 1].set_index(KEYS)[["size", "statistic"]])


def load_published_results(compendium: str, directory: Path) -> pd.DataFrame:
    table = pd.read_csv(directory / f"pvalues_kegg_{compendium}.tsv.gz", sep="\t")
    table = table[table["input"] == INPUTS[compendium]]
    # Only some methods report a set's size.
    table["n_genes"] = table.groupby(["dataset", "gene_set"])["n_genes"].transform("median")
    return table.set_index(KEYS)[["p", "n_genes", "stat"]]


def compute_spearman(first: pd.Series, second: pd.Series) -> float:
    """Return Spearman's correlation; NaN if either input is constant."""
    is_defined = first.nunique() > 1 and second.nunique() > 1
    return first.corr(second, method="spearman") if is_defined else np.nan


def select_equal_size_sets(sets: pd.DataFrame) -> pd.DataFrame:
    return sets[sets["size"] == sets["n_genes"]]


def measure_agreement(sets: pd.DataFrame) -> pd.Series:
    """Return the rank correlations for one method on one study."""
    equal_size_sets = select_equal_size_sets(sets)
    return pd.Series(
        {
            "shared_sets": len(sets),
            "equal_sets": len(equal_size_sets),
            "all": compute_spearman(sets[1], sets["p"]),
            "equal_size": compute_spearman(equal_size_sets[1], equal_size_sets["p"]),
            "own_rerun": compute_spearman(equal_size_sets[1], equal_size_sets[2]),
            "their_floor": (equal_size_sets["p"] <= 0.001).mean()
            if equal_size_sets["p"].notna().any()
            else np.nan,
        }
    )


def compare_with_reruns(sets: pd.DataFrame) -> dict[str, Any]:
    """Compare the published run's correlation with our reruns to that between our reruns."""
    studies = [study for _, study in select_equal_size_sets(sets).groupby("dataset")]

    def compute_median_correlation(first: int | str, second: int | str) -> float:
        return np.nanmedian([compute_spearman(study[first], study[second]) for study in studies])

    runs = range(1, RERUN_COUNT + 1)
    published_correlation = np.mean([compute_median_correlation("p", run) for run in runs])
    rerun_correlations = [
        np.mean(
            [compute_median_correlation(reference_run, run) for run in runs if run != reference_run]
        )
        for reference_run in runs
    ]
    return {
        "their_run": published_correlation,
        "our_lowest_run": min(rerun_correlations),
        "our_median_run": np.median(rerun_correlations),
        "our_highest_run": max(rerun_correlations),
        "statistics": compute_median_correlation("statistic", "stat"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("directory", type=Path, help="the authors' results")
    parser.add_argument("--out", type=Path, default=Path("runs/published_2021"))
    arguments = parser.parse_args()
    tables = {}
    for compendium in INPUTS:
        published_results = load_published_results(compendium, arguments.directory)
        joined_results = compute_results(
            compendium, [*get_method_options(compendium)], 2, arguments.out
        ).join(published_results, how="inner")
        table = tables[compendium] = joined_results.groupby(["method", "dataset"]).apply(
            measure_agreement
        )
        by_method = table.groupby("method")
        medians = by_method.median().assign(studies=by_method["equal_size"].count())
        print(f"\n{compendium}, sets of equal size")
        print(table["equal_size"].unstack("method").round(2).to_string())
        print(f"\n{compendium}, medians over studies\n{medians.round(3).to_string()}")
        if discordant_methods := medians.index[medians["equal_size"] < MIN_CORRELATION].tolist():
            reruns = compute_results(
                compendium, discordant_methods, RERUN_COUNT, arguments.out
            ).join(published_results, how="inner")
            noise = {
                name: compare_with_reruns(method_results)
                for name, method_results in reruns.groupby("method")
            }
            print(f"\n{compendium}, against {RERUN_COUNT} reruns")
            print(pd.DataFrame(noise).T.round(3).to_string())
    pd.concat(tables, names=["compendium"]).to_csv(arguments.out / "agreement.tsv", sep="\t")


if __name__ == "__main__":
    main()
