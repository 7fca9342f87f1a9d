"""Hypothesis strategies that favour boundaries. Those for cases follow each op's own description of its fields."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
from hypothesis import strategies as st

from samestep import _core
from samestep._cases import Case, Op, generate, ops
from samestep._records import FieldPath, from_bits, walk
from samestep._worlds import World, WorldLike, as_world

__all__ = ["Mesh", "cases", "floats", "meshes", "trees", "vectors", "worlds"]

# Where the physics changes its mind: its tolerance and the square of that, the slopes of a floor and of a landing, and
# the sides of a land cell and a landblock.
_THRESHOLDS = (0.0, 1.0, 0.5, 0.0002, 0.0002**2, 0.66417414, 0.0871557, 24.0, 192.0)
_MOST_ULPS = 3
_MOST_ENTRIES = 4
_LAND_CELLS = range(1, 0x41)


def _nudged(value: float | np.float32, ulps: int) -> np.float32:
    nudged = np.float32(value)
    with np.errstate(all="ignore"):
        for _ in range(abs(ulps)):
            nudged = np.nextafter(nudged, np.float32(math.copysign(math.inf, ulps)))
    return nudged


def _near(values: st.SearchStrategy[Any]) -> st.SearchStrategy[np.float32]:
    return st.builds(_nudged, values, st.integers(-_MOST_ULPS, _MOST_ULPS))


@functools.cache
def floats(limit: float | None = None) -> st.SearchStrategy[np.float32]:
    """Float32s, many of them on or next to a threshold of the physics or a round number, with either zero.

    With a `limit` they lie from `-limit` to `limit`. Without, they include infinities and NaNs of any payload.
    """
    bound = float(np.float32(200 if limit is None else limit))
    thresholds = [sign * value for value in _THRESHOLDS for sign in (1, -1) if value <= bound]
    ordinary = st.one_of(
        _near(st.sampled_from(thresholds)),
        _near(st.integers(-int(4 * bound), int(4 * bound)).map(lambda quarters: quarters / 4)),
        st.floats(-bound, bound, width=32).map(np.float32),
    )
    if limit is not None:
        return ordinary.map(lambda value: np.float32(math.copysign(bound, value)) if abs(value) > bound else value)
    nans = st.tuples(st.sampled_from([0x7F800000, 0xFF800000]), st.integers(1, 0x7FFFFF)).map(sum).map(from_bits)
    return ordinary | st.floats(width=32, allow_nan=False).map(np.float32) | nans


@functools.cache
def vectors(limit: float | None = None, size: int = 3) -> st.SearchStrategy[npt.NDArray[np.float32]]:
    """Arrays of `size` of `floats(limit)`."""
    return st.tuples(*[floats(limit)] * size).map(lambda values: np.array(values, dtype=np.float32))


class Mesh(NamedTuple):
    """The arguments of `World.from_mesh`."""

    vertices: npt.NDArray[np.float32]
    faces: list[list[int]]


# A box's corners are numbered 4 x + 2 y + z.
_BOX_FACES = ((0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3))


@st.composite
def meshes(draw: st.DrawFn, limit: float = 4, max_faces: int = 8) -> Mesh:
    """Triangles that share vertices, slivers and coincident ones among them, and sometimes a closed box."""
    vertices = draw(st.lists(vectors(limit), min_size=3, max_size=max(3, max_faces)))
    corners = st.lists(st.integers(0, len(vertices) - 1), min_size=3, max_size=3, unique=True)
    if max_faces < len(_BOX_FACES) or not draw(st.booleans()):
        return Mesh(np.array(vertices), draw(st.lists(corners, min_size=1, max_size=max_faces)))
    x, y, z = np.sort(vertices[:2], axis=0).T
    box = [(each_x, each_y, each_z) for each_x in x for each_y in y for each_z in z]
    faces = [[len(vertices) + corner for corner in face] for face in _BOX_FACES]
    return Mesh(np.array([*vertices, *box]), faces + draw(st.lists(corners, max_size=max_faces - len(faces))))


def trees(mesh: Mesh, max_leaves: int = 6) -> st.SearchStrategy[dict[str, Any]]:
    """Physics trees over a mesh, as a world file writes them. They are well-formed and need not be sensible.

    A leaf lists any polygons in any order, a child may be absent, and a sphere may or may not hold what lies below it.
    """
    reach = float(np.linalg.norm(mesh.vertices, axis=1).max()) + 1
    spheres = st.just([0.0, 0.0, 0.0, reach]) | vectors(reach, 4).map(lambda each: [*each[:3], abs(each[3])])
    through_a_vertex = st.builds(
        lambda axis, sign, vertex: [*(sign * np.eye(3)[axis]), -sign * vertex[axis]],
        st.integers(0, 2),
        st.sampled_from([1, -1]),
        st.sampled_from(mesh.vertices.tolist()),
    )
    polygons = st.permutations(range(len(mesh.faces))) | st.lists(st.integers(0, len(mesh.faces) - 1), max_size=4)
    leaves = st.fixed_dictionaries(
        {"leaf": st.just(0), "solid": st.integers(0, 1), "sphere": spheres, "polygons": polygons}
    )

    def nodes(children: st.SearchStrategy[Any]) -> st.SearchStrategy[dict[str, Any]]:
        planes = through_a_vertex | vectors(1, 4)
        child = children | st.none()
        return st.fixed_dictionaries({"plane": planes, "sphere": spheres, "pos": child, "neg": child})

    return st.recursive(leaves, nodes, max_leaves=max_leaves)


@st.composite
def worlds(draw: st.DrawFn) -> World:
    """Worlds of one mesh, as `World.from_mesh` lays them out, with a tree that samestep built or one of `trees`."""
    mesh = draw(meshes())
    world = World.from_mesh(*mesh)
    tree = draw(st.none() | trees(mesh))
    if tree is None:
        return world
    content = world.to_dict()
    content["shapes"][0]["tree"] = tree
    return World.from_dict(content, world.name)


class _Values:
    """Strategies for each kind of field, with the ids of one world."""

    def __init__(self, world: World) -> None:
        landblocks = world.landblocks[:_MOST_ENTRIES]
        rooms = [room for landblock in landblocks for room in world.rooms(landblock)]
        self._ids: dict[str, Sequence[int]] = {
            "landblock_id": landblocks,
            "cell_id": rooms + [(landblock << 16) | cell for landblock in landblocks for cell in _LAND_CELLS],
            "model_id": world.shapes + world.setups,
        }
        self._made: dict[_core.Type, st.SearchStrategy[Any]] = {}

    def of(self, kind: _core.Type) -> st.SearchStrategy[Any]:
        if kind not in self._made:
            self._made[kind] = self._container(kind, kind.element) if kind.element else self._single(kind)
        return self._made[kind]

    def _container(self, kind: _core.Type, element: _core.Type) -> st.SearchStrategy[Any]:
        if kind.kind == "optional":
            return st.none() | self.of(element)
        return st.lists(self.of(element), max_size=kind.size // element.size if kind.kind == "array" else _MOST_ENTRIES)

    def _single(self, kind: _core.Type) -> st.SearchStrategy[Any]:
        words = st.integers(0, 256**kind.size - 1) if kind.size <= 4 else st.nothing()
        match kind.kind:
            case "boolean":
                return st.booleans()
            case "integer":
                return st.integers(0, 3) | (words if kind.size == 2 else st.integers(-(2**31), 2**31 - 1))
            case "id":
                return st.sampled_from(self._ids.get(kind.name) or [0, 1, 2]) | words
            case "flags":
                return st.sets(st.sampled_from([name for name in kind.names if name])).map(sorted).map("|".join)
            case "enumeration":
                return st.sampled_from(kind.names)
            case "f32":
                return floats()
            case "f64":
                return st.floats(0, 1) | st.floats()
            case "floats":
                return vectors(size=len(kind.names))
        required = {name: self.of(field) for name, field, sparse in kind.fields if not sparse}
        optional = {name: self.of(field) for name, field, sparse in kind.fields if sparse}
        return st.fixed_dictionaries(required, optional=optional)


@st.composite
def _edited(draw: st.DrawFn, case: Case, values: _Values) -> Case:
    """The case with a few of its values moved by some ulps, or replaced."""
    fields = case.input.to_dict()
    leaves = [(path, kind, value) for path, kind, value in walk(case.input) if not kind.fields and not kind.element]
    path: FieldPath
    for path, kind, value in draw(st.lists(st.sampled_from(leaves), max_size=2)) if leaves else ():
        if kind.kind == "floats":
            index = draw(st.integers(0, len(value) - 1))
            path, value = (*path, index), value[index]
        holder: Any = fields
        for step in path[:-1]:
            holder[step] = list(holder[step]) if isinstance(holder[step], np.ndarray) else holder[step]
            holder = holder[step]
        is_float = isinstance(value, np.float32)
        holder[path[-1]] = draw(_near(st.just(value)) | floats() if is_float else values.of(kind))
    return Case(case.op, **fields)


@st.composite
def _aimed(draw: st.DrawFn, name: str, world: World, values: _Values) -> Case:
    # A generator steers by the answers to its earlier cases, so the later ones of a block differ in kind.
    count, seed = draw(st.integers(1, 32)), draw(st.integers(0, 2**32))
    return draw(_edited(generate(name, count, seed=seed, world=world, progress=False)[-1], values))


def cases(op: str | Iterable[str | Op] = "all", world: WorldLike = None) -> st.SearchStrategy[Case]:
    """Cases of the named ops and layers.

    Most are a sweep's, which aim at the geometry of `world`, with a few values nudged or replaced. The rest are drawn
    field by field, and an implementation may well refuse those. An op that the world has nothing for gets only them.
    """
    opened = as_world(world)
    values = _Values(opened)

    def of_op(each: Op) -> st.SearchStrategy[Case]:
        drawn = values.of(each._native.input).map(lambda fields: Case(each, **fields))
        if not _core.can_generate(each._native, opened._native):
            return drawn
        aimed = _aimed(each.name, opened, values)
        # Without a world to hit, a case drawn field by field is as good, and shrinks to rounder numbers.
        choices = [aimed, aimed, aimed, drawn] if each._native.reads_world else [drawn, aimed]
        return st.integers(0, len(choices) - 1).flatmap(choices.__getitem__)

    return st.one_of([of_op(each) for each in ops(op)])
