"""Batches on a real Ray cluster on this machine."""

import os
import signal
import socket
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import pytest

from entails.batch import cluster
from entails.batch.jobs import CASES, Job
from entails.cli import main
from entails.errors import ResourceError
from entails.readers import BadCase, parse_case

EXAMPLES = Path(__file__).parents[2] / "examples"
BATCH = [
    parse_case({"sources": [f"Buoy {n} is red."], "claims": ["The buoy."] * (n % 3)}, id=str(n)) for n in range(60)
]


@pytest.fixture(scope="module")
def ray():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ENTAILS_THREADS", "2")
        with cluster.connected("local") as ray:
            yield ray


def test_an_address_without_a_cluster_is_refused_at_once():
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(ResourceError, match="cannot reach Ray"):
            cluster._start(None, f"127.0.0.1:{unused.getsockname()[1]}")


@pytest.mark.parametrize("name", ["ray._private.node.Node.start_api_server", "ray._private.worker.print_to_stdstream"])
def test_a_ray_that_cannot_be_kept_quiet_is_not_started(monkeypatch, name):
    monkeypatch.setattr("ray.is_initialized", lambda: False)
    monkeypatch.setattr("ray.init", lambda *_, **__: pytest.fail("Ray was started"))
    monkeypatch.setattr("ray.shutdown", lambda: None)
    monkeypatch.delattr(name)
    with pytest.raises(ResourceError, match=f"has no {name}.*tested version"), cluster.connected("local"):
        pass


def test_a_ray_that_was_imported_earlier_is_kept_on_the_loopback_address(monkeypatch):
    constants, seen = import_module("ray._private.ray_constants"), []
    monkeypatch.setattr(constants, "ENABLE_RAY_CLUSTER", True)
    cluster._start(SimpleNamespace(init=lambda *_, **__: seen.append(constants.ENABLE_RAY_CLUSTER)), "local")
    assert seen == [False]


def test_a_cluster_that_grows_is_given_more_at_once(ray, monkeypatch):
    windows, from_items, resources = [], ray.data.from_items, ray.cluster_resources()

    def noted(blocks, **options):
        windows.append(len(blocks))
        return from_items(blocks, **options)

    monkeypatch.setattr(cluster, "BLOCKS_PER_WORKER", 2)
    monkeypatch.setattr(ray.data, "from_items", noted)
    monkeypatch.setattr(ray, "cluster_resources", lambda: resources if windows else resources | {"CPU": 1})
    assert len(list(cluster.run_on_ray(CASES, BATCH[:48], {"method": "bm25"}, "local"))) == 48
    assert windows == [2, 4]


def test_a_local_cluster_stays_on_this_machine_without_a_dashboard(ray):
    assert [node["NodeManagerAddress"] for node in ray.nodes()] in (["127.0.0.1"], ["::1"])
    assert "dashboard" not in ray._private.worker.global_worker.node.all_processes


@pytest.mark.parametrize(("command", "file"), [("check", "cases.jsonl"), ("pair", "pairs.csv")])
def test_the_output_is_that_of_one_machine(ray, capsys, command, file):
    arguments = [command, "--batch", str(EXAMPLES / file), "--format", "jsonl"]
    assert main(arguments) == 0
    alone = capsys.readouterr().out
    assert main([*arguments, "--ray", "local"]) == 0
    assert capsys.readouterr().out == alone != ""


@pytest.mark.filterwarnings("ignore:Ray")
def test_a_worker_that_is_killed_loses_and_repeats_nothing(ray, tmp_path, monkeypatch, capsys):
    killed = tmp_path / "killed"

    def die_once(cases, options):
        for case, results in zip(cases, CASES.run(cases, options), strict=True):
            if getattr(case, "id", None) == "20" and not killed.exists():
                killed.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            yield results

    monkeypatch.setattr(cluster, "BLOCKS_PER_WORKER", 3)
    cases, options = [*BATCH[:9], BadCase("x", "It is broken."), *BATCH[9:]], {"method": "bm25"}
    spread = list(cluster.run_on_ray(Job("cases", die_once, 8), cases, options, "local"))
    assert killed.exists()
    assert capsys.readouterr().out == ""
    assert spread == list(CASES.run(cases, options))


def test_a_workers_error_keeps_its_message(ray):
    with pytest.raises(ResourceError, match=r"on a Ray worker: .*missing\.json"):
        list(cluster.run_on_ray(CASES, BATCH[:2], {"method": "cosine", "model": "missing.json"}, "local"))
