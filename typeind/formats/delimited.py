"""The cells of a CSV or TSV file, and where each of them stands."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice

from typeind.core import tracked
from typeind.errors import InputError, LimitError, Place, Source
from typeind.formats.grid import Grid

_SEPARATORS = ("\t", ";", ",")
_SAMPLE_LINES = 200
"""Enough to outvote any titles, and quick in a large file. Chosen by judgement."""
_DECLARATION = re.compile(r'\s*"?sep=([^\w\n" ])"?[,;\t ]*$', re.IGNORECASE | re.MULTILINE)
_QUOTED = r'"[^"]*(?:""[^"]*)*'


def split_rows(source: Source) -> Grid:
    """The cells of a CSV or TSV file. The separator is that of a `sep=` line, or else is found.

    >>> split_rows(Source("example", 'word;gloss\\nsee;"look, watch"')).rows
    [('word', 'gloss'), ('see', 'look, watch')]
    """
    if declared := _DECLARATION.match(source.text):
        text = _DelimitedText(source, declared[1], declared.end())
    else:
        text = _DelimitedText(source, _find_separator(source.text), 0)
    return Grid(source.name, text.rows(), text.place)


def _find_separator(text: str) -> str:
    """The separator that splits the most lines, and then most evenly.

    `csv.Sniffer` does not serve: it is misled by titles, short rows and cells such as `N;SG`.
    """
    lines = list(islice((line for line in io.StringIO(text) if line.strip()), _SAMPLE_LINES))
    sample = re.sub(rf'(?<![^,;\t\n ]){_QUOTED}"', "quoted", "".join(lines)).split("\n")

    def merit(separator: str) -> tuple[int, int]:
        # A tab that follows a comma or a semicolon only lines the columns up.
        rows = (re.sub(r"(?<=\w)([,;])\t+", r"\1", line).split(separator) for line in sample)
        widths = Counter(len(row) for row in rows if sum(map(bool, map(str.strip, row))) > 1)
        return widths.total(), max(widths.values(), default=0)

    best = max(_SEPARATORS, key=merit)
    return best if merit(best)[0] else max(_SEPARATORS, key=text.count)


class _DelimitedText:
    """`csv` splits the text, but knows no positions; those come from a pattern for one cell."""

    def __init__(self, source: Source, separator: str, start: int) -> None:
        self.source = source
        self.separator = separator
        self.start = start
        self.ends = re.escape(separator) + r"\n"
        self.cell = re.compile(rf' *(?:{_QUOTED}"?)?[^{self.ends}]*')

    def rows(self) -> list[tuple[str, ...]]:
        with suppress(csv.Error):
            return self._rows(strict=True)
        self._check_quotes()
        try:
            return self._rows(strict=False)
        except csv.Error:
            cause = f"a cell is longer than {csv.field_size_limit():,} characters"
            raise LimitError(cause, self.source.place(self._row_starts[-1])) from None

    def _rows(self, *, strict: bool) -> list[tuple[str, ...]]:
        rows = self._split(io.StringIO(self.source.text), strict=strict)
        return list(map(tuple, tracked(rows, "rows read")))

    def _check_quotes(self) -> None:
        """Find the stray quote that strict `csv` objects to, unless it only minds padding."""
        advice = 'to keep a quote as text, double it inside quotes: """like this"""'
        quoted = re.compile(rf'(?<![^{self.ends}]) *({_QUOTED})("?)([^{self.ends}]*)')
        for cell in quoted.finditer(self.source.text, self.start):
            if not cell[2]:
                cause = "this quote is never closed"
            elif not cell[3].strip():
                continue
            elif "\n" in cell[1]:
                cause = "this quote is not closed in its line"
            else:
                cause = "the cell begins with a quote, but goes on after the closing one"
            raise InputError(f"{cause}; {advice}", self.source.place(cell.start(1)))

    def place(self, row: int, column: int) -> Place:
        offset = self._row_starts[row]
        for _ in range(column):
            cell = self.cell.match(self.source.text, offset)
            offset = cell.end() if cell else offset
            offset += self.source.text.startswith(self.separator, offset)
        return self.source.place(offset)

    def _split(self, lines: io.StringIO, *, strict: bool = False) -> Iterator[list[str]]:
        lines.seek(self.start)
        return csv.reader(lines, delimiter=self.separator, skipinitialspace=True, strict=strict)

    @cached_property
    def _row_starts(self) -> list[int]:
        """The offset of each row, up to the first that cannot be read."""
        lines = io.StringIO(self.source.text)
        starts = [self.start]
        with suppress(csv.Error):
            starts.extend(lines.tell() for _ in self._split(lines))
        return starts
