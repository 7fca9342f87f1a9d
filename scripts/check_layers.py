"""Fails if a source file includes a header of a layer that it may not see."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# What each layer sees besides itself. The flat side must stay shippable, so it sees neither worlds nor the oracle.
_STORAGES = ["platform", "core", "world", "oracle", "flat", "flat/bake"]
SEES = {
    "platform": [],
    "core": ["platform"],
    "world": ["platform", "core"],
    "oracle": ["platform", "core", "world"],
    "flat": ["platform", "core"],
    "flat/bake": _STORAGES,
    "harness": _STORAGES,
    "reports": [*_STORAGES, "harness"],
    "cli": [*_STORAGES, "harness", "reports"],
    "python": [*_STORAGES, "harness", "reports"],
}
INCLUDE = re.compile(r'^#include "([^"]+)"', re.MULTILINE)


def layer_of(path: str) -> str | None:
    return max((layer for layer in SEES if path.startswith(layer + "/")), key=len, default=None)


def violations() -> list[str]:
    found = []
    for file in sorted(path for layer in SEES for path in (ROOT / layer).rglob("*.[ch]pp")):
        name = file.relative_to(ROOT).as_posix()
        own = layer_of(name)
        if own is None or "/tests/" in name:  # A test may build its input with any layer.
            continue
        for header in INCLUDE.findall(file.read_text(encoding="utf-8")):
            other = layer_of(header)
            if other not in (None, own, *SEES[own]):
                found.append(f"{name} includes {header}, but {own} may not see {other}")
    return found


if __name__ == "__main__":
    sys.exit("\n".join(violations()) or None)
