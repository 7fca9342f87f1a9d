"""Runs fuzz targets one after another, and prints a table of what each did. docs/limits.md describes them."""

import argparse
import os
import re
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGETS = ["data_files", "world_file", "dumps", "cases", "artifacts", "scripts", "replies", "package", "resolve"]
LIMITS = ["-rss_limit_mb=1024", "-timeout=20", "-max_len=65536"]

# Naming each new function and looking for leaks after each input are slow. Leaks are still reported at the end.
OPTIONS = ["-print_funcs=0", "-detect_leaks=0", "-print_final_stats=1"]

# AddressSanitizer holds freed memory back, and would otherwise take up a third of the cap.
SANITIZERS = {"ASAN_OPTIONS": "quarantine_size_mb=32:malloc_context_size=2", "UBSAN_OPTIONS": "print_stacktrace=1"}


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def last_number(label: str, log: str) -> int:
    return int(["0", *re.findall(rf"{label}: *(\d+)", log)][-1])


def fuzz(fuzzer: Path, target: str, seconds: int) -> bool:
    """The corpus stays beside the program, so that a later run goes on from it."""
    folder = fuzzer.parent / target
    seeds, corpus, log_file = folder / "seeds", folder / "corpus", folder / "log.txt"
    corpus.mkdir(parents=True, exist_ok=True)
    command = [str(fuzzer), f"--target={target}"]
    # Every input is written to a file, and exports wait for the disk.
    with tempfile.TemporaryDirectory(dir="/dev/shm" if os.access("/dev/shm", os.W_OK) else None) as scratch:
        environment = SANITIZERS | dict(os.environ) | {"TMPDIR": scratch}
        if not seeds.exists():
            subprocess.run([*command, f"--seeds={seeds}"], env=environment, check=True)
        command += [*LIMITS, *OPTIONS, f"-max_total_time={seconds}", f"-artifact_prefix={folder}/"]
        start, cpu_before = time.monotonic(), cpu_seconds()
        with log_file.open("w") as output:
            status = subprocess.run([*command, corpus, seeds], env=environment, stderr=output, check=False).returncode

    log = log_file.read_text(encoding="utf-8", errors="replace")
    times = f"{time.monotonic() - start:7.0f}{cpu_seconds() - cpu_before:7.0f}"
    counts = "".join(f"{last_number(label, log):10,}" for label in ("executed_units", "cov", "peak_rss_mb"))
    print(f"{target:12}{times}{counts}  {'clean' if status == 0 else f'FINDING: see {log_file}'}", flush=True)
    return status == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fuzzer", type=Path)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"default: {' '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (default: %(default)s)")
    options = parser.parse_intermixed_args()
    if unknown := set(options.targets) - set(TARGETS):
        parser.error(f"unknown target {min(unknown)}; there are {', '.join(TARGETS)}")
    if options.seconds < 1:
        parser.error("--seconds must be at least 1")
    print(f"{'target':12}{'wall s':>7}{'CPU s':>7}{'inputs':>10}{'edges':>10}{'peak MB':>10}", flush=True)
    clean = [fuzz(options.fuzzer, target, options.seconds) for target in options.targets or TARGETS]
    return 0 if all(clean) else 1


if __name__ == "__main__":
    sys.exit(main())
