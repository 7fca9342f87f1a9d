"""The town, changed to have what some faults need before they can show, and what a tidy world lacks."""

import json
from pathlib import Path
from typing import Any

from mutants.plant import ROOT

# A triangle that rises by these heights along its two sides has a normal with exactly the least z of a floor.
RISES_AT_THE_LIMIT = [26.3390503, 6.0]
HEIGHT_BYTES = ((0, 254), (255, 0))  # Of a square of vertices. The town uses neither of the last two.
SIDE = 9
DUNGEON = "0x8A02"
DUNGEON_SHIFT = 20  # Northwards. It puts the first rooms on an axis, with zeros for coordinates.
ROOT_SHARE = 0.6  # Of its radius, that the bound of every other tree keeps.
LEAN = (0.003, 0.005, 0.007)


def tighten(node: dict[str, Any] | None, depth: int = 0) -> None:
    """Shrinks some leaves' bounds until their polygons stick out, so that the test of a bound decides."""
    if node is None:
        return
    if "plane" in node:
        tighten(node.get("pos"), depth + 1)
        tighten(node.get("neg"), depth + 1)
    elif depth % 2 == 0:
        node["sphere"][3] /= 2


def lean(node: dict[str, Any] | None) -> None:
    """Tilts the planes that bound a room, so that no term of a distance from them is zero."""
    if node is not None and "plane" in node:
        node["plane"][:3] = [part + tilt for part, tilt in zip(node["plane"][:3], LEAN, strict=True)]
        lean(node.get("pos"))


def write(folder: Path) -> Path:
    town = json.loads((ROOT / "fixtures/town.json").read_text(encoding="utf-8"))
    for index, shape in enumerate(town["shapes"]):
        tighten(shape["tree"])
        if shape["tree"] and index % 2 == 0:
            shape["tree"]["sphere"][3] *= ROOT_SHARE
        shape["drawing_sphere"][3] /= 4
    for environment in town["environments"]:
        for room in environment["structs"][::2]:
            lean(room["cell_tree"])
    town["environments"][0]["structs"][-1] |= {"physics_polygons": [], "physics_tree": None}
    for cell in town["cells"]:
        cell["visible"].reverse()
        if cell["id"].startswith(DUNGEON):
            for placed in (cell, *cell["statics"]):
                placed["frame"]["origin"][1] += DUNGEON_SHIFT

    town["land_heights"][-2:] = RISES_AT_THE_LIMIT
    for landblock in town["landblocks"]:
        if not landblock["buildings"] and any(landblock["heights"]):
            landblock["heights"] = [HEIGHT_BYTES[x % 2][y % 2] for x in range(SIDE) for y in range(SIDE)]

    path = folder / "awkward-town.json"
    path.write_text(json.dumps(town), encoding="utf-8")
    return path
