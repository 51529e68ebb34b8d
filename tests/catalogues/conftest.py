import pytest


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache directory that is private to the test."""
    monkeypatch.setenv("BENCHBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"
