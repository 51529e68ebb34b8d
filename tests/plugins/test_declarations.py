"""Plugin tags, and the index of the built-in plugins."""

import doctest
import json

import pytest

import benchbench as bb
from benchbench import register
from benchbench.plugins.description import INDEX_PATH, format_index

EVALUATOR = """
import benchbench as bb

@bb.register.evaluator(
    needs=["p_value"], gives=[bb.Metric("min_p", "smallest p-value of all", "lower", log=True)]
)
def min_p(results):
    return results.groupby("trial")["p_value"].min()
"""


def test_index_equals_the_code():
    assert json.loads(INDEX_PATH.read_bytes()) == json.loads(format_index()), "run `make generated`"


def test_run_stores_the_metric_metadata_of_an_external_evaluator(project):
    project.write("methods/min_p.py", EVALUATOR)
    source = {"linear_additive": {"genes": 200, "sets": 6, "set_size": 10}}
    config = {"source": source, "methods": ["camera"], "evaluators": ["min_p"], "replicates": 2}
    run = bb.run(config, out="run", jobs=1, quiet=True)
    assert "Smallest p-value of all" in (run.folder / "report.html").read_text(encoding="utf-8")
    (stored,) = run.manifest["metrics"]
    assert (stored["name"], stored["better"], stored["log"]) == ("min_p", "lower", True)


def test_misspelt_tag_is_rejected():
    with pytest.raises(bb.InputError, match="'higher'"):
        bb.Metric("min_p", better="hihger")
    with pytest.raises(bb.InputError, match="scope='trials'"):
        register.evaluator(scope="trials")(lambda results: None)


def test_decorator_examples_run(project):
    namespace = {"__name__": "__main__"}
    for name in register.__all__:
        examples = doctest.DocTestParser().get_examples(getattr(register, name).__doc__)
        assert examples, name
        exec("".join(example.source for example in examples), namespace)
    run = project.run(
        *["mean_expression", "rank_sum", "mean_difference"],
        source="white_noise",
        protocol=[{"keep_first_sets": {"count": 1}}],
        analysis="student_t",
        evaluators=["median_p_value"],
        figures=[{"bar_chart": {"metric": "median_p_value"}}],
    )
    assert run.failures.empty
    assert run.metrics["value"].between(0, 1).tolist() == [True] * 3
