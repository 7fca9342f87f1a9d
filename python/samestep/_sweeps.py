"""Sweeps over generated cases, and verification against recorded ones."""

from __future__ import annotations

import dataclasses
import json
import math
import os
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from samestep import _core
from samestep._cases import Op, names_in
from samestep._display import Displayed, Table, counted
from samestep._errors import Error, whole_number
from samestep._implementations import DEFAULT_TIMEOUT, Implementation, open_implementation
from samestep._jobs import ShowProgress, run_job
from samestep._mismatches import DEFAULT_SHRINK_SECONDS, Difference, difference_table
from samestep._reports import Report, tallies_in, tally_table
from samestep._worlds import PathLike, World, WorldLike, as_world, landblock_ids

if TYPE_CHECKING:
    from distributed import Client

DEFAULT_CASES = 1_000_000


@dataclasses.dataclass(frozen=True)
class Plan:
    """A sweep's arguments, in a form that can be pickled for another machine."""

    world: World
    reference: Implementation
    candidate: Implementation
    ops: str
    landblocks: list[int]
    cases: int
    seconds: float
    seed: int
    threads: int
    shard: str
    fail_fast: bool
    compare: str
    ignore: list[str]
    known: list[tuple[str, str, str, str, str]]
    explain: bool
    shrink_seconds: float
    timeout: float

    def sides(self) -> tuple[_core.Implementation, _core.Implementation]:
        return open_implementation(self.reference, self.timeout), open_implementation(self.candidate, self.timeout)

    def options(self, sides: tuple[_core.Implementation, _core.Implementation]) -> _core.SweepOptions:
        pair = _core.Pair(*sides, _core.Comparison(self.compare, self.ignore), self.explain)
        options = _core.SweepOptions(pair, self.ops, self.shard, self.shrink_seconds, self.known)
        options.landblocks = self.landblocks
        options.cases, options.seconds, options.seed = self.cases, self.seconds, self.seed
        options.threads, options.fail_fast = self.threads, self.fail_fast
        return options

    def run(self, out: PathLike | None, progress: ShowProgress) -> Report:
        sides = self.sides()
        options = self.options(sides)
        folder = None if out is None else os.fsencode(out)
        return Report(run_job(lambda job: _core.sweep(self.world._native, options, folder, job), progress), sides)


def sweep(
    world: WorldLike = None,
    *,
    reference: Implementation = "graph",
    candidate: Implementation = "flat",
    ops: str | Iterable[str | Op] = "all",
    landblocks: Iterable[int | str] = (),
    cases: int | None = None,
    seconds: float | None = None,
    seed: int = 1,
    threads: int | None = None,
    shard: tuple[int, int] | None = None,
    fail_fast: bool = False,
    compare: str = "all",
    ignore: str | Iterable[str] = (),
    known: PathLike | None = None,
    explain: bool = False,
    shrink_seconds: float = DEFAULT_SHRINK_SECONDS,
    timeout: float = DEFAULT_TIMEOUT,
    out: PathLike | None = None,
    progress: ShowProgress = None,
    client: Client | None = None,
    shards: int | None = None,
) -> Report:
    """Compares two implementations on generated cases, as `samestep sweep` does, without the GIL.

    It runs `cases` in all, a million by default, or else for `seconds`. It writes files only if `out` names a folder.
    On Ctrl-C it stops, writes what it has to `out` and raises `KeyboardInterrupt`.

    With a Dask `client`, the sweep is cut into `shards` that the cluster's workers run, each on `threads` threads. The
    report is then the one that this machine would give alone, but for the times.
    """
    if seconds is not None and cases is not None:
        raise Error("give cases or seconds, not both")
    if seconds is not None and not 0 < seconds < math.inf:
        raise Error(f"seconds: expected a positive number, found {seconds!r}")
    op_names = names_in(ops)
    if not op_names:
        raise Error("ops: there is no op to compare")
    if shards is not None and client is None:
        raise Error("shards needs a client; to run one shard here, give shard=(K, N)")
    plan = Plan(
        world=as_world(world),
        reference=reference,
        candidate=candidate,
        ops=",".join(op_names),
        landblocks=landblock_ids(landblocks),
        cases=DEFAULT_CASES if cases is None else whole_number("cases", cases, 1, _core.MAX_CASES),
        seconds=seconds or 0,
        seed=whole_number("seed", seed, 0, 2**64 - 1),
        threads=0 if threads is None else whole_number("threads", threads, 1, _core.MAX_THREADS),
        shard=shard if isinstance(shard, str) else "/".join(map(str, shard or (1, 1))),
        fail_fast=fail_fast,
        compare=compare,
        ignore=names_in(ignore),
        known=[]
        if known is None
        else _core.known_causes(os.fsencode(known), None if out is None else os.fsencode(out)),
        explain=explain,
        shrink_seconds=shrink_seconds,
        timeout=timeout,
    )
    if client is None:
        return plan.run(out, progress)
    from samestep._spread import spread

    return spread(plan, client, shards, out, progress)


