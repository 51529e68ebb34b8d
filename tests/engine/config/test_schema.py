import pytest
from jsonschema import Draft202012Validator

from benchbench.engine.config.json_schema import build_config_schema
from benchbench.io.yaml import read_yaml
from benchbench.utils.paths import find_yaml_files


@pytest.fixture(scope="module")
def validator():
    Draft202012Validator.check_schema(schema := build_config_schema())
    return Draft202012Validator(schema)


def test_bundled_configs_are_valid(validator):
    paths = [path for path in find_yaml_files("configs").values() if path.name != "_paper.yaml"]
    errors = [
        f"{path}: {error.message[:200]}"
        for path in paths
        for error in validator.iter_errors(read_yaml(path).data)
    ]
    assert paths
    assert errors == []


@pytest.mark.parametrize(
    "config",
    [
        {"replicats": 3},
        {"replicates": 0},
        {"methods": [{"camera": {"corelation": 0.1}}]},
        {"experiments": {"a": {"source": {"linear_additive": {"genes": "many"}}}}},
    ],
)
def test_invalid_configs_are_rejected(validator, config):
    assert not validator.is_valid(config)
