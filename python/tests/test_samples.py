"""What an earlier release stored still opens whole, and means the same."""

import json

import pytest
from programs import ROOT, answer

import samestep

RELEASES = sorted(folder for folder in (ROOT / "testing" / "samples").iterdir() if folder.is_dir())


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda folder: folder.name)
def release(request, monkeypatch):
    monkeypatch.chdir(request.param)
    return request.param


def stored(file):
    with open(file, encoding="utf-8") as stream:
        return json.load(stream) if file.endswith(".json") else [json.loads(line) for line in stream]


def is_within(old, new):
    """Whether `new` has all that `old` has. A later release may add members."""
    if isinstance(old, dict):
        return all(key in new and is_within(value, new[key]) for key, value in old.items() if key != "version")
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return old == new


@pytest.mark.parametrize("world", ["world.json", "data", "world.pack"])
def test_each_form_of_the_world_gives_the_recorded_answers(world):
    inspected, whole = answer("inspect", world), stored("world.json")
    assert all(inspected[kind] == len(whole[kind]) for kind in ("landblocks", "cells", "shapes", "setups"))
    verified = answer("verify", "cases.jsonl", "--world", world)
    assert (verified["cases"], verified["mismatches"]) == (len(stored("cases.jsonl")), 0)


def test_nothing_of_the_world_file_is_lost():
    assert is_within(stored("world.json"), samestep.World("world.json").to_dict())


def test_the_artifact_replays_and_its_fixture_holds():
    replayed = answer("replay", "artifact.json", status=1)
    assert replayed["notes"] == []
    assert replayed["differences"] == stored("artifact.json")["differences"]
    assert answer("verify", "fixture.json", "artifact.json")["cases"] == 2


def test_the_report_reads_back_whole(tmp_path):
    samestep.load_report("report").save(tmp_path)
    summary = stored("report/summary.json")
    artifacts = [name for group in summary["groups"] for name in group["artifacts"]]
    assert artifacts
    for name in ["summary.json", *artifacts]:
        assert is_within(stored(f"report/{name}"), stored(f"{tmp_path}/{name}")), name


@pytest.mark.parametrize("path", ["path.csv", "path.jsonl"])
def test_the_script_takes_the_recorded_path(path):
    played = answer("simulate", "script.txt", "--recorded", path, "--within", "0")
    assert played["compared_ticks"] == len(stored("path.jsonl"))


def test_the_capture_agrees_in_the_dumped_room():
    assert answer("replay", "dumps/capture.jsonl")["agreed"] == len(stored("dumps/capture.jsonl"))
