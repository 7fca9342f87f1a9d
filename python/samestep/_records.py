"""Inputs and outputs. They stay in native memory, and a field becomes a Python object when it is read."""

from __future__ import annotations

import dataclasses
import enum
import functools
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np
import numpy.typing as npt

from samestep import _core
from samestep._errors import Error

FieldPath = tuple[str | int, ...]

_MOST_SHOWN = 8


def bits(value: npt.ArrayLike) -> Any:
    """The bits of a float32 as an `Id`, which prints in hex, or those of an array as an array of uint32."""
    words = np.asarray(value, dtype=np.float32).view(np.uint32)
    return Id(words) if words.ndim == 0 else words


def from_bits(words: npt.ArrayLike) -> Any:
    """The float32, or the array of them, that has exactly these bits."""
    return np.asarray(words, dtype=np.uint32).view(np.float32)[()]


class Id(int):
    """An integer that prints in hex."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"0x{self:08X}" if self > 0xFFFF else f"0x{self:04X}"


class _Flags(enum.IntFlag):
    def __repr__(self) -> str:
        names = [str(flag.name) for flag in self]
        return repr("|".join(names)) if sum(self) == self else repr(Id(self))

    def __reduce_ex__(self, protocol: object) -> Any:
        return int, (int(self),)


@functools.cache
def _flags_class(name: str, members: tuple[str, ...]) -> Any:
    make: Any = _Flags
    return make(name, {member: 1 << bit for bit, member in enumerate(members) if member})


def flags_of(kind: _core.Type) -> Any:
    """The `IntFlag` class of a flag word."""
    return _flags_class(kind.name, tuple(kind.names))


def fields_of(value: Any) -> dict[str, Any] | None:
    """The named fields of anything that can stand for a record; None if it cannot."""
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, Record):
        return {name: getattr(value, name) for name in value._fields}
    if isinstance(value, np.void) and value.dtype.names:
        return {name: value[name] for name in value.dtype.names}
    if isinstance(value, tuple) and hasattr(value, "_asdict"):
        return dict(value._asdict())
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return None


def spelled(kind: _core.Type) -> str:
    """A type as `Op` lists it: "vec", "list[Tick]", "cell_id | None"."""
    if kind.element is None or kind.name:
        return kind.name
    return f"{spelled(kind.element)} | None" if kind.kind == "optional" else f"{kind.kind}[{spelled(kind.element)}]"


def signature(kind: _core.Type) -> str:
    """A record's fields with their types. Those that may be left out end in "= ..."."""
    return ", ".join(f"{name}: {spelled(field)}{' = ...' if sparse else ''}" for name, field, sparse in kind.fields)


def shown(value: Any) -> str:
    """A field's value, with the shortest decimals that give its floats back."""
    if isinstance(value, np.floating):
        return str(value)
    if isinstance(value, np.ndarray) and value.dtype.names:
        return f"<array of {len(value)} states>"
    if isinstance(value, np.ndarray | tuple):
        most = 16 if isinstance(value, np.ndarray) and value.ndim == 1 else _MOST_SHOWN
        more = [f"<{len(value) - most} more>"] if len(value) > most else []
        return "[" + ", ".join([shown(item) for item in value[:most]] + more) + "]"
    return repr(value)


