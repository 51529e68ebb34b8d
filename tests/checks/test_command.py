"""The `benchbench check` command and the arguments of `bb.check`."""

import subprocess
import sys

import pytest

import benchbench as bb

PLUGIN = """
import benchbench as bb

@bb.register.score()
def mine(expression, sets, sign: int = 1):
    return sign * sets.mean(expression)
"""


def run_check_command(directory, *arguments):
    command = [sys.executable, "-m", "benchbench", "check", *arguments]
    return subprocess.run(
        command, cwd=directory, capture_output=True, encoding="utf-8", check=False
    )


def test_exit_status_depends_on_method_options(tmp_path):
    (tmp_path / "mine.py").write_text(PLUGIN)
    passing_run = run_check_command(tmp_path, "mine.py")
    assert passing_run.returncode == 0, passing_run.stdout + passing_run.stderr
    failing_run = run_check_command(tmp_path, "mine.py", "--option", "sign=-1")
    assert failing_run.returncode == 1
    assert failing_run.stdout.endswith("Failed: effect.\n")


@pytest.mark.parametrize(
    ("text", "expected"),
    [("def broken(:\n", "mine.py:1"), ("x = 1\n", "mine.py"), (None, "mine.py")],
)
def test_unloadable_plugin_exits_with_status_2(tmp_path, text, expected):
    if text is not None:
        (tmp_path / "mine.py").write_text(text)
    process = run_check_command(tmp_path, "mine.py")
    assert process.returncode == 2
    assert expected in process.stderr
    assert "Traceback" not in process.stderr


@pytest.mark.parametrize(
    ("plugin", "keywords", "expected"),
    [
        ("camrea", {}, "'camrea'.*'camera'"),
        ("camera", {"rank": True}, "'rank'.*'ranks'"),
        ("camera", {"permutatons": 9}, "'permutatons'.*'permutations'"),
        ("camera", {"permutations": -1}, "permutations.*-1"),
        ("camera", {"analysis": "welch"}, "analysis"),
        ("camera", {"timeout": 0}, r"timeout.* 0\.$"),
        (len, {}, "len"),
    ],
)
def test_invalid_arguments_raise_input_error(plugin, keywords, expected):
    with pytest.raises(bb.InputError, match=expected):
        bb.check(plugin, **keywords)


def test_keyword_settings_reach_the_method():
    report = bb.check("zscore", label="renamed", analysis="welch", ignore_blocks=True)
    assert {result.method for result in report.results} == {"renamed"}
