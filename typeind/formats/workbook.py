"""The cells of a sheet in an .xlsx workbook."""

from __future__ import annotations

import datetime
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from defusedxml.ElementTree import iterparse
from openpyxl import load_workbook
from openpyxl.utils import coordinate_to_tuple
from openpyxl.worksheet.cell_range import CellRange

from typeind.errors import InputError, LimitError, Place, Problem, TypeindError, UsageError
from typeind.formats.grid import Grid
from typeind.formats.merged_cells import Block, unmerge
from typeind.formats.text import MAX_DECOMPRESSED_BYTES, normalise

MOST_CELLS = 20_000_000

_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_MERGE_OR_FORMULA = re.compile(rb"[<:](?:mergeCell|f)[\s/>]")
_DIGITS_THAT_COUNT = 15


def read_sheet(file: str, data: bytes, sheet: str | None) -> Grid:
    """The sheet with this name or number, or else the first visible one with two columns."""
    if data.startswith(_OLD_OR_ENCRYPTED):
        cause = "this workbook is in the old .xls format or has a password; save it as plain .xlsx"
        raise InputError(cause, Place(file))
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive, warnings.catch_warnings():
            # openpyxl warns of the styles and extensions that it could not save again.
            warnings.simplefilter("ignore")
            # zipfile unpacks no more of a member than its stated size.
            if sum(member.file_size for member in archive.infolist()) > MAX_DECOMPRESSED_BYTES:
                limit = f"{MAX_DECOMPRESSED_BYTES // 2**20} MiB"
                cause = f"the workbook unpacks to more than {limit}; save the sheet as CSV"
                raise LimitError(cause, Place(file))
            book = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
            return _choose(book.worksheets, sheet, file, archive)
    except TypeindError:
        raise
    except Exception as error:  # openpyxl lets through whatever a damaged part causes
        cause = f"this is not a whole .xlsx workbook ({str(error) or type(error).__name__})"
        raise InputError(cause, Place(file)) from None


def _choose(sheets: list[Any], wanted: str | None, file: str, archive: zipfile.ZipFile) -> Grid:
    names = [normalise(sheet.title) for sheet in sheets]
    if wanted is not None:
        keys = [name.strip().casefold() for name in names]
        keys += map(str, range(1, len(names) + 1))
        if (key := normalise(str(wanted)).strip().casefold()) not in keys:
            raise UsageError(f"--sheet: {file} has no sheet '{wanted}'; it has {', '.join(names)}")
        return _Sheet(sheets[keys.index(key) % len(names)], file).grid(archive, [])
    filled = [sheet for sheet in sheets if _has_cells(sheet, 1)]
    if not filled:
        raise InputError("the workbook is empty", Place(file))
    chosen = min(
        filled, key=lambda sheet: (not _has_cells(sheet, 2), sheet.sheet_state != "visible")
    )
    others = ", ".join(f"'{sheet.title}'" for sheet in filled if sheet is not chosen)
    note = f"only the sheet '{chosen.title}' is read; --sheet chooses another: {others}"
    return _Sheet(chosen, file).grid(archive, [Problem(note, Place(file), "note")] * bool(others))


def _has_cells(sheet: Any, in_a_row: int) -> bool:
    sheet.reset_dimensions()
    return any(len(row) - row.count(None) >= in_a_row for row in sheet.values)


class _Sheet:
    def __init__(self, sheet: Any, file: str) -> None:
        self.sheet = sheet
        self.name = f"{file}[{sheet.title}]"
        self.dates: dict[int, Problem] = {}

    def place(self, row: int, column: int) -> Place:
        return Place(self.name, row + 1, column + 1)

    def grid(self, archive: zipfile.ZipFile, notes: list[Problem]) -> Grid:
        # Some programs state a sheet's size wrongly.
        self.sheet.reset_dimensions()
        rows, width, scanned = [], 0, 0
        for cells in self.sheet.rows:
            row = ["" if cell.value is None else self._text(cell) for cell in cells]
            scanned += len(row) + 1
            while row and not row[-1]:
                row.pop()
            rows.append(row)
            width = max(width, len(row))
            if max(scanned, width * len(rows) * bool(row)) > MOST_CELLS:
                cause = f"the sheet spans more than {MOST_CELLS:,} cells"
                raise LimitError(cause, Place(self.name, len(rows)))
        while rows and not rows[-1]:
            rows.pop()
        blocks = list(self._inspect(archive.read(self.sheet._worksheet_path)))
        grid = Grid(self.name, rows, self.place, (*notes, *self.dates.values()))
        return unmerge(grid, blocks) if blocks else grid

    def _text(self, cell: Any) -> str:
        """The value as a spreadsheet would save it as text; a date in ISO form."""
        value = cell.value
        if cell.data_type == "e":
            cause = f"the cell {cell.coordinate} shows the error {value}; correct or clear it"
            raise InputError(cause, self.place(cell.row - 1, cell.column - 1))
        if isinstance(value, str):
            return normalise(value.replace("_x000D_", "\r"))
        if isinstance(value, bool):
            return str(value).upper()
        if isinstance(value, int | float):
            is_whole = isinstance(value, int)
            text = str(value) if is_whole else f"{value:.{_DIGITS_THAT_COUNT}g}"
            pattern = cell.number_format or ""
            return text if pattern.strip("0") else text.zfill(len(pattern))
        if isinstance(value, datetime.datetime) and value.time() == datetime.time():
            value = value.date()
        if cell.column not in self.dates:
            cause = (
                f"the cell {cell.coordinate} is a date or time, read as {value}; if something "
                "such as 1-2 was typed, format the column as text and type it again"
            )
            place = self.place(cell.row - 1, cell.column - 1)
            self.dates[cell.column] = Problem(cause, place, "note")
        return str(value)

    def _inspect(self, xml: bytes) -> Iterator[Block]:
        """Find merged cells and formulas without values, which openpyxl's fast mode hides."""
        for _, element in iterparse(io.BytesIO(xml)) if _MERGE_OR_FORMULA.search(xml) else ():
            tag = element.tag.rpartition("}")[2]
            if tag == "mergeCell":
                left, top, right, bottom = CellRange(element.get("ref")).bounds
                yield Block(range(top - 1, bottom), range(left - 1, right))
            elif tag == "c" and element.find("{*}f") is not None:
                value = element.findtext("{*}v")
                if not value and (value is None or element.get("t") != "str"):
                    row, column = coordinate_to_tuple(element.get("r", "A1"))
                    raise InputError(
                        f"the formula in {element.get('r', 'a cell')} has no stored value; "
                        "open the workbook in a spreadsheet and save it",
                        self.place(row - 1, column - 1),
                    )
            elif tag == "row":
                element.clear()
