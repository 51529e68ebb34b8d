"""A Python function becomes a method from a script, a notebook, a file or a package."""

import importlib
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import benchbench as bb
from tests.plugins.project import (
    CONFIG,
    HEADER,
    MEANS,
    assert_close,
    enrich,
    make_score_source,
    score,
)

_SCRIPT = f"""
import os
import numpy as np
import benchbench as bb
import helper

SCALE = 0.5

def level():
    return helper.LEVEL * SCALE

@bb.register.test(null="competitive")
def mine(sets):
    return {{"p_value": np.full(len(sets), level()), "process": os.getpid()}}

def run():
    config = {CONFIG!r} | {{"methods": [mine]}}
    results = bb.run(config, jobs=2, quiet=True).results()
    assert len(results) == 9 and os.getpid() not in set(results["process"])
    print(*set(results["p_value"]))

run()
"""


def run_python(*arguments, text=None):
    result = subprocess.run(
        [sys.executable, *arguments], input=text, capture_output=True, text=True
    )
    assert result.returncode == 0, result.stderr
    return result.stdout.split()


def test_scripts_function_reaches_the_workers_with_no_main_guard(project):
    project.write("helper.py", "LEVEL = 0.5")
    assert run_python(project.write("script.py", _SCRIPT)) == ["0.25"]


@pytest.mark.slow
def test_function_with_no_file_reaches_the_workers_and_follows_its_variables(project):
    project.write("helper.py", "LEVEL = 0.5")
    assert run_python("-", text=_SCRIPT + "SCALE = 0.25\nrun()\n") == ["0.25", "0.125"]


def test_defining_a_function_again_replaces_it(project):
    notebook = {"__name__": "__main__"}
    for factor in (1, 2):
        exec(make_score_source("mine", f"{factor} * sets.mean(expression)"), notebook)
        assert_close(score("mine"), factor * MEANS)
        assert_close(score(notebook["mine"]), factor * MEANS)


def test_file_is_found_in_methods_or_by_its_path(project):
    project.write("methods/any_name.py", make_score_source("mine"))
    project.write(
        "lib/two.py",
        make_score_source("one") + make_score_source("other", "-sets.mean(expression)"),
    )
    assert_close(score("mine"), MEANS)
    assert_close(score("lib/two.py:other"), -MEANS)
    with pytest.raises(bb.InputError, match=r"one, other.*lib/two\.py:one"):
        score("lib/two.py")


def test_computed_name_is_found_by_importing(project):
    project.write(
        "methods/made.py", HEADER + 'register.score(name="a" + "b")(lambda data: data.values[:3])'
    )
    assert score("ab").shape == MEANS.shape


def test_each_project_has_its_own_plugins_and_helpers(project, monkeypatch):
    for factor in (1, 2):
        body = "helper.FACTOR * sets.mean(expression)"
        project.write(f"{factor}/methods/mine.py", make_score_source("mine", body, "import helper"))
        project.write(f"{factor}/methods/helper.py", f"FACTOR = {factor}")
        monkeypatch.chdir(project.directory / str(factor))
        assert_close(score("mine"), factor * MEANS)
    monkeypatch.chdir(project.directory)
    with pytest.raises(bb.InputError, match="'mine'"):
        score("mine")


def test_entry_point_is_found_under_any_name(project):
    project.install("their_package", make_score_source("theirs"), entry="all_of_them")
    assert_close(score("theirs"), MEANS)


