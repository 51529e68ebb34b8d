"""Corrupted configs, and configs that exceed a resource limit."""

import json
import subprocess
import sys
from contextlib import suppress

import pytest
from hypothesis import given, settings

import benchbench as bb
from benchbench.engine.config.config_file import open_config
from benchbench.engine.config.validation import check_config
from benchbench.engine.plan.numbering import make_plan
from benchbench.io.yaml import dump_yaml
from tests.engine.fuzzing import draw_corrupted_bytes, draw_corrupted_data

MINIMAL_CONFIG = {"source": "linear_additive", "methods": ["random"], "evaluators": ["power"]}
CONFIG = {
    "format": 1,
    "name": "fuzzed",
    "seed": 1,
    "time_limit": 10,
    "cluster": {"kind": "slurm", "interface": "lo", "jobs": 1, "cores": 1, "memory": 1},
    "source": {"linear_additive": {"genes": 100}},
    "grid": {"samples": [10, 20]},
    "protocol": [{"shuffle": {"times": 2}}],
    "methods": ["zscore", {"camera": {"label": "c", "correlation": 0.01}}],
    "evaluators": [{"power": {"alpha": 0.05}}],
    "experiments": {"one": {"replicates": 2, "by": ["replicate"]}},
    "figures": [{"line": {"metric": "power", "x": "samples", "where": {"samples": 10}}}],
}


def test_uncorrupted_config_is_valid():
    assert len(make_plan(check_config(open_config(CONFIG)))[0].grid_points) == 2


@settings(max_examples=120)
@given(
    content=draw_corrupted_bytes(dump_yaml(CONFIG).encode())
    | draw_corrupted_data(CONFIG).map(lambda data: json.dumps(data).encode())
)
def test_corrupted_config_gives_plan_or_input_error(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed.yaml"
    path.write_bytes(content)
    with suppress(bb.InputError):
        make_plan(check_config(open_config(path)))


def make_nested_aliases():
    lines = ["a0: &a0 [x, x, x, x, x, x, x, x, x, x]"]
    return "\n".join(lines + [f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 10}]" for n in range(12)])


def make_config_json(**overrides):
    return json.dumps(MINIMAL_CONFIG | overrides)


GRID_VALUES = list(range(100, 400))
OVERSIZED_CONFIGS = {
    "size": ("# " + "x" * 2_000_000, "1,000,000"),
    "nesting": ("a: " + "[" * 100_000, " 20 "),
    "aliases": (make_nested_aliases(), "100,000"),
    "grid": (
        make_config_json(
            grid={"genes": GRID_VALUES, "samples": GRID_VALUES, "effect": GRID_VALUES}
        ),
        "10,000 points",
    ),
    "trials": (
        make_config_json(replicates=10**7, grid={"genes": GRID_VALUES}),
        "10,000,000 trials",
    ),
    "variants": (make_config_json(protocol=[{"shuffle": {"times": 10**10}}]), "1000000"),
    "matrix": (
        make_config_json(source={"linear_additive": {"genes": 10**6, "samples": 10**5}}),
        "memory",
    ),
    "manifest": (make_config_json(), "20,000,000 bytes"),
}
RESOURCE_LIMITED_SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
import benchbench as bb
for name in sys.argv[1:]:
    try:
        bb.run(name + ".yaml", out=name)
    except bb.InputError as error:
        print(repr(str(error)), flush=True)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
def test_oversized_config_names_limit_within_memory_and_cpu_caps(tmp_path):
    for name, (content, _) in OVERSIZED_CONFIGS.items():
        (tmp_path / f"{name}.yaml").write_text(content)
    (tmp_path / "manifest").mkdir()
    with (tmp_path / "manifest" / "manifest.json").open("wb") as file:
        file.truncate(3_000_000_000)
    command = [sys.executable, "-c", RESOURCE_LIMITED_SCRIPT, *OVERSIZED_CONFIGS]
    process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert process.returncode == 0, process.stdout + process.stderr
    for line, (_, limit) in zip(
        process.stdout.splitlines(), OVERSIZED_CONFIGS.values(), strict=True
    ):
        assert limit.replace(",", "") in line.replace(",", "")
