"""Measure `ora` and `corrected_ora` on gene lists from real studies, for docs/gene-lists.md.

Run `python scripts/measure_gene_list_tests.py`. Each test receives only the list and its universe,
and `corrected_ora` excludes the study's fold from its references. The output gives percentages, as
the mean over studies and its standard error.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from benchbench.catalogues.compendia import find_compendium
from benchbench.catalogues.gene_tables import load_gene_lengths
from benchbench.genewise.adjust import adjust_benjamini_hochberg
from benchbench.inference.dataset_cache import DatasetCache, TransformedData
from benchbench.io.study.read_depth import find_expressed_genes
from benchbench.methods.corrected_ora import corrected_ora
from benchbench.methods.ora import ora
from benchbench.model.arrays import Mask, Vector
from benchbench.model.audit import Audit
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.gene_sets import GeneSets
from benchbench.model.trial import DEFAULT_MAX_SIZE, DEFAULT_MIN_SIZE, Trial
from benchbench.resampling.permuted_labels import (
    count_null_permutations,
    sample_distinct_permutations,
)
from benchbench.sources.compendium import compendium

SHUFFLE_COUNT = 10
TOP_COUNT = 200
RANDOM_SET_COUNT, RANDOM_SET_SIZE = 50, 150
NULL_DATASETS = {
    "geo2kegg": """
        GSE1297 GSE14762 GSE14924_CD4 GSE14924_CD8 GSE16759 GSE19420 GSE19728 GSE20153 GSE20291
        GSE21354 GSE22780 GSE24739_G0 GSE30153 GSE3467 GSE3585 GSE38666_stroma GSE4107 GSE5281_EC
        GSE5281_HIP GSE6956AA GSE6956C GSE7305
    """,
    "tcga_counts": "BLCA COAD HNSC KICH LIHC LUAD LUSC PRAD READ THCA UCEC",
}

type Row = dict[str, Any]


def load_trial(catalogue: str, name: str, sets: str | None) -> Trial:
    trial = compendium({"dataset": name}, Audit(), catalogue=catalogue, sets=sets)
    if trial.data.scale == "counts":
        trial = trial.take_genes(find_expressed_genes(trial.data)[0])
    is_tested = trial.sets.is_size_between(DEFAULT_MIN_SIZE, DEFAULT_MAX_SIZE)
    return trial.take_sets(np.flatnonzero(is_tested))


def select_lists(inputs: TransformedData) -> dict[str, Mask]:
    t, (p_value, fdr) = inputs.ranking, inputs.significance
    return {
        f"top {TOP_COUNT}": abs(t) >= np.sort(abs(t))[-TOP_COUNT],
        f"top {TOP_COUNT} up": t >= np.sort(t)[-TOP_COUNT],
        "p < 0.01": p_value < 0.01,
        "FDR < 0.05": fdr < 0.05,
    }


def run_tests(
    inputs: TransformedData, rule: str, sets: GeneSets, with_unknown_ids: bool = False
) -> Iterator[tuple[str, Vector]]:
    data, p_value = inputs.data, 1.0 - select_lists(inputs)[rule]
    gene_list = Dataset(
        np.column_stack([p_value, p_value]),
        data.genes,
        ["p_value", "fdr"],
        "significance",
        fold=data.fold,
    )
    yield "ora", ora((p_value, p_value), sets).p_value
    yield "corrected_ora", corrected_ora((p_value, p_value), gene_list, sets).p_value
    if with_unknown_ids:
        gene_list = replace(gene_list, genes="unknown_" + data.genes)
        yield "unknown ids", corrected_ora((p_value, p_value), gene_list, sets).p_value


def summarise_errors(p_value: Vector, **keys: str) -> Iterator[Row]:
    yield keys | {"metric": "p < 0.05", "value": np.mean(p_value < 0.05)}
    yield keys | {
        "metric": "any FDR < 0.05",
        "value": adjust_benjamini_hochberg(p_value).min() < 0.05,
    }


def measure_shuffles(trial: Trial, rng: np.random.Generator) -> Iterator[Row]:
    design, cache = trial.data.require_design(), None
    shuffle_count = min(SHUFFLE_COUNT, count_null_permutations(design))
    for case in sample_distinct_permutations(design, shuffle_count, rng):
        data = trial.data.with_outcome(Design(case, design.blocks), None)
        cache = DatasetCache(data, trial.sets, previous=cache)
        inputs = cache.get_transformed_data("voom", blind=False)
        for rule in (f"top {TOP_COUNT}", f"top {TOP_COUNT} up", "p < 0.01"):
            is_top_list = rule == f"top {TOP_COUNT}"
            for method, p_value in run_tests(inputs, rule, inputs.sets, is_top_list):
                yield from summarise_errors(p_value, scenario="shuffled", rule=rule, method=method)


def measure_random_sets(trial: Trial, rng: np.random.Generator) -> Iterator[Row]:
    inputs = DatasetCache(trial.data, trial.sets).get_transformed_data("voom", blind=False)
    data = inputs.data
    covariates = {
        "long genes": load_gene_lengths().reindex(data.genes).fillna(0).to_numpy(),
        "highly expressed": data.values.mean(axis=1),
    }
    names = np.array([f"set{index}" for index in range(RANDOM_SET_COUNT)], dtype=object)
    for scenario, values in covariates.items():
        top_fifth = np.argsort(values)[-values.size // 5 :]
        rows = np.concatenate(
            [rng.choice(top_fifth, RANDOM_SET_SIZE, replace=False) for _ in names]
        )
        sets = GeneSets.from_pairs(
            names, np.arange(rows.size) // RANDOM_SET_SIZE, rows, data.n_genes
        )
        for rule in (f"top {TOP_COUNT}", "p < 0.01"):
            for method, p_value in run_tests(inputs, rule, sets):
                yield from summarise_errors(p_value, scenario=scenario, rule=rule, method=method)


def measure_power(trial: Trial) -> Iterator[Row]:
    inputs = DatasetCache(trial.data, trial.sets).get_transformed_data("voom", blind=False)
    is_target = trial.truth["target"] == 1
    for rule in (f"top {TOP_COUNT}", "p < 0.01", "FDR < 0.05"):
        for method, p_value in run_tests(inputs, rule, inputs.sets):
            keys = {"scenario": "perturbed", "rule": rule, "method": method}
            is_discovery = adjust_benjamini_hochberg(p_value) < 0.05
            metrics = {
                "target p < 0.05": p_value[is_target].min() < 0.05,
                "target FDR < 0.05": is_discovery[is_target].any(),
                "target first": p_value[is_target].min() < p_value[~is_target].min(),
                "others FDR < 0.05": is_discovery[~is_target].mean(),
            }
            yield from (keys | {"metric": name, "value": value} for name, value in metrics.items())


def main() -> None:
    rng, rows = np.random.default_rng(0), list[Row]()
    for catalogue, names in NULL_DATASETS.items():
        for name in names.split():
            trial = load_trial(catalogue, name, "hallmark_2026")
            results = [*measure_shuffles(trial, rng), *measure_random_sets(trial, rng)]
            rows += [row | {"study": trial.about["study"]} for row in results]
    for entry in find_compendium("pathway_perturbation").select_entries(half="tuning"):
        trial = load_trial("pathway_perturbation", entry.name, None)
        rows += [row | {"study": trial.about["study"]} for row in measure_power(trial)]
    keys = ["scenario", "rule", "metric", "method"]
    table = pd.DataFrame(rows).astype({"value": float})
    study_means = 100 * table.groupby([*keys, "study"], sort=False)["value"].mean()
    summary = study_means.groupby(keys, sort=False).agg(["mean", "sem", "max", "size"])
    summary["trials"] = table.groupby(keys).size()
    print(summary.rename(columns={"size": "studies"}).round(1).to_string())


if __name__ == "__main__":
    main()
