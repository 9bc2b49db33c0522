"""The cells of a sheet in an .xlsx, .xls or .ods workbook.

python-calamine reads the values, once `workbook_markup` has looked over the sheet's XML.
"""

from __future__ import annotations

import datetime
import io
from collections.abc import Sequence
from functools import cache

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from typeind.core import normalise, tracked
from typeind.errors import InputError, LimitError, Place, Problem, UsageError
from typeind.formats.archives import OLD_WORKBOOK_MARK, ZIP_ERRORS
from typeind.formats.grid import Grid, check_span, number_text
from typeind.formats.merged_cells import MergedBlock, unmerged
from typeind.formats.workbook_markup import (
    ODS_CONTENT,
    SheetMarkup,
    WorkbookArchive,
    ods_markup,
    xlsx_markup,
)

# What zipfile, ElementTree and calamine raise for a damaged part.
_DAMAGE = (
    *ZIP_ERRORS,
    OSError,
    SyntaxError,
    CalamineError,
    ArithmeticError,
    LookupError,
    TypeError,
)


def read_sheet(file: str, data: bytes, sheet: str | None) -> Grid:
    """The sheet with this name or number, or else the first visible one with two columns."""
    try:
        return _choose(_Workbook(file, data), sheet)
    except PasswordError:
        raise InputError("this workbook has a password; save it without", Place(file)) from None
    except BaseException as error:
        # A failed check in calamine's Rust code raises a class that cannot be imported.
        if not isinstance(error, _DAMAGE) and type(error).__name__ != "PanicException":
            raise
        kind = ".xls" if data.startswith(OLD_WORKBOOK_MARK) else ".xlsx"
        kind = ".ods" if b"opendocument" in data[:100] else kind
        cause = f"this is not a whole {kind} workbook ({str(error) or type(error).__name__})"
        raise InputError(cause, Place(file)) from None


def _choose(book: _Workbook, wanted: str | None) -> Grid:
    file, titles = book.file, list(book.is_hidden)
    if wanted is not None:
        names = list(map(normalise, titles))
        keys = [name.strip().casefold() for name in names]
        keys += map(str, range(1, len(names) + 1))
        if (key := normalise(str(wanted)).strip().casefold()) not in keys:
            raise UsageError(f"`sheet`: {file} has no sheet '{wanted}'; it has {', '.join(names)}")
        return _grid(book, titles[keys.index(key) % len(names)], [])
    filled = [title for title in titles if book.has_cells(title, 1)]
    if not filled:
        raise InputError("the workbook is empty", Place(file))
    chosen = min(filled, key=lambda title: (not book.has_cells(title, 2), book.is_hidden[title]))
    others = ", ".join(f"'{title}'" for title in filled if title != chosen)
    note = f"only the sheet '{chosen}' is read; `sheet` chooses another: {others}"
    return _grid(book, chosen, [Problem(note, Place(file), "note")] * bool(others))


def _grid(book: _Workbook, title: str, notes: list[Problem]) -> Grid:
    """The values as a spreadsheet would save them as text; a date in ISO form."""
    name, (sheet, markup) = f"{book.file}[{title}]", book.sheet(title)
    dates: dict[int, Problem] = {}
    plain = cache(normalise)

    def place(row: int, column: int) -> Place:
        return Place(name, row + 1, column + 1)

    def error(row: int, column: int, shown: str) -> InputError:
        cause = f"the cell {_address(row, column)} shows the error {shown}; correct or clear it"
        return InputError(cause, place(row, column))

    def text(row: int, column: int, value: object) -> str:
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, int | float):
            return number_text(value).zfill(markup.digits.get((row, column), 0))
        if isinstance(value, CellError):
            raise error(row, column, value.value)
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            value = value.date()
        if column not in dates:
            cause = (
                f"the cell {_address(row, column)} is a date or time, read as {value}; if "
                "something such as 1-2 was typed, format the column as text and type it again"
            )
            dates[column] = Problem(cause, place(row, column), "note")
        return str(value)

    for cell in markup.uncomputed:
        raise InputError(
            f"the formula in {_address(*cell)} has no stored value; "
            "open the workbook in a spreadsheet and save it",
            place(*cell),
        )
    for cell, shown in markup.errors.items():
        raise error(*cell, shown)
    values: Sequence[Sequence[object]] = sheet.to_python(
        skip_empty_area=False, preserve_errors=True
    )
    rows = [
        [plain(value) if type(value) is str else text(row, n, value) for n, value in enumerate(own)]
        for row, own in enumerate(tracked(values, "rows read"))
    ]
    grid = Grid(name, rows, place, (*notes, *dates.values()))
    return unmerged(grid, markup.merged) if markup.merged and rows else grid


def _address(row: int, column: int) -> str:
    return f"{_column_letters(column)}{row + 1}"


def _column_letters(column: int) -> str:
    """The name of a column, counted from 0.

    >>> _column_letters(0), _column_letters(27)
    ('A', 'AB')
    """
    rounds, letter = divmod(column, 26)
    return (_column_letters(rounds - 1) if rounds else "") + chr(ord("A") + letter)


class _Workbook:
    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.sheet = cache(self._sheet)
        self._archive = None if data.startswith(OLD_WORKBOOK_MARK) else WorkbookArchive(file, data)
        # calamine reads all sheets of an .ods file at once.
        is_ods = self._archive and ODS_CONTENT in self._archive.parts
        self._ods = dict(ods_markup(self._archive)) if self._archive and is_ods else None
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.is_hidden = {
            sheet.name: sheet.visible != SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
        """By the title of each sheet."""

    def _sheet(self, title: str) -> tuple[CalamineSheet, SheetMarkup]:
        if self._ods is not None:
            return self._book.get_sheet_by_name(title, load_merged_cells=False), self._ods[title]
        markup = xlsx_markup(self._archive, title) if self._archive else SheetMarkup()
        sheet = self._book.get_sheet_by_name(title, load_merged_cells=True)
        if not self._archive and sheet.end:
            check_span(sheet.end[0] + 1, sheet.end[1] + 1, 0, f"{self.file}[{title}]")
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            markup.merged.append(MergedBlock(range(top, bottom + 1), range(left, right + 1)))
        return sheet, markup

    def has_cells(self, title: str, in_a_row: int) -> bool:
        try:
            sheet, _ = self.sheet(title)
        except LimitError:
            return True  # It is only an error if this is the sheet to read.
        rows = sheet.iter_rows(preserve_errors=True) if sheet.end else ()
        return any(len(row) - row.count("") >= in_a_row for row in rows)
