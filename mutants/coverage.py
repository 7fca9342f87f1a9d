"""Reports which branches of the traversals and the transition the default sweep takes. Run by `make coverage`.

Usage: python3 -m mutants.coverage BUILD_FOLDER
"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

from mutants.plant import ROOT, is_under_test

CASES = 1_000_000
PRESETS = ("ace", "original", "openac")
TARGET_PERCENT = 95
REFERENCE_TRAVERSAL = ("oracle/dispatcher.cpp", "oracle/queries.cpp", "oracle/room.cpp")

# Neither the traversals nor the transition call these. They are there for ops of their own, which the default sweep
# leaves out.
NOT_CALLED = (
    *("contact_point", "polygon_hits_sphere_quick", "time_to_touch", "point_in_polygon", "polygon_hits_ray"),
    *("set_height", "ray_plane_time"),
)
MANGLED_NOT_CALLED = tuple(f"_ZN8samestep{len(name)}{name}E" for name in NOT_CALLED)

Branch = tuple[str, int, int]  # File, line, and place in the line.


def read_branches(folder: Path) -> dict[Branch, bool]:
    """Whether each was taken, in any instance of a template. The edges that only an exception takes are left out."""
    command = ["gcov", "--branch-probabilities", "--json-format", "--stdout", *map(str, folder.rglob("*.gcda"))]
    taken: dict[Branch, bool] = defaultdict(bool)
    for report in subprocess.run(command, capture_output=True, text=True, check=True).stdout.splitlines():
        unit = json.loads(report)
        for file in unit["files"]:
            path = (folder.parent.parent.parent / file["file"]).resolve()
            name = path.relative_to(ROOT).as_posix() if path.is_relative_to(ROOT) else ""
            if not name or not (is_under_test(name) or name in REFERENCE_TRAVERSAL):
                continue
            for line in file["lines"]:
                if line.get("function_name", "").startswith(MANGLED_NOT_CALLED):
                    continue
                for place, count in enumerate(decisions(line["branches"])):
                    taken[name, line["line_number"], place] |= count > 0
    return taken


def decisions(branches: list[dict[str, int]]) -> list[int]:
    """A call that may throw shows as a pair of branches: its return, and then the throw."""
    throws = [i for i, branch in enumerate(branches) if branch["throw"]]
    return [branch["count"] for i, branch in enumerate(branches) if i not in throws and i + 1 not in throws]


def share(taken: dict[Branch, bool], file: str = "") -> str:
    flags = [flag for branch, flag in taken.items() if branch[0].startswith(file)]
    return f"{sum(flags):>5}/{len(flags):<5}{100 * sum(flags) / len(flags):6.1f} %"


def main(build: Path) -> None:
    counters = build / "mutants/CMakeFiles/cover_sources.dir"
    for stale in counters.rglob("*.gcda"):
        stale.unlink()
    results = []
    for preset in PRESETS:  # The counters add up.
        print(f"Sweeping {CASES:,} cases under {preset}", file=sys.stderr)
        subprocess.run([build / "mutants/cover", preset, str(CASES)], check=True)
        results.append(read_branches(counters))
    first, last = results[0], results[-1]

    print("Lines with a branch that no sweep took:")
    for file, line in sorted({branch[:2] for branch, flag in last.items() if not flag}):
        print(f"  {file}:{line}: {(ROOT / file).read_text(encoding='utf-8').splitlines()[line - 1].strip()}")
    print(f"\n{'':<40}{'under ace':>19}{'under all presets':>22}")
    for file in (*sorted({branch[0] for branch in last}), ""):
        print(f"{file or 'all':<40}{share(first, file)}   {share(last, file)}")
    if 100 * sum(last.values()) < TARGET_PERCENT * len(last):
        sys.exit(f"That is below {TARGET_PERCENT} %.")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
