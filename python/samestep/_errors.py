"""The exceptions. The extension module raises the first two."""

import operator
from typing import Any


class Error(Exception):
    """Bad input, or a stated limit passed. The message names the file, the place and the cause."""


class Refusal(Error):
    """A case that has no answer: it names something that the world lacks, or passes a stated limit.

    A Python candidate raises it to say the same. Two refusals agree.
    """


class Skip(Error):
    """An implementation chose not to answer a case. A Python candidate raises it with a short reason."""


def whole_number(name: str, value: Any, least: int, most: int) -> int:
    """Takes 1e6 as well, and raises an `Error` that names the argument."""
    try:
        number = int(value) if isinstance(value, float) and value.is_integer() else operator.index(value)
    except TypeError:
        number = least - 1
    if not least <= number <= most:
        raise Error(f"{name}: expected a whole number from {least} to {most:,}, found {value!r}")
    return number
