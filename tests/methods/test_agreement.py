import pytest

from tests.agreement import load_comparisons
from tests.support import Case, parametrize_cases


@pytest.mark.parametrize(
    ("comparison", "case"),
    [
        pytest.param(comparison, *case.values, id=f"{comparison.file}-{case.id}", marks=case.marks)
        for comparison in load_comparisons()
        for name in comparison.cases
        for case in parametrize_cases(name)
        if case.values[0].has_expected(comparison.file)
        or Case("small", name).has_expected(comparison.file)
    ],
)
def test_method_agrees_with_r(comparison, case):
    if not case.has_expected(comparison.file):
        pytest.skip("this suite has no such reference file")
    exact_difference, bound_fraction = comparison.measure(case)
    assert exact_difference <= comparison.tolerance
    assert bound_fraction <= 1 + 1e-6
