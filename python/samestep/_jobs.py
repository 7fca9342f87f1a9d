"""Long native calls. Each runs on a thread of its own, so that this one can show progress and take Ctrl-C."""

from __future__ import annotations

import concurrent.futures
import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias, TypeVar

from samestep import _core

_Result = TypeVar("_Result")

WATCH_SECONDS = 0.1
_QUIET_SECONDS = 1.0


class Progress(NamedTuple):
    """How far a long call has come."""

    phase: str
    """"loading", "comparing", "explaining" and so on."""
    fraction: float
    """Of this phase, from 0 to 1."""
    cases: int
    mismatches: int


ShowProgress: TypeAlias = bool | Callable[[Progress], object] | None
"""True is a line on standard error, and None is that in a terminal or a notebook. A function is called instead."""


@contextlib.contextmanager
def progress_display(progress: ShowProgress) -> Iterator[Callable[[Progress], object]]:
    """Gives the function to call with each report, and clears the line at the end."""
    if callable(progress):
        yield progress
        return
    if progress is None:
        progress = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    quiet_until = time.monotonic() + _QUIET_SECONDS
    width = 0

    def show(now: Progress) -> None:
        nonlocal width
        if not progress or time.monotonic() < quiet_until:
            return
        counts = [f"{n:,} {what}" for n, what in [(now.cases, "cases"), (now.mismatches, "mismatches")] if n]
        line = ", ".join([f"{now.phase} {now.fraction:4.0%}", *counts])
        print(f"\r{line:{width}}", end="", file=sys.stderr, flush=True)
        width = max(width, len(line))

    try:
        yield show
    finally:
        if width:
            print(f"\r{'':{width}}\r", end="", file=sys.stderr, flush=True)


def run_job(call: Callable[[_core.Job], _Result], progress: ShowProgress) -> _Result:
    """Whatever interrupts the wait stops the call too, and is raised once the call has ended."""
    job = _core.Job()
    with progress_display(progress) as show, concurrent.futures.ThreadPoolExecutor(1, "samestep") as pool:
        try:
            future = pool.submit(call, job)
            while not concurrent.futures.wait([future], WATCH_SECONDS).done:
                show(Progress(*job.progress()))
            result = future.result()
            show(Progress(*job.progress()))
            return result
        except KeyboardInterrupt:
            job.stop()
            _core.set_interrupted(True)  # Outside code that is slow or hangs is not waited for.
            try:
                pool.shutdown()
            finally:
                _core.set_interrupted(False)
            raise
        finally:
            job.stop()
