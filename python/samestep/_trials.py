"""Comparing two implementations on cases of your own."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Self

from samestep import _core
from samestep._cases import Case, names_in
from samestep._errors import Error, Skip
from samestep._implementations import DEFAULT_TIMEOUT, Implementation, by_op, open_implementation
from samestep._jobs import ShowProgress
from samestep._mismatches import Mismatch, replay
from samestep._worlds import WorldLike, as_world


class Trial:
    """Two implementations that have loaded a world. A pipe or a plug-in keeps its process until the trial is closed.

    `compare` is "position", "contact" or "all", and `ignore` names fields that are left out. What is compared is
    compared by its bits.
    """

    def __init__(
        self,
        reference: Implementation = "graph",
        candidate: Implementation = "flat",
        world: WorldLike = None,
        *,
        compare: str = "all",
        ignore: str | Iterable[str] = (),
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        self._given = open_implementation(reference, timeout), open_implementation(candidate, timeout)
        self._comparison = _core.Comparison(compare, names_in(ignore))
        self._started: dict[str | None, _core.Trial] = {}
        self.world = as_world(world)

    def _sides(self, rules: str | None) -> tuple[_core.Implementation, _core.Implementation]:
        reference, candidate = self._given
        return self._given if rules is None else (reference.under(rules), candidate.under(rules))

    def _under(self, rules: str | None) -> _core.Trial:
        if rules not in self._started:
            pair = _core.Pair(*self._sides(rules), self._comparison, False)
            self._started[rules] = _core.Trial(pair, self.world._native)
        return self._started[rules]

    def mismatches(self, cases: Iterable[Case], *, progress: ShowProgress = None) -> list[Mismatch]:
        """Those of the cases on which the two part, unshrunk. It runs without the GIL.

        Raises `Skip` if every case was skipped, and `Error` for an op on which both would run the same code.
        """
        batch = list(cases)
        found = by_op(batch, lambda op, rules, inputs, job: self._under(rules).compare(op, inputs, job), progress)
        skips = [each for each in found if isinstance(each, _core.Lapse)]
        if skips and len(skips) == len(batch):
            raise Skip(skips[0].cause)
        return [
            Mismatch(each, self._sides(case.rules))
            for case, each in zip(batch, found, strict=True)
            if isinstance(each, _core.Artifact)
        ]

    def assert_same(self, cases: Case | Iterable[Case]) -> None:
        """Raises an `AssertionError` that explains the first mismatch to the bit, with the case that gives it."""
        __tracebackhide__ = True
        batch = [cases] if isinstance(cases, Case) else list(cases)
        if not batch:
            raise Error("there is no case to compare")
        if found := self.mismatches(batch, progress=False):
            tally = f"{len(found):,} of {len(batch):,} cases differ. The first is " if len(batch) > 1 else ""
            raise AssertionError(f"{tally}{replay(found[0]) or found[0]}\n  {found[0].case!r}")

    def close(self) -> None:
        """Ends its processes. Another case would start them again."""
        self._started.clear()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<Trial {self._given[0].name()!r} against {self._given[1].name()!r} in {self.world.name!r}>"


def assert_same(
    cases: Case | Iterable[Case],
    *,
    reference: Implementation = "graph",
    candidate: Implementation = "flat",
    world: WorldLike = None,
) -> None:
    """`Trial.assert_same`, for one use. To compare many times with a pipe or a plug-in, keep a `Trial`."""
    __tracebackhide__ = True
    with Trial(reference, candidate, world) as trial:
        trial.assert_same(cases)
