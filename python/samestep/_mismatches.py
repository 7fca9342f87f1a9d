"""One case on which two implementations part: what it looks like, and how to replay and shrink it."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from samestep import _core
from samestep._cases import Case, names_in
from samestep._display import Displayed, Table, counted
from samestep._errors import Error, Refusal, Skip
from samestep._implementations import DEFAULT_TIMEOUT, Call, Implementation, calls_of, open_implementation, outcome_of
from samestep._jobs import ShowProgress, run_job
from samestep._records import Id, Record, walk
from samestep._worlds import PathLike, World, WorldLike, as_world

if TYPE_CHECKING:
    import pandas as pd

Sides = tuple[_core.Implementation | None, _core.Implementation | None]

DEFAULT_SHRINK_SECONDS = 10.0
_MOST_FIELDS_SHOWN = 12


class Difference(NamedTuple):
    """A field in which two outputs part. The values are text: a decimal that gives the float back, a name or an id."""

    field: str
    reference: str
    candidate: str
    reference_bits: str | None = None
    """In hex, for a float."""
    candidate_bits: str | None = None
    ulps: int | None = None
    """None unless both are floats and neither is a NaN. From -0 to +0 is 0."""


def _differences_of(found: Iterable[_core.Difference]) -> list[Difference]:
    return [
        Difference(each.path, each.a, each.b, each.a_bits or None, each.b_bits or None, each.ulps) for each in found
    ]


def differences(reference: Record, candidate: Record) -> list[Difference]:
    """Every field in which two records of one type part, to the bit."""
    return _differences_of(reference._held.differences(candidate._held))


def difference_table(found: Sequence[Difference], sides: Sequence[str] = ("reference", "candidate")) -> Table:
    def row(each: Difference) -> list[str]:
        distance = "" if each.ulps is None else f"{each.ulps:,} ulp" if each.ulps else "sign of zero"
        values = [(each.reference, each.reference_bits), (each.candidate, each.candidate_bits)]
        return [each.field, *(f"{value} ({bits})" if bits else value for value, bits in values), distance]

    rows = [row(each) for each in found[:_MOST_FIELDS_SHOWN]]
    if len(found) > len(rows):
        rows.append([f"and {counted(len(found) - len(rows), 'more field')}", "", "", ""])
    return Table(rows, ["field", *sides, ""])


class Cause(NamedTuple):
    """What makes mismatches alike."""

    op: str
    nature: str
    """"failure", "missing", "decision" or "rounding"."""
    step: str
    """The traced call in which the two part. Empty without traces."""
    field: str
    rule: str
    """The rule that accounts for it. Empty unless rules were tried."""
    description: str


class Mismatch(Displayed):
    """A case on which two implementations part. Print it for the explanation.

    One from a `Trial` has its outputs, differences and cause. `replay` and `shrink` add the rest, which those of a
    report or a file have already.
    """

    def __init__(self, native: _core.Artifact, sides: Sides = (None, None), *, is_cropped: bool = False) -> None:
        self._native = native
        self._sides = sides  # Only those that the user named in this process: a file never starts outside code.
        self._is_cropped = is_cropped
        cause = native.cause
        self.cause = Cause(cause.op, cause.nature, cause.step, cause.field, cause.rule, cause.describe())
        self.id = native.id
        self.op = cause.op
        self.reference = native.reference
        self.candidate = native.candidate

    @functools.cached_property
    def case(self) -> Case:
        return Case._of(self.op, self._native.input())

    @functools.cached_property
    def world(self) -> World:
        """Of an artifact, the geometry that the case touches."""
        return World._of(self._native.world)

    @functools.cached_property
    def outputs(self) -> tuple[Record | Error, Record | Error]:
        """The reference's and the candidate's. A side that gave no whole output has the exception that says why."""
        reference, candidate = self._native.replies()
        return outcome_of(reference), outcome_of(candidate)

    @functools.cached_property
    def differences(self) -> list[Difference]:
        """As far as the outputs are compared. For a trajectory, those of the first tick that differs."""
        return _differences_of(self._native.differences())

    @property
    def place(self) -> str:
        """Where the traces part: "cell 0xA9B40147, find_walkable, polygon 12". Empty without traces."""
        return self._native.explanation.place

    @property
    def looks_like(self) -> list[str]:
        """Findings, such as "a tie broken the other way: ..."."""
        return self._native.explanation.looks_like

    @property
    def traces(self) -> tuple[list[Call], list[Call]]:
        """The inner calls of both sides. Empty if either cannot trace."""
        reference, candidate = self._native.explanation.traces()
        return calls_of(reference), calls_of(candidate)

    @property
    def parting(self) -> int | None:
        """The index of the first call in which the traces differ."""
        return self._native.explanation.parting()

    @property
    def lowest(self) -> Case | None:
        """An inner call, as a case of the lowest op on which the two differ as well."""
        lower = self._native.explanation.lowest()
        return None if lower is None else Case._of(lower[0], lower[1])

    @property
    def notes(self) -> list[str]:
        return self._native.notes

    @property
    def cell(self) -> Id | None:
        """The cell in which the traces part, or else the first that the input names."""
        traced = re.match(r"cell (0x\w+)", self.place)
        named = (value for _, kind, value in walk(self.case.input) if kind.name == "cell_id" and value)
        return Id(traced[1], 16) if traced and int(traced[1], 16) else next(named, None)

    @property
    def polygon(self) -> int | None:
        """The polygon at which the traces part, or else the first that an output or the input names."""
        traced = re.search(r"polygon (\d+)", self.place)
        records = [each for each in (*self.outputs, self.case.input) if isinstance(each, Record)]
        named = (value for record in records for _, kind, value in walk(record) if kind.name == "polygon_id")
        return int(traced[1]) if traced else next(named, None)

    def save(self, path: PathLike) -> Path:
        """Writes an artifact: one file, with its geometry, that `replay` and `samestep replay` take."""
        cropped = self if self._is_cropped else shrink(self, seconds=0)
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        cropped._native.write(os.fsencode(path))
        return Path(path)

    def _title(self) -> str:
        shrunk = f", shrunk to {self._native.shrunk_to}" if self._native.shrunk_to else ""
        return f"{self.id or self.op}: {self.cause.description}{shrunk}"

    def _parts(self) -> Iterator[str | Table]:
        explanation = self._native.explanation
        sides = (self.reference, self.candidate)
        yield self.place and f"first differs in {self.place}"
        yield difference_table(self.differences, sides)
        for name, outcome in zip(sides, self.outputs, strict=True):
            if isinstance(outcome, Error):
                yield f"{name} {'refused: ' if isinstance(outcome, Refusal) else ''}{outcome}"
        yield explanation.course
        yield from (f"looks like {finding}" for finding in self.looks_like)
        if lower := explanation.lowest():
            yield f"the lowest op that differs is {lower[0]}: {lower[3]}"
            yield difference_table(_differences_of(lower[2]), sides)
        yield from self.notes


def to_frame(mismatches: Iterable[Mismatch]) -> pd.DataFrame:
    """A pandas table with a row for each differing field. A mismatch in which a side failed has one without a field."""
    import pandas as pd

    types: dict[str, Any] = dict.fromkeys(["mismatch", "id", "op", "nature", "step", "cell", "polygon"], "string")
    types |= dict.fromkeys(Difference._fields, "string") | {"mismatch": "int64", "polygon": "Int64", "ulps": "UInt64"}
    rows = []
    for index, each in enumerate(mismatches):
        cell = each.cell
        where = (index, each.id, each.op, each.cause.nature, each.cause.step, cell and f"0x{cell:08X}", each.polygon)
        fields: Sequence[tuple[Any, ...]] = each.differences or [(None,) * len(Difference._fields)]
        rows += [(*where, *field) for field in fields]
    return pd.DataFrame(rows, columns=list(types), dtype=object).astype(types)


def load_artifact(path: PathLike) -> Mismatch:
    """The mismatch that an artifact stores. Nothing is run."""
    return Mismatch(_core.Artifact.read(os.fsencode(path)), is_cropped=True)


def _replayed(
    source: PathLike | Mismatch,
    id: str,
    implementations: tuple[Implementation | None, Implementation | None],
    world: WorldLike,
    comparison: _core.Comparison | None,
    timeout: float,
) -> tuple[_core.Replay, Sides]:
    own = source._sides if isinstance(source, Mismatch) else (None, None)
    reference, candidate = (
        side if given is None else open_implementation(given, timeout)
        for given, side in zip(implementations, own, strict=True)
    )
    options = _core.ReplayOptions(None if world is None else as_world(world)._native, reference, candidate, comparison)
    if isinstance(source, Mismatch):
        replayed = _core.Replay.of_artifact(options, source._native)
    else:
        replayed = _core.Replay.of_file(options, os.fsencode(source), id)
    if replayed.is_skipped():
        raise next(each for each in map(outcome_of, replayed.artifact().replies()) if isinstance(each, Skip))
    return replayed, (reference, candidate)


def replay(
    source: PathLike | Mismatch,
    *,
    id: str = "",
    reference: Implementation | None = None,
    candidate: Implementation | None = None,
    world: WorldLike = None,
    compare: str | None = None,
    ignore: str | Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Mismatch | None:
    """Runs a mismatch, an artifact or a recorded case again. Gives it explained, or None if the two sides now agree.

    `id` picks a case from a file of several, and the other arguments override what the source says. A file never
    starts outside code: unless you name such a side here, its stored answer stands in for it.
    """
    ignored = names_in(ignore)
    comparison = _core.Comparison(compare or "all", ignored) if compare or ignored else None
    replayed, sides = _replayed(source, id, (reference, candidate), world, comparison, timeout)
    if replayed.is_same():
        return None
    is_cropped = isinstance(source, Mismatch) and source._is_cropped and world is None
    return Mismatch(replayed.artifact(), sides, is_cropped=is_cropped)


def shrink(
    source: PathLike | Mismatch,
    *,
    id: str = "",
    reference: Implementation | None = None,
    candidate: Implementation | None = None,
    world: WorldLike = None,
    seconds: float = DEFAULT_SHRINK_SECONDS,
    timeout: float = DEFAULT_TIMEOUT,
    progress: ShowProgress = None,
) -> Mismatch:
    """Makes the case and its geometry as small as they get within `seconds`, while the cause stays the same."""
    replayed, sides = _replayed(source, id, (reference, candidate), world, None, timeout)
    return Mismatch(run_job(lambda job: replayed.shrink(seconds, job), progress), sides, is_cropped=True)
