import functools
import json
import os
import shlex
import signal
import subprocess
import sys
import threading

import pytest

import samestep
from samestep import Error


def test_a_sweep_gives_what_the_command_gives(tmp_path):
    command = [samestep.program(), "sweep", "--cases", "5000", "--seed", "7", "--json", "--out", tmp_path]
    printed = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    report = samestep.sweep(cases=5e3, seed=7, threads=3)
    assert report
    assert (report.cases, report.mismatches, report.digest) == (5000, 0, printed["digest"])
    assert report.summary["ops"] == printed["ops"] == samestep.load_report(tmp_path).summary["ops"]


def test_a_failing_report_is_false_and_leads_to_its_artifacts(failing_report):
    assert not failing_report
    assert sum(group.mismatches for group in failing_report.groups) == failing_report.mismatches > 0
    assert all(group.artifacts for group in failing_report.groups)
    mismatch = next(each for each in failing_report.artifacts if each.cause.field == "polygon")
    assert [output.polygon for output in mismatch.outputs] == [
        samestep.run(mismatch.case, side, mismatch.world).polygon for side in ("graph", "fault:reverse-leaf-order")
    ]
    assert "each leaf lists its polygons backwards" in str(mismatch)


def test_a_report_is_saved_loaded_and_accepted_as_known(failing_report, tmp_path):
    loaded = samestep.load_report(failing_report.save(tmp_path))
    assert loaded.summary == failing_report.summary
    assert list(map(str, loaded.artifacts)) == list(map(str, failing_report.artifacts))

    again = {"candidate": "fault:reverse-leaf-order", "ops": "find_walkable,find_touching", "cases": 4000}
    accepted = samestep.sweep(**again, known=tmp_path)
    assert accepted
    assert (accepted.verdict, accepted.mismatches) == ("known", failing_report.mismatches)
    with pytest.raises(Error, match="would replace these artifacts"):
        samestep.sweep(**again, known=tmp_path, out=tmp_path)


def test_shards_merge_into_the_whole(tmp_path):
    for index in (1, 2):
        samestep.sweep(ops="trees", cases=9000, shard=(index, 2), out=tmp_path / str(index))
    assert samestep.merge(tmp_path.iterdir()).digest == samestep.sweep(ops="trees", cases=9000).digest


def test_replay_tells_whether_a_mismatch_is_still_there(failing_report, tmp_path):
    mismatch = failing_report.artifacts[0]
    for source in (mismatch, mismatch.save(tmp_path / "one.json")):
        assert samestep.replay(source).differences == mismatch.differences
        assert samestep.replay(source, candidate="flat") is None
        with pytest.raises(Error, match="nothing to shrink"):
            samestep.shrink(source, candidate="flat")


def test_verify_holds_a_candidate_against_recorded_cases(tmp_path):
    cases = samestep.generate("find_touching", 500)
    for case, output in zip(cases, samestep.Runner().run_all(cases), strict=True):
        case.output = output
    file = tmp_path / "cases.jsonl"
    file.write_text("".join(f"{case.to_json()}\n" for case in cases))
    assert samestep.load_cases(file) == cases

    assert samestep.verify(file).cases == 500
    assert samestep.verify([tmp_path])
    assert not samestep.verify(file, ops="dot")
    swapped = functools.partial(samestep.verify, file, candidate="fault:swap-children")
    assert swapped(ignore="polygon").mismatches < swapped().mismatches
    with pytest.raises(samestep.Error, match="nothing would be compared"):
        swapped(ignore="result,polygon")
    failed = samestep.verify(file, candidate="fault:swap-children")
    assert not failed
    first = failed.first_mismatches[0]
    line = int(first.place.rpartition(":")[2])
    assert first.differences == samestep.differences(
        cases[line - 1].output, samestep.run(cases[line - 1], "fault:swap-children")
    )
    assert first.place in str(failed)


def test_ctrl_c_stops_a_sweep_and_keeps_its_report(tmp_path):
    def press_ctrl_c(now):
        if now.cases:
            signal.raise_signal(signal.SIGINT)

    threads = threading.active_count()
    with pytest.raises(KeyboardInterrupt):
        samestep.sweep(cases=10**12, progress=press_ctrl_c, out=tmp_path)
    assert threading.active_count() == threads
    report = samestep.load_report(tmp_path)
    assert not report
    assert report.verdict == "interrupted"
    assert report.cases > 0


def test_ctrl_c_does_not_wait_for_a_candidate_that_hangs():
    script = f"import os, signal, time; os.kill({os.getpid()}, signal.SIGINT); time.sleep(1000)"
    with pytest.raises(KeyboardInterrupt):
        samestep.sweep(candidate="pipe:" + shlex.join([sys.executable, "-c", script]), timeout=1000)


def test_ctrl_c_stops_a_batch():
    def press_ctrl_c(now):
        seen.append(now)
        signal.raise_signal(signal.SIGINT)

    seen = []
    with pytest.raises(KeyboardInterrupt):
        samestep.Trial().mismatches(samestep.generate("trajectory", 20) * 20_000, progress=press_ctrl_c)
    # That Python ran at all before the end shows that the batch does not hold the GIL.
    assert seen[0].fraction < 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"candidate": "flta"}, 'did you mean "flat"'),
        ({"ops": ["tres"]}, 'did you mean "trees"'),
        ({"ops": "dot"}, "both sides run the same code"),
        ({"ops": []}, "no op"),
        ({"cases": 0}, "cases: expected a whole number from 1"),
        ({"cases": 5, "seconds": 1}, "not both"),
        ({"seconds": float("nan")}, "seconds: expected a positive number"),
        ({"seed": -1}, "seed: expected a whole number"),
        ({"shard": (3, 2)}, "shard"),
        ({"shards": 2}, "needs a client"),
        ({"landblocks": ["A9B9"]}, "A9B9"),
        ({"landblocks": ["town"]}, "expected a landblock"),
        ({"compare": "postion"}, 'did you mean "position"'),
        ({"candidate": object()}, "no method that is named for an op"),
    ],
)
def test_bad_arguments_are_errors(arguments, message):
    with pytest.raises(Error, match=message):
        samestep.sweep(**arguments)
