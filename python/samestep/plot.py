"""Pictures of mismatches. Each function makes a matplotlib figure and gives its axes: `axes[0].figure.savefig(...)`."""

from __future__ import annotations

import collections
import functools
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias

import matplotlib.pyplot as plt
import numpy as np
import numpy.typing as npt
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Circle, Rectangle

from samestep import _core
from samestep._display import counted
from samestep._errors import Error
from samestep._mismatches import Mismatch
from samestep._records import Record, walk
from samestep._reports import Report
from samestep._worlds import World

__all__ = ["geometry", "locations", "trajectories", "ulps"]

_Points: TypeAlias = npt.NDArray[np.float64]

# The reference is a wide blue line, and the candidate a narrow orange one, which stays visible on top of it.
_SIDES: tuple[dict[str, Any], ...] = ({"color": "#0072b2", "linewidth": 3.5}, {"color": "#e66100", "linewidth": 1.5})
_GREY = "#666666"
_LANDBLOCK, _LAND_CELL, _FIRST_ROOM = 192, 24, 0x100
_MOST_LANDBLOCKS, _MOST_SERIES = 3, 7


def _figure(columns: int, title: str, width: float = 4.2) -> list[Axes]:
    figure, axes = plt.subplots(1, columns, figsize=(width * columns, 4.6), layout="constrained", squeeze=False)
    figure.suptitle(title, parse_math=False, wrap=True)
    return list(axes[0])


def _legend(axes: Axes) -> None:
    """Below the figure, with each label once."""
    handles = {label: handle for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)}
    if handles:
        legend = axes.figure.legend(handles.values(), handles, loc="outside lower center", ncols=4, frameon=False)
        for text in legend.get_texts():
            text.set_parse_math(False)


def _draw_solids(axes: Axes, picture: _core._Picture, view: list[int]) -> None:
    """The polygons and obstacles, seen along the axis that is not in `view`."""
    plain = [np.array(face.vertices)[:, view] for face in picture.faces if not face.is_land]
    land = [np.array(face.vertices)[:, view] for face in picture.faces if face.is_land]
    axes.add_collection(PolyCollection(land, facecolors="none", edgecolors="#8fb98f", linewidths=0.8))
    axes.add_collection(PolyCollection(plain, facecolors=(0, 0, 0, 0.03), edgecolors="#999999", linewidths=0.8))
    style: dict[str, Any] = {"facecolor": (0, 0, 0, 0.06), "edgecolor": "#999999"}
    for *centre, radius in picture.obstacle_spheres:
        axes.add_patch(Circle((centre[view[0]], centre[view[1]]), radius, **style))
    for *base, radius, height in picture.obstacle_cylinders:
        upright = Rectangle((base[view[0]] - radius, base[2]), 2 * radius, height, **style)
        axes.add_patch(upright if view[1] == 2 else Circle((base[0], base[1]), radius, **style))


def _draw_sides(axes: Axes, picture: _core._Picture, view: list[int], names: Sequence[str]) -> None:
    """The input, and for each side the polygons that it names, its path and where its spheres end."""

    def spheres(each: list[list[float]], label: str, **style: Any) -> None:
        for *centre, radius in each:
            at = (centre[view[0]], centre[view[1]])
            axes.add_patch(Circle(at, radius, fill=False, label=label, **style))
            axes.plot(*at, ".", color=style["color"])

    spheres(picture.spheres, "as given", color=_GREY, linestyle="--")
    if picture.asked:
        axes.plot(*np.array(picture.asked)[:, view].T, ":", color=_GREY, label="the move asked for")
    for index, (course, name, style) in enumerate(zip(picture.courses, names, _SIDES, strict=True)):
        for face in (face for face in picture.faces if face.named_by[index]):
            label = f"{name}: polygon{'' if face.id is None else f' {face.id}'}"
            axes.fill(*np.array(face.vertices)[:, view].T, **style, alpha=0.3, label=label)
        if course.path:
            axes.plot(*np.array(course.path)[:, view].T, **style, label=name)
        spheres(course.spheres, name, **style)
        if course.parting:
            axes.plot(*np.array(course.parting)[view], "kx", markersize=8, label="where they part")


