"""Designs from formulas and contrasts."""

import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from benchbench.io.read_options import ReadOptions
from benchbench.io.study.loading import load_dataset
from benchbench.model.audit import Audit
from benchbench.model.errors import InputError

RNG = np.random.default_rng(0)
SAMPLE_TABLE = pd.DataFrame(
    {
        "group": ["ctrl", "drug-A", "drug B"] * 6,
        "sex": ["F", "M"] * 9,
        "age": RNG.integers(20, 80, 18),
        "batch": np.arange(18) // 6 + 1,
        "body mass": RNG.normal(70, 9, 18).round(1),
        "patient": np.arange(18) // 2 * 17 + 1003,
    },
    index=[f"s{j}" for j in range(18)],
)
EXPR = pd.DataFrame(RNG.normal(8, 1, (4, 18)), list("abcd"), SAMPLE_TABLE.index)
A, B = ((SAMPLE_TABLE["group"] == level) * 1.0 for level in ("drug-A", "drug B"))
MALE = (SAMPLE_TABLE["sex"] == "M") * 1.0
ONE = np.ones(18)


def load_with_audit(sample_table=SAMPLE_TABLE, **settings):
    audit = Audit()
    return load_dataset(EXPR, sample_table, ReadOptions(**settings), audit), str(audit)


def fit_coefficients(matrix):
    return np.linalg.lstsq(matrix, EXPR.T.to_numpy())[0]


@pytest.mark.parametrize(
    ("settings", "columns", "weights"),
    [
        ({"design": "~ age"}, [SAMPLE_TABLE["age"]], [1]),
        ({"design": "sex + `body mass`", "contrast": "sex"},
         [SAMPLE_TABLE["body mass"], MALE], [0, 1]),
        ({"design": "~ age + group", "group": "group", "case": "ctrl", "control": "drug B"},
         [SAMPLE_TABLE["age"], A, B], [0, 0, -1]),
        ({"design": "~ age", "group": "sex", "case": "F"}, [SAMPLE_TABLE["age"], MALE], [0, -1]),
        ({"design": "~ group", "contrast": "drug-A - drug B"}, [A, B], [1, -1]),
        ({"design": "~ 0 + group", "contrast": "groupdrug-A - groupctrl"}, [A, B], [1, 0]),
        ({"design": "~ 0 + group", "contrast": "(`drug-A` + `drug B`)/2 - ctrl"},
         [A, B], [0.5, 0.5]),
        ({"design": "~ sex * age", "contrast": "age:sex"},
         [MALE, SAMPLE_TABLE["age"], MALE * SAMPLE_TABLE["age"]], [0, 0, 1]),
        ({"design": "~ numeric(batch)"}, [SAMPLE_TABLE["batch"]], [1]),
        ({"design": "~ factor(batch)", "contrast": "batch3 - batch2"},
         [SAMPLE_TABLE["batch"] == 2, SAMPLE_TABLE["batch"] == 3], [-1, 1]),
        ({"design": "~ age", "block": "sex"}, [MALE, SAMPLE_TABLE["age"]], [0, 1]),
    ],
)  # fmt: skip
def test_tested_coefficient_matches_least_squares_contrast(settings, columns, weights):
    design = load_with_audit(**settings)[0].design
    expected = np.array([0, *weights]) @ fit_coefficients(np.column_stack([ONE, *columns]))
    np.testing.assert_allclose(fit_coefficients(design.matrix())[-1], expected)


@pytest.mark.parametrize("design", ["~ sex + group", "~ 0 + group + sex"])
def test_three_level_factor_is_a_nondirectional_term(design):
    data, audit = load_with_audit(design=design, contrast="group")
    assert (data.design.kind, data.design.n_tested, data.design.residual_df) == ("term", 2, 14)
    assert "no direction" in audit


def test_factor_plus_group_formula_equals_blocked_design():
    by_formula = load_with_audit(design="~ factor(batch) + sex", contrast="sex")[0].design
    by_block = load_with_audit(group="sex", case="M", block="batch")[0].design
    assert by_formula.kind == "groups"
    np.testing.assert_array_equal(by_formula.matrix(), by_block.matrix())


