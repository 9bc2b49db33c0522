"""The XML of a workbook's sheets and strings, read as a stream.

openpyxl makes several objects of each cell, and hides merged cells and formulas in its fast mode.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cache
from typing import IO
from xml.parsers import expat

from openpyxl.utils import column_index_from_string

Cell = tuple[int, str, str, str | None, bool]
"""Its column from 0, its type, its style, its stored value, and whether a formula computes that."""

MOST_ROWS = 1_048_576

_DEEPEST = 100
_CHUNK = 2**16
_DIGITS = "0123456789"


@cache
def _column(letters: str) -> int:
    return column_index_from_string(letters) - 1


class _LocalNames(dict[str, str]):
    def __missing__(self, name: str) -> str:
        local = self[name] = name.rpartition(":")[2]
        return local


class SheetXml:
    """Raises `ValueError` or `ExpatError` for a damaged part."""

    def __init__(self, count: Callable[[int], None]) -> None:
        """`count` is told how many elements each piece of the stream has, and may object."""
        self.merged: list[str] = []
        self._count = count
        self._strings: list[str] = []
        self._rows: list[tuple[int, list[Cell]]] = []

    def strings(self, part: IO[bytes]) -> list[str]:
        for _ in self._parse(part):
            pass
        return self._strings

    def rows(self, part: IO[bytes]) -> Iterator[tuple[int, list[Cell]]]:
        """Each row that is stored, with its number from 0."""
        for _ in self._parse(part):
            yield from self._rows
            self._rows.clear()

    def _parse(self, part: IO[bytes]) -> Iterator[None]:
        parser, local = expat.ParserCreate(), _LocalNames()
        texts: list[str] = []
        cells: list[Cell] = []
        cell: Mapping[str, str] = {}
        row = column = -1
        depth = 0
        has_value = has_formula = is_phonetic = False
        collect = texts.append

        def start(name: str, attributes: Mapping[str, str]) -> None:
            nonlocal cell, row, column, has_value, has_formula, is_phonetic, depth
            name, depth = local[name], depth + 1
            if name == "c" or name == "si":
                cell, has_value, has_formula = attributes, False, False
                texts.clear()
            elif name == "v" or (name == "t" and not is_phonetic):
                parser.CharacterDataHandler, has_value = collect, True
            elif name == "row":
                row, column = int(float(attributes.get("r", row + 2))) - 1, -1
            elif name == "f":
                has_formula = True
            elif name == "rPh":
                is_phonetic = True
            elif name == "mergeCell":
                self.merged.append(attributes["ref"])

        def end(name: str) -> None:
            nonlocal cells, column, is_phonetic, depth
            name, depth = local[name], depth - 1
            if name == "v" or name == "t":
                parser.CharacterDataHandler = None
            elif name == "c":
                column = _column(cell["r"].rstrip(_DIGITS)) if "r" in cell else column + 1
                if has_value or has_formula:
                    value = "".join(texts) if has_value else None
                    cells.append(
                        (column, cell.get("t", "n"), cell.get("s", "0"), value, has_formula)
                    )
            elif name == "row":
                self._rows.append((row, cells))
                cells = []
            elif name == "si":
                self._strings.append("".join(texts))
            elif name == "rPh":
                is_phonetic = False

        parser.StartElementHandler, parser.EndElementHandler = start, end
        parser.StartDoctypeDeclHandler = _refuse_doctype
        parser.buffer_text = True
        size = _CHUNK
        while chunk := part.read(size):
            self._count(tags := chunk.count(b"<") - chunk.count(b"</"))
            parser.Parse(chunk)
            if depth > _DEEPEST or row >= MOST_ROWS:
                raise ValueError("it nests deeper, or has more rows, than any sheet can")
            # Expat scans an unfinished tag again with each chunk.
            size = _CHUNK if tags else 2 * size
            yield
        parser.Parse(b"", True)
        yield


def _refuse_doctype(*declaration: object) -> None:
    raise ValueError("it has a DOCTYPE, whose entities could expand without bound")
