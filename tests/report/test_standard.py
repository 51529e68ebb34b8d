"""The standard suite's two configs, at reduced size."""

import pandas as pd
import pytest

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.plugins.discovery import get_built_in_modules
from tests.support import ROOT, needs_shared

STUDIES = {
    "geo2kegg": ["GSE1297", "GSE4107"],
    "tcga_counts": ["UCEC", "KICH"],
    "pathway_perturbation": ["t84_IL-22_3h", "tgfb_Hil", "tgfb_M"],
    "mirna_transfection": ["ratPolyA_miR-138", "ratPolyA_miR-499"],
    "drug_response": ["GSE11352", "GSE15392"],
    "encode_knockdown": ["AARS", "AATF"],
    "kinase_perturbation": ["96_36", "117_48"],
    "mouse_knockout": ["GSE146756_Stk11", "GSE411_Socs3"],
}


def make_small_overrides(name):
    """Return overrides that reduce the size of every experiment of a config."""
    overrides = {
        "methods": ["camera", "cerno", "fry", "seqgsea", "zscore", "random"],
        "formats": ["svg"],
        "check": False,
    }
    for experiment, section in open_config(name).document.data["experiments"].items():
        source = (
            section["source"]
            if isinstance(section["source"], str)
            else next(iter(section["source"]))
        )
        experiment_overrides = {"permutations": 9}
        experiment_overrides |= (
            {"source.datasets": STUDIES[source]} if source in STUDIES else {"replicates": 2}
        )
        if source == "real_residuals":
            experiment_overrides["source.datasets"] = section["source"][source]["datasets"][:1]
        steps = [entry for entry in section.get("protocol", []) if not isinstance(entry, str)]
        for ((step, options),) in (entry.items() for entry in steps):
            experiment_overrides |= {f"protocol.{step}.times": 1} if "times" in options else {}
        overrides |= {
            f"experiments.{experiment}.{key}": value for key, value in experiment_overrides.items()
        }
    return overrides


def read_leaderboard(run):
    return pd.read_csv(run.folder / "figures/leaderboard.tsv", sep="\t")


def get_result_mtimes(run):
    return {path: path.stat().st_mtime_ns for path in (run.folder / "results").rglob("*.parquet")}


@pytest.mark.parametrize("name", ["standard", "standard_simulated"])
def test_every_experiment_has_every_built_in_method(name):
    for experiment in check_config(open_config(name)).experiments:
        assert {method.plugin.name for method in experiment.methods} == {
            *get_built_in_modules("method")
        } - {"gene"}
        if name == "standard_simulated":
            assert experiment.grid_points[0].source.plugin.requests_input("rng")


def test_the_tail_has_100_000_null_tests():
    experiments = check_config(open_config("standard_simulated")).experiments
    for experiment in (
        experiment for experiment in experiments if experiment.name.endswith("_tail")
    ):
        options = experiment.grid_points[0].source.options
        assert experiment.replicates * (options["sets"] - options["de_sets"]) > 103_000
        assert {method.permutations for method in experiment.methods} == {2999}


@pytest.mark.slow
def test_only_the_added_method_is_computed(tmp_path):
    options = {
        "out": tmp_path,
        "jobs": 1,
        "quiet": True,
        "set": make_small_overrides("standard_simulated"),
    }
    first = bb.run("standard_simulated", **options)
    before = get_result_mtimes(first)
    table = read_leaderboard(first)
    second = bb.run("standard_simulated", add=str(ROOT / "methods/mean_shift.py"), **options)
    after = get_result_mtimes(second)
    assert second.failed_calls == 0 and before.items() < after.items()
    assert {path.parent.name.split("-")[0] for path in after.keys() - before} == {"mean_shift"}
    added_rows = read_leaderboard(second).query("method == 'mean_shift'")
    assert set(added_rows["null"]) == {"self-contained"} and added_rows["value"].notna().any()
    assert set(added_rows["criterion"]) == set(table.query("method == 'fry'")["criterion"])
    other_rows = read_leaderboard(second).query("method != 'mean_shift'")
    keys = ["null", "method", "metric", "criterion", "value"]
    assert len(other_rows.merge(table, on=keys)) == len(table)
    assert "Self-contained null, calibration" in str(second) and "leaderboard.md" in str(second)
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Self-contained null, calibration" in page and 'download="leaderboard.md"' in page


@pytest.mark.slow
@needs_shared
def test_leaderboard_includes_real_studies(tmp_path):
    run = bb.run("standard", out=tmp_path, jobs=1, quiet=True, set=make_small_overrides("standard"))
    table = read_leaderboard(run)
    assert run.failed_calls == 0
    table = table[~table["criterion"].str.contains("_pooled")]
    assert set(table["criterion"].str.partition(",")[0]) == set(
        run.manifest["config"]["experiments"]
    )
    assert {"target_power", "net_target_specificity", "replication"} <= set(table["metric"])
    missing_rows = table[table["value"].isna() & (table["metric"] != "tail_error")]
    assert set(missing_rows["standing"]) == {"not_applicable"}
