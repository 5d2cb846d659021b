import subprocess
import sys

import pytest
from study_samples import put

from glove_core import GloveError
from glove_core.machine import quotas, resources

VERSION_2 = {
    "own": "0::/job/step",
    "job/step/cpu.max": "max 100000",
    "job/cpu.max": "50000 100000",
    "job/step/memory.max": "max",
    "memory.max": 1 << 20,
}
# In a container, the process's own path leads nowhere.
VERSION_1 = {
    "own": "4:memory:/docker/a\n2:cpu,cpuacct:/job\n1:name=systemd:/\n0::/",
    "cpu/cpu.cfs_quota_us": -1,
    "cpu/cpu.cfs_period_us": 100000,
    "cpu/job/cpu.cfs_quota_us": 50000,
    "cpu/job/cpu.cfs_period_us": 100000,
    "memory/memory.limit_in_bytes": 1 << 20,
}


@pytest.fixture
def groups(tmp_path, monkeypatch):
    monkeypatch.setattr(quotas, "_CGROUPS", tmp_path)
    monkeypatch.setattr(quotas, "_OWN_CGROUPS", tmp_path / "own")
    return lambda files: [put(tmp_path / name, f"{text}\n") for name, text in files.items()]


@pytest.mark.parametrize(
    ("files", "slurm"),
    [
        (VERSION_2, {}),
        (VERSION_1, {}),
        ({}, {"CPUS_ON_NODE": 1, "MEM_PER_NODE": 1}),
        ({}, {"CPUS_ON_NODE": 1, "MEM_PER_CPU": 1}),
    ],
)
def test_the_limits_of_a_container_or_a_batch_job_count(groups, monkeypatch, files, slurm):
    groups(files)
    for name, value in slurm.items():
        monkeypatch.setenv(f"SLURM_{name}", str(value))
    assert resources.usable_threads(32) == 1 and resources.total_memory() == 1 << 20
    with pytest.raises(GloveError, match="0 bytes is free"):
        resources.spare_memory(None, 1, "counting")


def test_a_budget_leaves_room_for_the_other_processes_of_its_job(groups):
    groups({"own": "0::/", "memory.max": 100 << 30, "memory.stat": f"anon {(100 << 30) - 5000}\nfile 7"})
    assert resources.spare_memory(100 << 30, 1, "counting") == 5000


@pytest.mark.parametrize(
    ("text", "size"), [("2G", 2**31), ("512m", 2**29), ("1.5 GiB", 3 * 2**29), (1000, 1000)]
)
def test_sizes_are_powers_of_two(text, size):
    assert resources.parse_size(text) == size


def test_a_job_s_peak_memory_is_its_own_and_not_that_of_the_program_that_started_it():
    job = "from glove_core.machine.usage import Meter; b'x' * 2**28; print(Meter().read()['peak_bytes'])"
    starter = "import subprocess, sys; b'x' * 2**30; subprocess.run([sys.executable, '-c', sys.argv[1]])"
    peak = int(subprocess.check_output([sys.executable, "-c", starter, job]))
    assert 2**28 < peak < 2**30