def test_sample_with_missing_covariate_is_dropped_and_audited():
    data, audit = load_with_audit(
        SAMPLE_TABLE.assign(age=SAMPLE_TABLE["age"].mask(SAMPLE_TABLE.index == "s3")),
        design="~ age",
    )
    assert "s3" not in data.samples
    assert "1 dropped: no value of 'age' (s3)" in audit
    assert data.sample_table.index.tolist() == data.samples.tolist()


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"design": "~ sex + age"}, r"--contrast.*\(sex, age\)"),
        ({"design": "~ sex + agee", "contrast": "sex"}, "'agee'.*--design"),
        ({"design": "~ batch + sex", "contrast": "sex"}, r"factor\(batch\).*numeric\(batch\)"),
        ({"design": "~ factor(batch) + factor(patient)", "contrast": "batch"},
         "rank.*batch2"),
        ({"design": "~ group", "contrast": "drugA - ctrl"}, "--contrast.*'drugA - ctrl'.*'drug-A'"),
        ({"design": "~ group", "contrast": "ctrl * ctrl"}, r"--contrast.*'ctrl \* ctrl'"),
        ({"design": "~ age", "contrast": "age - 1"}, "--contrast.*'age - 1'"),
        ({"design": "~ age", "contrast": "age / 0"}, "--contrast.*'age / 0'"),
        ({"design": "~ 0 + group", "contrast": "ctrl"}, "contrast"),
        ({"design": "age ~ sex"}, "--design.*'age ~ sex'"),
        ({"design": "~ (sex"}, r"--design.*'~ \(sex'"),
        ({"design": "~ (sex + age)**99"}, r"--design.*\*\*99"),
        ({"design": "~ sex", "contrast": "sex", "case": "M"}, "--contrast.*--case"),
        ({"group": "sex", "case": "M", "block": "age"}, '--block.*"~ age"'),
        ({"group": "sex", "case": "M", "block": "body mass"}, "'body mass'.*--block"),
        ({"group": "sex", "case": "M", "block": ["batch", "group"]}, "--block.*--design"),
    ],
)  # fmt: skip
def test_invalid_design_error_names_setting_and_value(settings, message):
    with pytest.raises(InputError, match=message):
        load_with_audit(**settings)


def test_numeric_pair_ids_are_accepted_as_blocks():
    assert load_with_audit(group="sex", case="M", block="patient")[0].design.n_blocks == 9


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [("age", "unknown", "'age'.*'s0'.*'unknown'"), ("sex", "f", "'sex'.*'f'.*'F'")],
)
def test_mistyped_value_is_rejected_as_a_new_level(column, value, message):
    sample_table = SAMPLE_TABLE.astype(str)
    sample_table.loc["s0", column] = value
    with pytest.raises(InputError, match=message):
        load_with_audit(sample_table, design="~ sex + age", contrast="age")


@pytest.mark.parametrize("template", ["~ {}", "~ I({})", "~ {{{}}}", "~ factor({})", "~ `{}`"])
def test_formula_and_contrast_are_not_evaluated(tmp_path, template):
    code = f"open('{tmp_path}/ran', 'w')"
    for settings in ({"design": template.format(code)}, {"design": "~ age", "contrast": code}):
        with pytest.raises(InputError):
            load_with_audit(**settings)
    assert not (tmp_path / "ran").exists()


def test_repeated_block_flag_is_rejected():
    arguments = ["enrich", "--sets=x", "--out=x", "--block", "sex", "--block=batch"]
    process = subprocess.run([sys.executable, "-m", "benchbench", *arguments], capture_output=True)
    assert process.returncode == 2
    assert b"--block" in process.stderr and b" 2" in process.stderr


@pytest.mark.parametrize(
    ("design", "contrast", "expected"),
    [
        ("~ sex + group", "ctrl - `drug B`", "that ctrl - `drug B` is positive"),
        ("~ age + sex", "sex", "higher in 'M' than in 'F'"),
        ("~ 0 + sex", "sex", "higher in 'M' than in 'F'"),
        ("~ age + sex", "age", "rising with age"),
    ],
)
def test_audit_describes_direction_with_input_labels(design, contrast, expected):
    assert f"up means {expected}" in load_with_audit(design=design, contrast=contrast)[1]


@pytest.mark.parametrize(
    ("settings", "tested_name"),
    [
        ({"group": "sex", "case": "M"}, "'M'"),
        ({"design": "~ age"}, "age"),
        ({"design": "~ sex + group", "contrast": "group"}, "groupdrug-A"),
    ],
)
def test_exactly_one_audit_entry_is_the_comparison(settings, tested_name):
    load_dataset(EXPR, SAMPLE_TABLE, ReadOptions(**settings), audit := Audit())
    (comparison,) = [entry for entry in audit.entries if entry.kind == "comparison"]
    assert tested_name in comparison.text
