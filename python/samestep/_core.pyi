"""The extension module, which python/native defines. Paths are bytes, as `os.fsencode` gives them."""

from collections.abc import Sequence
from typing import Any, ClassVar, TypeAlias

version: str
MAX_CASES: int
MAX_SHARDS: int
MAX_THREADS: int

# op, input, output, refused, id, tags, rules
_CaseFields: TypeAlias = tuple[str, Held, Held | None, str | None, str, str, str | None]
# op, nature, step, field, rule
_CauseFields: TypeAlias = tuple[str, str, str, str, str]

class Job:
    def stop(self) -> None: ...
    def progress(self) -> tuple[str, float, int, int]: ...

def set_interrupted(interrupted: bool, /) -> None: ...

class Type:
    kind: str
    name: str
    size: int
    names: list[str]
    element: Type | None
    fields: list[tuple[str, Type, bool]]

class Op:
    name: str
    summary: str
    layer: str
    reads_world: bool
    input: Type
    output: Type

class Difference:
    path: str
    a: str
    b: str
    a_bits: str
    b_bits: str
    ulps: int | None

class Held:
    type: Type
    def __init__(self, type: Type, /) -> None: ...
    def field(self, name: str, /) -> Any: ...
    def changed(self, changes: object, /) -> tuple[Held, list[str]]: ...
    def same_bits(self, other: Held, /) -> bool: ...
    def differences(self, other: Held, /) -> list[Difference]: ...

def op_named(name: str, /) -> Op: ...
def select_ops(names: str, /) -> list[Op]: ...
def did_you_mean(word: str, names: Sequence[str], /) -> str: ...

class World:
    @staticmethod
    def open(what: bytes, package: bytes, /) -> World: ...
    @staticmethod
    def from_json(text: str, name: bytes, /) -> World: ...
    @staticmethod
    def from_mesh(vertices: list[list[float]], faces: list[list[int]], origin: list[float], /) -> World: ...
    def name(self) -> bytes: ...
    def notes(self) -> list[str]: ...
    def landblocks(self) -> list[int]: ...
    def rooms(self, landblock: int, /) -> list[int]: ...
    def shapes(self) -> list[int]: ...
    def setups(self) -> list[int]: ...
    def sites(self) -> list[tuple[str, int, list[float], list[float]]]: ...
    def to_json(self, landblocks: list[int], /) -> str: ...
    def bake(self, path: bytes, threads: int, job: Job, /) -> None: ...
    def is_package(self) -> bool: ...
    def export(self, path: bytes, landblocks: list[int], /) -> list[str]: ...

def case_to_json(fields: _CaseFields, world: World, /) -> str: ...
def case_from_json(text: str, world: World, /) -> _CaseFields: ...
def read_cases(path: bytes, world: World, job: Job, /) -> list[_CaseFields]: ...
def can_generate(op: Op, world: World, /) -> bool: ...
def generate(op: Op, count: int, seed: int, world: World, landblocks: list[int], job: Job, /) -> list[Held]: ...

class LapseKind:
    refused: ClassVar[LapseKind]
    skipped: ClassVar[LapseKind]
    failed: ClassVar[LapseKind]
    incomplete: ClassVar[LapseKind]

class Lapse:
    kind: LapseKind
    cause: str
    details: bytes
    missing: list[str]
    def __init__(self, kind: LapseKind, cause: bytes, details: bytes, missing: Sequence[str], /) -> None: ...

class Reply:
    lapse: Lapse | None
    def output(self) -> Held | None: ...

class TraceLine:
    def fields(self) -> tuple[int, str, str, str, int, bytes, str]: ...

class Implementation:
    def __init__(self, name: bytes, timeout: float, program: bytes, /) -> None: ...
    @staticmethod
    def of_object(candidate: object, /) -> Implementation: ...
    def name(self) -> str: ...
    def under(self, rules: str, /) -> Implementation: ...

