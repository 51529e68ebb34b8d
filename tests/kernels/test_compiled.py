import tempfile

from benchbench.kernels.compiled import kernel


def test_kernel_runs_without_writable_cache_directory(monkeypatch):
    def raise_permission_error(*_, **__):
        raise PermissionError

    def multiply_by_two(number):
        return 2 * number

    assert kernel(multiply_by_two).stats.cache_path is not None
    monkeypatch.setattr(tempfile, "TemporaryFile", raise_permission_error)  # numba's write test
    uncached_kernel = kernel(multiply_by_two)
    assert uncached_kernel.stats.cache_path is None and uncached_kernel(2) == 4
