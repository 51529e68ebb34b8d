"""Defaults that follow limma 4.0.1 and GSVA 2."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchbench import Dataset, GeneSets
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.model.arrays import make_numbered_ids
from tests.support import ROOT, Case, compute_scores, run_test

COUNT_CASES = ["counts", "counts_paired"]


def read_limma4_table(case_name, file):
    path = ROOT / "tests" / "reference" / "limma4" / case_name / f"{file}.tsv"
    return pd.read_csv(path, sep="\t", index_col=0)


@pytest.mark.parametrize("case_name", COUNT_CASES)
def test_default_voom_agrees_with_limma4(case_name):
    case = Case("small", case_name)
    cache = DatasetCache(case.data, case.gene_sets, keep_order=True)
    transformed = cache.get_transformed_data("voom", blind=False)
    expected = read_limma4_table(case_name, "voom_weights")
    assert_allclose(
        transformed.weights[case.expr.index.get_indexer(expected.index)], expected, 1e-6
    )
    expected = read_limma4_table(case_name, "voom_limma")["p_value"]
    actual = pd.Series(transformed.fit.p_value, case.expr.index)
    assert_allclose(actual[expected.index], expected, 1e-6)


@pytest.mark.parametrize("case_name", COUNT_CASES)
@pytest.mark.parametrize(
    ("file", "method", "options"),
    [
        ("camera", "camera", {"correlation": 0.01}),
        ("camera_estimated", "camera", {}),
        ("camera_ranks", "camera", {"correlation": 0.01, "ranks": True}),
        ("fry", "fry", {}),
        ("fry_mixed", "fry", {"alternative": "mixed"}),
    ],
)
def test_set_tests_of_counts_agree_with_limma4(case_name, file, method, options):
    case = Case("small", case_name)
    expected = read_limma4_table(case_name, file)["p_value"]
    actual = run_test(method, case.data, case.gene_sets, **options)["p_value"]
    assert_allclose(actual[expected.index], expected, 1e-6)


@pytest.mark.parametrize(("sample_count", "kernel"), [(199, "gaussian"), (200, "none")])
def test_gsva_uses_no_kernel_from_200_samples(sample_count, kernel):
    values = np.random.default_rng(0).normal(size=(30, sample_count))
    data = Dataset(values, make_numbered_ids("g", 30), make_numbered_ids("s", sample_count))
    sets = GeneSets.from_rows(["first"], [range(8)], 30)
    expected = compute_scores("gsva", data, sets, kernel=kernel)
    pd.testing.assert_frame_equal(compute_scores("gsva", data, sets), expected)
