"""The Python functions, the commands and YAML expose the same settings."""

import doctest
import inspect
import re
import subprocess
import sys
from typing import get_args

import numpy as np
import pytest
from typer.main import get_command

import benchbench as bb
from benchbench.api import settings
from benchbench.cli.app import app
from benchbench.engine.config.experiment import Experiment
from benchbench.plugins.discovery import find_plugin
from benchbench.plugins.registry import REGISTERED
from tests.support import Case

CASE = Case("small", "array")
TABLES = {
    "enrich": settings.ENRICH_SETTINGS,
    "explore": settings.ENRICH_SETTINGS,
    "score": settings.SCORE_SETTINGS,
    "write_scores": settings.SCORE_SETTINGS,
    "advise": settings.ADVISE_SETTINGS,
    "run": settings.RUN_SETTINGS,
}
NOT_SUPPORTED = {"score": {"out"}, "write_scores": {"obsm"}}
# `Matrix` and `Vector` are aliases of numpy's array type, and `register` is a module.
DOCUMENTED_NAMES = sorted(set(bb.__all__) - {"Matrix", "Vector", "register"})


def get_parameters(name):
    return inspect.signature(getattr(bb, name)).parameters


@pytest.mark.parametrize("name", TABLES)
def test_signature_matches_settings_table(name):
    parameters = get_parameters(name)
    assert parameters.keys() == TABLES[name].keys() - NOT_SUPPORTED.get(name, set())
    for key, parameter in parameters.items():
        setting = TABLES[name][key]
        assert parameter.annotation is not parameter.empty
        if setting.default is not settings.REQUIRED:
            assert parameter.default == setting.default, key
        accepts_objects = setting.python_help or key in ("report", "gene_table", "out", "methods")
        if not accepts_objects and key not in (
            "options",
            "read_options",
            "audit",
            "method_options",
        ):
            assert parameter.annotation == setting.annotation, key
        assert re.search(rf"^\**{key}\b", getattr(bb, name).__doc__, re.MULTILINE)


@pytest.mark.parametrize(
    ("command", "function", "python_only"),
    [
        ("enrich", "enrich", {"audit", "method_options", "read_options"}),
        (
            "score",
            "write_scores",
            {"audit", "method_options", "read_options"}
            | {"group", "case", "control", "block", "design", "contrast"},
        ),
        ("advise", "advise", {"quiet"}),
    ],
)
def test_command_matches_function(command, function, python_only):
    options = {option.name: option for option in get_command(app).commands[command].params}
    parameters = get_parameters(function)
    assert parameters.keys() - options.keys() == python_only | {"time", "event"}
    assert options.keys() - parameters.keys() <= {"out"}
    for name in options.keys() & parameters.keys() - {"methods"}:
        assert options[name].required or options[name].default == parameters[name].default, name


def test_yaml_matches_function():
    options = find_plugin("source", "files").options
    parameters = get_parameters("enrich")
    assert options.keys() - parameters.keys() == {"collection"}
    for name in settings.READ_SETTINGS:
        assert options[name].default == parameters[name].default
        assert get_args(options[name].annotation) == get_args(
            settings.READ_SETTINGS[name].annotation
        )
    for name in ("min_size", "max_size", "keep_order"):
        assert getattr(Experiment, name) == parameters[name].default


@pytest.mark.parametrize("name", DOCUMENTED_NAMES)
def test_public_name_has_example_that_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    docstring = inspect.getdoc(getattr(bb, name))
    assert "Examples\n--------" in docstring
    namespace = {"bb": bb, name: getattr(bb, name), "np": np}
    test = doctest.DocTestParser().get_doctest(docstring, namespace, name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE).run(
        test
    )
    assert result.attempted > 0
    assert result.failed == 0


def test_all_lists_the_public_names_without_importing_them():
    assert {"enrich", "Dataset", "register"} <= set(bb.__all__) <= set(dir(bb))
    assert all(hasattr(bb, name) for name in bb.__all__)
    code = "import sys, benchbench; benchbench.__all__; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"


@pytest.mark.parametrize(
    ("keyword", "expected"),
    [("gruop", "group"), ("min_sise", "min_size"), ("corelation", "correlation")],
)
def test_misspelled_keyword_suggests_setting_or_option(keyword, expected):
    with pytest.raises(bb.InputError, match=f"'{keyword}'.*'{expected}'"):
        bb.enrich(CASE.expr, CASE.samples, CASE.sets, method="camera", **{keyword: 1})


def test_misspelled_keyword_of_score_and_advise_suggests_setting():
    with pytest.raises(bb.InputError, match=r"'layr'.*'layer'"):
        bb.score(CASE.expr, CASE.sets, method="zscore", layr="raw")
    with pytest.raises(TypeError, match=r"'gruop'.*'group'"):
        bb.advise(CASE.expr, CASE.samples, CASE.sets, gruop="group")


@pytest.fixture
def method_with_missing_option():
    @bb.register.score()
    def constant_score(expression, sets, missing: float = 1.0):
        return np.full((len(sets), expression.shape[1]), missing)

    yield constant_score
    del REGISTERED["method", "constant_score"]


@pytest.mark.parametrize("name", ["enrich", "explore", "score", "write_scores"])
@pytest.mark.parametrize("value", ["drop", None])
def test_ambiguous_keyword_is_rejected(method_with_missing_option, name, value):
    with pytest.raises(bb.InputError, match=r"`options=\{'missing'.*`read_options=\{'missing'"):
        getattr(bb, name)(
            CASE.expr, sets=CASE.sets, method=method_with_missing_option, missing=value
        )


def test_option_and_read_option_of_one_name_are_passed_separately(method_with_missing_option):
    expr = CASE.expr.copy()
    expr.iloc[0, 0] = np.nan
    scores = bb.score(
        expr,
        CASE.sets,
        method=method_with_missing_option,
        options={"missing": 7.0},
        read_options={"missing": "drop"},
    )
    assert (scores == 7.0).all(axis=None)
