"""Format a run's metrics for the terminal."""

import math
from collections.abc import Iterator

import pandas as pd

from benchbench.engine.config.experiment import TRIAL_COUNT_METRICS

_MAX_ROWS = 40
_MAX_COLUMNS = 5


def format_estimate(value: float, se: float) -> str:
    """Return `value ± se`, rounded to the second significant digit of `se`."""
    if not math.isfinite(value):
        return "NA" if math.isnan(value) else str(value)
    if math.isinf(se):
        return f"{value:.4g} ± inf"
    if not se > 1e-12 * abs(value):
        return f"{value:.4g}" if abs(value) < 1e4 else f"{value:,.0f}"
    digits = min(max(1 - math.floor(math.log10(se)), 0), 6)
    return f"{value:.{digits}f} ± {se:.{digits}f}"


def format_metrics_summary(metrics: pd.DataFrame, settings: list[str]) -> str:
    parts = (
        metrics.groupby("experiment", observed=True, sort=False)
        if "experiment" in settings
        else [("", metrics)]
    )
    sections = []
    for name, rows in parts:
        experiment_settings = [
            setting
            for setting in settings
            if setting not in ("experiment", "coverage") and rows[setting].notna().any()
        ]
        sections += [f"== {name} =="] if name else []
        sections += _iter_text_tables(rows, experiment_settings)
    return "\n\n".join(sections)


def _iter_text_tables(metrics: pd.DataFrame, settings: list[str]) -> Iterator[str]:
    """Yield tables with a column per method (for settings and few methods) or per metric."""
    fields = metrics[[*settings, "method", "metric"]].astype(object).map(str)
    fields["text"] = [
        f"{value:.0f} of {n}" if metric in TRIAL_COUNT_METRICS else format_estimate(value, se)
        for metric, value, se, n in metrics[["metric", "value", "se", "n"]].itertuples(index=False)
    ]
    if settings and fields["method"].nunique() <= _MAX_COLUMNS:
        for metric, rows in fields.groupby("metric", sort=False):
            yield f"{metric}\n{_format_wide_table(rows, settings, 'method')}"
        return
    names = fields["metric"].unique()
    for start in range(0, names.size, _MAX_COLUMNS - 1):
        rows = fields[fields["metric"].isin(names[start : start + _MAX_COLUMNS - 1])]
        yield _format_wide_table(rows, [*settings, "method"], "metric")


def _format_wide_table(fields: pd.DataFrame, index: list[str], column_key: str) -> str:
    table = fields.pivot_table("text", index, column_key, aggfunc="first", sort=False).fillna("")
    first_rows = table.head(_MAX_ROWS).reset_index(allow_duplicates=True)
    text = first_rows.to_string(
        index=False, col_space=[len(str(name)) + 1 for name in first_rows.columns]
    )
    hidden_count = len(table) - _MAX_ROWS
    return (
        f"{text}\n... and {hidden_count:,} more rows in metrics.tsv" if hidden_count > 0 else text
    )
