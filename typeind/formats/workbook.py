"""The cells of a sheet in an .xlsx workbook."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple
from xml.parsers.expat import ExpatError

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import (
    BUILTIN_FORMATS,
    BUILTIN_FORMATS_MAX_SIZE,
    is_date_format,
    is_timedelta_format,
)
from openpyxl.styles.stylesheet import apply_stylesheet
from openpyxl.utils import get_column_letter
from openpyxl.utils.datetime import from_excel, from_ISO8601
from openpyxl.worksheet.cell_range import CellRange
from openpyxl.xml.constants import SHARED_STRINGS

from typeind.core import MAX_DECOMPRESSED_BYTES, normalise
from typeind.errors import InputError, LimitError, Place, Problem, UsageError
from typeind.formats.grid import Grid, check_span
from typeind.formats.merged_cells import Block, unmerge
from typeind.formats.sheet_xml import Cell, SheetXml

MOST_ELEMENTS = 40_000_000
MOST_SETUP_BYTES = 2**24
"""For the styles and the other parts that openpyxl reads whole."""

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_DIGITS_THAT_COUNT = 15
_ESCAPE = re.compile(r"_x(000D|005F)_")
_TEXT_TYPES = ("s", "str", "inlineStr")
# What zipfile, expat and openpyxl raise for a damaged part.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ExpatError, SyntaxError),
    *(ArithmeticError, AttributeError, LookupError, TypeError, ValueError),
)


def read_sheet(file: str, data: bytes, sheet: str | None) -> Grid:
    """The sheet with this name or number, or else the first visible one with two columns."""
    if data.startswith(_OLD_OR_ENCRYPTED):
        cause = "this workbook is in the old .xls format or has a password; save it as plain .xlsx"
        raise InputError(cause, Place(file))
    try:
        with warnings.catch_warnings():
            # openpyxl warns of the styles and extensions that it could not save again.
            warnings.simplefilter("ignore")
            return _choose(_Book(file, data), sheet)
    except _DAMAGE as error:
        cause = f"this is not a whole .xlsx workbook ({str(error) or type(error).__name__})"
        raise InputError(cause, Place(file)) from None


class _Archive(zipfile.ZipFile):
    """Sizes can be checked ahead: zipfile unpacks no more of a member than its stated size."""

    def __init__(self, file: str, data: bytes) -> None:
        super().__init__(io.BytesIO(data))
        self._place = Place(file)
        self._check(
            sum(m.file_size for m in self.infolist()), MAX_DECOMPRESSED_BYTES, "the workbook"
        )
        if {m.compress_type for m in self.infolist()} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise zipfile.BadZipFile("it is packed in a way that spreadsheets do not use")

    def read(self, name: Any, pwd: bytes | None = None) -> bytes:
        self._check(size := self.getinfo(name).file_size, MOST_SETUP_BYTES, f"its part {name}")
        with self.open(name) as part:
            return part.read(size)

    def _check(self, size: int, limit: int, what: str) -> None:
        if size > limit:
            cause = f"{what} unpacks to more than {limit // 2**20} MiB; save the sheet as CSV"
            raise LimitError(cause, self._place)


class _Tab(NamedTuple):
    title: str
    is_hidden: bool
    part: str


class _Book:
    def __init__(self, file: str, data: bytes) -> None:
        self.file, self._elements = file, 0
        self.archive = _Archive(file, data)
        reader: Any = ExcelReader(io.BytesIO(data), read_only=True, keep_links=False)
        reader.archive = self.archive
        reader.read_manifest()
        reader.read_workbook()
        apply_stylesheet(self.archive, reader.wb)
        self._book, self.epoch = reader.wb, reader.wb.epoch
        self.tabs = [
            _Tab(sheet.name, sheet.state != "visible", relation.target)
            for sheet, relation in reader.parser.find_sheets()
            if "chartsheet" not in relation.Type
        ]
        self.strings: list[str] = []
        if shared := reader.package.find(SHARED_STRINGS):
            with self.archive.open(shared.PartName[1:]) as part:
                self.strings = SheetXml(self.count).strings(part)

    def count(self, elements: int) -> None:
        self._elements += elements
        if self._elements > MOST_ELEMENTS:
            cause = f"the workbook has more than {MOST_ELEMENTS:,} XML elements; save it as CSV"
            raise LimitError(cause, Place(self.file))

    def number_format(self, style: str) -> str:
        number = self._book._cell_styles[int(style or 0)].numFmtId
        if number < BUILTIN_FORMATS_MAX_SIZE:
            return BUILTIN_FORMATS.get(number, "General")
        return str(self._book._number_formats[number - BUILTIN_FORMATS_MAX_SIZE])

    def rows(self, tab: _Tab, xml: SheetXml) -> Iterator[tuple[int, list[Cell]]]:
        with self.archive.open(tab.part) as part:
            yield from xml.rows(part)

    def has_cells(self, tab: _Tab, in_a_row: int) -> bool:
        rows = self.rows(tab, SheetXml(self.count))
        return any(sum(1 for cell in cells if cell[3]) >= in_a_row for _, cells in rows)


def _choose(book: _Book, wanted: str | None) -> Grid:
    file, names = book.file, [normalise(tab.title) for tab in book.tabs]
    if wanted is not None:
        keys = [name.strip().casefold() for name in names]
        keys += map(str, range(1, len(names) + 1))
        if (key := normalise(str(wanted)).strip().casefold()) not in keys:
            raise UsageError(f"`sheet`: {file} has no sheet '{wanted}'; it has {', '.join(names)}")
        return _Sheet(book, book.tabs[keys.index(key) % len(names)]).grid([])
    filled = [tab for tab in book.tabs if book.has_cells(tab, 1)]
    if not filled:
        raise InputError("the workbook is empty", Place(file))
    chosen = min(filled, key=lambda tab: (not book.has_cells(tab, 2), tab.is_hidden))
    others = ", ".join(f"'{tab.title}'" for tab in filled if tab is not chosen)
    note = f"only the sheet '{chosen.title}' is read; `sheet` chooses another: {others}"
    return _Sheet(book, chosen).grid([Problem(note, Place(file), "note")] * bool(others))


class _Sheet:
    def __init__(self, book: _Book, tab: _Tab) -> None:
        self.book, self.tab = book, tab
        self.name = f"{book.file}[{tab.title}]"
        self.dates: dict[int, Problem] = {}
        self._plain_text = cache(self._as_text)
        self._number_format = cache(book.number_format)

    def place(self, row: int, column: int) -> Place:
        return Place(self.name, row + 1, column + 1)

    def grid(self, notes: list[Problem]) -> Grid:
        xml = SheetXml(self.book.count)
        rows: list[list[str]] = []
        width = stored = 0
        for number, cells in self.book.rows(self.tab, xml):
            if not (texts := {c[0]: text for c in cells if (text := self._text(number, *c))}):
                continue
            if number < len(rows):
                raise ValueError(f"row {number + 1} is out of order")
            width = max(width, length := max(texts) + 1)
            stored += len(texts)
            check_span(number + 1, width, stored, self.name)
            rows += [[]] * (number - len(rows))
            rows.append([texts.get(column, "") for column in range(length)])
        grid = Grid(self.name, rows, self.place, (*notes, *self.dates.values()))
        return unmerge(grid, list(map(_block, xml.merged))) if xml.merged and rows else grid

    def _text(
        self, row: int, column: int, kind: str, style: str, value: str | None, is_computed: bool
    ) -> str:
        """The value as a spreadsheet would save it as text; a date in ISO form."""
        if is_computed and not value and (value is None or kind != "str"):
            raise InputError(
                f"the formula in {_address(row, column)} has no stored value; "
                "open the workbook in a spreadsheet and save it",
                self.place(row, column),
            )
        if not value:
            return ""
        if kind in _TEXT_TYPES:
            return self._plain_text(value, kind == "s")
        if kind == "e":
            cause = f"the cell {_address(row, column)} shows the error {value}; correct or clear it"
            raise InputError(cause, self.place(row, column))
        if kind == "b":
            return str(bool(int(value))).upper()
        if kind == "d":
            return self._date(row, column, from_ISO8601(value))
        number = int(value) if value.lstrip("-").isdecimal() else float(value)
        pattern = self._number_format(style)
        if _is_date(pattern):
            date = from_excel(number, self.book.epoch, is_timedelta_format(pattern))
            return self._date(row, column, date)
        text = str(number) if isinstance(number, int) else f"{number:.{_DIGITS_THAT_COUNT}g}"
        return text if pattern.strip("0") else text.zfill(len(pattern))

    def _as_text(self, value: str, is_shared: bool) -> str:
        text = self.book.strings[int(value)] if is_shared else value
        return normalise(_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))

    def _date(self, row: int, column: int, value: object) -> str:
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            value = value.date()
        if column not in self.dates:
            cause = (
                f"the cell {_address(row, column)} is a date or time, read as {value}; if "
                "something such as 1-2 was typed, format the column as text and type it again"
            )
            self.dates[column] = Problem(cause, self.place(row, column), "note")
        return str(value)


_is_date = cache(is_date_format)


def _address(row: int, column: int) -> str:
    return f"{get_column_letter(column + 1)}{row + 1}"


def _block(cells: str) -> Block:
    left, top, right, bottom = CellRange(cells).bounds
    return Block(range(top - 1, bottom), range(left - 1, right))
