"""Sweeps every planted fault, prints the cases needed to catch each, and fails on a survivor that has no excuse."""

import argparse
import statistics
import subprocess
import sys
import tomllib
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from mutants import awkward_town, plant

SAMPLE_ONE_IN = 8
AWKWARD_TOWN = "the awkward town"


@dataclass(frozen=True)
class Sweep:
    world: str
    rules: str
    cases: int


# A fault goes on to the next sweep if it survives one. Code behind a rule runs only under a preset that has the rule.
SWEEPS = (
    Sweep("", "ace", 2_000_000),
    Sweep("", "original", 2_000_000),
    Sweep("", "openac", 500_000),
    Sweep(AWKWARD_TOWN, "ace", 1_000_000),
)


@dataclass
class Suspect:
    name: str  #: As the hunter knows it.
    kind: str
    key: str
    place: str = ""
    excuse: str | None = None  #: Why no input can tell it apart.
    reached_by: set[str] = field(default_factory=set)
    cases: int = 0  #: Of the ops that reach it.
    caught_by: str | None = None
    crashed: bool = False


def hunt(program: Path, sweep: Sweep, ops: str, living: dict[str, Suspect]) -> None:
    """Runs one sweep, and takes those that it catches out of `living`."""
    world = sweep.world and str(awkward_town.write(program.parent))
    made: Counter[str] = Counter()  # Cases of each op before the present block.
    index, op, count = 0, "", 0

    def catch(name: str, cases_of_block: int) -> Suspect:
        suspect = living.pop(name)
        suspect.cases += sum(made[each] for each in suspect.reached_by) + cases_of_block
        suspect.caught_by = op + (f"@{sweep.rules}" if sweep.rules != "ace" else "") + (sweep.world and ", awkward")
        return suspect

    while living:
        command = [str(program), world, sweep.rules, ops, str(sweep.cases), str(index), *living]
        trying = None
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as hunter:
            for line in hunter.stdout or ():
                match line.split():
                    case ["block", number, name, size]:
                        made[op] += count if int(number) != index else 0
                        index, op, count, trying = int(number), name, int(size), None
                    case ["reached", name]:
                        living[name].reached_by.add(op)
                    case ["trying", name]:
                        trying = name
                    case ["caught", name, cases]:
                        catch(name, int(cases))
                    case ["hunt:", *_]:
                        sys.exit(line.strip())
        if hunter.returncode == 0:
            break
        if trying not in living:
            sys.exit(f"the hunter ended with status {hunter.returncode} in block {index}, with no fault on")
        catch(trying, count).crashed = True

    made[op] += count
    for suspect in living.values():
        suspect.cases += sum(made[each] for each in suspect.reached_by)
        suspect.reached_by.clear()


def round_up(program: Path) -> list[Suspect]:
    """The planted faults, then the built-in ones and the rules."""
    listed = tomllib.loads((plant.ROOT / "mutants/survivors.toml").read_text(encoding="utf-8"))
    reasons = {key: entry["reason"] for entry in listed["equivalent"] + listed["refusal"] for key in entry["mutants"]}
    suspects = [
        Suspect(str(mutant.number), mutant.fault.kind, mutant.key, f"{mutant.file}:{mutant.line}")
        for mutant in plant.find_mutants(plant.sources())
    ]
    built_in = subprocess.run([program], capture_output=True, text=True, check=True).stdout.split()
    suspects += [Suspect(name, "bad bake" if name.startswith("fault:") else "rule", name) for name in built_in]
    for name, why in reasons.items():
        named = [each for each in suspects if each.key == name or (name[-1] == "*" and each.key.startswith(name[:-1]))]
        if not named:
            sys.exit(f"mutants/survivors.toml lists a mutant that no longer exists: {name}")
        for suspect in named:
            suspect.excuse = why
            suspect.name += "~"
    return suspects


def print_each(suspects: list[Suspect]) -> None:
    print(f"{'cases':>9}  {'caught by':<32} {'number':>6}  mutant")
    for suspect in sorted(suspects, key=lambda each: (each.caught_by is None, each.excuse is None, each.cases)):
        verdict = suspect.caught_by or ("excused" if suspect.excuse else "SURVIVED")
        verdict += ", crashed" if suspect.crashed else ""
        number = suspect.name.rstrip("~") if suspect.place else ""
        print(f"{suspect.cases:>9,}  {verdict:<32} {number:>6}  {suspect.key}  {suspect.place}")


def print_summary(suspects: list[Suspect]) -> None:
    print(
        f"\n{'kind':<14}{'planted':>8}{'caught':>8}{'crashed':>8}{'excused':>8}{'survived':>9}{'median':>8}{'most':>11}"
    )
    for kind in (*dict.fromkeys(suspect.kind for suspect in suspects), "all"):
        group = [suspect for suspect in suspects if kind in (suspect.kind, "all")]
        needed = [each.cases for each in group if each.caught_by and not each.crashed]
        crashed = sum(each.crashed for each in group)
        excused = sum(bool(each.excuse) for each in group if not each.caught_by)
        survived = len(group) - len(needed) - crashed - excused
        figures = f"{statistics.median_high(needed):>8,}{max(needed):>11,}" if needed else ""
        print(f"{kind:<14}{len(group):>8}{len(needed):>8}{crashed:>8}{excused:>8}{survived:>9}{figures}")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python3 -m mutants.hunt", description=__doc__)
    parser.add_argument("program", type=Path, help="the hunter, as built from the planted copy")
    parser.add_argument(
        "--sample", action="store_true", help=f"only one fault in {SAMPLE_ONE_IN}, always the same ones"
    )
    parser.add_argument("--only", default="", metavar="TEXT", help="only the faults with this in their name or file")
    parser.add_argument("--ops", default="", metavar="A,B", help="only the cases of these ops or layers")
    options = parser.parse_args()

    suspects = [each for each in round_up(options.program) if options.only in f"{each.key}  {each.place}"]
    if options.sample:
        suspects = [each for each in suspects if not each.excuse and zlib.crc32(each.key.encode()) % SAMPLE_ONE_IN == 0]
    if not suspects:
        sys.exit("there is no such fault")
    for sweep in SWEEPS:
        living = {each.name: each for each in suspects if not each.caught_by and (each.place or sweep.rules == "ace")}
        print(f"{len(living)} faults to catch in {sweep.world or 'the town'} under {sweep.rules}", file=sys.stderr)
        hunt(options.program, sweep, options.ops, living)

    print_each(suspects)
    print_summary(suspects)
    survivors = [each for each in suspects if not each.caught_by and not each.excuse]
    problems = [f"survived, so improve a generator or give a reason: {each.key}" for each in survivors]
    problems += [
        f"was caught, so its reason is wrong: {each.key}" for each in suspects if each.caught_by and each.excuse
    ]
    sys.exit("\n".join(problems) or None)


if __name__ == "__main__":
    main()
