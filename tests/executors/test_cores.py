import os

import pytest

from ntuple.executors import cores

V1 = "cpu,cpuacct/cpu.cfs"


@pytest.mark.parametrize(
    ("own", "files", "expected"),
    [
        ("0::/", {"cpu.max": "200000 100000"}, 2),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "20000 100000"}, 1),
        ("0::/", {"cpu.max": "9000000 100000"}, 64),
        ("0::/pod/job", {"pod/cpu.max": "250000 100000", "pod/job/cpu.max": "max 100000"}, 3),
        ("4:cpu,cpuacct:/docker/1f", {f"{V1}_quota_us": "4000", f"{V1}_period_us": "1000"}, 4),
        ("4:cpu,cpuacct:/\n3:memory:/", {f"{V1}_quota_us": "-1", f"{V1}_period_us": "1000"}, 64),
        (None, {}, 64),
    ],
)
def test_a_quota_limits_the_cores_of_a_large_host(own, files, expected, tmp_path, monkeypatch):
    for name, text in {**files, **({"own": own} if own else {})}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    monkeypatch.setattr(cores, "_OWN_GROUPS", tmp_path / "own")
    monkeypatch.setattr(cores, "_GROUPS", tmp_path)
    assert cores.usable_cores() == expected
