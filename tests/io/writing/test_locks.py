import errno

import pytest

from benchbench.io.writing.locks import acquire_lock
from benchbench.model.errors import InputError


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS, errno.EOPNOTSUPP])
def test_unsupported_locks_error_names_out_flag(tmp_path, monkeypatch, code):
    def raise_error(*_):
        raise OSError(code, "No locks available")

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", raise_error)
    with pytest.raises(InputError, match="--out"):
        acquire_lock(tmp_path / "lock", tmp_path)
