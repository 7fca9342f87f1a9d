"""What a sweep found."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from samestep import _core
from samestep._display import Displayed, Table, counted
from samestep._mismatches import Cause, Mismatch, Sides, to_frame
from samestep._worlds import PathLike

if TYPE_CHECKING:
    import pandas as pd

_MOST_GROUPS_SHOWN = 15
_MOST_OUTCOMES_SHOWN = 3


class Tally(NamedTuple):
    """The counts of one op. `outcomes` are the reference's."""

    cases: int
    mismatches: int
    outcomes: dict[str, int]


def tallies_in(summary: dict[str, Any]) -> dict[str, Tally]:
    return {name: Tally(op["cases"], op["mismatches"], op["outcomes"]) for name, op in summary["ops"].items()}


def tally_table(tallies: dict[str, Tally]) -> Table:
    """The ops that have mismatches, or all of them if none has."""

    def commonest(outcomes: dict[str, int]) -> str:
        ranked = [f"{name} {outcomes[name]:,}" for name in sorted(outcomes, key=lambda name: -outcomes[name])]
        return ", ".join(ranked[:_MOST_OUTCOMES_SHOWN] + ["..."] * (len(ranked) > _MOST_OUTCOMES_SHOWN))

    shown = {name: tally for name, tally in tallies.items() if tally.mismatches} or tallies
    rows = [(name, tally.cases, tally.mismatches, commonest(tally.outcomes)) for name, tally in shown.items()]
    return Table(rows, ["op", "cases", "mismatches", "outcomes"])


class Group(NamedTuple):
    """The mismatches that have one cause."""

    cause: Cause
    mismatches: int
    known: bool
    """It is accepted for now, and does not fail the sweep."""
    artifacts: list[Mismatch]


class Report(Displayed):
    """The result of a sweep. It is true if something was compared, no mismatch is new and no op was given up."""

    def __init__(self, native: _core.Report, sides: Sides = (None, None)) -> None:
        self._native = native
        self.summary: dict[str, Any] = json.loads(native.summary_json())
        """All of summary.json."""
        self.verdict: str = self.summary["verdict"]
        """"same", "known" (mismatches only), "mismatch", "interrupted", "nothing" (compared) or "given_up"."""
        self.given_up: list[str] = self.summary["given_up"]
        """The ops whose last cases were skipped, because a side kept crashing or hanging."""
        self.cases: int = self.summary["cases"]
        self.mismatches: int = self.summary["mismatches"]
        self.seconds: float = self.summary["seconds"]
        self.digest: str = self.summary["digest"]
        """A hash of all the candidate's outputs. It is the same for any number of threads or machines."""
        self.ops = tallies_in(self.summary)
        artifacts = [Mismatch(each, sides, is_cropped=True) for each in native.artifacts]
        self.groups = []
        """In the order in which to read them: the lowest layers first."""
        for group in self.summary["groups"]:
            cause = Cause(*(group.get(key, "") for key in Cause._fields))
            own = [each for each in artifacts if each.cause == cause]
            self.groups.append(Group(cause, group["count"], group["known"], own))
        self.artifacts = [each for group in self.groups for each in group.artifacts]
        """The few mismatches of each group that were kept, shrunk and explained."""

    def __bool__(self) -> bool:
        return self.verdict in ("same", "known")

    def save(self, folder: PathLike) -> Path:
        """Writes the folder that `samestep sweep --out` writes."""
        self._native.write(os.fsencode(folder))
        return Path(folder)

    def to_frame(self) -> pd.DataFrame:
        """A pandas table with a row for each differing field of each of `artifacts`."""
        return to_frame(self.artifacts)

    def _title(self) -> str:
        summary = self.summary
        known = self.mismatches - summary["new_mismatches"]
        return (
            f"{'interrupted; ' if summary['ending'] == 'interrupted' else ''}"
            f"{summary['reference']} against {summary['candidate']} in {summary['world']}: "
            f"{counted(self.cases, 'case')}, {counted(self.mismatches, 'mismatch')}"
            f"{f' ({known:,} known)' if known else ''} in {self.seconds:.1f} s, digest {self.digest}"
        )

    def _parts(self) -> Iterator[str | Table]:
        summary = self.summary
        yield from summary["world_notes"]
        if summary["worlds_differ"]:
            yield "The two did not load the same world. Mend that first: it spoils the ops above it."
        if summary["skipped"]:
            yield f"{counted(summary['skipped'], 'case')} skipped"
        if self.given_up:
            yield f"given up after too many restarts: {', '.join(self.given_up)}"
        if left_out := sorted({field for op in summary["ops"].values() for field in op["not_compared"]}):
            yield f"not compared: {', '.join(left_out)}"
        yield tally_table(self.ops)
        rows = [
            (each.cause.op, each.mismatches, each.cause.description + " (known)" * each.known)
            for each in self.groups[:_MOST_GROUPS_SHOWN]
        ]
        yield Table(rows, ["op", "mismatches", "cause"])
        if len(self.groups) > len(rows):
            yield f"and {counted(len(self.groups) - len(rows), 'more group')}"


def load_report(folder: PathLike) -> Report:
    """Reads the folder that a sweep wrote. Nothing is run."""
    return Report(_core.Report.read(os.fsencode(folder)))


def merge(folders: Iterable[PathLike]) -> Report:
    """Joins the reports of all the shards of one sweep. The times add up, and the rest is as without shards."""
    return Report(_core.Report.merge([os.fsencode(folder) for folder in folders]))
