"""Write a lexicon as a table that reads back the same, with no options."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from typeind.core import (
    Default,
    Description,
    FieldRole,
    Layout,
    Lexicon,
    Path,
    Slot,
    Tag,
    Term,
    quote,
    rewrite,
    terms_of,
    trim,
)
from typeind.errors import OutputError, Place
from typeind.formats.avm import AvmNotation
from typeind.formats.columns import OPENING, expects_strings, mothers_among, parse_column
from typeind.formats.grid import Column, Grid, Table
from typeind.formats.options import ReadOptions, Written
from typeind.formats.paths import (
    AVM_MARK,
    ID,
    ROOT_HEADER,
    STEM,
    header_path,
    split_header,
    split_words,
)
from typeind.formats.roles import assign_roles

# Every separator is quoted, so that the reader finds the right one.
_NEEDS_QUOTES = re.compile(r'[",;\t\n]')
SEPARATORS = {"csv": ",", "tsv": "\t"}
TABLE_FORMATS = (*SEPARATORS, "xlsx")

_FORMULA = re.compile(r"[=@]|[+-].", re.DOTALL)


class ShapeCell(NamedTuple):
    """What all entries of one shape have in one column."""

    kind: Literal["atom", "string", "structure"]
    layout: Layout
    atom: str = ""

    def in_notation(self, strings: Sequence[str]) -> str:
        text = self.layout.fill(strings)
        # A reader trims the cell, even of a space that has a backslash.
        return ("\\" if is_formula(text) else "") + text + (" & [ ]" if trim(text) != text else "")

    def plain(self, strings: Sequence[str]) -> str:
        if self.kind == "structure":
            return self.in_notation(strings)
        return self.atom or strings[self.layout.slots[0]]


class RowCutter:
    """Each path is a column, but lists and features that no header can name stay in their cell."""

    def __init__(
        self, notation: AvmNotation, *, reserved: Path = ID, keeps_bare_paths: bool = False
    ) -> None:
        """`reserved` features cannot begin a header. With types, even `F [ ]` says something."""
        self._keeps_bare_paths = keeps_bare_paths
        self._notation = notation
        self._nameable = {feature for feature, text in notation.spelled.items() if _fits(text)}
        formulas = (f for f, text in notation.spelled.items() if is_formula(f"{text}."))
        self._not_at_the_root = {*reserved, *formulas}
        self._cells: dict[tuple[object, ...], ShapeCell] = {}

    def cut(self, description: Description) -> dict[Path, ShapeCell]:
        parts = self._parts(description)
        tags = {path: _tags(part) for path, part in parts.items()}
        cells_with = Counter(tag for own in tags.values() for tag in own)
        numbered = {tag: Tag(str(number)) for number, tag in enumerate(cells_with, 1)}

        def rename(term: Term) -> Description:
            if isinstance(term, Default):
                return [Default(rewrite(term.description, rename), term.persistence)]
            # The writer drops a lone tag, so one that links cells is said twice.
            return [numbered[term]] * min(cells_with[term], 2) if isinstance(term, Tag) else [term]

        return {
            path: self._cell(rewrite(part, rename) if tags[path] else part)
            for path, part in parts.items()
        }

    def _parts(self, description: Description) -> dict[Path, Description]:
        parts: dict[Path, Description] = {}
        waiting: list[tuple[Path, Description]] = [((), description)]
        lists = self._notation.lists
        for path, terms in waiting:
            if path and not terms and self._keeps_bare_paths:
                parts.setdefault(path, [])
            features = {term[0] for term in terms if isinstance(term, tuple)}
            split = features & self._nameable
            if not path:
                split -= self._not_at_the_root
            elif features >= {lists.first, lists.rest} or features == {lists.items, lists.last}:
                split = set()
            for term in terms:
                if isinstance(term, tuple) and term[0] in split:
                    waiting.append(((*path, term[0]), term[1]))
                else:
                    parts.setdefault(path, []).append(term)
        return parts

    def _cell(self, description: Description) -> ShapeCell:
        key = _flattened(description)
        if key not in self._cells:
            layout = self._notation.value(description)
            match description:
                case [str(atom)]:
                    self._cells[key] = ShapeCell("atom", layout, atom)
                case [Slot()]:
                    self._cells[key] = ShapeCell("string", layout)
                case _:
                    self._cells[key] = ShapeCell("structure", layout)
        return self._cells[key]


def write_table(lexicon: Lexicon, format_: str) -> Written:
    """A CSV, TSV or xlsx file. Raises `OutputError` for what no table can hold."""
    sheet = _LexiconTable(lexicon, avoids_formulas=format_ in SEPARATORS)
    columns = list(sheet.columns())
    if _would_be_misread(columns):
        columns[0] = sheet.id_column(columns[0].header, is_marked=True)
    return Written(write_columns(columns, format_))


def write_columns(columns: Sequence[Column], format_: str) -> str | bytes:
    if _repeats_header(columns):
        raise OutputError("an entry would look like the header row; write .avm or .jsonl")
    if format_ not in SEPARATORS:
        from typeind.formats.workbook_writer import write_workbook

        return write_workbook(columns)
    lines = map(SEPARATORS[format_].join, zip(*map(_fields, columns), strict=True))
    return "\n".join(lines) + "\n"


def inert(cell: str) -> str:
    """A space keeps a spreadsheet from computing the cell, and is dropped on reading."""
    return f" {cell}" if is_formula(cell) else cell


def is_formula(text: str) -> bool:
    """Would a spreadsheet compute this cell?

    >>> [is_formula(text) for text in ("=1+1", "-s", "-", "a=b")]
    [True, True, False, False]
    """
    return _FORMULA.match(text) is not None


def _would_be_misread(columns: Sequence[Column]) -> bool:
    """Unless the first header is marked, the reader looks for forms, sets and the words."""
    columns = [replace(column, position=position) for position, column in enumerate(columns)]
    table = Table(
        Grid("", (), lambda row, column: Place("")), 0, range(len(columns[0].cells)), columns, ()
    )
    roles = assign_roles(table, ReadOptions(), has_forms=None)
    is_moved = any(path != header_path(column.header) for path, column in roles.columns.items())
    is_guessed = not {FieldRole.FORM, FieldRole.SET}.isdisjoint(roles.roles.values())
    return is_moved or is_guessed or roles.ids is not columns[0]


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


class _LexiconTable:
    def __init__(self, lexicon: Lexicon, *, avoids_formulas: bool) -> None:
        self.avoids_formulas = avoids_formulas
        self.entries = lexicon.entries
        self.notation = AvmNotation(lexicon)
        self.cells: dict[Path, list[tuple[ShapeCell, list[int]]]] = {STEM: []}
        """For each column, each shape's cell with the rows that have it."""
        cutter = RowCutter(self.notation)
        for shape, rows in lexicon.shapes.items():
            for path, cell in cutter.cut(self.notation.describe(shape)).items():
                self.cells.setdefault(path, []).append((cell, rows))
        self.mothers = mothers_among(self.cells)

    def columns(self) -> Iterator[Column]:
        """A table without a column under STEM gives each entry its id as its STEM."""
        below_stem = [path for path in self.cells if path[:1] == STEM != path]
        spelled = self._texts(STEM, ShapeCell.plain)
        are_ids_stems = all(
            text == f"< {', '.join(map(quote, split_words(entry.id)))} >"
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
        plain = Column(0, self._header(path), self._texts(path, ShapeCell.plain))
        if self._reads_back(path, plain):
            return plain
        return Column(0, plain.header + AVM_MARK, self._texts(path, ShapeCell.in_notation))

    def _texts(self, path: Path, write: Callable[[ShapeCell, Sequence[str]], str]) -> list[str]:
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


def _fits(feature: str) -> bool:
    """Does a header give this feature back, at its start, at its end and alone?"""
    is_whole = split_header(f"{feature}.{feature}") == (feature, feature)
    return is_whole and trim(feature) == feature and feature[0] not in "<⟨"


def _tags(description: Description) -> dict[Tag, None]:
    return dict.fromkeys(term for term in terms_of(description) if isinstance(term, Tag))


def _flattened(description: Description) -> tuple[object, ...]:
    """A key that is equal for equal descriptions, however deep they are."""
    return tuple(map(_outline, terms_of(description)))


def _outline(term: Term) -> object:
    if isinstance(term, Default):
        return Default, term.persistence, len(term.description)
    return (term[0], len(term[1])) if isinstance(term, tuple) else term
