"""Runs clang-tidy on every source of a configured build, several files at a time.

Nearly all of clang-tidy's time goes into the standard headers, which each file would have it walk again. So files that
are compiled alike, and whose private names do not clash, are checked as one. A batch that does not come out clean
proves nothing by itself: it is split, and a finding is reported only from a file that was checked alone.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BATCH_SIZE = 16

_PRIVATE = re.compile(r"^namespace \{$(.*?)^\}  // namespace$", re.MULTILINE | re.DOTALL)
_DECLARED = re.compile(r"^(?=[\w\[])(?:(?:struct|class|enum class) (\w+)|[^=({\n]*?(\w+)(?:\(|\{|\[\w*\]| =))", re.M)
_LEAKS = re.compile(r"^(?:#define|using )", re.MULTILINE)
_FINDING = re.compile(r"^(/\S+?):\d+:\d+: (?:error|warning):", re.MULTILINE)


@dataclass
class Batch:
    flags: tuple[str, ...]
    files: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)


def private_names(file: Path) -> set[str]:
    """What the file declares in unnamed namespaces. A name that this misses costs time, but no finding."""
    text = file.read_text(encoding="utf-8")
    names = {kind or other for part in _PRIVATE.findall(text) for kind, other in _DECLARED.findall(part)}
    if "int main(" in text:
        names.add("main")
    return {name for name in names if not name.isupper()}


def batches_of(build: Path) -> list[Batch]:
    batches: list[Batch] = []
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        file = Path(entry["file"])
        if build in file.parents:
            continue
        words = shlex.split(entry["command"])
        flags = tuple(word for word in words[1 : words.index("-o")] if word != "-Werror")
        names = private_names(file)
        stands_alone = file.suffix == ".c" or _LEAKS.search(file.read_text(encoding="utf-8"))
        fits = (
            b for b in batches if b.flags == flags and b.names and len(b.files) < BATCH_SIZE and not b.names & names
        )
        batch = None if stands_alone else next(fits, None)
        if batch is None:
            batch = Batch(flags)
            batches.append(batch)
        batch.files.append(file)
        if not stands_alone:
            batch.names |= names | {file.as_posix()}
    return sorted(batches, key=lambda batch: -len(batch.files))


def findings_of(batch: Batch) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = batch.files[0]
        if len(batch.files) > 1:
            source = Path(folder) / "batch.cpp"
            source.write_text("".join(f'#include "{file}"  // NOLINT\n' for file in batch.files), encoding="utf-8")
        options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--header-filter=^{re.escape(str(ROOT))}/"]
        options.append("--exclude-header-filter=/build/|/include/samestep/")
        command = ["clang-tidy-19", *options, str(source), "--", *batch.flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if result.returncode == 0 else result.stdout or result.stderr or "clang-tidy failed"


def split(batch: Batch, findings: str) -> list[Batch]:
    """The files that the findings name, each alone, and the rest together; or else two halves."""
    named = {Path(file) for file in _FINDING.findall(findings)}
    parts = [[file] for file in batch.files if file in named]
    parts += [[file for file in batch.files if file not in named]] if parts else [batch.files[::2], batch.files[1::2]]
    return [Batch(batch.flags, files) for files in parts if files]


def main(build: Path, only: list[Path]) -> int:
    batches = batches_of(build)
    for batch in batches if only else []:
        batch.files = [file for file in batch.files if file in only]
    failures = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        running = {pool.submit(findings_of, batch): batch for batch in batches if batch.files}
        while running:
            for done in wait(running, return_when=FIRST_COMPLETED).done:
                batch, findings = running.pop(done), done.result()
                if findings and len(batch.files) > 1:
                    print(f"Splitting a batch for: {findings.splitlines()[0]}", file=sys.stderr, flush=True)
                    running |= {pool.submit(findings_of, part): part for part in split(batch, findings)}
                elif findings:
                    failures += 1
                    print(findings, flush=True)
    print(f"clang-tidy: {sum(len(batch.files) for batch in batches)} files, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(file).resolve() for file in sys.argv[2:]]))
