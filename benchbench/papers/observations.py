"""Select a claim's observations from a run's tables, and compute estimates from them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from benchbench.engine.evaluate.rules import Estimate
from benchbench.model.arrays import Indices, Vector
from benchbench.model.errors import InputError, format_examples, format_suggestion
from benchbench.papers.claim import Selection
from benchbench.report.published import match_value, select_rows
from benchbench.resampling.standard_errors import compute_clustered_mean

_N_RESAMPLES = 500
_MIN_PROMINENCE = 0.05
_SUMMARIES: dict[str, Callable[[Vector], Any]] = {
    "mean": np.mean,
    "median": np.median,
    "sd": lambda values: np.std(values, ddof=1) if values.size > 1 else np.nan,
    "min": np.min,
    "max": np.max,
}


@dataclass(frozen=True, eq=False)
class Observations:
    """Values, each labelled with its sampling unit. `units_are_studies`: the units are datasets."""

    values: Vector
    units: pd.Index
    summary: str
    units_are_studies: bool = False

    def estimate(self) -> Estimate:
        codes, units = pd.factorize(self.units)
        if self.summary == "count":
            return Estimate(len(units), 0.0, len(units))
        if self.summary == "mean":
            return Estimate(*compute_clustered_mean(self.values, codes))
        if len(units) < 2:
            se = np.nan
        elif self.summary in ("min", "max"):
            se = _estimate_maximum_se(self.values if self.summary == "max" else -self.values)
        else:
            se = float(np.std(self._bootstrap_summary(codes, len(units)), ddof=1))
        return Estimate(self._value, float(se), len(units))

    def subtract(self, other: Observations) -> Estimate:
        """Estimate the difference, paired on shared units and independent otherwise."""
        n = min(self.units.nunique(), other.units.nunique())
        is_extreme = {self.summary, other.summary} & {"min", "max"} and not self.units_are_studies
        if n < 2 or is_extreme or "count" in (self.summary, other.summary):
            return self.estimate().subtract(other.estimate())
        codes, units = pd.factorize(self.units.append(other.units))
        codes_self, codes_other = np.split(codes, [self.values.size])
        unit_count = len(units)
        if self.summary == other.summary == "mean":
            influence = self._compute_influence(codes_self, unit_count) - other._compute_influence(
                codes_other, unit_count
            )
            se = np.sqrt((influence**2).sum() * n / (n - 1))
        else:
            se = np.nanstd(
                self._bootstrap_summary(codes_self, unit_count)
                - other._bootstrap_summary(codes_other, unit_count),
                ddof=1,
            )
        return Estimate(self._value - other._value, float(se), n)

    @property
    def _value(self) -> float:
        return float(_SUMMARIES[self.summary](self.values))

    def _compute_influence(self, codes: Indices, unit_count: int) -> Vector:
        return np.bincount(codes, self.values - self.values.mean(), unit_count) / self.values.size

    def _bootstrap_summary(self, codes: Indices, unit_count: int) -> Vector:
        """Return the summary in each bootstrap of the units. Equal unit counts share resamples."""
        weights = np.random.default_rng(0).multinomial(
            unit_count, np.full(unit_count, 1 / unit_count), _N_RESAMPLES
        )
        resamples = (np.repeat(self.values, repeats[codes]) for repeats in weights)
        return np.array(
            [_SUMMARIES[self.summary](values) if values.size else np.nan for values in resamples]
        )


def _estimate_maximum_se(values: Vector) -> float:
    """Return the Gumbel sd at the upper tail's scale. The bootstrap is invalid for a maximum."""
    upper_tail = np.sort(values)[-min(10, max(values.size // 4, 1)) - 1 :]
    return float((upper_tail[1:].mean() - upper_tail[0]) * np.pi / np.sqrt(6))


class ItemResults:
    """An item's `estimates` (a row per estimate) and `values` (a row per trial and metric)."""

    def __init__(self, estimates: pd.DataFrame, values: pd.DataFrame) -> None:
        self._estimates, self._values = estimates, values

    def is_partial(self, where: Selection) -> bool:
        """Return whether the selected experiments lack datasets, unless `where` names one.

        A named dataset must be present in the results.
        """
        rows = self._estimates
        name = where.get("dataset")
        dataset_columns = (table["dataset"] for table in (rows, self._values) if "dataset" in table)
        if isinstance(name, str) and any(
            match_value(column, name).any() for column in dataset_columns
        ):
            return False
        rows = select_rows(
            rows, {k: v for k, v in where.items() if k == "experiment" and k in rows}
        )
        return "coverage" in rows and bool(rows["coverage"].notna().any())

    def pair_with_authors(self, path: str) -> tuple[ItemResults, ItemResults]:
        """Return this run's values and the authors', restricted to the studies that both have."""
        our_values, author_values = self._values, pd.read_csv(path, sep="\t", comment="#")
        keys = [name for name in author_values if name in our_values and name != "value"]
        if "dataset" not in keys:
            raise InputError(
                "`authors` needs the column `dataset`, both in its file and in the run's "
                "per-trial values."
            )
        dtypes = dict.fromkeys(keys, str)
        author_values = author_values[[*keys, "value"]].dropna().astype(dtypes)
        shared_rows = our_values.astype(dtypes).merge(
            author_values, on=keys, suffixes=("", "_authors")
        )
        author_values = shared_rows.assign(value=shared_rows["value_authors"])
        return ItemResults(shared_rows, shared_rows), ItemResults(author_values, author_values)

    def select_rows(self, selection: Selection) -> pd.DataFrame:
        """Return the matching per-trial values, or else the estimates (with a column `se`)."""
        conditions = {key: value for key, value in selection.items() if key != "summary"}
        if "metric" not in conditions:
            raise InputError("the claim has no `metric`.")
        if conditions.keys() <= {*self._values} and len(
            rows := select_rows(self._values, conditions)
        ):
            return rows
        tables = [self._values, self._estimates]
        for key, value in conditions.items():
            columns = [table[key] for table in tables if key in table]
            if not columns:
                column_names = {name for table in tables for name in table}
                raise InputError(
                    f"the results have no column {key!r}. {format_suggestion(key, column_names)}"
                )
            if not any(match_value(column, value).any() for column in columns):
                available_values = format_examples(columns[-1].dropna().unique(), 12)
                raise InputError(f"no result has {key}={value}. There are: {available_values}.")
        if conditions.keys() <= {*self._estimates} and len(
            rows := select_rows(self._estimates, conditions)
        ):
            return rows
        raise InputError(f"no result has {format_selection(conditions)}.")

    def list_levels(self, selection: Selection, columns: Sequence[str]) -> list[Selection]:
        """Return the distinct combinations of `columns` in the selected rows."""
        rows = self.select_rows(selection)
        if missing_columns := set(columns).difference(rows):
            name = min(missing_columns)
            raise InputError(
                f"the results have no column {name!r}. {format_suggestion(name, rows)}"
            )
        levels = rows[list(columns)].dropna(how="all").drop_duplicates()
        if levels.empty:
            raise InputError(
                f"the results for {format_selection(selection)} have no {format_examples(columns)}."
            )
        return [dict(row.dropna()) for _, row in levels.astype(object).iterrows()]

    def get_observations(
        self, selection: Selection, units: str = "", times: float = 1
    ) -> Observations | Estimate:
        """Return the selected observations, or their estimate if only that is stored."""
        rows = self.select_rows(selection)
        summary = selection.get("summary", "mean")
        if summary not in (summaries := [*_SUMMARIES, "count", "modes"]):
            raise InputError(
                f"there is no summary {summary!r}. {format_suggestion(summary, summaries)}"
            )
        if summary == "modes":
            return _count_modes(self.get_histogram(selection))
        if units and units not in rows:
            raise InputError(
                f"`units` must be a column of the results, got {units!r}. "
                f"{format_suggestion(units, rows)}"
            )
        if units or "se" not in rows:
            return _build_observations(rows, summary, units, times)
        if summary != "mean":
            raise InputError(
                f"`summary: {summary}` needs `units`, because this metric has no per-trial values."
            )
        # The pooled estimates' correlation is unknown, so use the upper bound: their mean se.
        value, se = times * rows[["value", "se"]].mean(skipna=False)
        return Estimate(value, se, int(rows["n"].min()))

    def get_histogram(self, selection: Selection) -> pd.DataFrame:
        rows = self.select_rows(selection)
        if "bin" not in rows or rows["bin"].isna().any() or rows["bin"].duplicated().any():
            raise InputError(
                "a claim about a shape needs exactly one histogram: narrow `where`, or use `each`."
            )
        return rows.sort_values("bin")


def as_estimate(observed: Observations | Estimate) -> Estimate:
    return observed.estimate() if isinstance(observed, Observations) else observed


def _build_observations(
    rows: pd.DataFrame, summary: str, units: str, times: float
) -> Observations | Estimate:
    rows = rows[rows["value"].notna()]
    if rows.empty:
        return Estimate(np.nan, np.nan, 0)
    units_are_studies = not units and "dataset" in rows and rows["dataset"].nunique() > 1
    names = rows[units or ("dataset" if units_are_studies or "unit" not in rows else "unit")]
    values = times * rows["value"].to_numpy(float)
    return Observations(values, pd.Index(names.to_numpy(object)), summary, units_are_studies)


def format_selection(selection: Mapping[str, Any]) -> str:
    return ", ".join(f"{key}={value}" for key, value in selection.items())


def _count_modes(histogram: pd.DataFrame) -> Estimate:
    """Count peaks with a prominence of 5% of the maximum; the se counts those within noise."""
    from scipy.signal import find_peaks

    heights, errors = (np.pad(histogram[name].to_numpy(float), 1) for name in ("value", "se"))
    peaks, properties = find_peaks(heights, prominence=_MIN_PROMINENCE * heights.max())
    significant_count = int((properties["prominences"] > 3 * np.sqrt(2) * errors[peaks]).sum())
    return Estimate(peaks.size, float(peaks.size - significant_count), int(histogram["n"].min()))
