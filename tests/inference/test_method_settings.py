from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import benchbench as bb
from benchbench.engine.config.resolved import get_method_settings
from benchbench.engine.plan.result_keys import compute_method_key
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.method import SETTINGS, Method, configure_method
from benchbench.inference.method_run import run_method
from benchbench.model.design import Design
from benchbench.model.errors import InputError
from benchbench.resampling.permuted_labels import make_canonical_design, sample_permuted_labels
from tests.support import Case, assert_monte_carlo_agreement, run_test

PAIRED = Case("small", "paired")
UNPAIRED = Case("small", "array")
SHARED_NULL_CONFIG = {
    "source": {"linear_additive": {"genes": 120, "samples": 16}},
    "protocol": [{"shuffle": {"times": 6}}],
    "replicates": 3,
    "permutations": 49,
    "methods": [{"safe": {"shared_null": True, "keep_null": True}}],
    "evaluators": ["type1_error"],
}


@pytest.mark.parametrize("method", ["camera", "safe", "zscore"])
def test_ignoring_blocks_is_the_unpaired_test(method):
    unpaired = replace(PAIRED.data, design=Design(PAIRED.design.case))
    actual = PAIRED.run_test(method, ignore_blocks=True)
    pd.testing.assert_frame_equal(actual, run_test(method, unpaired, PAIRED.gene_sets))
    assert not actual["p_value"].equals(PAIRED.run_test(method)["p_value"])


@pytest.mark.parametrize("method", ["camera", "safe", "ssgsea"])
def test_annotated_only_equals_the_test_on_annotated_genes(method):
    sets = UNPAIRED.gene_sets.take(np.arange(3))
    is_annotated = sets.frequencies > 0
    actual = run_test(method, UNPAIRED.data, sets, annotated_only=True)
    expected = run_test(
        method, UNPAIRED.data.take_genes(is_annotated), sets.take_genes(is_annotated)
    )
    pd.testing.assert_frame_equal(actual, expected)
    assert not actual["statistic"].equals(run_test(method, UNPAIRED.data, sets)["statistic"])


def make_null_datasets(data, count):
    permuted_labels = sample_permuted_labels(data.design, count, np.random.default_rng(0))
    return [replace(data, design=Design(labels, data.design.blocks)) for labels in permuted_labels]


def test_canonical_design_is_invariant_to_label_permutation():
    distinct_labels = {
        make_canonical_design(data.design).case.tobytes()
        for data in make_null_datasets(PAIRED.data, 9)
    }
    assert len(distinct_labels) == 1
    design = make_canonical_design(Design([0, 1, 1, 0, 0, 1], [0, 1, 0, 1, 0, 0]))
    assert design.case.tolist() == [True, True, True, False, False, False]


def get_result_columns(method, cache, null_seed=1):
    def create_rng():
        return np.random.default_rng(list(cache.data.design.case.astype(int)))

    def create_null_rng():
        return np.random.default_rng(null_seed)

    return run_method(method, cache, create_rng, None, create_null_rng).columns


def test_shared_null_is_computed_once_and_independent_of_order():
    settings = {"permutations": 99, "keep_null": True, "annotated_only": True}
    method = configure_method("safe", {"shared_null": True, **settings})
    sets = UNPAIRED.gene_sets.take(np.arange(3))
    cache = None
    nulls = []
    for data in make_null_datasets(UNPAIRED.data, 3):
        cache = DatasetCache(data, sets, previous=cache)
        cached_result = get_result_columns(method, cache)
        uncached_result = get_result_columns(method, DatasetCache(data, sets))
        np.testing.assert_array_equal(cached_result["p_value"], uncached_result["p_value"])
        np.testing.assert_array_equal(cached_result["null"], uncached_result["null"])
        nulls += cache.select_annotated_genes().get_or_compute(("null", method), dict).values()
    assert len(nulls) == 3
    assert nulls[0] is nulls[1] is nulls[2]
    assert not np.array_equal(
        get_result_columns(method, cache, null_seed=2)["null"], uncached_result["null"]
    )
    assert len(cache.select_annotated_genes().get_or_compute(("null", method), dict)) == 1


@pytest.mark.parametrize("case", [PAIRED, UNPAIRED], ids=["paired", "unpaired"])
@pytest.mark.parametrize("name", ["gsea", "padog"])
def test_shared_and_unshared_nulls_give_the_same_p_values(case, name):
    (data,) = make_null_datasets(case.data, 1)
    shared_result, unshared_result = (
        get_result_columns(
            configure_method(name, {"shared_null": shared_null}), DatasetCache(data, case.gene_sets)
        )
        for shared_null in (True, False)
    )
    is_tested = ~np.isnan(unshared_result["p_value"])
    np.testing.assert_array_equal(shared_result["statistic"], unshared_result["statistic"])
    # GSEA counts only the half of its permutations that have the observed sign.
    assert_monte_carlo_agreement(
        shared_result["p_value"][is_tested], unshared_result["p_value"][is_tested], 400, 400
    )


def test_each_replicate_has_one_null_and_is_one_unit(tmp_path):
    run = bb.run(SHARED_NULL_CONFIG, out=tmp_path, jobs=1)
    results = run.results()
    nulls = results["null"].map(lambda null: null.tobytes())
    assert (
        nulls.groupby([results["replicate"], results["set"]], observed=True).nunique() == 1
    ).all()
    assert run.metrics["n"].tolist() == [3]


@pytest.mark.parametrize(
    ("overrides", "pattern"),
    [
        ({"replicates": 1}, "replicates"),
        ({"by": ["replicate"]}, "replicates"),
        ({"methods": [{"gsa": {"shared_null": True}}]}, "gsa .*`shared_null`"),
        ({"methods": [{"gsea_avg": {"shared_null": True}}]}, "gsea_avg .*`shared_null`"),
        ({"methods": [{"roast": {"shared_null": True}}]}, "'shared_null'.*roast"),
    ],
)
def test_invalid_shared_null_raises(overrides, pattern, tmp_path):
    with pytest.raises(InputError, match=pattern):
        bb.run(SHARED_NULL_CONFIG | overrides, out=tmp_path / "run")


@pytest.mark.parametrize(
    ("evaluator", "reports_untested"),
    [("statistic_histogram", False), ("significant_by_set", True)],
)
def test_without_permutations_sets_are_untested_only_if_p_values_are_read(
    evaluator, reports_untested, tmp_path
):
    config = {"source": SHARED_NULL_CONFIG["source"], "replicates": 3, "permutations": 0}
    run = bb.run(config | {"methods": ["safe"], "evaluators": [evaluator]}, out=tmp_path, jobs=1)
    assert ("untested_sets" in set(run.metrics["metric"])) == reports_untested


@pytest.mark.parametrize(
    "flag", [name for name in SETTINGS if getattr(Method, name, None) is False]
)
def test_every_boolean_setting_is_in_the_result_key_and_stored_config(flag):
    default_method, flagged_method = (
        configure_method("safe", settings) for settings in ({}, {flag: True})
    )
    assert compute_method_key(default_method) != compute_method_key(flagged_method)
    assert get_method_settings(flagged_method)[flag] is True
