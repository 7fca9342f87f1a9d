"""Running cases on one implementation, which may be a Python object."""

from __future__ import annotations

import collections
import functools
import importlib.metadata
import os
import traceback
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import numpy as np
import numpy.typing as npt

from samestep import _core
from samestep._cases import Case
from samestep._errors import Error, Refusal, Skip
from samestep._jobs import ShowProgress, run_job
from samestep._records import Id, Record, fields_of, shown
from samestep._worlds import World, WorldLike, as_world

Implementation: TypeAlias = str | object
"""A name as on the command line, such as "flat@original" or "pipe:./port", or an object with a method for each op."""

_Answer: TypeAlias = tuple[_core.Held | None, _core.Lapse | None]
_Result = TypeVar("_Result")

DEFAULT_TIMEOUT = 10.0


@functools.cache
def program() -> Path:
    """The native `samestep` program that came with this package."""
    name = "samestep.exe" if os.name == "nt" else "samestep"
    root = Path(__file__).parent.parent
    places = [root.parent / name, root / "bin" / name]  # A build folder, and `pip install --target`.
    for found in importlib.metadata.distributions(name="samestep", path=[str(root)]):
        places[:0] = [Path(file.locate()) for file in found.files or [] if file.name == name]
    for place in places:
        if place.is_file():
            return place.resolve()
    raise Error(f"the samestep program is not at {places[0]}; install the package again")


def _lapse(kind: _core.LapseKind, cause: str, details: str = "", missing: Sequence[str] = ()) -> _core.Lapse:
    return _core.Lapse(
        kind, cause.encode(errors="backslashreplace"), details.encode(errors="backslashreplace"), missing
    )


class PythonCandidate:
    """Makes an object with methods that are named for ops into what the extension module calls."""

    def __init__(self, port: Any) -> None:
        if isinstance(port, type):
            raise Error(f"an implementation is an object, not a class: write {port.__name__}()")
        self._port = port
        self.name = f"python:{getattr(port, '__name__', type(port).__name__)}"
        every_op = _core.select_ops("all")
        methods = [op for op in every_op if callable(getattr(port, op.name, None))]
        if not methods:
            hints = (_core.did_you_mean(name, [op.name for op in every_op]) for name in dir(port) if name[0] != "_")
            raise Error(f"{self.name} has no method that is named for an op{next(filter(None, hints), '')}")
        self.ops = [op.name for op in methods]
        self.takes_any_world = hasattr(port, "for_world") or not any(op.reads_world for op in methods)
        self._bare = {op.name for op in methods if [name for name, _, _ in op.output.fields] == ["result"]}

    def start(self, world: _core.World) -> Callable[[str, _core.Held, _core.Held], _Answer]:
        port = self._port.for_world(World._of(world)) if hasattr(self._port, "for_world") else self._port
        return functools.partial(self._answer, port)

    def _answer(self, port: Any, op: str, given: _core.Held, assumed: _core.Held) -> _Answer:
        kinds = _core.LapseKind
        try:
            with np.errstate(all="ignore"):  # Cases overflow and give NaNs on purpose.
                answer = getattr(port, op)(Record(given))
        except Refusal as refusal:
            return None, _lapse(kinds.refused, "refused", str(refusal))
        except Skip as skip:
            return None, _lapse(kinds.skipped, str(skip) or "no reason given")
        except Exception as error:
            lines = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
            return None, _lapse(kinds.failed, f"raised {type(error).__name__}", "".join(lines).rstrip())
        if op in self._bare and "result" not in (fields_of(answer) or ()):
            answer = {"result": answer}
        try:
            output, missing = assumed.changed(answer)
        except Error as error:
            return None, _lapse(kinds.failed, "gave a malformed answer", str(error))
        # A sparse field keeps what the answer does not mention, but the entries of a list have nothing to keep.
        sparse = {name for name, _, is_sparse in assumed.type.fields if is_sparse} if missing else set()
        missing = [path for path in missing if path.partition(".")[0] not in sparse]
        return output, _lapse(kinds.incomplete, "left out fields", missing=missing) if missing else None


def open_implementation(implementation: Implementation, timeout: float) -> _core.Implementation:
    if not isinstance(implementation, str):
        return _core.Implementation.of_object(PythonCandidate(implementation))
    if not timeout > 0:
        raise Error(f"timeout: expected a positive number of seconds, found {timeout!r}")
    host = program() if implementation.lower().startswith("plugin:") else ""
    arguments = os.fsencode(implementation), timeout, os.fsencode(host)
    if not implementation.lower().startswith(("pipe:", "plugin:")):
        return _core.Implementation(*arguments)
    # Opening outside code waits for its greeting, which Ctrl-C must be able to cut short.
    return run_job(lambda _: _core.Implementation(*arguments), progress=False)


