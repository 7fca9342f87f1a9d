"""The kinds of mechanical fault, each a pattern in the source and a way to make it switchable.

A fault is planted by wrapping the original text, never by replacing it, so faults nest. `@` stands for its number.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mutants.source import Function, Source

COMPARISONS = frozenset(("<", "<=", ">", ">="))
ASSIGNMENTS = frozenset(("=", "+=", "-=", "*=", "/="))
AROUND_CONDITION = ASSIGNMENTS | {"&&", "||", "?", ":", ",", ";", "return", "else", "{"}
AROUND_OPERAND = AROUND_CONDITION | COMPARISONS | {"==", "!=", "+", "-", "*", "/"}
TOLERANCE = re.compile(r"k\w*(Epsilon|Slack|Margin|ClearOfEdge)")
CHILDREN = {"pos": "neg", "neg": "pos"}
EXITS = ("return", "break", "continue")
NO_EFFECT = frozenset((*EXITS, "if", "else", "for", "while", "do", "switch", "case", "default", "throw", "using"))
UNEVALUATED = ("static_assert", "requires")


@dataclass(frozen=True)
class Wrap:
    first: int
    last: int
    before: str
    after: str


@dataclass(frozen=True)
class Fault:
    kind: str
    text: str  #: The code that it changes.
    wraps: tuple[Wrap, ...]


def instead(first: int, last: int, other: str) -> Wrap:
    return Wrap(first, last, f"(mutants::on(@) ? ({other}) : (", "))")


def left_out(first: int, last: int) -> Wrap:
    return Wrap(first, last, "{ if (!mutants::on(@)) ", " }")


def condition_around(source: Source, i: int) -> str:
    first = source.reach(i, -1, AROUND_CONDITION | {"}"})
    return source.span(first, source.reach(i, 1, AROUND_CONDITION - {"{"}))


def comparisons(source: Source, function: Function) -> Iterator[Fault]:
    """Each < for <=, and so on. A bound on an index is left alone: passing it would be undefined."""
    for i in function.body:
        if source[i] in COMPARISONS and source.is_binary(i):
            text = condition_around(source, i)
            if not re.search(r"\b[ik] (\+ 1 )?<|\.size\(\)", text):
                yield Fault("comparison", text, (Wrap(i, i, "< mutants::Tie{@} ", ""),))


def tolerances(source: Source, function: Function) -> Iterator[Fault]:
    for i in function.body:
        if TOLERANCE.fullmatch(source[i]) and source[i + 1] != "=":
            first = i - 2 if source[i - 1] == "::" else i
            shown = i - 2 if source[i - 1] == "(" and source[i + 1] == ")" else i
            yield Fault("epsilon", condition_around(source, shown), (instead(first, i, "0.0F"),))


def children(source: Source, function: Function) -> Iterator[Fault]:
    """The children that one line names change places."""
    by_line: dict[int, list[int]] = {}
    for i in function.body:
        if source[i] in CHILDREN and source[i - 1] in (".", "->"):
            by_line.setdefault(source.line(i), []).append(i)
    for line, names in by_line.items():
        starts = [source.reach(i, -1, AROUND_OPERAND | {"!"}) for i in names]
        wraps = (instead(a, i, source.span(a, i - 1) + CHILDREN[source[i]]) for a, i in zip(starts, names, strict=True))
        yield Fault("children", source.text.splitlines()[line - 1].split("//")[0].strip(), tuple(wraps))


def statements(source: Source, function: Function) -> Iterator[tuple[int, int]]:
    """Every span from where a statement could begin to its semicolon."""
    for i in function.body:
        follows_head = source[i - 1] == ")" and source[source.partner[i - 1] - 1] in ("if", "for", "while")
        if (follows_head or source[i - 1] in (";", "{", "}", "else")) and source.follows_space(i) and source[i] != "{":
            last = source.reach(i - 1, 1, frozenset(";")) + 1
            if last > i and source[last] == ";" and not is_in_head(source, last):
                yield i, last


def is_in_head(source: Source, semicolon: int) -> bool:
    return source[source.reach(semicolon, 1, frozenset()) + 1] == ")"


def early_exits(source: Source, function: Function) -> Iterator[Fault]:
    """A return, break or continue that ends an `if` without an `else`."""
    for first, last in statements(source, function):
        if source[first] not in EXITS:
            continue
        is_alone = source[first - 1] == ")"
        end = last if is_alone else last + 1
        if source[end + 1] == "else" or not (is_alone or source[end] == "}"):
            continue
        close = first - 1 if is_alone else source.partner[end] - 1
        if source[close] == ")" and source[source.partner[close] - 1] == "if":
            head = source.span(source.partner[close] - 1, close)
            yield Fault("early exit", f"{head} {source.span(first, last)}", (left_out(first, last),))


def regroupings(source: Source, function: Function) -> Iterator[Fault]:
    """(a + b) + c becomes a + (b + c), and the same for differences and products."""
    for close in function.body:
        outer = source[close + 1]
        if source[close] != ")" or outer not in ("+", "-", "*") or not source.is_binary(close + 1):
            continue
        first = source.partner[close]
        if source[first - 1] not in AROUND_CONDITION | COMPARISONS | {"("}:
            continue
        family = ("*",) if outer == "*" else ("+", "-")
        operators = [i for i in source.level(first + 1, close) if source[i] in AROUND_OPERAND and source.is_binary(i)]
        if len(operators) != 1 or source[operators[0]] not in family:
            continue
        inner = operators[0]
        last = source.reach(close + 2, 1, AROUND_OPERAND - {"{"})
        last = source.partner[close + 2] if source[close + 2] == "(" else last
        if source[inner] == "-":
            outer = "+" if outer == "-" else "-"
        a, b, c = source.span(first + 1, inner - 1), source.span(inner + 1, close - 1), source.span(close + 2, last)
        regrouped = f"{a} {source[inner]} ({b} {outer} {c})"
        yield Fault("regrouping", source.span(first, last), (instead(first, last, regrouped),))


def side_effects(source: Source, function: Function) -> Iterator[Fault]:
    """An assignment or a call is left out. In a reset, that leaves a member of the scratch as it was."""
    if function.is_constructor:  # It would leave a member undefined.
        return
    kind = "not reset" if function.name.endswith("reset") else "side effect"
    for first, last in statements(source, function):
        if source[first] in UNEVALUATED or source[first - 2] in UNEVALUATED:
            continue
        if source[first] in NO_EFFECT or not re.match(r"[A-Za-z_(]", source[first]):
            continue
        # A declaration has a space before its first assignment or its end: that between its type and its name.
        top = list(source.level(first, last))
        target = next((i for i in top if source[i] in ASSIGNMENTS), last)
        if not any(source.follows_space(i) for i in top if first < i < target):
            yield Fault(kind, source.span(first, last), (left_out(first, last),))


KINDS: tuple[Callable[[Source, Function], Iterator[Fault]], ...] = (
    comparisons,
    tolerances,
    children,
    early_exits,
    regroupings,
    side_effects,
)
