"""Sweeps on a real Dask cluster, of worker processes on loopback."""

import json
import os
import signal
import subprocess
import sys

import pytest

import samestep

pytestmark = pytest.mark.slow

FAILING = {"candidate": "fault:reverse-leaf-order", "ops": "find_touching,find_walkable", "cases": 40_000}


@pytest.fixture(scope="module")
def client():
    import distributed

    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "worker_dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster, cluster.get_client() as it:
        yield it


def but_for_the_times(summary):
    return {key: value for key, value in summary.items() if not key.endswith("seconds")}


def test_the_report_is_the_local_one(client, tmp_path):
    local = samestep.sweep(**FAILING)
    spread = samestep.sweep(**FAILING, client=client, shards=3, out=tmp_path)
    assert spread.mismatches > 0
    assert but_for_the_times(spread.summary) == but_for_the_times(local.summary)
    assert [(each.case, str(each)) for each in spread.artifacts] == [(each.case, str(each)) for each in local.artifacts]
    assert samestep.load_report(tmp_path).digest == local.digest


def test_a_world_in_memory_and_a_python_candidate_travel(client):
    class Port:
        def find_touching(self, _):
            return {"result": False, "polygon": None}

    world = samestep.World.from_mesh([[0, 0, 1], [2, 0, 1], [0, 2, 1]], [[0, 1, 2]])
    spread = samestep.sweep(world, candidate=Port(), cases=3000, client=client)
    assert spread.mismatches > 0
    assert but_for_the_times(spread.summary) == but_for_the_times(
        samestep.sweep(world, candidate=Port(), cases=3000).summary
    )


def test_a_worker_may_be_killed_midway(client, tmp_path):
    class Port:
        """Kills the first worker process that has answered some thousand cases, in the middle of a shard."""

        def __init__(self, marker):
            self.marker = marker
            self.answered = 0

        def dot(self, given):
            self.answered += 1
            if self.marker and self.answered == 1000 and not self.marker.exists():
                self.marker.write_text(str(os.getpid()))
                os.kill(os.getpid(), signal.SIGKILL)
            return given.a[0]

    workers = set(client.run(os.getpid).values())
    spread = samestep.sweep(candidate=Port(tmp_path / "killed"), cases=30_000, client=client, shards=4)
    assert int((tmp_path / "killed").read_text()) in workers
    local = samestep.sweep(candidate=Port(None), cases=30_000)
    assert but_for_the_times(spread.summary) == but_for_the_times(local.summary)


def test_ctrl_c_frees_the_workers(client):
    def press_ctrl_c(_):
        if all(client.run(lambda dask_worker: dask_worker.state.executing_count).values()):
            signal.raise_signal(signal.SIGINT)

    client.wait_for_workers(2)
    with pytest.raises(KeyboardInterrupt):
        samestep.sweep(cases=10**12, client=client, progress=press_ctrl_c)
    assert client.submit(abs, -1).result(timeout=120) == 1


def test_errors_come_back_as_they_are(client):
    with pytest.raises(samestep.Error, match="both sides run the same code"):
        samestep.sweep(ops="dot", client=client)
    with pytest.raises(samestep.Error, match="takes no seconds"):
        samestep.sweep(seconds=1, client=client)


def test_the_command(client, tmp_path):
    command = [sys.executable, "-m", "samestep.cluster", "--scheduler", client.scheduler.address, "--json"]
    done = subprocess.run([*command, "--cases", "2e4", "--shards", "2"], capture_output=True, cwd=tmp_path, check=True)
    assert json.loads(done.stdout)["digest"] == samestep.sweep(cases=20_000).digest
    assert samestep.load_report(tmp_path / "samestep-report").cases == 20_000
