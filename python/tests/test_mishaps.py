"""A full disk, a bad `--out`, a closed pipe, SIGTERM and a kill cost nothing of the user's and leave nothing false."""

import contextlib
import json
import os
import resource
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from programs import ROOT, answer, files_in, refusal, run

import samestep

SCRIPT = ROOT / "examples" / "scripts" / "door.txt"
CLEAN = ["sweep", "--ops", "hits_solid", "--cases", "300"]
FAULTY = [*CLEAN, "--candidate", "fault:swap-children"]
ENDLESS = ["sweep", "--ops", "hits_solid", "--for", "1h", "--threads", "1"]

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="it needs /proc, /dev/full or unnamed files")


@pytest.fixture(autouse=True)
def _in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def fill_the_disk():
    """A limit on the size of files fails a write as a full disk does."""
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (500, 500))


@contextlib.contextmanager
def running(*arguments, until):
    with subprocess.Popen([samestep.program(), *arguments], stdout=subprocess.DEVNULL) as process:
        try:
            while not until(process):
                assert process.poll() is None
                time.sleep(0.01)
            yield process
        finally:
            process.kill()


def has_written(process):
    """Whether it has a file open in the current folder that is not empty."""
    with contextlib.suppress(FileNotFoundError):
        for link in Path(f"/proc/{process.pid}/fd").iterdir():
            if link.readlink().parent == Path.cwd() and link.stat().st_size > 0:
                return True
    return False


@pytest.mark.parametrize(
    "command",
    [
        ["record", "--cases", "100", "-o", "cases.jsonl"],
        ["export", "random:1", "-o", "world.json"],
        ["export", "random:1", "-o", "data"],
        ["bake", "random:1", "-o", "world.pack"],
        ["simulate", SCRIPT, "-o", "path.csv", "--save", "walk.json"],
    ],
    ids=lambda command: command[-1],
)
def test_a_full_disk_keeps_the_old_files(tmp_path, command):
    run(*command)
    before = files_in(tmp_path)
    assert "cannot write: File too large" in refusal(*command, preexec_fn=fill_the_disk)
    assert files_in(tmp_path) == before


def test_a_full_disk_leaves_no_report_rather_than_the_earlier_one(tmp_path):
    run(*FAULTY, status=1)
    assert "cannot write" in refusal(*CLEAN, preexec_fn=fill_the_disk)
    assert files_in(tmp_path) == {}


@on_linux
def test_a_full_standard_output_is_an_error():
    with open("/dev/full", "wb") as full:
        done = subprocess.run([samestep.program(), *CLEAN, "--json"], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "samestep: standard output: cannot write: No space left on device\n")


@pytest.mark.parametrize("command", [ENDLESS, ["drift", "--for", "1h"], ["soak", "--laps", "1M"]], ids=lambda c: c[0])
def test_a_bad_out_is_refused_before_the_run(tmp_path, command):
    Path("notes").write_text("mine")
    for out in ("notes", "notes/report"):
        assert "notes: it is a file, where a folder is needed" in refusal(*command, "--out", out)
    assert files_in(tmp_path) == {"notes": b"mine"}

    # Root may write anywhere, so it runs a copy that the user nobody can reach.
    Path("locked").mkdir(mode=0o555)
    tmp_path.chmod(0o755)
    program = shutil.copy(samestep.program(), "./copy")
    user = 65534 if os.geteuid() == 0 else None
    assert "Permission denied" in refusal(*command, "--out", "locked", executable=program, user=user)


def test_a_soak_removes_the_artifacts_of_the_one_before(tmp_path):
    run("soak", "--laps", "1", "--candidate", "fault:decimal-round-trip", "--out", ".", status=1)
    next(tmp_path.glob("shadow-*.json")).rename("shadow-kept.json")
    run("soak", "--laps", "1", "--out", ".")
    assert list(files_in(tmp_path)) == ["shadow-kept.json"]
    Path("shadow-1.json").write_text("mine")
    assert "samestep did not write this" in refusal("soak", "--out", ".")


