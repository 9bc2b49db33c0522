"""Write a lexicon as a table that reads back the same, with no options."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator, Sequence

from typeind.core import Lexicon, Path, quote, trim
from typeind.errors import OutputError, Place
from typeind.formats.cells import OPENING
from typeind.formats.columns import expects_strings, mothers_among, parse_column
from typeind.formats.grid import Column, Grid
from typeind.formats.headers import AVM_MARK, ROOT_HEADER, STEM
from typeind.formats.notation import Notation
from typeind.formats.rows import Cell, Cutter, is_formula
from typeind.formats.written import Written

# Every separator is quoted, so that the reader finds the right one.
_NEEDS_QUOTES = re.compile(r'[",;\t\n]')
SEPARATORS = {"csv": ",", "tsv": "\t"}
TABLE_FORMATS = (*SEPARATORS, "xlsx")


def write_table(lexicon: Lexicon, format_: str) -> Written:
    """A CSV, TSV or xlsx file. Raises `OutputError` for what no table can hold."""
    sheet = _Sheet(lexicon, avoids_formulas=format_ in SEPARATORS)
    columns = list(sheet.columns())
    if _looks_like_word_forms(columns):
        columns[0] = sheet.id_column(columns[0].header, is_marked=True)
    return Written(write_columns(columns, format_))


def _looks_like_word_forms(columns: Sequence[Column]) -> bool:
    """The reader would make patterns of such cells, unless a header is marked."""
    from typeind.formats.paradigms.wide import has_word_forms

    rows = zip(*([column.header, *column.cells] for column in columns), strict=True)
    return has_word_forms(Grid("", list(rows), lambda row, column: Place("")))


def write_columns(columns: Sequence[Column], format_: str) -> str | bytes:
    if _repeats_header(columns):
        raise OutputError("an entry would look like the header row; write .avm or .jsonl")
    if format_ not in SEPARATORS:
        from typeind.formats.workbook_writer import write_workbook

        return write_workbook(columns)
    lines = map(SEPARATORS[format_].join, zip(*map(_fields, columns), strict=True))
    return "\n".join(lines) + "\n"


def _repeats_header(columns: Sequence[Column]) -> bool:
    rows = (row for row, cell in enumerate(columns[0].cells) if cell == columns[0].header)
    return any(all(column.cells[row] == column.header for column in columns) for row in rows)


def _fields(column: Column) -> list[str]:
    fields = {"": ""}
    for text in (column.header, *column.distinct):
        if len(text) > csv.field_size_limit():
            raise OutputError(
                f"a cell of the column '{column.header}' would be longer than "
                f"{csv.field_size_limit():,} characters; write .avm or .jsonl"
            )
        fields[text] = '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text
    return [fields[column.header], *map(fields.__getitem__, column.cells)]


class _Sheet:
    def __init__(self, lexicon: Lexicon, *, avoids_formulas: bool) -> None:
        self.avoids_formulas = avoids_formulas
        self.entries = lexicon.entries
        self.notation = Notation(lexicon)
        self.cells: dict[Path, list[tuple[Cell, list[int]]]] = {STEM: []}
        """For each column, each shape's cell with the rows that have it."""
        cutter = Cutter(self.notation)
        for shape, rows in lexicon.shapes.items():
            for path, cell in cutter.cut(self.notation.describe(shape)).items():
                self.cells.setdefault(path, []).append((cell, rows))
        self.mothers = mothers_among(self.cells)

    def columns(self) -> Iterator[Column]:
        """A table without a column under STEM gives each entry its id as its STEM."""
        below_stem = [path for path in self.cells if path[:1] == STEM != path]
        spelled = self._texts(STEM, Cell.plain)
        are_ids_stems = all(
            text == f"< {quote(entry.id)} >"
            for text, entry in zip(spelled, self.entries, strict=True)
        ) and all(cell.kind == "structure" for cell, _ in self.cells[STEM])
        omit_stem = are_ids_stems and not below_stem and len(self.cells) > 1
        yield self.id_column(self._header(STEM) if omit_stem else "id")
        rank = self.notation.rank
        for path in sorted(self.cells, key=lambda path: [rank.get(f, len(rank)) for f in path]):
            if path != STEM or not (omit_stem or (below_stem and not self.cells[STEM])):
                yield self._column(path)

    def _header(self, path: Path) -> str:
        return ".".join(self.notation.spelled.get(f, f) for f in path) or ROOT_HEADER

    def _column(self, path: Path) -> Column:
        plain = Column(0, self._header(path), self._texts(path, Cell.plain))
        if self._reads_back(path, plain):
            return plain
        return Column(0, plain.header + AVM_MARK, self._texts(path, Cell.in_notation))

    def _texts(self, path: Path, write: Callable[[Cell, Sequence[str]], str]) -> list[str]:
        texts = [""] * len(self.entries)
        for cell, rows in self.cells[path]:
            fixed = "" if cell.layout.slots else write(cell, ())
            for row in rows:
                texts[row] = fixed or write(cell, self.entries[row].strings)
        return texts

    def _reads_back(self, path: Path, column: Column) -> bool:
        written = {
            (cell.kind, column.cells[row])
            for cell, rows in self.cells[path]
            for row in (rows if cell.layout.slots else rows[:1])
        }
        parsed, strings = parse_column(
            column, expects_strings(path, self.mothers, has_own_stem=True)
        )

        def is_right(kind: str, text: str) -> bool:
            if kind == "structure":
                return text in parsed
            if text in parsed or text.startswith(OPENING) or not self._is_plain(text):
                return False
            return strings if kind == "string" else not strings and text == " ".join(text.split())

        return all(is_right(kind, text) for kind, text in written)

    def _is_plain(self, text: str) -> bool:
        is_computed = self.avoids_formulas and is_formula(text)
        return bool(text) and text == trim(text) == text.strip() and not is_computed

    def id_column(self, header: str, *, is_marked: bool = False) -> Column:
        ids = [entry.id for entry in self.entries]
        if broken := next((name for name in ids if "\n" in name), None):
            raise OutputError(f"a table cannot hold the id {broken!r}; write .avm or .jsonl")
        if not is_marked and all(map(self._is_plain, ids)):
            return Column(0, header, ids)
        cells = [name if self._is_plain(name) and name[0] != '"' else quote(name) for name in ids]
        return Column(0, header + AVM_MARK, cells)
