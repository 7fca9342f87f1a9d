"""Writes a copy of core/ and flat/ in which every fault can be switched on at run time.

Usage: python3 -m mutants.plant FOLDER
"""

import re
import sys
import tomllib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from mutants.kinds import KINDS, Fault, Wrap, instead
from mutants.source import Function, Source

ROOT = Path(__file__).resolve().parent.parent
MISTAKE = "real mistake"

# The polygon tests, the transition, and what of the rest they decide by.
CORE_UNDER_TEST = re.compile(r"core/(collide/|transition/|cells/(\w+_search|kernels|occupants)|math/(solids|plane))")

# All of flat/ is under test but what reads and checks assets, so that a new file is too.
FLAT_UNDER_TEST = re.compile(r"flat/(?!asset|package|storage|streaming|validate)")

# These run only while a world loads, when no fault is on.
LOADS = re.compile(
    r"FlatRoom::(FlatRoom|guard_of|finish_loading)|FlatCellTree::(FlatCellTree|plane_facing)|LocalSpace::outer_plane"
)


@dataclass(frozen=True)
class Mutant:
    number: int
    file: str
    line: int
    function: str
    fault: Fault
    key: str  #: It lasts while the function keeps its name and the code its text.


def sources() -> dict[str, str]:
    """The text of each file that is copied, by its path."""
    paths = [*ROOT.glob("core/**/*.[ch]pp"), *ROOT.glob("flat/**/*.[ch]pp")]
    names = sorted(path.relative_to(ROOT).as_posix() for path in paths)
    return {name: (ROOT / name).read_text(encoding="utf-8") for name in names if not re.search("/(tests|bake)/", name)}


def is_under_test(file: str) -> bool:
    return bool(CORE_UNDER_TEST.match(file) or FLAT_UNDER_TEST.match(file))


def real_mistakes(source: Source, function: Function, mistakes: list[dict[str, str]]) -> Iterator[Fault]:
    for mistake in mistakes:
        if mistake["function"] != function.name:
            continue
        wanted = [token.text for token in Source(mistake["find"]).tokens]
        starts = [i for i in function.body if all(source[i + k] == text for k, text in enumerate(wanted))]
        spans = [(i, i + len(wanted) - 1) for i in starts]
        if "becomes" in mistake:
            wraps = [instead(first, last, mistake["becomes"]) for first, last in spans]
        else:
            wraps = [Wrap(*span, f"{{ if (mutants::on(@)) {{ {mistake['runs']} }} else ", " }") for span in spans]
        if wraps:
            yield Fault(MISTAKE, mistake["name"], tuple(wraps))


def find_mutants(files: dict[str, str]) -> list[Mutant]:
    """Numbered from 1. Exits if the code that a real mistake is planted in has gone."""
    mistakes = tomllib.loads((ROOT / "mutants/mistakes.toml").read_text(encoding="utf-8"))["mistake"]
    mutants: list[Mutant] = []
    seen: Counter[str] = Counter()
    for file, text in files.items():
        source = Source(text)
        kinds = KINDS if is_under_test(file) else ()
        for function in source.functions():
            is_loading = LOADS.fullmatch(function.name)
            mechanical = [] if is_loading else [fault for kind in kinds for fault in kind(source, function)]
            for fault in (*mechanical, *real_mistakes(source, function, mistakes)):
                key = f"{function.name} | {fault.kind} | {fault.text}"
                seen[key] += 1
                key += f" | {seen[key]}" if seen[key] > 1 else ""
                line = source.line(fault.wraps[0].first)
                mutants.append(Mutant(len(mutants) + 1, file, line, function.name, fault, key))

    planted = {mutant.fault.text for mutant in mutants if mutant.fault.kind == MISTAKE}
    if lost := [mistake for mistake in mistakes if mistake["name"] not in planted]:
        sys.exit("\n".join(f"mutants/mistakes.toml: {m['name']}: {m['function']} has no `{m['find']}`" for m in lost))
    return mutants


def planted_text(text: str, mutants: list[Mutant]) -> str:
    if not mutants:
        return text
    tokens = Source(text).tokens
    insertions = []
    for mutant in mutants:
        for wrap in mutant.fault.wraps:
            # At one place, what ends comes before what begins, and a longer span is the outer one.
            size = (wrap.last - wrap.first, mutant.number)
            before = wrap.before.replace("@", str(mutant.number))
            insertions.append((tokens[wrap.first].start, 1, (-size[0], -size[1]), before))
            insertions.append((tokens[wrap.last].end, 0, size, wrap.after))
    for offset, _, _, inserted in sorted(insertions, reverse=True):
        text = text[:offset] + inserted + text[offset:]
    return f'#include "mutants/selector.hpp"\n#line 1\n{text}'


def main(folder: Path) -> None:
    files = sources()
    mutants = find_mutants(files)
    for file, text in files.items():
        copy = folder / file
        planted = planted_text(text, [mutant for mutant in mutants if mutant.file == file])
        if not copy.exists() or copy.read_text(encoding="utf-8") != planted:  # So that it is not compiled again.
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(planted, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