def test_a_closed_pipe_costs_no_report():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([samestep.program(), *FAULTY], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")
    assert samestep.load_report("samestep-report").verdict == "mismatch"


def test_a_terminated_sweep_says_so_and_cannot_be_merged():
    run(*FAULTY, status=1)
    with running(*ENDLESS, until=lambda _: not Path("samestep-report/summary.json").exists()) as process:
        process.terminate()
        assert process.wait() == 130
    assert samestep.load_report("samestep-report").verdict == "interrupted"
    assert not any(Path("samestep-report/mismatches").iterdir())
    assert "was interrupted" in refusal("merge", "samestep-report", "--out", "merged")


def test_a_killed_sweep_leaves_no_earlier_report_to_pass_for_its_own(tmp_path):
    run(*FAULTY, status=1)
    Path("samestep-report/notes.txt").write_text("mine")
    with running(*ENDLESS, until=lambda _: sum(len(files) for _, _, files in os.walk(tmp_path)) == 1):
        pass
    assert files_in(tmp_path) == {"samestep-report/notes.txt": b"mine"}
    assert "not the report of a finished sweep" in refusal("merge", "samestep-report", "--out", "merged")
    run(*CLEAN)


@on_linux
@pytest.mark.parametrize(("number", "status"), [(signal.SIGTERM, 130), (signal.SIGKILL, -signal.SIGKILL)])
def test_a_stopped_recording_keeps_the_old_file(tmp_path, number, status):
    Path("cases.jsonl").write_text("old")
    with running("record", "--ops", "dot", "--cases", "1e9", "-o", "cases.jsonl", until=has_written) as process:
        process.send_signal(number)
        assert process.wait() == status
    left = files_in(tmp_path)
    assert left.pop("cases.jsonl") == b"old"
    with contextlib.suppress(OSError):  # Some file systems have no unnamed files.
        os.close(os.open(tmp_path, os.O_TMPFILE | os.O_WRONLY))
        assert not left


def test_the_temporary_files_of_a_killed_run_are_not_in_the_way():
    Path("samestep-report/mismatches").mkdir(parents=True)
    # With `exec`, the program has the process id that the leftovers are named for.
    litter = "for f in samestep-report samestep-report/mismatches; do echo '{' > $f/.samestep-$$-$n.tmp; done"
    command = shlex.join([str(samestep.program()), *FAULTY])
    assert subprocess.run(f"for n in $(seq 0 20); do {litter}; done; exec {command}", shell=True).returncode == 1
    run(*FAULTY, "--known", "samestep-report", "--out", "again")


def test_a_run_removes_the_world_that_a_killed_one_handed_over_and_no_other(tmp_path, monkeypatch):
    scratch = tmp_path / "tmp"
    (scratch / "samestep-scratch-mine").mkdir(parents=True)
    (scratch / "samestep-scratch-mine" / "notes").write_text("mine")
    monkeypatch.setenv("TMPDIR", str(scratch))
    piped = ["--candidate", "pipe:samestep serve"]
    with running(*ENDLESS, *piped, until=lambda _: any(scratch.glob("*/world.json"))):
        run(*CLEAN, *piped, "--out", "beside")
        assert any(scratch.glob("*/world.json"))
    run(*CLEAN, *piped)
    assert files_in(scratch) == {"samestep-scratch-mine/notes": b"mine"}


def test_a_merge_never_replaces_a_shard_or_takes_one_that_lacks_an_artifact():
    run(*FAULTY, "--out", "1", status=1)
    assert "would replace this shard" in refusal("merge", "1", "--out", "1")
    lost = next(Path("1/mismatches").iterdir())
    lost.unlink()
    assert f"{lost}: cannot read" in refusal("merge", "1")


def test_an_op_that_was_given_up_fails_the_run_even_if_the_cause_is_known():
    port = """read hello; echo '{"type":"hello","protocol":1,"ops":["dot"]}'; read case; echo debug; read never"""
    sweep = ["sweep", "--candidate", f"pipe:{port}", "--cases", "100", "--threads", "1", "--no-shrink"]
    groups = answer(*sweep, "--out", "first", status=1)["groups"]
    assert [group["description"] for group in groups] == ["the candidate wrote stray output"]

    assert "given up: dot" in run(*sweep, "--known", "first", status=1).stdout
    summary = json.loads(Path("samestep-report/summary.json").read_bytes())
    assert (summary["verdict"], summary["given_up"], summary["new_mismatches"]) == ("given_up", ["dot"], 0)
    assert '<error message="given up: dot"/>' in Path("samestep-report/junit.xml").read_text()
    assert "1 op given up" in Path("samestep-report/index.html").read_text(encoding="utf-8")
    report = samestep.merge(["samestep-report"])
    assert not report
    assert report.given_up == ["dot"]
    assert "given up" in str(report)
