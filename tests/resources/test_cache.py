import errno
import os
import subprocess
import sys

import pytest

from entails.errors import InputError, ResourceError
from entails.resources import cores
from entails.resources.cache import cached

BUILDER = """
import os, sys, time
from entails.resources.cache import cached
def build(folder):
    print("built")
    (folder / "first").write_text("1")
    if sys.argv[1] == "die":
        os._exit(9)
    time.sleep(0.5)
    (folder / "second").write_text("2")
print(*sorted(path.name for path in cached("entry", build).iterdir()))
"""


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ENTAILS_CACHE", str(tmp_path))


def start(mode):
    return subprocess.Popen([sys.executable, "-c", BUILDER, mode], stdout=subprocess.PIPE, text=True)


def test_of_two_processes_one_builds_and_both_get_the_whole_entry():
    outputs = sorted(process.communicate()[0] for process in [start("live"), start("live")])
    assert outputs == ["built\nfirst second\n", "first second\n"]


def test_a_killed_build_is_done_again():
    killed = start("die")
    killed.communicate()
    assert killed.returncode == 9
    assert start("live").communicate()[0] == "built\nfirst second\n"


def test_a_full_disk_is_named_and_leaves_nothing(tmp_path):
    def build(folder):
        (folder / "half").write_text("x")
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.raises(ResourceError, match=r"No space left on device.*ENTAILS_CACHE"):
        cached("entry", build)
    assert not any(path.is_dir() for path in tmp_path.iterdir())


V1 = {"cpu,cpuacct/cpu.cfs_period_us": "100000\n"}


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/", {"cpu.max": "250000 100000\n"}, 3),
        ("0::/", {"cpu.max": "max 100000\n"}, 16),
        ("0::/jobs/7", {"jobs/cpu.max": "200000 100000\n", "jobs/7/cpu.max": "400000 100000\n"}, 2),
        ("4:cpuset:/\n3:cpu,cpuacct:/docker/1f", V1 | {"cpu,cpuacct/cpu.cfs_quota_us": "50000\n"}, 1),
        ("3:cpu,cpuacct:/", V1 | {"cpu,cpuacct/cpu.cfs_quota_us": "-1\n"}, 16),
    ],
)
def test_a_cgroups_quota_limits_the_cores(tmp_path, monkeypatch, own, files, expected):
    for name, text in (files | {"own": own}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.delenv("ENTAILS_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(cores, "GROUPS", tmp_path)
    monkeypatch.setattr(cores, "OWN_GROUPS", tmp_path / "own")
    assert cores.allowed_cores() == expected


def test_a_bad_thread_count_is_refused(monkeypatch):
    monkeypatch.setenv("ENTAILS_THREADS", "many")
    with pytest.raises(InputError, match="ENTAILS_THREADS"):
        cores.allowed_cores()
