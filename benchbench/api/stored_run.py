"""Read the tables and figures of a finished run."""

import logging
from functools import cached_property
from os import PathLike
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import pandas as pd

from benchbench.api.stored_config import PluginFiles, open_stored_config
from benchbench.engine.config.validation import check_outputs
from benchbench.engine.evaluate.averages import METRIC_COLUMNS
from benchbench.engine.store.long_table import read_results
from benchbench.engine.store.run_directory import RunDirectory
from benchbench.model.errors import InputError, format_suggestion
from benchbench.report.drawing import draw_figures
from benchbench.report.pages.failures import count_failed
from benchbench.report.pages.notebook import render_notebook_html
from benchbench.report.pages.summary import format_metrics_summary
from benchbench.report.run_tables import RunTables
from benchbench.report.unavailable_plugins import is_available

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_log = logging.getLogger("benchbench")


class Run:
    """The tables and figures of a finished run.

    Parameters
    ----------
    folder : str or path
        Run directory.
    plugins : sequence of str or path, default=()
        Plugin files that `figures` may run, besides those of the working directory's project.

    Examples
    --------
    >>> import benchbench as bb
    >>> config = {
    ...     "source": "linear_additive", "replicates": 5,
    ...     "methods": ["fry"], "evaluators": ["power"], "figures": [],
    ... }
    >>> _ = bb.run(config, out="runs/example", jobs=1, quiet=True)
    >>> bb.Run("runs/example").metrics.columns.tolist()
    ['method', 'metric', 'value', 'se', 'n']
    """

    def __init__(self, folder: str | PathLike[str], *, plugins: PluginFiles = ()) -> None:
        self.folder = Path(folder)
        self._plugins = plugins
        self._directory = RunDirectory(self.folder)
        self._directory.require_run()
        if not self.manifest.get("finished"):
            raise InputError(f"the run in {self.folder} has not finished. Run it again to resume.")

    @property
    def manifest(self) -> dict[str, Any]:
        return self._directory.manifest

    @property
    def settings(self) -> list[str]:
        """The names of the columns that metrics are reported by."""
        return self.manifest["settings"]

    @cached_property
    def estimates(self) -> pd.DataFrame:
        """The rows of `metrics`, and those with further columns, such as the points of a curve."""
        return _convert_categoricals(
            pd.read_parquet(self._directory.get_verified_path("tables/metrics.parquet"))
        )

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """The content of metrics.tsv: the settings, then `method metric value se n`."""
        columns = [*self.settings, *METRIC_COLUMNS]
        is_detail = self.estimates.drop(columns=columns).notna().any(axis=1)
        return self.estimates.loc[~is_detail, columns]

    @cached_property
    def values(self) -> pd.DataFrame:
        """The per-trial values of the metrics that are means over trials."""
        return pd.read_parquet(self._directory.get_verified_path("tables/values.parquet"))

    @cached_property
    def differences(self) -> pd.DataFrame:
        """The paired difference of each pair of methods, with a 95% confidence interval."""
        return self._read_table("differences.tsv")

    @cached_property
    def failures(self) -> pd.DataFrame:
        return self._read_table("failures.tsv")

    @property
    def failed_calls(self) -> int:
        return count_failed(self.failures)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """The matplotlib figures by name, newly drawn so that you can edit and save them."""
        schemas = {
            index.name: index.table_schema for index in self._directory.load_experiment_indices()
        }
        file = open_stored_config(self._directory, self.manifest["config"], self._plugins)
        outputs = check_outputs(file, schemas)
        for entry in (figure for figure in outputs.figures if not is_available(figure)):
            _log.warning(
                "%s is left out, since your project lacks the figure %s. Its files are in %s.",
                entry.name, entry.configured.name, self.folder / "figures",
            )  # fmt: skip
        drawings = draw_figures(outputs, RunTables.read(self._directory))
        return {
            entry.name: drawing.figure for entry, drawing in drawings if drawing.figure is not None
        }

    def results(self, method: str | None = None) -> pd.DataFrame:
        """Return the stored results of `method`, or of all: a row per trial and set."""
        store = self._directory.open_store()
        indices = self._directory.load_experiment_indices()
        labels = {record.label for index in indices for record in index.methods}
        if method is not None and method not in labels:
            raise InputError(
                f"this run has no method {method!r}. {format_suggestion(method, labels)}"
            )
        tables = [
            (table.assign(experiment=index.name) if index.name else table).sort_values(
                "trial", kind="stable"
            )
            for index in indices
            for record in index.methods
            if method in (None, record.label)
            for table in read_results(store, record, index.trials, None)
        ]
        return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame()

    def __str__(self) -> str:
        # A leaderboard's findings replace its tables, which would fill many screens.
        findings = "\n\n".join(fill(finding, 100) for finding in self.manifest.get("findings", []))
        body = findings or format_metrics_summary(self.metrics, self.settings)
        lines = [
            self._format_title(has_estimates=not findings),
            "",
            body,
            "",
            *self._summarise_failures(),
        ]
        file_names = [
            "report.html",
            "metrics.tsv",
            *(["failures.tsv"] if len(self.failures) else []),
        ]
        file_names += [name for name in self.manifest["files"] if name.endswith((".png", ".md"))]
        return "\n".join(
            lines
            + [f"  {self.folder / name}" for name in file_names if name in self.manifest["files"]]
        )

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        suffix = ".svg" if "svg" in self.manifest["config"]["formats"] else ".png"
        names = [name for name in self.manifest["files"] if name.endswith(suffix)]
        pictures = [(name, self._directory.get_verified_path(name).read_bytes()) for name in names]
        return render_notebook_html(
            self._format_title(), self.metrics, self._summarise_failures(), pictures
        )

    def _format_title(self, has_estimates: bool = True) -> str:
        coverage = f", on {self.manifest['coverage']}" if self.manifest["coverage"] else ""
        return f"{self.manifest['name']}{coverage}" + (
            ": estimates ± standard errors" if has_estimates else ""
        )

    def _summarise_failures(self) -> list[str]:
        return [
            f"{method} has no result on {rows['count'].sum():,} trials: {rows['error'].iloc[0]}"
            for method, rows in self.failures.groupby("method", sort=False)
        ]

    def _read_table(self, name: str) -> pd.DataFrame:
        dtypes = dict.fromkeys(["method", "other", "trial", "error"], str)
        return pd.read_csv(
            self._directory.get_verified_path(name),
            sep="\t",
            dtype=dtypes,
            na_values=["NA"],
            keep_default_na=False,
        )


def _convert_categoricals(table: pd.DataFrame) -> pd.DataFrame:
    """Convert categorical columns to strings, which are easier to work with in small tables."""
    return table.astype(dict.fromkeys(table.select_dtypes("category"), object))
