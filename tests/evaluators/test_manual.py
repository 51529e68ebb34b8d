import re

import pytest
from ruamel.yaml import YAML

import benchbench as bb
from benchbench.plugins.discovery import get_built_in_modules
from tests.support import ROOT, needs_shared

MANUAL = (ROOT / "docs" / "evaluators.md").read_text(encoding="utf-8")
EXAMPLES = [YAML(typ="safe").load(text) for text in re.findall(r"```yaml\n(.*?)```", MANUAL, re.S)]


def test_every_evaluator_and_analysis_is_described():
    names = [*get_built_in_modules("evaluator"), *get_built_in_modules("analysis")]
    assert [name for name in names if f"`{name}`" not in MANUAL] == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "config",
    [
        pytest.param(
            config, marks=needs_shared if "pathway_perturbation" in config["source"] else ()
        )
        for config in EXAMPLES
    ],
    ids=lambda config: config["evaluators"][0],
)
def test_the_examples_run(config, tmp_path):
    run = bb.run({"name": "example", **config}, out=tmp_path / "run", jobs=1, quiet=True)
    assert run.failures.empty
    assert run.estimates["value"].notna().all()
    assert (run.estimates["n"] > 1).all()
