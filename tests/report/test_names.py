import numpy as np
import pandas as pd
import pytest

from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.model.errors import InputError
from benchbench.plugins.discovery import find_plugin, get_built_in_modules
from benchbench.plugins.options import configure_plugin
from tests.evaluators.tables import concat_results, make_results

CONFIG = """\
source: linear_additive
grid: {samples: [10, 20]}
methods: [zscore, camera]
evaluators: [power, ccds, {observed_fdr: {label: strict}}]
figures:
  - """


def validate_figure_config(figure, tmp_path):
    (tmp_path / "c.yaml").write_text(CONFIG + figure + "\n")
    return check_config(open_config(tmp_path / "c.yaml"))


@pytest.mark.parametrize(
    "figure, suggestion",
    [
        ("line: {metric: powr, x: samples}", "power"),
        ("line: {metric: power, x: sample}", "samples"),
        ("line: {metric: power, x: samples, rows: [metrics]}", "metric"),
        ("line: {metric: power, x: samples, limits: {pwer: [0, 1]}}", "power"),
        ("box: {metric: power, against: camra}", "camera"),
        ("box: {metric: power, kinds: {fast: [zscor]}}", "zscore"),
        ("points: {metric: power, where: {smaples: 10}}", "samples"),
        ("points: {metric: power, where: {samples: [10, 200]}}", "20"),
        ("points: {metric: power_at_fdr}", "power_at_fdr_strict"),
    ],
)
def test_misspelt_name_raises_with_line_and_suggestion(figure, suggestion, tmp_path):
    with pytest.raises(InputError, match=rf"c\.yaml:6: .*'{suggestion}'"):
        validate_figure_config(figure, tmp_path)


def test_column_is_valid_only_for_its_metric(tmp_path):
    assert validate_figure_config(
        "line: {metric: ccds, x: b, where: {samples: 10.0}}", tmp_path
    ).figures
    assert validate_figure_config(
        "points: {metric: [strict, power_self_contained, failed_trials]}", tmp_path
    ).figures
    with pytest.raises(InputError, match=r"c\.yaml:6: .*'b'"):
        validate_figure_config("line: {metric: power, x: b}", tmp_path)


def make_synthetic_results(required_columns, trial_count):
    rng = np.random.default_rng(0)
    columns = {
        name: rng.random((trial_count, 8))
        for name in [*required_columns, "p_value"]
        if name != "set"
    }
    flags = np.arange(8) % 2
    trial_indices = np.arange(trial_count)[:, None]
    columns |= {
        "truth": flags, "target": flags, "is_case": flags, "threshold": 0.01, "part": "main",
        "sample": "x", "origin": 0, "disease": "flu", "p_value": columns["p_value"] ** 4,
        "role": np.where(trial_indices == 0, "full", np.where(trial_indices < 3, "null", "")),
    }  # fmt: skip
    table = concat_results(*(make_results(method, **columns) for method in "ab"))
    return table.assign(null=list(rng.normal(size=(len(table), 5))))


@pytest.mark.parametrize("name", get_built_in_modules("evaluator"))
def test_built_in_evaluator_returns_exactly_its_declared_metrics(name):
    plugin = find_plugin("evaluator", name)
    options = {"among": [["a", "b"]], "sets": ["s0"], "resamples": 20, "paired": True}
    evaluator = configure_plugin(
        plugin, {key: options[key] for key in options.keys() & plugin.options}
    )
    columns_by_metric = {}
    # Some metrics exist only for a single trial.
    for trial_count in (6, 1):
        table = make_synthetic_results(plugin.evaluator_tags.needs, trial_count)
        if plugin.evaluator_tags.scope == "trial":
            output = evaluator.call({"results": table[table["method"] == "a"]})
            columns_by_metric |= {
                metric: set() for metric in ([name] if isinstance(output, pd.Series) else output)
            }
        elif trial_count > 1 or not plugin.evaluator_tags.roles:
            output = evaluator.call({"results": table, "rng": np.random.default_rng(0)})
            for metric, rows in output.groupby("metric"):
                extra_columns = rows.drop(columns=["method", "metric", "value", "se", "n"])
                columns_by_metric[metric] = set(extra_columns.dropna(axis=1, how="all"))
    assert columns_by_metric == {
        metric.name: set(metric.columns) for metric in plugin.evaluator_tags.gives
    }
