import numpy as np
import pytest

from benchbench import NotApplicableError, SetResult, register
from benchbench.inference.dataset_cache import DatasetCache
from benchbench.inference.inputs import PluginInputs
from benchbench.inference.method import configure_method
from benchbench.inference.method_run import run_method
from benchbench.plugins.input_providers import TEST_PROVIDERS
from tests.support import Case

CASE = Case("small", "array")


def create_rng():
    return np.random.default_rng(0)


def test_get_and_getitem_agree_for_every_input():
    transformed = DatasetCache(CASE.data, CASE.gene_sets).get_transformed_data("voom", blind=False)
    method = configure_method("camera", {})
    inputs = PluginInputs(
        TEST_PROVIDERS, method, transformed, CASE.gene_sets, create_rng, {"permutations": 7}
    )
    assert set(inputs) == set(TEST_PROVIDERS)
    assert all(type(inputs.get(name)) is type(inputs[name]) for name in inputs)
    assert inputs.get("fit") is transformed.fit
    assert inputs["permutations"] == 7
    with pytest.raises(KeyError):
        inputs["voom_sizes"]


def test_aliased_return_annotation_marks_an_analysis_as_a_test():
    result_type = SetResult

    @register.score()
    def constant_score(expression, sets):
        return np.ones((len(sets), expression.shape[1]))

    @register.analysis()
    def aliased_test(scores) -> result_type:
        return SetResult(np.ones(len(scores)))

    @register.analysis()
    def summary_table(scores) -> dict:
        return {"mean": scores.mean(axis=1)}

    def run_analysis(analysis):
        method = configure_method(constant_score, {"analysis": analysis})
        return run_method(method, DatasetCache(CASE.data, CASE.gene_sets), create_rng)

    assert np.isnan(run_analysis(aliased_test).columns["p_value"]).all()
    with pytest.raises(NotApplicableError):
        run_analysis(summary_table)
