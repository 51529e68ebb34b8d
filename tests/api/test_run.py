import json
import shutil

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.api.stored_run import Run
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.plan.numbering import make_plan
from benchbench.engine.plan.preflight import run_preflight
from benchbench.engine.plan.trials import TrialFactory
from tests.support import needs_shared

CONFIG = {
    "seed": 5,
    "source": {"linear_additive": {"genes": 120, "effect": 1.0}},
    "grid": {"samples": [10, 16]},
    "replicates": 30,
    "permutations": 49,
    "methods": ["zscore", "gsea", "random"],
    "evaluators": ["power", "type1_error"],
}


def get_result_mtimes(directory):
    return {path: path.stat().st_mtime_ns for path in directory.glob("results/*/*.parquet")}


@pytest.fixture(scope="module")
def finished_run(tmp_path_factory):
    return bb.run(CONFIG, out=tmp_path_factory.mktemp("run"), jobs=1)


@pytest.fixture
def run_copy(finished_run, tmp_path):
    return shutil.copytree(finished_run.folder, tmp_path / "copy")


def test_metrics_are_the_settings_then_the_estimates(finished_run):
    table = pd.read_csv(finished_run.folder / "metrics.tsv", sep="\t")
    assert list(table.columns) == ["samples", "method", "metric", "value", "se", "n"]
    assert len(table) == 2 * 3 * 2
    assert (table["n"] == 30).all()


def test_power_and_its_error_follow_from_the_stored_p_values(finished_run):
    results = finished_run.results("gsea").query("samples == 10 and enriched == 1")
    is_rejected = (results["p_value"] < 0.05).to_numpy(float)
    row = finished_run.metrics.query("samples == 10 and method == 'gsea' and metric == 'power'")
    assert is_rejected.size == 30
    assert 0 < is_rejected.mean() < 1
    np.testing.assert_allclose(
        row[["value", "se"]], [[is_rejected.mean(), is_rejected.std(ddof=1) / 30**0.5]]
    )


def test_differences_are_paired_by_trial(finished_run):
    from scipy.stats import ttest_rel

    values = finished_run.values.query("samples == 16 and metric == 'power'")
    wide = values.pivot(index="trial", columns="method", values="value")
    expected = ttest_rel(wide["gsea"], wide["random"])
    row = finished_run.differences.query("samples == 16 and metric == 'power' and method == 'gsea'")
    np.testing.assert_allclose(
        row[["low", "high", "p_value"]], [[*expected.confidence_interval(), expected.pvalue]]
    )


def test_two_jobs_give_the_same_file(finished_run, tmp_path):
    bb.run(CONFIG, out=tmp_path, jobs=2)
    assert (tmp_path / "metrics.tsv").read_bytes() == (
        finished_run.folder / "metrics.tsv"
    ).read_bytes()


def test_a_methods_rows_do_not_depend_on_the_others_or_on_timing(finished_run, tmp_path):
    overrides = {"methods": ["ora", "random", "gsea"], "evaluators": ["runtime", "power"]}
    other = bb.run(CONFIG, out=tmp_path, jobs=1, set=overrides).metrics
    shared = other.merge(finished_run.metrics, on=["samples", "method", "metric"])
    assert len(shared) == 4
    assert shared["value_x"].tolist() == shared["value_y"].tolist()
    assert (other.query("metric == 'runtime'")["value"] > 0).all()


def test_finished_run_is_not_rewritten(run_copy):
    before = {
        path: path.stat().st_mtime_ns for path in run_copy.rglob("*.*sv")
    } | get_result_mtimes(run_copy)
    bb.run(CONFIG, out=run_copy)
    assert {path: path.stat().st_mtime_ns for path in before} == before


def test_stored_config_reproduces_run(finished_run, run_copy):
    before = get_result_mtimes(run_copy)
    repeated_run = bb.run(run_copy / "config.yaml", out=run_copy)
    assert get_result_mtimes(run_copy) == before
    pd.testing.assert_frame_equal(repeated_run.metrics, finished_run.metrics)


def test_fewer_replicates_and_methods_leave_nothing_stale(finished_run, run_copy):
    before = get_result_mtimes(run_copy)
    smaller_run = bb.run(CONFIG, out=run_copy, set={"replicates": 10, "methods": ["gsea"]})
    assert get_result_mtimes(run_copy) == before
    assert set(smaller_run.metrics["method"]) == {"gsea"}
    expected = finished_run.results("gsea").query("replicate <= 10")["p_value"]
    assert smaller_run.results()["p_value"].tolist() == expected.tolist()


