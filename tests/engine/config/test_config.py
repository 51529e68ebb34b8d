import pytest

from benchbench.engine.config.config_file import open_config, parse_assignments
from benchbench.engine.config.validation import check_config
from benchbench.io.yaml import dump_yaml
from benchbench.model.errors import InputError

VALID_CONFIG = """\
name: study
seed: 3
source:
  linear_additive:
    genes: 200
grid:
  samples: [10, 20]
replicates: 5
methods:
  - gsva
  - camera:
      correlation: estimate
evaluators: [power]
"""


def load_config(tmp_path, text, overrides=None):
    (tmp_path / "study.yaml").write_text(text)
    return check_config(open_config(tmp_path / "study.yaml", overrides))


@pytest.mark.parametrize(
    ("old_text", "new_text", "line", "expected_terms"),
    [
        ("replicates:", "replicats:", 8, ["'replicats'", "'replicates'"]),
        ("- gsva", "- gsav", 10, ["'gsav'", "'gsva'"]),
        ("correlation:", "corelation:", 12, ["'corelation'", "'correlation'"]),
        ("correlation: estimate", "correlation: estimat", 12, ["'estimat'", "'estimate'"]),
        ("correlation: estimate", "lable: x", 12, ["'lable'", "'label'"]),
        ("genes: 200", "gens: 200", 5, ["'gens'", "'genes'"]),
        ("genes: 200", "genes: many", 5, ["genes", "'many'", "integer"]),
        ("linear_additive:", "linear_aditive:", 4, ["'linear_aditive'", "'linear_additive'"]),
        ("samples:", "sampels:", 7, ["'sampels'", "'samples'"]),
        ("[10, 20]", "[10, lots]", 7, ["samples", "'lots'", "integer"]),
        ("[10, 20]", "[10, 10]", 7, ["grid", "'samples'", "[10, 10]"]),
        ("[10, 20]", "10", 7, ["samples", "list"]),
        ("replicates: 5", "replicates: 0", 8, ["replicates", " 0", " 1"]),
        ("replicates: 5", "replicates: true", 8, ["replicates", "integer"]),
        ("replicates: 5", "seed: 4", 8, ["duplicate", "seed"]),
        ("[power]", "[powr]", 13, ["'powr'", "'power'"]),
        ("[power]", "power", 13, ["evaluators", "list"]),
        ("- gsva", "- camera", 11, ["'camera'", "`label`"]),
        ("      correlation", "    correlation", 11, ["indent"]),
        ("name: study", "name: ../up", 1, ["name", "'../up'"]),
        ("name: study", "format: 2", 1, ["format", "2"]),
    ],
)
def test_error_gives_line_and_offending_value(tmp_path, old_text, new_text, line, expected_terms):
    with pytest.raises(InputError) as error:
        load_config(tmp_path, VALID_CONFIG.replace(old_text, new_text))
    _, location, message = str(error.value).partition(f"study.yaml:{line}:")
    assert location
    assert [term for term in expected_terms if term not in message] == []


def test_grid_above_max_points_is_rejected(tmp_path):
    grid = {"samples": list(range(10, 210)), "genes": list(range(100, 300))}
    with pytest.raises(InputError, match=r"grid.*10,000.*40,000"):
        load_config(tmp_path, VALID_CONFIG, {"grid": grid})


def test_dotted_keys_override_values(tmp_path):
    overrides = parse_assignments(
        ["source.genes=300", "grid.samples=[6]", "methods.gsva.kernel=none", "seed=0"], "--set"
    )
    config = load_config(tmp_path, VALID_CONFIG, overrides)
    (point,) = config.experiments[0].grid_points
    assert (point.source.options["genes"], point.source.options["samples"]) == (300, 6)
    assert config.experiments[0].methods[0].configured.options["kernel"] == "none"
    assert config.seed == 0


def test_invalid_override_is_the_error_location(tmp_path):
    with pytest.raises(InputError, match=r"^setting source\.genes: .*genes.*'many'"):
        load_config(tmp_path, VALID_CONFIG, {"source.genes": "many"})


def test_the_resolved_config_resolves_to_itself(tmp_path):
    resolved = load_config(tmp_path, VALID_CONFIG).resolved
    assert resolved["methods"][0]["gsva"]["analysis"] == {"moderated_t": {}}
    assert load_config(tmp_path, dump_yaml(resolved)).resolved == resolved


def test_experiments_fall_back_on_the_shared_keys(tmp_path):
    text = VALID_CONFIG + "experiments:\n  small: {}\n  large: {replicates: 50, methods: [ora]}\n"
    small, large = load_config(tmp_path, text).experiments
    assert (small.replicates, [method.label for method in small.methods]) == (5, ["gsva", "camera"])
    assert (large.replicates, [method.label for method in large.methods]) == (50, ["ora"])


def test_unknown_config_name_suggests_closest_match():
    with pytest.raises(InputError, match=r"quikstart.*'quickstart'"):
        open_config("quikstart")


def test_name_is_unicode_normalised(tmp_path):
    assert (
        load_config(tmp_path, VALID_CONFIG, {"name": "Ha\u0308nzelmann"}).name == "H\u00e4nzelmann"
    )


@pytest.mark.parametrize("empty", ["", "[]", "{}", "false"])
def test_empty_key_equals_absent_key(tmp_path, empty):
    keys = ("protocol", "experiments", "figures", "cluster", "plugins")
    text = VALID_CONFIG + "".join(f"{key}: {empty}\n" for key in keys)
    assert load_config(tmp_path, text).resolved == load_config(tmp_path, VALID_CONFIG).resolved


@pytest.mark.parametrize(
    ("top_level_keys", "experiment_keys", "message"),
    [
        ("min_size: 0", "{}", ":14: .*min_size.*'one'.* 0"),
        ("min_size: 0", "{min_size: none}", ":16: .*min_size.*'none'"),
        ("", "{seed: 1}", ":16: .*'one'.*'seed'"),
        ("", "gsva", ":16: .*mapping.*'gsva'"),
    ],
)
def test_experiment_error_gives_line_of_definition(
    tmp_path, top_level_keys, experiment_keys, message
):
    with pytest.raises(InputError, match=message):
        load_config(
            tmp_path, f"{VALID_CONFIG}{top_level_keys}\nexperiments:\n  one: {experiment_keys}\n"
        )


def test_numeric_name_is_read_as_string(tmp_path):
    assert load_config(tmp_path, VALID_CONFIG.replace("name: study", "name: 2024")).name == "2024"
