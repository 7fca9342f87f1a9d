"""Ops and their cases."""

from __future__ import annotations

import copy
import os
from collections.abc import Iterable
from typing import Any

from samestep import _core
from samestep._errors import Error, whole_number
from samestep._jobs import ShowProgress, run_job
from samestep._records import Record, make_record, shown, signature
from samestep._worlds import PathLike, WorldLike, as_world, landblock_ids


class Op:
    """One kind of question. Its repr lists the fields of its input and its output."""

    def __init__(self, name: str) -> None:
        self._native = _core.op_named(name)
        self.name = self._native.name
        self.layer = self._native.layer
        self.summary = self._native.summary

    def __repr__(self) -> str:
        return f"{self.name}({signature(self._native.input)}) -> ({signature(self._native.output)})"


def ops(names: str | Iterable[str | Op] = "all") -> list[Op]:
    """The ops that these names of ops and layers stand for, from the lowest layer up."""
    return [Op(op.name) for op in _core.select_ops(",".join(names_in(names)))]


def names_in(names: str | Iterable[str | Op]) -> list[str]:
    """From a list, or from text with commas between the names, as the command line takes it."""
    if isinstance(names, str):
        return names.replace(",", " ").split()
    return [name.name if isinstance(name, Op) else name for name in names]


class Case:
    """An op and its input: `Case("dot", a=(1, 2, 3), b=(0, 0, 1))`.

    A record may be given as a dict, a vector as any sequence, an id as a number or hex text, and flags as a number or
    as names: "contact|on_walkable". A Python float is rounded to the nearest float32; a NumPy float32 keeps its bits.
    """

    op: str
    input: Record
    output: Record | None = None
    """That of a recorded case."""
    refused: str | None = None
    """Recorded in place of an output: why the input has no answer."""
    id: str = ""
    tags: str = ""
    rules: str | None = None
    """Those that it must run under. None leaves that to the implementation."""

    def __init__(self, op: str | Op, /, **fields: Any) -> None:
        native = _core.op_named(op.name if isinstance(op, Op) else op)
        self.op = native.name
        try:
            self.input = make_record(native.input, fields)
        except Error as error:
            raise Error(f"{self.op}: {error}") from None

    @classmethod
    def _of(cls, op: str, held: _core.Held) -> Case:
        case = cls.__new__(cls)
        case.op = op
        case.input = Record(held)
        return case

    @classmethod
    def _read(cls, fields: _core._CaseFields) -> Case:
        case = cls._of(fields[0], fields[1])
        output, case.refused, case.id, case.tags, case.rules = fields[2:]
        case.output = None if output is None else Record(output)
        return case

    def replace(self, /, **changes: Any) -> Case:
        """A case with other fields in its input, as `Record.replace` gives them, and so without a recorded output."""
        case = copy.copy(self)
        case.input = self.input.replace(**changes)
        case.output = case.refused = None
        return case

    def to_json(self, world: WorldLike = None) -> str:
        """One line for a file of cases. An output lists only what the op changed, which can depend on the world."""
        output = None if self.output is None else self.output._held
        fields = (self.op, self.input._held, output, self.refused, self.id, self.tags, self.rules)
        return _core.case_to_json(fields, as_world(world)._native)

    @classmethod
    def from_json(cls, text: str, world: WorldLike = None) -> Case:
        """Reads what `to_json` writes."""
        return cls._read(_core.case_from_json(text, as_world(world)._native))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Case):
            return NotImplemented
        return all(getattr(self, name) == getattr(other, name) for name in Case.__annotations__)

    def __repr__(self) -> str:
        fields = "".join(f", {name}={shown(value)}" for name, value in self.input._shown_fields())
        return f"Case({self.op!r}{fields})"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        self.input._print_fields(printer, f"Case({self.op!r},")


def generate(
    op: str | Op,
    count: int = 1000,
    *,
    seed: int = 1,
    world: WorldLike = None,
    landblocks: Iterable[int | str] = (),
    progress: ShowProgress = None,
) -> list[Case]:
    """The first cases of this op that a sweep with this seed makes. They aim at the world's geometry."""
    native = _core.op_named(op.name if isinstance(op, Op) else op)
    count = whole_number("count", count, 0, 100_000_000)
    seed = whole_number("seed", seed, 0, 2**64 - 1)
    place = as_world(world)._native, landblock_ids(landblocks)
    inputs = run_job(lambda job: _core.generate(native, count, seed, *place, job), progress)
    name = native.name
    return [Case._of(name, held) for held in inputs]


def load_cases(path: PathLike, *, world: WorldLike = None, progress: ShowProgress = None) -> list[Case]:
    """The cases of a file of cases, or of a folder of them. Recorded traces are passed over."""
    native = as_world(world)._native
    return [
        Case._read(each) for each in run_job(lambda job: _core.read_cases(os.fsencode(path), native, job), progress)
    ]
