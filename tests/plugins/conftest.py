import sys

import pytest

from benchbench.plugins import imports, loading
from benchbench.plugins.discovery import get_built_in_modules
from benchbench.plugins.registry import REGISTERED
from tests.plugins.project import Project


@pytest.fixture
def project(tmp_path, monkeypatch):
    """A project as the working directory. Its modules and plugins are unloaded afterwards."""
    directory = tmp_path.resolve() / "my project"
    (directory / "site-packages").mkdir(parents=True)
    monkeypatch.chdir(directory)
    monkeypatch.syspath_prepend(directory / "site-packages")
    imports._get_library_directories.cache_clear()
    before = set(REGISTERED)
    yield Project(directory)
    for kind, name in REGISTERED.keys() - before:
        if name not in get_built_in_modules(kind):
            del REGISTERED[kind, name]
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(str(directory)):
            del sys.modules[name]
    loading.LOADER.served_sources.clear()
