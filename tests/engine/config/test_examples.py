import pytest

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.plugins.discovery import get_built_in_modules
from benchbench.utils.paths import find_yaml_files
from tests.support import ROOT, SHARED

EXAMPLES = {name: path for name, path in find_yaml_files("configs").items() if "examples/" in name}


def test_every_protocol_has_an_example():
    step_names = {
        step.name
        for path in EXAMPLES.values()
        for experiment in check_config(open_config(path)).experiments
        for step in experiment.grid_points[0].steps
    }
    assert set(get_built_in_modules("protocol")) <= step_names


@pytest.mark.parametrize("name", EXAMPLES)
def test_example_runs_at_a_small_size(name, tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    (experiment,) = check_config(open_config(name)).experiments
    point = experiment.grid_points[0]
    if point.source.name == "compendium" and not SHARED.is_dir():
        pytest.skip("needs the ../shared test data")
    overrides = {
        "permutations": 19,
        "replicates": min(experiment.replicates, 3),
        "null_replicates": min(experiment.null_replicates, 3),
        **{f"protocol.{step.name}.times": 3 for step in point.steps if "times" in step.options},
    }
    run = bb.run(name, out=tmp_path, jobs=1, set=overrides, allow_missing=True)
    assert run.failures.empty
    assert set(run.estimates.dropna(subset="value")["method"]) == {
        method.label for method in experiment.methods
    }
