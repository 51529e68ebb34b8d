"""Benchmark inputs in user-facing form: data frames and lists with string ids."""

from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from benchbench.catalogues.compendia import load_catalogue_study
from benchbench.catalogues.named_collections import load_named_sets
from benchbench.genewise.moderated import fit_moderated_model
from benchbench.model.design import Design


@dataclass(frozen=True, eq=False)
class Workload:
    """An expression matrix, sample table and gene sets to time a method on.

    sets: the sets with 5 to 500 measured genes; their unmeasured genes are still listed.
    formula: a design formula and the name of its last column, which is tested.
    """

    name: str
    expr: pd.DataFrame
    samples: pd.DataFrame
    sets: dict
    scale: str = "log"
    permutations: int = 1000
    formula: tuple | None = None

    @cached_property
    def design(self):
        return Design(self.samples["group"] == "case", self.samples.get("block"))

    @cached_property
    def ranking(self):
        return pd.Series(fit_moderated_model(self.expr.to_numpy(), self.design).t, self.expr.index)

    @property
    def design_settings(self):
        if self.formula:
            return {"design": self.formula[0], "contrast": self.formula[1]}
        block = {"block": "block"} if "block" in self.samples else {}
        return {"group": "group", "case": "case", **block}

    @cached_property
    def weighted_sets(self):
        """The sets with one weight per gene, as limma requires. r_peers.R uses the same weights."""
        weights = dict(zip(self.expr.index, np.resize([1, -1, 2], len(self.expr)), strict=True))
        return {k: {gene: weights.get(gene, 1) for gene in v} for k, v in self.sets.items()}

    def describe(self):
        genes = set(self.expr.index)
        member_count = sum(len(genes.intersection(set_genes)) for set_genes in self.sets.values())
        size = f"{len(self.expr):,} × {self.expr.shape[1]:,}"
        return {
            "genes × samples": size,
            "sets": f"{len(self.sets):,}",
            "memberships": f"{member_count:,}",
        }

    def get_axis_length(self, axis):
        lengths = {"genes": len(self.expr), "samples": self.expr.shape[1], "sets": len(self.sets)}
        return lengths.get(axis, self.permutations)

    def subset(self, axis, length):
        """Return a copy with `axis` (permutations, genes, samples or sets) cut to `length`."""
        if length == self.get_axis_length(axis):
            return self
        if axis == "permutations":
            return replace(self, permutations=length)
        if axis == "samples":
            return replace(self, expr=self.expr.iloc[:, :length], samples=self.samples[:length])
        if axis == "sets":
            return replace(self, sets=dict(list(self.sets.items())[:length]))
        expr = self.expr.sample(length, random_state=0)
        return replace(self, expr=expr, sets=_filter_sets_by_size(self.sets, expr.index))

    def write(self, directory):
        """Write the input files of the command line."""
        self.expr.to_csv(directory / "expr.tsv", sep="\t", index_label="gene")
        self.samples.to_csv(directory / "samples.tsv", sep="\t", index_label="sample")
        self.write_sets(directory)

    def write_sets(self, directory):
        lines = ("\t".join([name, "na", *genes]) + "\n" for name, genes in self.sets.items())
        (directory / "sets.gmt").write_text("".join(lines))


def load_real_workload(name, catalogue, dataset, collection):
    data = load_catalogue_study(catalogue, dataset).data
    expr = pd.DataFrame(data.values.copy(), data.genes, data.samples)
    samples = pd.DataFrame({"group": np.where(data.design.case, "case", "control")}, data.samples)
    if data.design.blocks is not None:
        samples["block"] = [f"pair{block:04}" for block in data.design.blocks]
    if catalogue == "mammary":
        samples = data.sample_table.set_axis(data.samples)
    source_sets = load_named_sets(collection)
    bounds = zip(source_sets.names, pairwise(source_sets.offsets), strict=True)
    sets = {set_name: source_sets.ids[start:stop].tolist() for set_name, (start, stop) in bounds}
    return Workload(name, expr, samples, _filter_sets_by_size(sets, expr.index), data.scale)


def simulate_workload(name, gene_count, sample_count, set_count, max_size=500):
    """Simulate independent normal genes, and sets with a GO-like size distribution."""
    rng = np.random.default_rng(0)
    ids = np.array([f"g{number}" for number in range(gene_count)], dtype=object)
    values = rng.standard_normal((gene_count, sample_count))
    values *= rng.uniform(0.2, 1, (gene_count, 1))
    values += rng.normal(8, 1.5, (gene_count, 1))
    expr = pd.DataFrame(values, ids, [f"s{number}" for number in range(sample_count)], copy=False)
    groups = pd.DataFrame({"group": np.resize(["control", "case"], sample_count)}, expr.columns)
    sizes = 5 * (max_size / 5) ** (rng.random(set_count) ** 2)
    members = [ids[rng.choice(gene_count, int(size), replace=False)].tolist() for size in sizes]
    return Workload(
        name, expr, groups, {f"set{n}": set_genes for n, set_genes in enumerate(members)}
    )


@cache
def get_workload(name):
    if name == "small":
        return simulate_workload(name, 1000, 20, 50, max_size=100)
    if name == "large":
        return simulate_workload(name, 20_000, 1000, 10_000)
    if name == "1000 sets":
        return simulate_workload(name, 20_000, 100, 1000)
    if name == "trait":
        base = simulate_workload(name, 15_000, 40, 1000)
        rng = np.random.default_rng(1)
        covariates = {"age": rng.normal(50, 10, 40), "trait": rng.normal(size=40)}
        formula = "~ group + age + trait", "trait"
        return replace(base, samples=base.samples.assign(**covariates), formula=formula)
    if name == "mammary":
        formula = "~ CellType * Status", "CellTypeluminal:Statusvirgin"
        return replace(load_real_workload(name, name, None, "hallmark_mouse"), formula=formula)
    if name == "HIP 300":
        full_workload = get_workload("HIP all")
        set_names = np.random.default_rng(0).choice(list(full_workload.sets), 300, replace=False)
        return replace(
            full_workload,
            name=name,
            sets={set_name: full_workload.sets[set_name] for set_name in set_names.tolist()},
        )
    return load_real_workload(name, *_REAL_DATASETS[name])


_REAL_DATASETS = {
    "HIP all": ("geo2kegg", "GSE5281_HIP", "go_bp"),
    "LUAD": ("tcga_counts", "LUAD", "kegg_2018"),
    "GSE1297": ("geo2kegg", "GSE1297", "kegg_2017"),
    "READ": ("tcga_counts", "READ", "kegg_2018"),
    "leukemia": ("leukemia", None, "c2_v5"),
}


def _filter_sets_by_size(sets, genes):
    measured_genes = set(genes)
    return {
        name: members
        for name, members in sets.items()
        if 5 <= len(measured_genes.intersection(members)) <= 500
    }
