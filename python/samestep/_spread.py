"""A sweep as shards on a Dask cluster. A shard is a pure function of the plan, so Dask may run one again anywhere."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import pickle
import tempfile
import uuid
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from samestep import _core
from samestep._errors import Error, whole_number
from samestep._jobs import WATCH_SECONDS, Progress, ShowProgress, progress_display
from samestep._reports import Report
from samestep._worlds import PathLike

if TYPE_CHECKING:
    from distributed import Client, Future

    from samestep._sweeps import Plan

# A few shards for each thread even out slow machines, and a dead worker loses little.
_SHARDS_PER_THREAD = 4
_FEWEST_SHARDS = 16


class _Shard(NamedTuple):
    cases: int
    mismatches: int
    files: dict[str, bytes]
    """Its report folder, since the machines need not share a disk."""


class _Cancelled(Exception):
    pass


def _run_shard(pickled_plan: bytes, index: int, count: int) -> _Shard:
    import distributed

    plan: Plan = pickle.loads(pickled_plan)
    worker = distributed.get_worker()
    task = worker.state.tasks[worker.get_current_task()]

    def stop_if_cancelled(_: Progress) -> None:
        # Dask cannot interrupt a task, so after Ctrl-C the shard would otherwise hold the worker to its end.
        if task.state == "cancelled":
            raise _Cancelled

    with tempfile.TemporaryDirectory(prefix="samestep-") as folder:
        shard = dataclasses.replace(plan, shard=f"{index}/{count}", threads=plan.threads or 1)
        report = shard.run(folder, stop_if_cancelled)
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in Path(folder).rglob("*.json")}
    return _Shard(report.cases, report.mismatches, files)


def _gather(client: Client, futures: list[Future[_Shard]], progress: ShowProgress) -> list[_Shard]:
    """Fetches each result as it comes, so that it is safe from the death of its worker."""
    import distributed

    shards: list[_Shard] = []
    pending = set(futures)
    with progress_display(progress) as show:
        while pending:
            with contextlib.suppress(TimeoutError):
                distributed.wait(pending, WATCH_SECONDS, "FIRST_COMPLETED")
            done = [future for future in pending if future.done()]
            shards += client.gather(done)
            pending.difference_update(done)
            for future in done:
                future.release()
            phase = "comparing" if shards or client.nthreads() else "waiting for workers"
            cases, mismatches = sum(each.cases for each in shards), sum(each.mismatches for each in shards)
            show(Progress(phase, len(shards) / len(futures), cases, mismatches))
    return shards


def _merge(shards: list[_Shard]) -> _core.Report:
    with tempfile.TemporaryDirectory(prefix="samestep-") as root:
        folders = [Path(root, f"shard-{number}") for number in range(len(shards))]
        for folder, shard in zip(folders, shards, strict=True):
            (folder / "mismatches").mkdir(parents=True)
            for name, content in shard.files.items():
                (folder / name).write_bytes(content)
        return _core.Report.merge([os.fsencode(folder) for folder in folders])


def spread(plan: Plan, client: Client, shards: int | None, out: PathLike | None, progress: ShowProgress) -> Report:
    import cloudpickle

    if plan.seconds or plan.fail_fast or plan.shard != "1/1":
        raise Error("a sweep on a cluster runs all of its cases: it takes no seconds, fail_fast or shard")
    if shards is None:
        shards = min(max(_SHARDS_PER_THREAD * sum(client.nthreads().values()), _FEWEST_SHARDS), _core.MAX_SHARDS)
    count = whole_number("shards", shards, 1, _core.MAX_SHARDS)
    sides = plan.sides()
    plan.options(sides)  # A mistyped name is an error here and now, as is a folder that cannot take the report.
    if out is not None:
        _core.Report.check_folder(os.fsencode(out))

    # As bytes, so that the scheduler never opens the world, and as one task, so that they travel once.
    name = f"samestep-{uuid.uuid4().hex}"
    pickled_plan = client.submit(bytes, cloudpickle.dumps(plan), key=f"{name}-plan")
    futures = [
        client.submit(_run_shard, pickled_plan, index, count, key=(name, index)) for index in range(1, count + 1)
    ]
    try:
        report = Report(_merge(_gather(client, futures, progress)), sides)
    finally:
        client.cancel([*futures, pickled_plan])
    if out is not None:
        report.save(out)
    return report
