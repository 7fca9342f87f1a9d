"""Just enough reading of this project's C++ to find the statements and operators in its functions.

It relies on clang-format: a binary operator has white space on both sides, and a template's angle bracket does not.
A function template's name and its arguments are one token, where it is called.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

TOKEN = re.compile(
    r"""(?P<skip>//[^\n]*|/\*.*?\*/|^\#[^\n]*|\s+)
      | "(?:\\.|[^"\\])*" | '(?:\\.|[^'\\])'
      | \d(?:[eEpP][-+]|[\w.'])* | \w+<[\w,:*\ ]+>(?=\() | \w+
      | <=> | <<=? | >>=? | -> | :: | \+\+ | -- | && | \|\| | [-+*/%&|^<>=!]= | .""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)
OPENERS = ("(", "[", "{")
CLOSERS = (")", "]", "}")


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int


@dataclass(frozen=True)
class Function:
    name: str  #: With its class: "Edge::beyond".
    body: range  #: Of tokens, from the end of its parameters to its closing brace.

    @property
    def is_constructor(self) -> bool:
        scope, _, name = self.name.rpartition("::")
        return scope.rpartition("::")[2] == name


class Source:
    """A file as tokens. Positions are indices into `tokens`, and a span includes both its ends."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = [Token(m.group(), m.start(), m.end()) for m in TOKEN.finditer(text) if not m.group("skip")]
        self.partner: dict[int, int] = {}
        opened = []
        for i, token in enumerate(self.tokens):
            if token.text in OPENERS:
                opened.append(i)
            elif token.text in CLOSERS:
                self.partner[i] = opened.pop()
                self.partner[self.partner[i]] = i

    def __getitem__(self, i: int) -> str:
        return self.tokens[i].text if 0 <= i < len(self.tokens) else ""

    def span(self, first: int, last: int) -> str:
        """On one line, without comments."""
        spaced = (" " * self.follows_space(i) + self[i] for i in range(first + 1, last + 1))
        return self[first] + "".join(spaced)

    def line(self, i: int) -> int:
        return self.text.count("\n", 0, self.tokens[i].start) + 1

    def follows_space(self, i: int) -> bool:
        return self.tokens[i].start > self.tokens[i - 1].end

    def is_binary(self, i: int) -> bool:
        return self.follows_space(i) and self.follows_space(i + 1)

    def level(self, first: int, stop: int) -> Iterator[int]:
        """The tokens before `stop` that are not within brackets. A bracketed group shows as its opener."""
        i = first
        while i < stop:
            yield i
            i = self.partner[i] + 1 if self[i] in OPENERS else i + 1

    def reach(self, i: int, step: int, stops: frozenset[str]) -> int:
        """The last token from `i` on, forwards or backwards, before one of `stops` or an enclosing bracket."""
        inward, outward = (OPENERS, CLOSERS) if step > 0 else (CLOSERS, OPENERS)
        while self[i + step] not in stops and self[i + step] not in outward:
            if step < 0 and self[i - 1] == ")" and self[self.partner[i - 1] - 1] in ("if", "for", "while"):
                break
            i = self.partner[i + step] if self[i + step] in inward else i + step
        return i

    def functions(self) -> Iterator[Function]:
        return self._functions_in(0, len(self.tokens), "")

    def _functions_in(self, first: int, stop: int, scope: str) -> Iterator[Function]:
        head: list[int] = []
        for i in self.level(first, stop):
            if self[i] == "{":
                yield from self._definition(head, i, scope)
            head = [] if self[i] in (";", "{") else [*head, i]

    def _definition(self, head: list[int], brace: int, scope: str) -> Iterator[Function]:
        words = [self[i] for i in head]
        end = self.partner[brace]
        if "namespace" in words:
            yield from self._functions_in(brace + 1, end, scope)
        elif "(" in words and "=" not in words:
            parameters = head[words.index("(")]
            name = parameters - 2 if self[parameters - 2] == "operator" else parameters - 1
            while self[name - 1] == "::":
                name -= 2
            yield Function(scope + self.span(name, parameters - 1), range(self.partner[parameters] + 1, end + 1))
        elif keywords := [i for i in head if self[i] in ("struct", "class") and self[i - 1] != "enum"]:
            yield from self._functions_in(brace + 1, end, f"{scope}{self[keywords[-1] + 1]}::")
