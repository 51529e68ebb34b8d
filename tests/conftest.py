import os

import pytest
from hypothesis import settings

from tests.support import MIRROR

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolate_cache_and_network(tmp_path_factory):
    """Downloads come from the local mirror, or fail: no test contacts a public host."""
    base = tmp_path_factory.getbasetemp()
    shared_by_workers = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("BENCHBENCH_CACHE", str(shared_by_workers / "cache"))
        patch.setenv("BENCHBENCH_MIRROR", str(MIRROR))
        yield