def test_manifest_records_provenance(finished_run):
    manifest = json.loads((finished_run.folder / "manifest.json").read_text())
    assert (manifest["format"], manifest["seed"]) == (1, 5)
    assert manifest["versions"]["numpy"] == np.__version__
    pd.testing.assert_frame_equal(Run(finished_run.folder).metrics, finished_run.metrics)


def test_trial_does_not_depend_on_its_index_in_the_grid():
    def simulate_values(number, **overrides):
        (plan,) = make_plan(check_config(open_config(CONFIG, overrides)))
        return TrialFactory().make_trial(plan.grid_points[-1], number)[0].data.values

    np.testing.assert_array_equal(
        simulate_values(2), simulate_values(2, replicates=3, grid={"samples": [16]})
    )
    assert not np.array_equal(simulate_values(2), simulate_values(3))
    assert not np.array_equal(simulate_values(2), simulate_values(2, seed=0))


@pytest.mark.parametrize(
    ("overrides", "pattern"),
    [
        ({"methods": ["edger_fm"]}, "edger_fm.*counts"),
        ({"evaluators": ["relevance"]}, "relevance.*`relevance`"),
        ({"evaluators": ["power_at_equal_error"]}, "null_replicates"),
        ({"evaluators": ["concordance"]}, "concordance.*select_then_cox"),
        ({"evaluators": ["adjusted_rand"]}, "select_then_cluster"),
        ({"evaluators": ["platform_correlation"]}, "`pearson`.*`spearman`"),
        ({"evaluators": ["data_size"]}, "describe_data"),
        ({"min_size": 100}, "100.*500"),
        ({"by": ["replicat"]}, "'replicat'.*'replicate'"),
        ({"replicates": 10_000_000}, "10,000,000"),
    ],
)
def test_invalid_config_is_rejected_before_directory_is_created(tmp_path, overrides, pattern):
    with pytest.raises(bb.InputError, match=pattern):
        bb.run(CONFIG, out=tmp_path / "run", set=overrides)
    assert not (tmp_path / "run").exists()


def test_plugin_column_may_share_name_of_analysis_column(tmp_path):
    (plugin := tmp_path / "scored.py").write_text(
        "import pandas as pd\nfrom benchbench import register\n"
        "@register.test(null='competitive')\ndef scored(sets):\n"
        "    return pd.DataFrame({'p_value': 0.5, 'score': 3.0}, sets.names)\n"
    )
    overrides = {"methods": [str(plugin)], "evaluators": ["score_histogram"]}
    (plan,) = make_plan(check_config(open_config(CONFIG, overrides)))
    assert run_preflight(plan) == {}


def test_a_method_that_does_not_apply_is_shown_where_skipping_is_allowed(run_copy):
    run = bb.run(CONFIG, out=run_copy, set={"methods": ["edger_fm"], "skip_inapplicable": True})
    assert run.metrics.query("metric == 'power'")["value"].isna().all()
    assert run.metrics.query("metric == 'not_applicable_trials'")["value"].tolist() == [30, 30]
    assert run.failed_calls == 0
    assert "needs counts" in str(run)


@needs_shared
def test_missing_datasets_stop_a_run_or_are_named_in_its_outputs(tmp_path):
    from benchbench.catalogues.compendia import find_compendium
    from tests.support import SHARED

    manifest = pd.read_csv(SHARED / "data" / "manifest.tsv", sep="\t", index_col="id")
    names = [listing.name for listing in find_compendium("geo2kegg").select_entries(None)]
    absent = next(name for name in names if pd.isna(manifest.loc[f"geo2kegg/{name}", "path"]))
    config = {
        "source": {"geo2kegg": {"datasets": ["GSE1297", absent]}},
        "methods": ["camera"],
        "evaluators": ["relevance"],
    }
    with pytest.raises(bb.InputError, match=f"1 of 2 .*{absent}"):
        bb.run(config, out=tmp_path)
    run = bb.run(config, out=tmp_path, allow_missing=True)
    assert "1 of 2 datasets" in str(run)
    for name in ("metrics.tsv", "manifest.json"):
        assert "1 of 2 datasets" in (tmp_path / name).read_text()
