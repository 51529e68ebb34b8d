import numpy as np
import pytest

from benchbench import Design, InputError, NotApplicableError, Survival

GROUP = np.arange(12) % 2
BATCH = np.arange(12) // 4
AGE = np.random.default_rng(0).normal(50, 10, 12)
ONES = np.ones((12, 1))
BATCHES = np.eye(3)[BATCH]


@pytest.mark.parametrize("case", [[0, 0, 1, 1, 2, 2], ["a", "b"], ["0", "1"], [0, np.nan], [1, -1]])
def test_case_must_be_boolean(case):
    with pytest.raises(InputError, match="`case`"):
        Design(case)


@pytest.mark.parametrize(
    ("construct", "pattern"),
    [
        (lambda: Design([1, 1]), "`case`.*True.*2"),
        (lambda: Design(GROUP, GROUP), "`blocks`"),
        (lambda: Design(GROUP, np.where(BATCH, BATCH, np.nan)), "`blocks`"),
        (lambda: Design(GROUP, covariates=2 * GROUP + 1), "`covariates`"),
        (lambda: Design(GROUP, covariates=np.where(BATCH, AGE, np.nan)), r"`covariates`.*\b4\b"),
        (lambda: Design.linear(BATCHES, [1, 0, 0]), "`contrast`.*`b - a`"),
        (lambda: Design.linear(BATCHES, [0, 0, 0]), "`contrast`.* 0"),
        (lambda: Design.linear(BATCHES, [1, -1, 0], blocks=BATCH), "`blocks`"),
        (lambda: Survival([1.0, np.nan], [1, 0]), "`time`.*nan"),
        (lambda: Survival([1.0, 2.0], [1, 2]), "`event`.*1, 2"),
    ],
)
def test_invalid_arguments_raise(construct, pattern):
    with pytest.raises(InputError, match=pattern):
        construct()


def test_rank_deficiency_error_names_the_dependent_columns():
    matrix, names = np.c_[ONES, AGE, GROUP, 1 - GROUP], ["one", "age", "b", "a"]
    with pytest.raises(InputError, match=r": a .* one, b\."):
        Design.linear(matrix, [0, 1, 0, 0], names=names)


@pytest.mark.parametrize(
    "contrast",
    [[0, 0, 0, 2], [1, -1, 0, 0], [1, -0.5, -0.5, 3], [[1, 0], [-1, 1], [0, -1], [0, 0]]],
)
def test_the_last_coefficients_are_the_contrasts(contrast):
    matrix = np.c_[BATCHES, AGE]
    values = np.random.default_rng(1).normal(size=12)
    design = Design.linear(matrix, contrast)
    original_coefficients, coefficients = (
        np.linalg.lstsq(model_matrix, values)[0] for model_matrix in (matrix, design.matrix())
    )
    np.testing.assert_allclose(
        coefficients @ design.contrast, np.ravel(original_coefficients @ contrast)
    )
    np.testing.assert_allclose(design.matrix() @ coefficients, matrix @ original_coefficients)
    assert design.residual_df == 8


@pytest.mark.parametrize(
    ("matrix", "contrast"),
    [
        (np.c_[ONES, BATCHES[:, 1:], GROUP], [0, 0, 0, 1]),
        (np.c_[1 - GROUP, GROUP, BATCHES[:, 1:]], [-1, 1, 0, 0]),
    ],
)
def test_blocked_two_group_design_is_detected_in_any_parametrisation(matrix, contrast):
    design = Design.linear(matrix, contrast)
    assert design.kind == "groups"
    np.testing.assert_array_equal(design.matrix(), Design(GROUP, BATCH).matrix())


def test_continuous_predictor_has_no_cases():
    design = Design.linear(np.c_[ONES, AGE], [0, 1])
    assert (design.kind, design.has_groups) == ("contrast", False)
    with pytest.raises(NotApplicableError):
        _ = design.case


def test_take_drops_empty_blocks_and_keeps_covariates():
    design = Design(GROUP, BATCH, AGE)
    assert (design.residual_df, design.take(np.arange(4, 12)).residual_df) == (7, 4)
    np.testing.assert_array_equal(design.drop_blocks().matrix(), np.c_[ONES, AGE, GROUP])