class Record:
    """An op's input or output, or a part of one, with its fields as attributes. It is immutable.

    Two records are equal when their bits are: -0 is not +0, and any NaN equals any other.
    """

    __slots__ = ("_held",)

    def __init__(self, held: _core.Held) -> None:
        self._held = held

    @property
    def _fields(self) -> list[str]:
        return [name for name, _, _ in self._held.type.fields]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        try:
            return self._held.field(name)
        except KeyError:
            hint = _core.did_you_mean(name, self._fields) or f"; it has {', '.join(self._fields)}"
            raise AttributeError(f"{self._held.type.name} has no field {name!r}{hint}") from None

    def __dir__(self) -> list[str]:
        return [*self._fields, "replace", "to_dict"]

    def replace(self, /, **changes: Any) -> Record:
        """A copy with other values. A dict changes only the fields that it names: `replace(mover={"id": 7})`.

        A list is replaced whole, so the records in it need all their fields.
        """
        held, missing = self._held.changed(changes)
        _refuse_missing(path for path in missing if "[" in path)
        return Record(held)

    def to_dict(self) -> dict[str, Any]:
        """Every field, with dicts for the records among them."""
        return {name: _plain(getattr(self, name)) for name in self._fields}

    def __eq__(self, other: object) -> bool:
        return self._held.same_bits(other._held) if isinstance(other, Record) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle, (_key_of(self._held.type), self.to_dict())

    def _shown_fields(self) -> Iterator[tuple[str, Any]]:
        """All but the sparse fields that are at their defaults."""
        kind = self._held.type
        changed = {each.path.split(".")[0].split("[")[0] for each in self._held.differences(_core.Held(kind))}
        return ((name, getattr(self, name)) for name, _, sparse in kind.fields if not sparse or name in changed)

    def __repr__(self) -> str:
        return f"{self._held.type.name}({', '.join(f'{name}={shown(value)}' for name, value in self._shown_fields())})"

    def _repr_pretty_(self, printer: Any, _cycle: bool) -> None:
        self._print_fields(printer, f"{self._held.type.name}(")

    def _print_fields(self, printer: Any, opening: str) -> None:
        """For the pretty printers of IPython and Hypothesis, which break lines that are too long."""
        with printer.group(4, opening, ")"):
            for index, (name, value) in enumerate(self._shown_fields()):
                printer.text("," if index else "")
                printer.breakable("" if index == 0 and opening.endswith("(") else " ")
                printer.text(f"{name}=")
                if isinstance(value, Record):
                    printer.pretty(value)
                else:
                    printer.text(shown(value))


def _plain(value: Any) -> Any:
    if isinstance(value, Record):
        return value.to_dict()
    return [_plain(item) for item in value] if isinstance(value, tuple) else value


def walk(record: Record) -> Iterator[tuple[FieldPath, _core.Type, Any]]:
    """Every value within a record, outer ones first, with its path and its type. It does not enter a timeline."""

    def visit(path: FieldPath, kind: _core.Type, value: Any) -> Iterator[tuple[FieldPath, _core.Type, Any]]:
        if value is None:
            return
        if kind.kind == "optional" and kind.element is not None:
            kind = kind.element
        yield path, kind, value
        for name, field, _ in kind.fields:
            yield from visit((*path, name), field, getattr(value, name))
        if kind.kind != "timeline" and kind.element is not None:
            for index, item in enumerate(value):
                yield from visit((*path, index), kind.element, item)

    return visit((), record._held.type, record)


def _refuse_missing(paths: Iterable[str]) -> None:
    if missing := [path for path in paths if path.rpartition(".")[2] != "orientation"]:
        raise Error(f"missing {', '.join(missing[:_MOST_SHOWN])}{', ...' * (len(missing) > _MOST_SHOWN)}")


def make_record(kind: _core.Type, fields: Any) -> Record:
    """A record from all its fields. Only sparse ones and orientations, which are the identity, may be left out."""
    held, missing = _core.Held(kind).changed(fields)
    _refuse_missing(missing)
    return Record(held)


def _key_of(kind: _core.Type) -> str:
    return f"{kind.name}({signature(kind)})"


@functools.cache
def _record_types() -> dict[str, _core.Type]:
    found = {}
    pending = [kind for op in _core.select_ops("all") for kind in (op.input, op.output)]
    while pending:
        kind = pending.pop()
        if kind.element is not None:
            pending.append(kind.element)
        elif kind.kind == "record" and _key_of(kind) not in found:
            found[_key_of(kind)] = kind
            pending += [field for _, field, _ in kind.fields]
    return found


def _unpickle(key: str, fields: dict[str, Any]) -> Record:
    if key not in _record_types():
        raise Error(f"this version of samestep has no record {key}")
    return make_record(_record_types()[key], fields)
