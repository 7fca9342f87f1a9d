"""Tables as text and as HTML. Whatever goes into HTML is escaped here."""

from __future__ import annotations

import html
import itertools
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Table(NamedTuple):
    """Rows of text and counts, under a header if there is one."""

    rows: Sequence[Sequence[str | int]]
    header: Sequence[str] = ()

    def text(self) -> str:
        rows = [row for row in (self.header, *self.rows) if row]
        cells = [[cell if isinstance(cell, str) else f"{cell:,}" for cell in row] for row in rows]
        widths = [max(map(len, column)) for column in itertools.zip_longest(*cells, fillvalue="")]
        aligns = [str.ljust if isinstance(cell, str) else str.rjust for cell in rows[-1]]
        return "\n".join(
            "   ".join(align(cell, width) for cell, width, align in zip(row, widths, aligns, strict=True)).rstrip()
            for row in cells
        )

    def html(self) -> str:
        def cell(value: str | int, tag: str) -> str:
            if isinstance(value, int):
                return f'<{tag} style="text-align:right">{value:,}</{tag}>'
            return f'<{tag} style="text-align:left;white-space:pre-wrap">{html.escape(value)}</{tag}>'

        header = "".join(cell(name, "th") for name in self.header)
        rows = "".join(f"<tr>{''.join(cell(value, 'td') for value in row)}</tr>" for row in self.rows)
        return f"<table><thead><tr>{header}</tr></thead><tbody>{rows}</tbody></table>"


class Displayed:
    """Prints, and shows itself in a notebook, as a title with lines and tables below it."""

    def _title(self) -> str:
        raise NotImplementedError

    def _parts(self) -> Iterable[str | Table]:
        raise NotImplementedError

    def _filled_parts(self) -> list[str | Table]:
        return [part for part in self._parts() if (part.rows if isinstance(part, Table) else part)]

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self._title()}>"

    def __str__(self) -> str:
        texts = [part.text() if isinstance(part, Table) else part for part in self._filled_parts()]
        return "\n".join([self._title(), *(f"  {line}" for text in texts for line in text.splitlines())])

    def _repr_html_(self) -> str:
        parts = [
            part.html() if isinstance(part, Table) else f'<div style="white-space:pre-wrap">{html.escape(part)}</div>'
            for part in self._filled_parts()
        ]
        # The classes keep MathJax from reading a "$" as the start of a formula.
        return f'<div class="tex2jax_ignore mathjax_ignore"><b>{html.escape(self._title())}</b>{"".join(parts)}</div>'


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 'es' if noun.endswith('ch') else 's'}"
