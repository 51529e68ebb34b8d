import pytest

from benchbench.engine.execute.backend import compute_memory_limit_gb
from benchbench.model.errors import InputError
from benchbench.utils import memory

MB = 10**6


@pytest.fixture
def cgroups(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "_CGROUP_MEMBERSHIP_FILE", tmp_path / "membership")
    monkeypatch.setattr(memory, "_CGROUP_ROOT", tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("membership", "mount", "limit_file", "usage_key", "unlimited"),
    [
        ("0::/job/step\n", "", "memory.max", "anon", "max"),
        ("4:memory:/job/step\n0::/\n", "memory", "memory.limit_in_bytes", "total_rss", 2**63),
    ],
)
def test_available_memory_is_ancestor_cgroup_limit_minus_usage(
    cgroups, membership, mount, limit_file, usage_key, unlimited
):
    (cgroups / "membership").write_text(membership)
    for group, limit in {"job": 300 * MB, "job/step": unlimited}.items():
        (directory := cgroups / mount / group).mkdir(parents=True)
        (directory / limit_file).write_text(f"{limit}\n")
        (directory / "memory.stat").write_text(f"{usage_key} {100 * MB}\nfile {150 * MB}\n")
    assert memory.get_available_memory() == 200 * MB
    assert compute_memory_limit_gb(2) == pytest.approx(0.08)
    with pytest.raises(InputError, match=r"counts\.tsv.*10,000 × 1,000.*0\.24 GB.*0\.20 GB"):
        memory.check_matrix_memory("counts.tsv", 10_000, 1000)


@pytest.mark.parametrize(
    "environment",
    [{"SLURM_MEM_PER_NODE": "2048"}, {"SLURM_MEM_PER_CPU": "512", "SLURM_CPUS_ON_NODE": "4"}],
)
def test_slurm_limit_applies_without_cgroups(cgroups, monkeypatch, environment):
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    assert memory._get_job_memory_limits() == [2**31]
    assert memory.get_available_memory() < 2**31


def test_slurm_limit_of_zero_means_unlimited(cgroups, monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "0")
    assert memory.get_available_memory() > 0
