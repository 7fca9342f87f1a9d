"""The town, changed to have what some faults need before they can show, and what a tidy world lacks."""

import json
from pathlib import Path
from typing import Any

from mutants.plant import ROOT

# A triangle that rises by these heights along its two sides has a normal with exactly the least z of a floor.
RISES_AT_THE_LIMIT = [26.3390503, 6.0]
HEIGHT_BYTES = ((0, 254), (255, 0))  # Of a square of vertices. The town uses neither of the last two.
SIDE = 9


def tighten(node: dict[str, Any] | None, depth: int = 0) -> None:
    """Shrinks some leaves' bounds until their polygons stick out, so that the test of a bound decides."""
    if node is None:
        return
    if "plane" in node:
        tighten(node.get("pos"), depth + 1)
        tighten(node.get("neg"), depth + 1)
    elif depth % 2 == 0:
        node["sphere"][3] /= 2


def write(folder: Path) -> Path:
    town = json.loads((ROOT / "fixtures/town.json").read_text(encoding="utf-8"))
    for shape in town["shapes"]:
        tighten(shape["tree"])
        shape["drawing_sphere"][3] /= 4
    for cell in town["cells"]:
        cell["visible"].reverse()

    town["land_heights"][-2:] = RISES_AT_THE_LIMIT
    for landblock in town["landblocks"]:
        if not landblock["statics"] and any(landblock["heights"]):
            landblock["heights"] = [HEIGHT_BYTES[x % 2][y % 2] for x in range(SIDE) for y in range(SIDE)]

    path = folder / "awkward-town.json"
    path.write_text(json.dumps(town), encoding="utf-8")
    return path
