"""Time whole analyses, from files to a result, through Python, the command line and a YAML run.

python -m benchmarks.features
"""

import json
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from anndata import AnnData

import benchbench as bb
from benchmarks import cells
from benchmarks.interfaces import measure_cli
from benchmarks.timing import (
    format_duration,
    format_markdown_table,
    measure_once,
    restart_with_threads,
)
from benchmarks.workloads import simulate_workload

# Genes, samples, sets and cells.
SIZES = {"small": (3000, 12, 100, 2000), "large": (25_000, 120, 4000, 40_000)}
STUDY = {"expr": "expr.tsv", "samples": "samples.tsv", "sets": "sets.gmt"}
GROUPS = STUDY | {"group": "group", "case": "case"}
COVARIATES = STUDY | {"design": "~ batch + age + group", "contrast": "group"}
CELLS = {"expr": "cells.h5ad", "sets": "cells.json", "group": "group", "case": "case"}
# Each entry is (method, settings). YAML runs write no study page, and accept neither a gene list
# nor a result table.
ANALYSES = {
    "the default test": ("omnibus", GROUPS),
    "the same, with its page": ("omnibus", GROUPS | {"report": "page.html"}),
    "gsea": ("gsea", GROUPS),
    "roast": ("roast", GROUPS),
    "camera with covariates": ("camera", COVARIATES),
    "padog with covariates": ("padog", COVARIATES),
    "ulm on signed sets": ("ulm", GROUPS | {"sets": "signed.json"}),
    "a table of results": ("gsea_preranked", {"ranking": "limma.tsv", "sets": "sets.gmt"}),
    "its significant genes": ("ora", {"genes": "limma.tsv", "sets": "sets.gmt"}),
    "fry on summed cells": ("fry", CELLS | {"pseudobulk": "donor"}),
}


def write_study(directory, gene_count, sample_count, set_count):
    """Write counts in which half the genes of every 50th set have a fold change of 1.5."""
    workload = simulate_workload("", gene_count, sample_count, set_count)
    rng = np.random.default_rng(7)
    changed_genes = {
        gene for members in list(workload.sets.values())[::50] for gene in members[::2]
    }
    is_raised = np.outer(
        workload.expr.index.isin(changed_genes), workload.samples["group"] == "case"
    )
    means = 2 ** (workload.expr - 2) * 1.5**is_raised
    counts = pd.DataFrame(rng.poisson(means), means.index, means.columns)
    covariates = {
        "age": rng.normal(50, 10, sample_count).round(1),
        "batch": np.resize(list("abc"), sample_count),
    }
    workload = replace(workload, expr=counts, samples=workload.samples.assign(**covariates))
    workload.write(directory)
    signed_sets = {
        k: {gene: int(rng.choice([-1, 1])) for gene in v} for k, v in workload.sets.items()
    }
    (directory / "signed.json").write_text(json.dumps(signed_sets))
    table = bb.explore(
        counts, workload.samples, workload.sets, method="fry", **workload.design_settings
    ).genes
    names = ["AveExpr", "logFC", "t", "P.Value", "adj.P.Val", "B"]
    table.astype(float).set_axis(names, axis=1).to_csv(directory / "limma.tsv", sep="\t")


def write_cells(directory, cell_count, set_count):
    donors = np.arange(cell_count) % 10
    obs = {"donor": [f"d{n}" for n in donors], "group": np.where(donors < 5, "case", "control")}
    AnnData(
        cells.simulate_counts(cell_count, np.random.default_rng(8)),
        pd.DataFrame(obs, [f"cell{n}" for n in range(cell_count)]),
        pd.DataFrame(index=cells.GENES),
    ).write_h5ad(directory / "cells.h5ad")
    (directory / "cells.json").write_text(json.dumps(cells.simulate_gene_sets(set_count)))


def measure_interfaces(directory, name, method, settings):
    settings = {
        key: str(directory / value) if "." in value else value for key, value in settings.items()
    }
    function = partial(bb.enrich, method=method, jobs=1, **settings)
    function()
    arguments = [f"--{key}={value}" for key, value in settings.items()]
    arguments += ["--method", method, "--jobs", 1, "--out", directory / "out.tsv"]
    yield "Python", measure_once(function)[0]
    yield "command line", measure_cli("enrich", *arguments)[0]
    if "expr" in settings and "report" not in settings:
        config = {"source": {"files": settings}, "methods": [method], "permutations": "auto"}
        (path := directory / f"{name}.yaml").write_text(
            json.dumps(config | {"evaluators": ["significant_count"]})
        )
        yield "YAML run", measure_cli("run", path, "--jobs", 1, "--out", directory / name)[0]


def main():
    restart_with_threads(1)
    rows = {name: {"analysis": name} for name in ANALYSES}
    for size, (gene_count, sample_count, set_count, n_cells) in SIZES.items():
        with tempfile.TemporaryDirectory() as temporary_directory:
            write_study(directory := Path(temporary_directory), gene_count, sample_count, set_count)
            write_cells(directory, n_cells, set_count)
            for name, analysis in ANALYSES.items():
                timings = measure_interfaces(directory, name, *analysis)
                rows[name] |= {
                    f"{size}: {interface}": format_duration(seconds)
                    for interface, seconds in timings
                }
    print(format_markdown_table(list(rows.values())))


if __name__ == "__main__":
    main()
