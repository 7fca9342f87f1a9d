"""samestep: does a port of Asheron's Call's collision code still take the same step, to the last bit?

    report = samestep.sweep(candidate="pipe:./my-port", cases=100_000)
    assert report, str(report)

`samestep.strategies` has Hypothesis strategies, and `samestep.plot` draws mismatches with matplotlib.
"""

from samestep import _core
from samestep._cases import Case, Op, generate, load_cases, ops
from samestep._errors import Error, Refusal, Skip
from samestep._implementations import Call, Runner, program, run
from samestep._jobs import Progress
from samestep._mismatches import Cause, Difference, Mismatch, differences, load_artifact, replay, shrink, to_frame
from samestep._records import Id, Record, bits, from_bits
from samestep._reports import Group, Report, Tally, load_report, merge
from samestep._sweeps import RecordedMismatch, Verification, sweep, verify
from samestep._trials import Trial, assert_same
from samestep._worlds import Site, World

__version__: str = _core.version

__all__ = [
    "Call",
    "Case",
    "Cause",
    "Difference",
    "Error",
    "Group",
    "Id",
    "Mismatch",
    "Op",
    "Progress",
    "Record",
    "RecordedMismatch",
    "Refusal",
    "Report",
    "Runner",
    "Site",
    "Skip",
    "Tally",
    "Trial",
    "Verification",
    "World",
    "assert_same",
    "bits",
    "differences",
    "from_bits",
    "generate",
    "load_artifact",
    "load_cases",
    "load_report",
    "merge",
    "ops",
    "program",
    "replay",
    "run",
    "shrink",
    "sweep",
    "to_frame",
    "verify",
]

# Tracebacks then name what users import.
Error.__module__ = Refusal.__module__ = Skip.__module__ = __name__
