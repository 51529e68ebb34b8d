"""Comparisons with the R packages' outputs, as data: tests assert them, and the docs list them."""

from collections.abc import Callable
from dataclasses import dataclass, field
from importlib import import_module

import numpy as np

from tests.support import ROOT

CASES = ("array", "paired", "counts", "counts_paired")


@dataclass(frozen=True)
class Comparison:
    """One of our methods against one reference file, in every case that has the file.

    exact: columns that must agree to `tolerance`, relative (absolute below 0.01, where a value
        crosses 0; p-values stay relative). A name, or a pair of ours and R's. None for a table of
        scores.
    random: columns of p-values that must agree within Monte Carlo error. Where R enumerated all
        permutations, ours may instead exceed R's by `tied_permutations` of them.
    same_sign: only about half of the permutations count, as for GSEA.
    run: `run(case)` replaces the method run, for options that depend on the case.
    adjust: `adjust(actual, expected)` converts our result to R's convention, such as PLAGE's sign.
    """

    method: str
    file: str
    options: dict = field(default_factory=dict)
    exact: tuple | None = ("statistic", "p_value")
    random: tuple = ()
    tolerance: float = 1e-6
    permutations: int = 4999
    same_sign: bool = False
    tied_permutations: int = 2
    cases: tuple = CASES
    run: Callable | None = None
    adjust: Callable | None = None

    def measure(self, case):
        """Return the largest exact difference, and the largest random one relative to its bound."""
        expected = case.read_expected(self.file)
        if self.run:
            actual = self.run(case)
        elif self.exact is None:
            actual = case.compute_scores(self.method, **self.options)
        else:
            actual = case.run_test(self.method, permutations=self.permutations, **self.options)
        actual = actual.loc[expected.index]
        actual = self.adjust(actual, expected) if self.adjust else actual
        exact_differences = [
            _compute_max_relative_difference(
                actual[actual_column],
                expected[expected_column],
                0 if expected_column.startswith("p_") else 0.01,
            )
            for actual_column, expected_column in _pair_columns(
                expected.columns if self.exact is None else self.exact
            )
        ]
        bound_fractions = [
            self._compute_bound_fraction(
                case, actual[actual_column].to_numpy(), expected[expected_column].to_numpy()
            )
            for actual_column, expected_column in _pair_columns(self.random)
        ]
        return np.max(exact_differences, initial=0), np.max(bound_fractions, initial=0)

    def _compute_bound_fraction(self, case, actual, expected):
        from benchbench.resampling.permuted_labels import count_permutations

        expected_resamples = case.get_permutation_count(self.file)
        actual_resamples = self.permutations
        if expected_resamples is None:
            permutation_count = count_permutations(case.design)
            if permutation_count <= actual_resamples + 1:
                return np.max(
                    abs(actual - expected) * permutation_count / (self.tied_permutations + 1)
                )
            expected_resamples = permutation_count
        if self.same_sign:
            expected_resamples, actual_resamples = expected_resamples / 2, actual_resamples / 2
        pooled_p = (actual * actual_resamples + expected * expected_resamples) / (
            actual_resamples + expected_resamples
        )
        error = np.sqrt(pooled_p * (1 - pooled_p) * (1 / actual_resamples + 1 / expected_resamples))
        return np.max(
            abs(actual - expected) / (4 * error + 2 / min(actual_resamples, expected_resamples))
        )


def load_comparisons():
    files = sorted((ROOT / "tests" / "methods").glob("agreement_*.py"))
    return [
        comparison
        for file in files
        for comparison in import_module(f"tests.methods.{file.stem}").COMPARISONS
    ]


def _pair_columns(columns):
    return [(column, column) if isinstance(column, str) else column for column in columns]


def _compute_max_relative_difference(actual, expected, min_denominator):
    actual, expected = actual.to_numpy(float), expected.to_numpy(float)
    return np.max(abs(actual - expected) / np.maximum(abs(expected), max(min_denominator, 1e-300)))