def test_run_uses_every_origin_despite_broken_plugins(project, monkeypatch):
    project.write("methods/a.py", make_score_source("dropped_in"))
    project.write("lib/b.py", make_score_source("listed"))
    project.write("lib/c.py", make_score_source("by_path"))
    project.install("their_package", make_score_source("installed"), entry="installed")
    project.write("methods/bad_syntax.py", make_score_source("bad_syntax", "(("))
    project.write(
        "methods/bad_import.py", make_score_source("bad_import", before="import not_a_module")
    )
    project.write("methods/exits.py", make_score_source("exits", before="raise SystemExit(3)"))
    project.write("methods/taken.py", make_score_source("gsva"))
    project.write("methods/bad_declaration.yaml", "kind: [")
    project.install("broken_package", "raise RuntimeError", entry="broken")
    methods = ["dropped_in", "listed", "../lib/c.py", "installed"]
    config = CONFIG | {"plugins": ["lib/b.py"], "methods": methods}
    path = project.write("configs/all.yaml", pd.Series(config).to_json())
    monkeypatch.chdir(project.directory.parent)

    run = bb.run(path, jobs=1, quiet=True)

    p_values = run.results().pivot(index=["trial", "set"], columns="method", values="p_value")
    assert set(p_values) == {"dropped_in", "listed", "by_path", "installed"}
    assert p_values.shape == (9, 4)
    for method in p_values:
        assert_close(p_values[method], p_values["dropped_in"])


def test_two_plugins_of_one_run_each_have_their_own_helper(project):
    for name, sign in [("one", 1), ("other", -1)]:
        body = "helper.SIGN * sets.mean(expression)"
        project.write(f"{name}/mine.py", make_score_source(name, body, "import helper"))
        project.write(f"{name}/helper.py", f"SIGN = {sign}")
    run = project.run("one/mine.py", "other/mine.py")
    assert_close(run.results("one")["statistic"], -run.results("other")["statistic"])
    for name in ("one", "other"):
        project.replace_text(f"{name}/mine.py", "    return", "    import helper\n    return")
    with pytest.raises(bb.InputError, match=r"helper\.py and .*helper\.py"):
        project.run("one/mine.py", "other/mine.py")


def test_import_in_a_function_or_from_an_added_path_follows_edits(project, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    before = f"import sys; sys.path.append({str(project.directory / 'lib')!r}); import far"
    text = make_score_source("mine", "far.A * late.A * sets.mean(expression)", before)
    project.write("methods/mine.py", text.replace("    return", "    import late\n    return"))
    for factor in (1, 2):
        project.write("lib/far.py", f"A = {factor}")
        project.write("methods/late.py", f"A = {factor}")
        assert_close(score("mine"), factor**2 * MEANS)
    assert project.run("mine").failures.empty


def test_module_edited_after_import_is_rejected_until_reloaded(project, monkeypatch):
    monkeypatch.syspath_prepend(project.directory)
    project.write("own.py", make_score_source("mine"))
    module = importlib.import_module("own")
    project.replace_text("own.py", "return ", "return -10 * ")
    with pytest.raises(bb.InputError, match=r"own\.py.*importlib\.reload"):
        score("mine")
    importlib.reload(module)
    assert_close(score("mine"), -10 * MEANS)
    assert project.run("mine").failures.empty


@pytest.mark.parametrize("name", ["permute", "rotate"])
def test_test_can_ask_for_the_frameworks_resampling_and_prior(name):
    inputs = {}

    @bb.register.test(null="self-contained", name="asks")
    def resampling_test(expression, sets, fit, variance_prior, null_labelings, permute, rotate):
        inputs["prior"] = variance_prior(fit.variance, fit.df), (fit.prior_df, fit.prior_variance)
        inputs["labelings"] = np.hstack(list(null_labelings))
        centred = sets.mean(expression - expression.mean(axis=1, keepdims=True))
        return {"permute": permute, "rotate": rotate}[name](
            lambda labels: centred @ labels, "absolute"
        )

    table = enrich(resampling_test, permutations=20_000)
    assert_close(*inputs["prior"])
    assert len(np.unique(inputs["labelings"], axis=1).T) == 69
    cases, controls = MEANS.iloc[:, 1::2], MEANS.iloc[:, ::2]
    expected = stats.ttest_ind(cases, controls, axis=1).pvalue
    if name == "permute":
        groups = cases.to_numpy(), controls.to_numpy()
        expected = stats.permutation_test(groups, lambda x, y: x.mean() - y.mean(), axis=1).pvalue
    np.testing.assert_allclose(table["p_value"], expected, atol=0.015)