class RecordedMismatch(NamedTuple):
    """A recorded case that a candidate does not reproduce. `replay` explains it, given its file and id."""

    place: str
    """"moves.jsonl:12"."""
    id: str
    op: str
    problem: str
    """What went wrong, if the candidate gave no whole output."""
    differences: list[Difference]


class Verification(Displayed):
    """The result of `verify`. It is true if something was compared and all of it was the same."""

    def __init__(self, candidate: str, text: str, notes: list[str]) -> None:
        summary = json.loads(text)
        self.candidate = candidate
        self.cases: int = summary["cases"]
        self.mismatches: int = summary["mismatches"]
        self.skipped: dict[str, int] = summary["skipped"]
        """How many cases the candidate skipped, for each reason."""
        self.digest: str = summary["digest"]
        self.notes = notes
        self.ops = tallies_in(summary)
        keys = ["field", "recorded", "candidate", "recorded_bits", "candidate_bits", "ulps"]
        self.first_mismatches = [
            RecordedMismatch(
                each["place"],
                each["id"],
                each["op"],
                each.get("problem", ""),
                [Difference(*map(field.get, keys)) for field in each["differences"]],
            )
            for each in summary["first_mismatches"]
        ]

    def __bool__(self) -> bool:
        return self.cases > 0 and self.mismatches == 0

    def _title(self) -> str:
        return f"{self.candidate}: {counted(self.cases, 'recorded case')}, {counted(self.mismatches, 'mismatch')}"

    def _parts(self) -> Iterator[str | Table]:
        yield from self.notes
        yield from (f"{counted(count, 'case')} skipped: {reason}" for reason, count in self.skipped.items())
        yield tally_table(self.ops)
        for each in self.first_mismatches:
            yield f"mismatch in {each.op}: {each.id or 'a case'} ({each.place})"
            yield each.problem
            yield difference_table(each.differences, ("recorded", "candidate"))


def verify(
    paths: PathLike | Iterable[PathLike],
    *,
    candidate: Implementation = "flat",
    world: WorldLike = None,
    ops: str | Iterable[str | Op] = (),
    skip_tags: str | Iterable[str] = (),
    compare: str = "all",
    ignore: str | Iterable[str] = (),
    timeout: float = DEFAULT_TIMEOUT,
    progress: ShowProgress = None,
) -> Verification:
    """Holds an implementation against the recorded cases of files and folders, as `samestep verify` does."""
    files = [os.fsencode(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    side = open_implementation(candidate, timeout)
    comparison = _core.Comparison(compare, names_in(ignore))
    arguments = side, as_world(world)._native, files, ",".join(names_in(ops)), names_in(skip_tags), comparison
    return Verification(side.name(), *run_job(lambda job: _core.verify(*arguments, job), progress))