def _draw_view(axes: Axes, picture: _core._Picture, view: list[int], names: Sequence[str]) -> None:
    _draw_solids(axes, picture, view)
    _draw_sides(axes, picture, view, names)
    low, high = np.array(picture.focus)
    middle, reach = (low + high) / 2, max(0.75 * (high - low).max(), 0.01) + 0.5
    axes.set(xlabel="xyz"[view[0]], xlim=(middle[view[0]] - reach, middle[view[0]] + reach), aspect="equal")
    axes.set(ylabel="xyz"[view[1]], ylim=(middle[view[1]] - reach, middle[view[1]] + reach))
    axes.ticklabel_format(useOffset=False)


def _names(mismatch: Mismatch) -> tuple[str, str]:
    return mismatch.reference[:40], mismatch.candidate[:40]


def geometry(mismatch: Mismatch) -> list[Axes]:
    """A mismatch among its polygons, from above and from two sides, with its spheres and both paths."""
    picture = mismatch._native.picture()
    if picture is None:
        raise Error(f"this case of {mismatch.op} has no place to draw")
    axes = _figure(3, f"{mismatch.id or mismatch.op} in {picture.space}: {mismatch.cause.description}")
    views = {"from above": [0, 1], "from the south": [0, 2], "from the east": [1, 2]}
    for each, (title, view) in zip(axes, views.items(), strict=True):
        _draw_view(each, picture, view, _names(mismatch))
        each.set_title(title)
    _legend(axes[0])
    return axes


def _corner(cells: Any) -> _Points:
    """Where the landblocks of cells start, in metres on the map."""
    ids = np.asarray(cells, dtype=np.int64)
    return _LANDBLOCK * np.stack([ids >> 24, (ids >> 16) & 0xFF, 0 * ids], axis=-1).astype(np.float64)


def _states(output: Record | Error | npt.NDArray[Any]) -> npt.NDArray[Any]:
    if isinstance(output, Record):
        output = next((value for _, kind, value in walk(output) if kind.kind == "timeline"), output)
    if not isinstance(output, np.ndarray) or not {"cell", "origin"} <= set(output.dtype.names or ()) or not len(output):
        raise Error(f"expected a trajectory, found {output!r}")
    return output


def trajectories(
    reference: Mismatch | Record | npt.NDArray[Any],
    candidate: Record | npt.NDArray[Any] | None = None,
    *,
    names: Sequence[str] = ("reference", "candidate"),
) -> list[Axes]:
    """Two trajectories from above, and how far apart they are at each tick.

    Give two outputs or their arrays of states, or one mismatch, which is then drawn in its geometry.
    """
    picture = None
    if isinstance(reference, Mismatch):
        states, names, picture = list(map(_states, reference.outputs)), _names(reference), reference._native.picture()
    elif candidate is None:
        raise Error("give a mismatch, or two trajectories")
    else:
        states = [_states(reference), _states(candidate)]
    paths = [each["origin"] + _corner(each["cell"]) - _corner(states[0]["cell"][0]) for each in states]
    ticks = min(map(len, paths))
    apart = np.linalg.norm(paths[0][:ticks] - paths[1][:ticks], axis=1)
    moved = np.flatnonzero(apart != 0)
    course = f"They part in tick {moved[0]}, and end {apart[-1]:.3g} m apart" if len(moved) else "They take one path"
    above, by_tick = axes = _figure(2, course, width=5)

    if picture is None:
        for path, name, style in zip(paths, names, _SIDES, strict=True):
            above.plot(*path[:, :2].T, **style, marker="o", markevery=[-1], label=name)
        above.plot(*paths[0][0, :2], "o", color=_GREY, label="start")
        above.set(xlabel="x", ylabel="y", aspect="equal", adjustable="datalim")
    else:
        _draw_view(above, picture, [0, 1], names)
    above.set_title("from above")
    by_tick.plot(apart, ".-", color="black", linewidth=1, markersize=4)
    by_tick.set(title="distance between them", xlabel="tick", ylabel="metres")
    by_tick.grid(alpha=0.3)
    _legend(above)
    return axes


def _mismatches(source: Report | Iterable[Mismatch]) -> list[Mismatch]:
    return source.artifacts if isinstance(source, Report) else list(source)


def _series(mismatches: Sequence[Mismatch]) -> dict[str, str]:
    """A label for each op, the commonest first. The rare ones share one."""
    ranked = [op for op, _ in collections.Counter(each.op for each in mismatches).most_common()]
    return {op: op if index < _MOST_SERIES else "other ops" for index, op in enumerate(ranked)}


