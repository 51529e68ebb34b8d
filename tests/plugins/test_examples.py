"""The worked examples in methods/, and the manual's source, step, evaluator and figure."""

import numpy as np
import pytest
from scipy import stats

import benchbench as bb
from tests.plugins.project import EXPR, HEADER, MEANS, SAMPLES, SETS, assert_close, enrich, score
from tests.support import ROOT, needs_r
from tests.test_docs import CODE_BLOCK

EXAMPLES = ROOT / "methods"
Z = EXPR.apply(stats.zscore, axis=1, result_type="broadcast")


def test_example_score():
    expected = [Z.loc[genes].clip(-1, 1).mean() for genes in SETS.values()]
    assert_close(score(EXAMPLES / "mean_z.py", clip=1), expected)


def test_statistic_gets_the_exact_permutation_p_values():
    case, means = (SAMPLES["group"] == "b").to_numpy(), MEANS.to_numpy()
    exact = stats.permutation_test(
        (means[:, case], means[:, ~case]),
        lambda cases, controls, axis: abs(cases.mean(axis) - controls.mean(axis)),
        alternative="greater",
        axis=1,
    )
    assert_close(enrich(EXAMPLES / "mean_shift.py")["p_value"], exact.pvalue)


def test_example_package(project):
    text = (EXAMPLES / "example_package" / "benchbench_median" / "__init__.py").read_text()
    project.install("benchbench_median", text, entry="median_z")
    assert_close(score("median_z"), [Z.loc[genes].median() for genes in SETS.values()])


def test_gseapy_wrapped_gives_our_ssgsea():
    pytest.importorskip("gseapy")
    assert_close(score(EXAMPLES / "gseapy_ssgsea.py"), score("ssgsea", normalise=False))


@pytest.mark.slow
@pytest.mark.parametrize(
    "file", ["mean_z.py", "mean_shift.py", pytest.param("r_camera.yaml", marks=needs_r)]
)
def test_example_passes_the_checks(file):
    bb.check(EXAMPLES / file).assert_passed()


@pytest.mark.slow
def test_manuals_stages_work_and_an_edit_reruns_what_it_touches(project):
    blocks = CODE_BLOCK.findall((ROOT / "docs" / "plugins.md").read_text(encoding="utf-8"))
    text = next(code for note, _, code in blocks if note == "file: methods/stages.py")
    project.write("methods/stages.py", text)
    config = {"source": "heavy_tails", "protocol": [{"add_noise": {"sd": 3}}], "replicates": 12}
    config |= {"evaluators": ["top_is_true"], "figures": [{"bars": {"metric": "top_is_true"}}]}

    run = project.run("camera", **config)

    results = run.results()
    expected = np.mean(results.loc[results.groupby("trial")["p_value"].idxmin(), "set"] == "set0")
    assert 0 < expected < 1
    assert_close(run.metrics.query("metric == 'top_is_true'")["value"], [expected])
    (figure,) = run.figures.values()
    assert_close([bar.get_width() for bar in figure.axes[0].patches], [expected])

    stored = project.list_stored_results()
    evaluator_source = (
        "@register.evaluator()\ndef rows(results): return results.groupby('trial').size()"
    )
    project.write("methods/judge.py", HEADER + evaluator_source)
    run = project.run("camera", **config | {"evaluators": ["top_is_true", "rows"]})
    assert list(run.metrics.query("metric == 'rows'")["value"]) == [10]
    assert project.list_recomputed_methods(stored) == set()

    project.replace_text("methods/stages.py", "else 0.6", "else 60")
    assert list(project.run("camera", **config).metrics["value"]) == [1]
