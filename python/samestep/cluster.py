"""A sweep on a Dask cluster: `python -m samestep.cluster --scheduler ADDRESS`. From Python, give `sweep` a client."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Sequence

import samestep

__all__ = ["main"]

_SAME, _MISMATCH, _BAD_INPUT, _INTERRUPTED = 0, 1, 2, 130


def _count(text: str) -> int:
    """Takes 5e9 and 5,000,000 as well."""
    number = float(text.replace(",", ""))
    if not number.is_integer():
        raise ValueError(text)
    return int(number)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="python -m samestep.cluster",
        description="Spreads a sweep over the workers of a Dask cluster, and merges their shards into one report.",
        argument_default=argparse.SUPPRESS,
    )
    add = parser.add_argument
    add("--scheduler", required=True, metavar="ADDRESS", help="the Dask scheduler, such as tcp://127.0.0.1:8786")
    add("--shards", type=int, metavar="N", help="how many parts to cut the sweep into (4 for each worker thread)")
    add("--threads", type=int, metavar="T", help="threads for each shard (1)")
    add("--world", metavar="W", help="town, random:SEED, or a path that every worker has (town)")
    add("--reference", metavar="I", help="the implementation to trust (graph)")
    add("--candidate", metavar="I", help="graph[@RULES], flat[@RULES], fault:NAME, plugin:PATH or pipe:COMMAND (flat)")
    add("--ops", metavar="A,B", help="only these ops and layers")
    add("--landblocks", metavar="A9B4,...", help="only these landblocks")
    add("--cases", type=_count, metavar="N", help="how many cases, over all ops and shards (1,000,000)")
    add("--seed", type=int, metavar="S", help="the seed of the cases (1)")
    add("--compare", metavar="SCOPE", help="position, contact or all (all)")
    add("--ignore", metavar="FIELD", action="extend", type=lambda text: text.split(","), help="leave a field out")
    add("--known", metavar="DIR", help="artifacts whose groups are accepted for now")
    add("--explain", action="store_true", help="name the rules that account for each mismatch")
    add("--timeout", type=float, metavar="SECONDS", help="how long a pipe or a plug-in may take over one case (10)")
    add("--out", default="samestep-report", metavar="DIR", help="where the report goes (samestep-report)")
    add("--json", action="store_true", default=False, help="print one JSON object instead of text")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Gives the exit status of `samestep sweep`: 0 all the same, 1 a mismatch, 2 bad input, 130 interrupted."""
    options = vars(_parser().parse_args(arguments))
    address, as_json = options.pop("scheduler"), options.pop("json")
    try:
        import distributed
    except ImportError:
        print("samestep: this needs Dask: pip install 'samestep[cluster]'", file=sys.stderr)
        return _BAD_INPUT
    try:
        with distributed.Client(address) as client:
            if not client.nthreads():
                print("samestep: waiting for a worker to join the cluster", file=sys.stderr)
            report = samestep.sweep(**options, client=client)
    except (samestep.Error, distributed.KilledWorker, OSError, ValueError) as error:
        print(f"samestep: {error}", file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    print(json.dumps(report.summary, indent=2) if as_json else report)
    return _SAME if report else _MISMATCH if report.mismatches else _BAD_INPUT


if __name__ == "__main__":
    sys.exit(main())
