"""Test the Windows branches by mocking, and the thread limits of a worker."""

import subprocess
from unittest.mock import Mock

import pytest

from benchbench.engine.execute import batch_jobs, supervisor
from benchbench.report.pages.run_page import _make_command_relative
from benchbench.utils import operating_system


@pytest.mark.parametrize(
    ("is_windows", "directory", "expected_directory", "expected_label"),
    [
        (True, "C:\\runs\\a", "C:\\runs\\a", '"gsea(a=1,b=2)"'),
        (True, "C:\\Ann's runs\\", '"C:\\Ann\'s runs\\\\"', '"gsea(a=1,b=2)"'),
        (True, "R&D", '"R&D"', '"gsea(a=1,b=2)"'),
        (False, "Ann's runs", "'Ann'\"'\"'s runs'", "'gsea(a=1,b=2)'"),
    ],
)
def test_replay_command_is_quoted_for_the_platform(
    monkeypatch, is_windows, directory, expected_directory, expected_label
):
    monkeypatch.setattr(operating_system, "IS_WINDOWS", is_windows)
    command = operating_system.format_shell_command(
        ["benchbench", "replay", directory, "1f", "gsea(a=1,b=2)"]
    )
    assert command == f"benchbench replay {expected_directory} 1f {expected_label}"
    assert _make_command_relative(command) == f"benchbench replay . 1f {expected_label}"


@pytest.mark.parametrize(
    ("is_windows", "expected"),
    [(True, {"creationflags": 512}), (False, {"start_new_session": True})],
)
def test_children_are_detached_and_workers_have_one_thread(monkeypatch, is_windows, expected):
    monkeypatch.setattr(operating_system, "IS_WINDOWS", is_windows)
    monkeypatch.setattr(supervisor, "LokyProcess", launcher := Mock())
    monkeypatch.setattr(subprocess, "Popen", popen := Mock())
    monkeypatch.setattr(subprocess, "run", run := Mock())
    supervisor._WorkerProcess(Mock()).connection.close()
    batch_jobs._run_command("scancel", "1")
    assert launcher.call_args.kwargs["env"]["VECLIB_MAXIMUM_THREADS"] == "1"
    for keywords in (popen.call_args.kwargs, run.call_args.kwargs):
        names = keywords.keys() & {"creationflags", "start_new_session"}
        assert {name: keywords[name] for name in names} == expected
