"""The result of `advise`."""

from dataclasses import astuple, dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from benchbench.advice import summary
from benchbench.advice.performance import EFFECT_PATTERNS, NULL_SCENARIOS, TrialPlan
from benchbench.advice.verdicts import NULL_HYPOTHESES, MethodRecommendation, build_advice_table
from benchbench.model.audit import Audit
from benchbench.report.enrichment import Enrichment
from benchbench.report.pages.failures import count_failed

OUTPUT_FILES = (
    "report.html",
    "advice.tsv",
    "results.tsv",
    "power.tsv",
    "errors.tsv",
    "failures.tsv",
    "audit.tsv",
)
RESULT_COLUMNS = ["method", "set", "size", "statistic", "direction", "p_value", "fdr"]


@dataclass(frozen=True, eq=False, repr=False)
class Advice:
    """The result of `advise`. Print it for the recommendation.

    Attributes
    ----------
    found : dict of str to Enrichment
        Results of the recommended methods on the observed labels, by method label.
    failures : pandas.DataFrame
        The method runs that gave no result.
    folder : pathlib.Path or None
        Directory of the report, if one was written.
    """

    recommendations: list[MethodRecommendation]
    trials: TrialPlan
    found: dict[str, Enrichment]
    failures: pd.DataFrame
    audit: Audit
    seed: int
    folder: Path | None

    @property
    def table(self) -> pd.DataFrame:
        """The content of advice.tsv: a row for each method."""
        return build_advice_table(self.recommendations)

    @cached_property
    def results(self) -> pd.DataFrame:
        """The content of results.tsv: the tables of `found`, sorted by p-value."""
        tables = [result.table.sort_values(["p_value", "set"]) for result in self.found.values()]
        for label, table in zip(self.found, tables, strict=True):
            table.attrs = {}
            table.insert(0, "method", label)
        return pd.concat(tables or [pd.DataFrame(columns=RESULT_COLUMNS)], ignore_index=True)

    @property
    def recommended(self) -> dict[str, list[str]]:
        """The labels of the recommended methods, possibly none, for each null hypothesis."""
        methods = [item.method for item in self.recommendations if item.verdict == "recommended"]
        return {
            hypothesis: [method.label for method in methods if method.null_hypothesis == hypothesis]
            for hypothesis in NULL_HYPOTHESES
        }

    @property
    def power(self) -> pd.DataFrame:
        """The content of power.tsv: each method's power for each effect pattern."""
        rows = [
            (
                recommendation.method.label,
                pattern,
                *astuple(recommendation.method.estimate_power(pattern))[:2],
            )
            for recommendation in self.recommendations
            for pattern in EFFECT_PATTERNS
        ]
        return pd.DataFrame(rows, columns=["method", "shift", "power", "power_se"])

    @property
    def errors(self) -> pd.DataFrame:
        """The content of errors.tsv: each method's type I error and FDR in each null scenario."""
        rows = [
            (recommendation.method.label, NULL_SCENARIOS[null], metric, rate.value, rate.se, rate.n)
            for recommendation in self.recommendations
            for (null, metric), rate in recommendation.method.rates.items()
        ]
        return pd.DataFrame(rows, columns=["method", "trials", "metric", "value", "se", "n"])

    @property
    def failed_calls(self) -> int:
        return count_failed(self.failures)

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {"advice.tsv": self.table, "results.tsv": self.results, "power.tsv": self.power}
        tables["errors.tsv"] = self.errors
        return tables | ({"failures.tsv": self.failures} if len(self.failures) else {})

    def __repr__(self) -> str:
        summary_inputs = self.recommendations, self.trials
        sections = [
            summary.Section("Tried on your data", summary.describe_trials(*summary_inputs), [])
        ]
        sections += summary.build_recommendation_sections(self.recommendations)
        if counts := summary.summarise_discoveries(self.results):
            sections += [summary.Section("With the true labels", "", counts)]
        paragraphs = [*map(str, sections), str(summary.build_limitations_section(*summary_inputs))]
        if self.failed_calls:
            paragraphs += [
                f"{self.failed_calls:,} method runs failed; the table of failures has the errors."
            ]
        if self.folder is not None:
            names = ["report.html", *self.tables, "audit.tsv"]
            paragraphs += ["\n".join(f"  {self.folder / name}" for name in names)]
        return "\n\n".join(paragraphs)