def outcome_of(reply: _core.Reply) -> Record | Error:
    """The output, or else the exception that says why there is no whole one."""
    lapse, output = reply.lapse, reply.output()
    if lapse is None and output is not None:
        return Record(output)
    assert lapse is not None
    details = lapse.details.decode(errors="replace").rstrip()
    if lapse.kind == _core.LapseKind.refused:
        return Refusal(details)
    if lapse.kind == _core.LapseKind.skipped:
        return Skip(lapse.cause)
    return Error(": ".join(filter(None, [lapse.cause, ", ".join(lapse.missing), details])))


class Call(NamedTuple):
    """One inner call of a case. It is noted when it returns, so it comes before the call that made it."""

    depth: int
    name: str
    subject: str
    """The cell or shape that it tested, or "-"."""
    result: str
    cell: Id
    origin: npt.NDArray[np.float32]
    """With `cell`, the candidate position on return."""
    detail: str

    def __repr__(self) -> str:
        call = f"{'  ' * self.depth}{self.name}({self.subject}) -> {self.result}"
        return f"{call} at {self.cell!r} {shown(self.origin)} {self.detail}".rstrip()


def calls_of(trace: Iterable[_core.TraceLine]) -> list[Call]:
    return [
        Call(depth, name, subject, result, Id(cell), np.frombuffer(origin, np.float32), detail)
        for depth, name, subject, result, cell, origin, detail in (line.fields() for line in trace)
    ]


def by_op(
    cases: Sequence[Case],
    run_batch: Callable[[_core.Op, str | None, list[_core.Held], _core.Job], Sequence[_Result]],
    progress: ShowProgress,
) -> list[_Result]:
    """Runs the cases in one batch for each op and setting of the rules. The results are in the order of the cases."""
    batches: dict[tuple[str, str | None], list[int]] = collections.defaultdict(list)
    for index, case in enumerate(cases):
        if not isinstance(case, Case):
            raise Error(f"expected a samestep.Case, found a {type(case).__name__}")
        batches[case.op, case.rules].append(index)

    def run_batches(job: _core.Job) -> list[_Result]:
        results: dict[int, _Result] = {}
        for (op, rules), indices in batches.items():
            inputs = [cases[index].input._held for index in indices]
            # A job that is stopped gives fewer.
            results.update(zip(indices, run_batch(_core.op_named(op), rules, inputs, job), strict=False))
        return [results[index] for index in sorted(results)]

    return run_batches(_core.Job()) if len(cases) == 1 else run_job(run_batches, progress)


class Runner:
    """An implementation that has loaded a world. A pipe or a plug-in keeps its process until the runner is closed."""

    def __init__(
        self, implementation: Implementation = "graph", world: WorldLike = None, *, timeout: float = DEFAULT_TIMEOUT
    ) -> None:
        self._implementation = open_implementation(implementation, timeout)
        self._started: dict[str | None, _core.Runner] = {}
        self.name = self._implementation.name()
        self.world = as_world(world)

    def _under(self, rules: str | None) -> _core.Runner:
        if rules not in self._started:
            side = self._implementation if rules is None else self._implementation.under(rules)
            self._started[rules] = _core.Runner(side, self.world._native)
        return self._started[rules]

    def run(self, case: Case) -> Record:
        """The case's output. Raises a `Refusal` if it has none, and an `Error` if the implementation failed."""
        [outcome] = self.run_all([case])
        if isinstance(outcome, Error):
            raise outcome
        return outcome

    def run_all(self, cases: Iterable[Case], *, progress: ShowProgress = None) -> list[Record | Error]:
        """For each case its output, or the exception that `run` would raise. It runs without the GIL."""
        replies = by_op(list(cases), lambda op, rules, inputs, job: self._under(rules).run(op, inputs, job), progress)
        return [outcome_of(reply) for reply in replies]

    def trace(self, case: Case) -> list[Call]:
        """The inner calls of a case."""
        trace = self._under(case.rules).trace(_core.op_named(case.op), case.input._held)
        if trace is None:
            raise Error(f"{self.name} cannot trace its calls")
        return calls_of(trace)

    def close(self) -> None:
        """Ends its processes. Another case would start them again."""
        self._started.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Runner {self.name!r} in {self.world.name!r}>"


def run(case: Case, implementation: Implementation = "graph", world: WorldLike = None) -> Record:
    """The output of one case. To run many on a pipe or a plug-in, keep a `Runner`."""
    with Runner(implementation, world) as runner:
        return runner.run(case)