class Runner:
    def __init__(self, implementation: Implementation, world: World, /) -> None: ...
    def run(self, op: Op, inputs: list[Held], job: Job, /) -> list[Reply]: ...
    def trace(self, op: Op, input: Held, /) -> list[TraceLine] | None: ...

class Comparison:
    def __init__(self, scope: str, ignored: list[str], /) -> None: ...

class Pair:
    def __init__(
        self, reference: Implementation, candidate: Implementation, comparison: Comparison, try_rules: bool, /
    ) -> None: ...

class Trial:
    def __init__(self, pair: Pair, world: World, /) -> None: ...
    def compare(self, op: Op, inputs: list[Held], job: Job, /) -> list[Artifact | Lapse | None]: ...

class Cause:
    op: str
    nature: str
    step: str
    field: str
    rule: str
    def describe(self) -> str: ...

class Explanation:
    place: str
    looks_like: list[str]
    course: str
    def traces(self) -> tuple[list[TraceLine], list[TraceLine]]: ...
    def parting(self) -> int | None: ...
    def lowest(self) -> tuple[str, Held, list[Difference], str] | None: ...

class Artifact:
    id: str
    reference: str
    candidate: str
    world: World
    cause: Cause
    explanation: Explanation
    shrunk_to: str
    notes: list[str]
    @staticmethod
    def read(path: bytes, /) -> Artifact: ...
    def write(self, path: bytes, /) -> None: ...
    def input(self) -> Held: ...
    def picture(self) -> _Picture | None: ...
    def replies(self) -> tuple[Reply, Reply]: ...
    def differences(self) -> list[Difference]: ...

class ReplayOptions:
    def __init__(
        self,
        world: World | None,
        reference: Implementation | None,
        candidate: Implementation | None,
        comparison: Comparison | None,
        /,
    ) -> None: ...

class Replay:
    @staticmethod
    def of_file(options: ReplayOptions, path: bytes, id: str, /) -> Replay: ...
    @staticmethod
    def of_artifact(options: ReplayOptions, artifact: Artifact, /) -> Replay: ...
    def is_same(self) -> bool: ...
    def is_skipped(self) -> bool: ...
    def artifact(self) -> Artifact: ...
    def shrink(self, seconds: float, job: Job, /) -> Artifact: ...

class SweepOptions:
    landblocks: list[int]
    seed: int
    cases: int
    seconds: float
    threads: int
    fail_fast: bool
    def __init__(
        self, pair: Pair, ops: str, shard: str, shrink_seconds: float, known: list[_CauseFields], /
    ) -> None: ...

class Report:
    artifacts: list[Artifact]
    @staticmethod
    def read(folder: bytes, /) -> Report: ...
    @staticmethod
    def merge(folders: list[bytes], /) -> Report: ...
    @staticmethod
    def check_folder(folder: bytes, /) -> None: ...
    def write(self, folder: bytes, /) -> None: ...
    def summary_json(self) -> str: ...

def known_causes(path: bytes, out: bytes | None, /) -> list[_CauseFields]: ...
def sweep(world: World, options: SweepOptions, out: bytes | None, job: Job, /) -> Report: ...
def verify(
    candidate: Implementation,
    world: World,
    paths: list[bytes],
    ops: str,
    skip_tags: list[str],
    comparison: Comparison,
    job: Job,
    /,
) -> tuple[str, list[str]]: ...

class _Face:
    vertices: list[list[float]]
    id: int | None
    is_land: bool
    named_by: tuple[bool, bool]

class _Course:
    path: list[list[float]]
    spheres: list[list[float]]
    parting: list[float] | None

class _Picture:
    space: str
    focus: list[list[float]]
    faces: list[_Face]
    obstacle_spheres: list[list[float]]
    obstacle_cylinders: list[list[float]]
    spheres: list[list[float]]
    asked: list[list[float]]
    courses: tuple[_Course, _Course]