@functools.lru_cache(16)
def _rooms(world: World, landblock: int) -> dict[int, list[float]]:
    cells = world.to_dict([landblock])["cells"] if landblock in world.landblocks else []
    return {int(cell["id"], 16): cell["frame"]["origin"] for cell in cells}


def _location(mismatch: Mismatch) -> tuple[int, float, float] | None:
    """Its landblock and its place there: the first position of its input, or else that of its cell."""
    for _, kind, value in walk(mismatch.case.input):
        if kind.name == "Position" and value.cell and np.isfinite(value.origin).all():
            return value.cell >> 16, *value.origin[:2]
    landblock, cell = divmod(mismatch.cell or 0, 0x10000)
    if 0 < cell < _FIRST_ROOM:
        column, row = divmod(cell - 1, _LANDBLOCK // _LAND_CELL)
        return landblock, (column + 0.5) * _LAND_CELL, (row + 0.5) * _LAND_CELL
    origin = _rooms(mismatch.world, landblock).get(mismatch.cell or 0) if cell else None
    return None if origin is None else (landblock, origin[0], origin[1])


def locations(source: Report | Iterable[Mismatch]) -> list[Axes]:
    """Where mismatches lie: on the map, and within the landblocks that have the most. A report gives its artifacts."""
    mismatches = _mismatches(source)
    series = _series(mismatches)
    placed = [(series[each.op], *place) for each in mismatches if (place := _location(each))]
    counts = collections.Counter(landblock for _, landblock, _, _ in placed)
    busiest = counts.most_common(_MOST_LANDBLOCKS)
    unplaced = f", and {len(mismatches) - len(placed):,} without a place" if len(placed) < len(mismatches) else ""
    whole, *panels = axes = _figure(1 + len(busiest), counted(len(placed), "mismatch") + unplaced, width=3.6)

    sizes = [10 + 150 * count / len(placed) for count in counts.values()]
    whole.scatter([each >> 8 for each in counts], [each & 0xFF for each in counts], sizes, _GREY, alpha=0.6)
    whole.set(title="the map", xlabel="landblock column", ylabel="row", xlim=(-8, 263), ylim=(-8, 263), aspect="equal")
    for rank, (panel, (landblock, count)) in enumerate(zip(panels, busiest, strict=True)):
        at = (landblock >> 8, landblock & 0xFF)
        whole.annotate(f"0x{landblock:04X}", at, (8, 10 * rank), textcoords="offset points", fontsize=8)
        for label in dict.fromkeys(series.values()):
            points = [
                (x, y) for its_label, its_landblock, x, y in placed if (its_label, its_landblock) == (label, landblock)
            ]
            x, y = np.reshape(points, (-1, 2)).T
            panel.scatter(x, y, s=14, alpha=0.6, label=label)
        panel.add_patch(Rectangle((0, 0), _LANDBLOCK, _LANDBLOCK, fill=False, edgecolor=_GREY))
        panel.set(title=f"0x{landblock:04X}: {count:,}", xlabel="x", ylabel="y", aspect="equal")
    if panels:
        _legend(panels[0])
    return axes


def ulps(source: Report | Iterable[Mismatch]) -> list[Axes]:
    """How far apart the differing floats are, for each op. Rounding lies on the left, other decisions on the right."""
    mismatches = _mismatches(source)
    series = _series(mismatches)
    edges = [0, 1, 2, 4, 16, 256, 2**16, 2**24]
    labels = ["sign of zero", "1", "2-3", "4-15", "16-255", "to 65,535", "to $2^{24}$", "more", "NaN", "no float"]
    counts: dict[str, npt.NDArray[np.int64]] = {label: np.zeros(len(labels), np.int64) for label in series.values()}
    for each in mismatches:
        for field in each.differences:
            if field.ulps is None:
                counts[series[each.op]][-2 if field.reference_bits else -1] += 1
            else:
                counts[series[each.op]][sum(field.ulps >= edge for edge in edges) - 1] += 1
    [axes] = _figure(1, f"The differing fields of {counted(len(mismatches), 'mismatch')}", width=9)
    below = np.zeros(len(labels), np.int64)
    for label, heights in counts.items():
        axes.bar(labels, heights, bottom=below, label=label)
        below += heights
    axes.set(xlabel="ulps apart", ylabel="fields", ylim=(0, 1.05 * max(below.max(), 1)))
    _legend(axes)
    return [axes]
