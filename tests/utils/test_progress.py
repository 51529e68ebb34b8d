from types import SimpleNamespace

from benchbench.utils import progress


def test_remaining_time_excludes_startup(monkeypatch, capsys):
    clock = SimpleNamespace(monotonic=iter([100.0, 110.0]).__next__)
    monkeypatch.setattr(progress, "time", clock)
    with progress.show_progress("study", 705, quiet=False) as advance:
        advance(5)
        advance(100)
    assert capsys.readouterr().err.splitlines() == [
        "study: 705 method runs to execute",
        "study: 105 of 705 method runs, 0:01:00 left",
    ]
