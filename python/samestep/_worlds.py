"""Collision geometry."""

from __future__ import annotations

import functools
import json
import operator
import os
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import numpy.typing as npt

from samestep import _core
from samestep._display import counted
from samestep._errors import Error, whole_number
from samestep._jobs import ShowProgress, run_job
from samestep._records import Id

PathLike: TypeAlias = str | os.PathLike[str]

_MAX_MESH_INDEX = 0xFFFF


class Site(NamedTuple):
    """A standing place in front of a feature, with a point beyond it, in the landblock's coordinates."""

    cell: Id
    origin: npt.NDArray[np.float32]
    toward: npt.NDArray[np.float32]


class World:
    """The geometry that cases run in. It is immutable, and threads may share it."""

    def __init__(self, source: PathLike = "town", *, package: PathLike | None = None) -> None:
        """Opens "town", "random:SEED", or a world file, a package, game data files or dumps by their content.

        With a `package` that was baked from it, `flat` reads that. A package alone serves only `flat`.
        """
        is_built_in = isinstance(source, str) and (source in ("", "town") or source.startswith("random:"))
        self._source: str | None = str(source) if is_built_in else os.path.abspath(source)
        self._package = None if package is None else os.path.abspath(package)
        name = source if isinstance(source, str) else os.path.abspath(source)
        self._native = _core.World.open(os.fsencode(name), os.fsencode(self._package or ""))

    @classmethod
    def _of(cls, native: _core.World) -> World:
        world = cls.__new__(cls)
        world._source = None
        world._native = native
        return world

    @classmethod
    def from_mesh(
        cls, vertices: npt.ArrayLike, faces: Iterable[Iterable[int]], *, origin: npt.ArrayLike = (12, 12, 0)
    ) -> World:
        """A world with one mesh, which is the shape 0x01000001, and a player, which is the setup 0x02000001.

        `vertices` has a row of x, y and z for each. A face is convex, and lists its vertices counter-clockwise as seen
        from its front. The mesh stands at `origin` on landblock 0x0101, whose ground is flat at height 0. The default
        is the middle of the land cell 0x01010001. samestep builds the tree, and a closed mesh is solid inside.
        """
        try:
            points = np.asarray(vertices, dtype=np.float32)
            place = np.asarray(origin, dtype=np.float32)
            indices = [[operator.index(index) for index in face] for face in faces]
        except (TypeError, ValueError) as error:
            raise Error(f"a mesh needs rows of numbers as vertices and rows of integers as faces: {error}") from None
        if points.ndim != 2 or points.shape[1] != 3:
            raise Error(f"vertices: expected the shape (n, 3), found {points.shape}")
        if place.shape != (3,):
            raise Error(f"origin: expected x, y and z, found the shape {place.shape}")
        if max(len(points), len(indices)) > _MAX_MESH_INDEX:
            raise Error(f"a mesh has at most {_MAX_MESH_INDEX:,} vertices and as many faces")
        for number, face in enumerate(indices):
            if len(face) < 3 or not all(0 <= index < len(points) for index in face):
                raise Error(f"face {number}: expected 3 or more vertices from 0 to {len(points) - 1}, found {face}")
        return cls._of(_core.World.from_mesh(points.tolist(), indices, place.tolist()))

    @classmethod
    def from_dict(cls, content: Mapping[str, Any], name: str = "world") -> World:
        """The world with the content of a world file, as `to_dict` gives it. NumPy values are welcome."""
        try:
            text = json.dumps(content, default=lambda value: value.tolist(), allow_nan=False)
        except ValueError as error:
            raise Error(f'{name}: {error}; write NaN or infinity as its bits, such as "7fc00000"') from None
        return cls._of(_core.World.from_json(text, os.fsencode(name)))

    def to_dict(self, landblocks: Iterable[int | str] = ()) -> dict[str, Any]:
        """The content of a world file: of all landblocks, or of some with what they use."""
        content: dict[str, Any] = json.loads(self._native.to_json(landblock_ids(landblocks)))
        return content

    def export(self, path: PathLike, landblocks: Iterable[int | str] = ()) -> Path:
        """Writes a world file if `path` ends in ".json", else a folder of data files. Warns of what that loses."""
        for loss in self._native.export(os.fsencode(path), landblock_ids(landblocks)):
            warnings.warn(loss, stacklevel=2)
        return Path(path)

    def bake(self, path: PathLike, *, threads: int | None = None, progress: ShowProgress = None) -> Path:
        """Writes a package, the same for any number of threads. After an error or Ctrl-C, `path` is as it was."""
        count = (os.cpu_count() or 1) if threads is None else whole_number("threads", threads, 1, _core.MAX_THREADS)
        run_job(lambda job: self._native.bake(os.fsencode(path), count, job), progress)
        return Path(path)

    @property
    def name(self) -> str:
        return os.fsdecode(self._native.name())

    @property
    def notes(self) -> list[str]:
        """What a user should know about where the geometry came from."""
        return self._native.notes()

    @property
    def landblocks(self) -> list[Id]:
        return [Id(each) for each in self._native.landblocks()]

    @property
    def shapes(self) -> list[Id]:
        return [Id(each) for each in self._native.shapes()]

    @property
    def setups(self) -> list[Id]:
        return [Id(each) for each in self._native.setups()]

    def rooms(self, landblock: int | str) -> list[Id]:
        """The indoor cells of a landblock."""
        return [Id(each) for each in self._native.rooms(*landblock_ids([landblock]))]

    @functools.cached_property
    def sites(self) -> dict[str, Site]:
        """The named places of the town, of a random world, or of a world file that has some."""
        return {
            name: Site(Id(cell), np.array(origin, np.float32), np.array(toward, np.float32))
            for name, cell, origin, toward in self._native.sites()
        }

    def __repr__(self) -> str:
        content = "a package" if self._native.is_package() else counted(len(self._native.landblocks()), "landblock")
        return f"<World {self.name!r}: {content}>"

    def __reduce__(self) -> tuple[Any, ...]:
        """A world that was opened travels by name, and any other by content."""
        if self._source is None:
            return World.from_dict, (self.to_dict(), self.name)
        return functools.partial(World, package=self._package), (self._source,)


WorldLike: TypeAlias = World | PathLike | None
"""A world, what `World` opens, or None for the town."""


@functools.cache
def _town() -> World:
    return World()


def as_world(world: WorldLike) -> World:
    if world is None or world == "town":
        return _town()
    return world if isinstance(world, World) else World(world)


def landblock_ids(landblocks: Iterable[int | str] | int) -> list[int]:
    """From numbers or hex text. The id of a cell stands for its landblock."""
    if isinstance(landblocks, str | int):
        landblocks = landblocks.replace(",", " ").split() if isinstance(landblocks, str) else [landblocks]
    ids = []
    for each in landblocks:
        try:
            number = int(each, 16) if isinstance(each, str) else operator.index(each)
        except (TypeError, ValueError):
            number = -1
        if not 0 <= number <= 0xFFFFFFFF:
            raise Error(f"expected a landblock such as 0xA9B4, found {each!r}")
        ids.append(number >> 16 if number > 0xFFFF else number)
    return ids
