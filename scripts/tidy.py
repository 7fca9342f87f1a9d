"""Runs clang-tidy on every source of a configured build, or on those that are named after it.

Nearly all of clang-tidy's time goes into the standard headers, which each file would have it walk again. So the files
of a target that are compiled alike are checked as one. That also finds private names that would clash in a unity build.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
_GCC_ONLY = re.compile(r"-Werror$|--param=|-fno-devirtualize")


@dataclass
class Unit:
    flags: tuple[str, ...]
    files: list[Path]


def sources_in(file: Path, build: Path) -> list[Path]:
    """A unity build compiles generated files, which include the sources."""
    if build not in file.parents:
        return [file]
    return [Path(name) for name in re.findall(r'^#include "(.+)"$', file.read_text(encoding="utf-8"), re.MULTILINE)]


def units_of(build: Path, only: list[Path]) -> list[Unit]:
    files: dict[tuple[str, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"])
        output = words.index("-o")
        target = words[output + 1].partition(".dir/")[0]
        flags = tuple(word for word in words[1:output] if not _GCC_ONLY.match(word))
        files[target, flags] += [file for file in sources_in(Path(entry["file"]), build) if not only or file in only]
    units = [Unit(flags, sorted(sources)) for (_, flags), sources in files.items() if sources]
    return sorted(units, key=lambda unit: -len(unit.files))


def findings_of(unit: Unit) -> str:
    with tempfile.TemporaryDirectory() as folder:
        source = unit.files[0]
        if len(unit.files) > 1:
            source = Path(folder) / f"unit{source.suffix}"
            source.write_text("".join(f'#include "{file}"  // NOLINT\n' for file in unit.files), encoding="utf-8")
        # To clang-tidy the included sources are headers, so the filter must let them through.
        root = re.escape(str(ROOT))
        options = ["--quiet", f"--config-file={ROOT / '.clang-tidy'}", f"--header-filter=^{root}/"]
        options.append(f"--exclude-header-filter=^{root}/(build|include/samestep)/")
        command = ["clang-tidy-19", *options, str(source), "--", *unit.flags]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
    return "" if result.returncode == 0 else result.stdout or result.stderr or "clang-tidy failed"


def main(build: Path, only: list[Path]) -> int:
    units = units_of(build, only)
    failures = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for findings in filter(None, pool.map(findings_of, units)):
            failures += 1
            print(findings, flush=True)
    print(f"clang-tidy: {sum(len(unit.files) for unit in units)} files in {len(units)} units, {failures} with findings")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(file).resolve() for file in sys.argv[2:]]))
