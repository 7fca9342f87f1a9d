"""What the program writes fits the schemas in reports/schemas, and files that are wrong do not."""

import copy
import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import samestep

SCHEMAS = Path(__file__).parents[2] / "reports" / "schemas"
SUMMARY, ARTIFACT = (
    Draft202012Validator(json.loads((SCHEMAS / f"{name}.schema.json").read_text(encoding="utf-8")))
    for name in ("summary", "artifact")
)

# It crashes on one op, and has another way to go wrong for each of the rest.
UNFINISHED_PORT = """
import json, os, sys
replies = {"cross": {"out": {}}, "negate": {"skip": "not yet"}, "length": {"refused": "no"}, "lerp": {"error": "oops"}}
for line in sys.stdin:
    message = json.loads(line)
    if message.get("type") == "hello":
        print(json.dumps({"type": "hello", "protocol": 1, "ops": ["dot", *replies]}), flush=True)
    elif message["op"] == "dot":
        print("about to crash", file=sys.stderr, flush=True)
        os.kill(os.getpid(), 9)
    else:
        print(json.dumps({"id": message["id"], **replies[message["op"]]}), flush=True)
"""


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """The summary and the artifacts of each of several runs."""
    folder = tmp_path_factory.mktemp("reports")
    found = {}

    def run(name, status, *arguments):
        command = [samestep.program(), *arguments, "--out", folder / name]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == status, done.stderr
        files = [folder / name / "summary.json", *sorted((folder / name).glob("mismatches/*.json"))]
        found[name] = [json.loads(file.read_text(encoding="utf-8")) for file in files]

    faulty = ["sweep", "--candidate", "fault:swap-children", "--ops", "find_walkable,transition", "--cases", "1500"]
    port = "pipe:" + shlex.join([sys.executable, "-S", "-c", UNFINISHED_PORT])
    run("clean", 0, "sweep", "--cases", "2000", "--landblocks", "0xA9B4", "--compare", "contact")
    run("timed", 0, "sweep", "--for", "0.1s", "--ops", "hits_solid")
    run("first shard", 1, *faulty, "--no-shrink", "--shard", "1/2")
    run("second shard", 1, *faulty, "--no-shrink", "--shard", "2/2")
    run("merged", 1, "merge", folder / "first shard", folder / "second shard")
    run("known", 0, *faulty, "--known", folder / "merged")
    run("rules", 1, "sweep", "--reference", "graph@original", "--ops", "trajectory", "--cases", "8", "--explain")
    run("crashing", 1, "sweep", "--candidate", port, "--cases", "5", "--no-shrink")
    run("crashing reference", 1, "sweep", "--reference", port, "--cases", "5", "--no-shrink")
    return found


def test_the_schemas_are_schemas():
    for validator in (SUMMARY, ARTIFACT):
        Draft202012Validator.check_schema(validator.schema)


def test_real_reports_fit(reports):
    for summary, *artifacts in reports.values():
        SUMMARY.validate(summary)
        assert bool(artifacts) == (summary["verdict"] == "mismatch")
        for artifact in artifacts:
            ARTIFACT.validate(artifact)


def test_the_schemas_have_no_member_that_is_never_written(reports):
    assert set(reports["clean"][0]) == set(SUMMARY.schema["properties"])
    written = {key for _, *artifacts in reports.values() for artifact in artifacts for key in artifact}
    assert written == set(ARTIFACT.schema["properties"])
    assert "crashed" in {each["candidate_lapse"]["cause"] for each in reports["crashing"][1:]}


def changed(document, path, value):
    """A copy with `value` at a dotted path. `...` removes the member."""
    document = copy.deepcopy(document)
    *outer, last = (int(key) if key.isdigit() else key for key in path.split("."))
    place = document
    for key in outer:
        place = place[key]
    if value is ...:
        del place[last]
    else:
        place[last] = value
    return document


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("format", "samestep-artifact"),
        ("version", 2),
        ("verdict", "same"),
        ("digest", "123"),
        ("cases", -1),
        ("seconds", ...),
        ("shard", "0/2"),
        ("surplus", 1),
        ("groups", []),
        ("groups.0.nature", "odd"),
        ("groups.0.artifacts", ["../elsewhere.json"]),
        ("ops.transition.cases", "many"),
        ("ops.transition.outcomes", {"ok": 0.5}),
    ],
)
def test_a_wrong_summary_does_not_fit(reports, path, value):
    assert not SUMMARY.is_valid(changed(reports["merged"][0], path, value))


@pytest.mark.parametrize(
    ("path", "value"),
    [
        ("format", ...),
        ("version", 2),
        ("in", ...),
        ("out", ...),
        ("candidate_out", ...),
        ("refused", "and answered too"),
        ("surplus", 1),
        ("group.field", ...),
        ("differences.0.reference_bits", "0.5"),
        ("traces.candidate", ["step_up"]),
        ("world.land_heights", [0]),
        ("candidate_lapse", {"kind": "crashed"}),
    ],
)
def test_a_wrong_artifact_does_not_fit(reports, path, value):
    assert not ARTIFACT.is_valid(changed(reports["merged"][1], path, value))
