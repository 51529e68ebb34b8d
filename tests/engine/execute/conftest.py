import signal

import pytest

from tests.engine.execute.project import Project


@pytest.fixture
def project(tmp_path):
    (tmp_path / "project").mkdir()
    project = Project(tmp_path / "project")
    # A shell's background job ignores SIGINT, and its subprocesses would inherit that.
    original_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield project
    signal.signal(signal.SIGINT, original_handler)
    project.kill_processes()
