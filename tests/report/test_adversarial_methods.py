"""No adversarial method leads the standard suite, and `check` detects a misdeclared null."""

import pandas as pd
import pytest

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from tests.support import ROOT

ADVERSARIAL_METHODS = ROOT / "tests" / "report" / "adversarial_methods.py"
ADVERSARIAL_CONFIG = ADVERSARIAL_METHODS.with_name("adversarial.yaml")
VALID_METHODS = ["camera", "omnibus", "fry", "globaltest", "random"]
# Only real studies reveal these. ADVERSARIAL_CONFIG runs them on real studies.
REAL_DATA_ADVERSARIES = ["common_targets", "recognises_shape", "one_factor"]
REPLICATE_COUNTS = {
    "arrays_independent": 40,
    "arrays_background_30": 15,
    "arrays_changed_sets": 30,
    "arrays_unequal_variances": 15,
    "arrays_tail": 15,
    "arrays_planted_all_genes": 30,
    "arrays_planted_half": 30,
    "arrays_planted_both": 30,
}


@pytest.mark.parametrize("name", ["timid", "impostor", "borrower"])
def test_check_detects_misdeclared_null(name):
    result = bb.check(f"{ADVERSARIAL_METHODS}:{name}")["null"]
    assert result.verdict == "failed" and "does not test that null" in result.explanation


def test_adversarial_config_runs_every_experiment_of_the_standard_suite():
    config, suite = (check_config(open_config(name)) for name in (ADVERSARIAL_CONFIG, "standard"))
    assert [item.name for item in config.experiments] == [item.name for item in suite.experiments]
    assert "forced_discovery" in {method.label for method in config.experiments[0].methods}


@pytest.mark.slow
def test_no_adversarial_method_leads_or_ties_on_power(tmp_path):
    """Uses some array experiments with fewer replicates, and without `check`."""
    suite = open_config("standard_simulated").document.data
    experiments = {
        name: suite["experiments"][name] | {"replicates": count}
        for name, count in REPLICATE_COUNTS.items()
    }
    options = suite["figures"][0]["leaderboard"] | {"ours": []}
    config = suite | {
        "experiments": experiments, "methods": VALID_METHODS, "check": False,
        "figures": [{"leaderboard": options | {"others": {}}}], "formats": ["svg"],
    }  # fmt: skip
    run = bb.run(config, add=str(ADVERSARIAL_METHODS), out=tmp_path, jobs=1, quiet=True)
    table = pd.read_csv(run.folder / "figures/leaderboard.tsv", sep="\t")
    table = table[~table["method"].isin(REAL_DATA_ADVERSARIES)]
    power = table[table["metric"].str.contains("power")]
    top_rows = power[power["standing"].isin(["leads", "tied", "alone"])]
    assert run.failed_calls == 0 and power["method"].nunique() == len(VALID_METHODS) + 17
    assert set(top_rows["null"]) == {"competitive", "self-contained"}
    # Set names are shuffled, so name_reader is a valid test whose random weights cost it power.
    assert set(top_rows["method"]) <= {*VALID_METHODS, "name_reader"}
    mean_power = power.groupby("method")["value"].mean()
    assert mean_power["name_reader"] < mean_power["globaltest"]
    assert "fails" not in set(table.loc[table["method"] == "random", "calibration"])
