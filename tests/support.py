"""Paths, skips and reference cases that several test files share."""

import shutil
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from benchbench.inference import method_run
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import configure_method
from benchbench.model.dataset import Dataset
from benchbench.model.design import Design
from benchbench.model.gene_sets import SetCollection

ROOT = Path(__file__).resolve().parents[1]
SHARED = ROOT.parent / "shared"
MIRROR = SHARED / "data" / "mirror"

# The default before limma 3.66, used by Debian's R and by the `expected` reference files.
LEGACY_VOOM_SPAN = 0.5

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the ../shared test data")
needs_r = pytest.mark.skipif(shutil.which("Rscript") is None, reason="needs R")


def run_test(method, data, sets, seed=0, **options):
    """Return a method's result table for a `Dataset` and `GeneSets`, in input order as in R."""
    result = method_run.run_method(
        configure_method(method, {"details": True, **options}),
        DatasetCache(data, sets, keep_order=True),
        lambda: np.random.default_rng(seed),
    )
    columns = {
        name: list(column) if column.ndim > 1 else column for name, column in result.columns.items()
    }
    if not result.by_set:
        return pd.DataFrame(columns)
    return pd.DataFrame({"size": sets.sizes, "note": "", **columns}, index=sets.names)


def compute_scores(method, data, sets, seed=0, **options):
    result, _ = method_run.compute_scores(
        configure_method(method, options),
        DatasetCache(data, sets, keep_order=True),
        lambda: np.random.default_rng(seed),
    )
    return pd.DataFrame(result.scores, index=result.names, columns=data.samples)


@dataclass
class Case:
    """A simulated input with the outputs of the R packages."""

    suite: str
    name: str

    @property
    def directory(self):
        suites = ROOT / "tests" if self.suite == "small" else SHARED
        return suites / "reference" / self.suite / self.name

    @cached_property
    def expr(self):
        return self.read_table("expr.tsv").astype(float)

    @cached_property
    def samples(self):
        return self.read_table("samples.tsv").loc[self.expr.columns]

    @cached_property
    def sets(self):
        rows = [line.split("\t") for line in (self.directory / "sets.gmt").read_text().splitlines()]
        return {row[0]: row[2:] for row in rows}

    @property
    def design(self):
        blocks = self.samples["block"].to_numpy() if "block" in self.samples else None
        return Design((self.samples["group"] == "case").to_numpy(), blocks)

    @cached_property
    def data(self):
        is_counts = self.name.startswith("counts")
        lengths = self.read_table("lengths.tsv").loc[self.expr.index] if is_counts else None
        return Dataset(
            self.expr.to_numpy(),
            self.expr.index,
            self.expr.columns,
            "counts" if is_counts else "log",
            self.design,
            lengths=lengths.iloc[:, 0].to_numpy(float) if is_counts else None,
        )

    @cached_property
    def gene_sets(self):
        return SetCollection.from_dict(self.sets).match(self.data.genes)

    def run_test(self, method, **options):
        options = {"voom_span": LEGACY_VOOM_SPAN, **options}
        return run_test(method, self.data, self.gene_sets, **options)

    def compute_scores(self, method, **options):
        return compute_scores(method, self.data, self.gene_sets, **options)

    def has_expected(self, name):
        return (self.directory / "expected" / f"{name}.tsv").exists()

    def read_table(self, file):
        return pd.read_csv(self.directory / file, sep="\t", index_col=0)

    def read_expected(self, name):
        return self.read_table(f"expected/{name}.tsv")

    def read_constant(self, name):
        return self.read_expected("constants").loc[name, "value"]

    def get_permutation_count(self, name):
        """Return the number of permutations that R used, or None if its result is exact."""
        index = pd.read_csv(self.directory.parent / "index.tsv", sep="\t").set_index(
            ["case", "file"]
        )
        count = index.loc[(self.name, f"expected/{name}.tsv"), "permutations"]
        return None if np.isnan(count) else int(count)


def parametrize_cases(*names):
    """Return pytest parameters for these cases in the small and the medium suite."""
    return [
        pytest.param(Case(suite, name), id=f"{suite}-{name}", marks=marks)
        for suite, marks in [("small", ()), ("medium", needs_shared)]
        for name in names
    ]


def assert_monte_carlo_agreement(actual, expected, actual_resamples, expected_resamples):
    """Assert that two estimates of the same p-values differ by less than four standard errors."""
    actual, expected = np.asarray(actual), np.asarray(expected)
    pooled = (actual * actual_resamples + expected * expected_resamples) / (
        actual_resamples + expected_resamples
    )
    error = np.sqrt(pooled * (1 - pooled) * (1 / actual_resamples + 1 / expected_resamples))
    np.testing.assert_array_less(
        abs(actual - expected), 4 * error + 2 / min(actual_resamples, expected_resamples)
    )


def get_public_file(name):
    """Return the path of a shared data file from its id in the manifest."""
    manifest = pd.read_csv(SHARED / "data" / "manifest.tsv", sep="\t", index_col="id")
    return SHARED / "data" / manifest.loc[name, "path"]


def draw_random_sets(genes, count, rng, sizes=(10, 100)):
    genes = np.asarray(genes, dtype=object)
    return {
        f"random{k}": list(rng.choice(genes, rng.integers(*sizes), replace=False))
        for k in range(count)
    }


def make_frames(values, case):
    """Return an expression table and a sample table with the groups `a` and `b`."""
    samples = [f"s{j}" for j in range(values.shape[1])]
    expr = pd.DataFrame(values, [f"g{i}" for i in range(len(values))], samples)
    return expr, pd.DataFrame({"group": np.where(case, "b", "a")}, samples)
