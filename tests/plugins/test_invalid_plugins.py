"""The error of an invalid plugin names its file and line."""

import pytest

import benchbench as bb
from tests.plugins.project import HEADER, MEANS, assert_close, enrich, make_score_source, score


def get_error_message(call, *arguments):
    with pytest.raises(bb.InputError) as raised:
        call(*arguments)
    return str(raised.value)


@pytest.mark.parametrize(
    ("text", "line", "expected"),
    [
        (make_score_source("mine", "1 +"), 6, "invalid syntax"),
        (
            make_score_source("mine", before="import not_a_module"),
            3,
            "No module named 'not_a_module'",
        ),
        (make_score_source("mine", before="raise SystemExit(3)"), 3, "SystemExit"),
        (
            make_score_source("mine").replace("(expression,", "(expresion,"),
            4,
            "'expression'",
        ),
        (
            make_score_source("mine").replace("()", "(null='competative')"),
            4,
            "'competitive'",
        ),
        (make_score_source("mine").replace("score()", "test()"), 4, "'null'"),
        (make_score_source("mine").replace("score()", "score"), 4, "`@register.score()`"),
    ],
    ids=["syntax", "import", "exit", "input", "declaration", "no null", "no brackets"],
)
def test_plugin_that_cannot_be_imported(project, text, line, expected):
    path = project.write("methods/mine.py", text)
    message = get_error_message(project.run, "mine")
    assert f"{path}:{line}" in message
    assert expected in message
    assert not (project.directory / "run").exists()
    project.write("methods/mine.py", make_score_source("mine"))
    assert_close(score("mine"), MEANS)


def test_error_in_a_helper_has_the_helpers_line(project):
    project.write("methods/mine.py", make_score_source("mine", before="import helper"))
    helper = project.write("methods/helper.py", "A = 1\nB = A / 0\n")
    assert f"{helper}:2" in get_error_message(score, "mine")


def test_package_that_cannot_be_imported(project):
    path = project.install(
        "their_package", make_score_source("theirs", before="1 / 0"), entry="theirs"
    )
    assert f"{path}:3" in get_error_message(score, "theirs")


def test_function_with_no_decorator(project):
    project.write("methods/mine.py", "def mine(expression, sets): ...")
    assert "decorator" in get_error_message(score, "methods/mine.py")
    assert "decorator" in get_error_message(score, lambda expression, sets: 0)


def test_built_in_name_is_rejected(project):
    path = project.write("methods/mine.py", make_score_source("gsva"))
    for spec in ("gsva", path):
        message = get_error_message(score, spec)
        assert all(part in message for part in [f"{path}:4", "'gsva'", "built-in"])


def _define_in_file(project, stem):
    return f"{project.write(f'methods/{stem}.py', make_score_source('mine'))}:4"


def _define_in_package(project, stem):
    return f"{project.install(stem, make_score_source('mine'), entry='mine')}:4"


def _define_in_declaration(project, stem):
    text = "format: 1\nkind: score\ncommand: [program, '{out}']"
    return f"{project.write('methods/mine.yaml', text)}:1"


def _define_in_notebook(project, stem):
    exec(compile(make_score_source("mine"), "<cell 1>", "exec"), {"__name__": "__main__"})
    return "<cell 1>:4"


@pytest.mark.parametrize("first", [_define_in_file, _define_in_package])
@pytest.mark.parametrize(
    "second", [_define_in_file, _define_in_package, _define_in_declaration, _define_in_notebook]
)
def test_duplicate_name_across_origins(project, first, second):
    locations = first(project, "one_home"), second(project, "another_home")
    message = get_error_message(score, "mine")
    assert "'mine'" in message
    assert all(location in message for location in locations)


def test_duplicate_name_in_one_file(project):
    path = project.write("methods/mine.py", make_score_source("mine") * 2)
    message = get_error_message(score, "mine")
    assert all(part in message for part in [f"{path}:10", "'mine'", f"{path}:4"])


@pytest.mark.parametrize(
    ("decorator", "returned", "expected"),
    [
        ("score()", "np.ones((8, 3))", ["(8, 3)", "(3, 8)"]),
        ("score()", "None", []),
        ("statistic(null='both', tail='upper')", "np.ones(3)", ["(3,)"]),
        ("test(null='both')", "np.ones(2)", ["(2,)", "3 sets"]),
        ("test(null='both')", "{'first': 0.5, 'other': 0.5}", ["other"]),
        ("test(null='both')", "np.full(3, 1.5)", ["1.5", "[0, 1]"]),
        ("test(null='both')", "np.full(3, -0.1)", ["-0.1", "[0, 1]"]),
    ],
)
def test_invalid_return_value(project, decorator, returned, expected):
    text = f"{HEADER}@register.{decorator}\ndef mine(sets):\n    return {returned}\n"
    path = project.write("methods/mine.py", text)
    message = get_error_message(enrich, "mine")
    assert all(part in message for part in [f"{path}:3: mine", *expected])


def test_run_names_the_faulty_methods_and_finishes_the_others(project):
    shape = project.write("methods/shape.py", make_score_source("shape", "np.ones(2)"))
    raises = project.write("methods/raises.py", make_score_source("raises", "1 / 0"))
    project.write("methods/sound.py", make_score_source("sound"))
    run = project.run("shape", "raises", "sound")
    errors = run.failures.groupby("method")["error"].first()
    assert f"{shape}:4" in errors["shape"] and "(2,)" in errors["shape"]
    assert f"division by zero ({raises}:6)" in errors["raises"]
    assert run.failed_calls == 6
    assert len(run.results("sound")) == 9


def make_source_plugin(values, scale="log"):
    return f"""
        import numpy as np
        from benchbench import Dataset, Design, GeneSets, Trial, register

        @register.source()
        def mine(rng):
            values = {values}
            data = Dataset(values, map(str, range(20)), "abcdef", {scale!r}, Design([0, 1] * 3))
            sets = GeneSets.from_rows("xy", np.arange(20).reshape(2, 10), 20)
            return Trial(data, sets, effects=1.0 * (np.arange(20) < 10))
    """


def test_counts_declared_as_log_values_are_rejected(project):
    project.write("methods/mine.py", make_source_plugin("rng.poisson(200, (20, 6))"))
    with pytest.raises(bb.InputError, match=r'mine\.py:4: .* scale="counts"'):
        project.run("fry", source="mine")
    project.write("methods/mine.py", make_source_plugin("rng.poisson(200, (20, 6))", "counts"))
    assert project.run("fry", source="mine").failures.empty


def test_numpy_error_reports_the_calling_line(project):
    project.write("methods/mine.py", make_source_plugin("rng.binomial(-1, 0.5, (20, 6))"))
    with pytest.raises(bb.InputError, match=r"n < 0 \(.*mine\.py:6\)"):
        project.run("fry", source="mine")


TYPED = """
from typing import TYPE_CHECKING
from benchbench import register
if TYPE_CHECKING:
    from numpy import floating, ndarray
@register.score()
def mine(expression: ndarray, sets, times: {} = 1.0) -> ndarray:
    return times * sets.mean(expression)
"""


def test_only_an_option_needs_its_type_at_run_time(project):
    project.write("methods/mine.py", TYPED.format("float"))
    assert_close(score("mine", times=2), 2 * MEANS)
    assert project.run("mine").failures.empty
    path = project.write("methods/mine.py", TYPED.format("floating | None"))
    message = get_error_message(lambda: score("mine", times=2))
    assert f"{path}:5" in message and "'times'" in message
