"""Write columns as an .xlsx workbook."""

from __future__ import annotations

import datetime
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from typeind.errors import OutputError
from typeind.formats.grid import Column
from typeind.formats.workbook_markup import MOST_ROWS

_MOST_COLUMNS, _LONGEST_CELL = 16_384, 32_767
_WIDEST_COLUMN = 40
_TEXT_FORMAT = "@"
_END_OF_ROWS = b"</sheetData>"
_EARLIEST_ZIP_DATE = (1980, 1, 1, 0, 0, 0)
# XML has no place for these characters, and Excel takes `_x0041_` for an escape.
_UNFIT = re.compile(r"[\0-\x08\x0b-\x1f\ufffe\uffff]|_x[0-9A-Fa-f]{4}_")


def write_workbook(columns: Sequence[Column]) -> bytes:
    """Every cell is text, so that no spreadsheet computes it or makes a date of it."""
    _check(columns)
    try:
        return _workbook(columns)
    except OSError as error:  # openpyxl keeps the sheet in a temporary file.
        raise OutputError(f"a temporary file cannot be written: {error.strerror}") from None


def _workbook(columns: Sequence[Column]) -> bytes:
    book = Workbook(write_only=True)
    book.properties.creator = "typeind"
    book.properties.created = book.properties.modified = datetime.datetime(*_EARLIEST_ZIP_DATE)
    sheet = book.create_sheet("Lexicon")
    sheet.freeze_panes = "B2"
    for number, column in enumerate(columns, 1):
        dimension = sheet.column_dimensions[get_column_letter(number)]
        dimension.width = min(max(map(len, [column.header, *column.distinct])) + 2, _WIDEST_COLUMN)
        dimension.number_format = _TEXT_FORMAT
    headers = [_text_cell(sheet, column.header) for column in columns]
    for header in headers:
        header.font = Font(bold=True)
    sheet.append(headers)
    rows = _rows(columns, _text_cell(sheet, "").style_id)
    written = io.BytesIO()
    # `Workbook.save` would put in the time.
    ExcelWriter(book, zipfile.ZipFile(written, "w")).save()
    return _completed(written, rows)


def _rows(columns: Sequence[Column], style: int) -> bytes:
    """The rows below the header as XML. openpyxl is slow at this."""

    def cells(position: int, column: Column) -> Iterator[str]:
        start = f'<c r="{get_column_letter(position)}'
        ends = {
            text: f'" s="{style}" t="inlineStr"><is>{_text_element(text)}</is></c>'
            for text in column.distinct
        }
        return (f"{start}{n}{ends[text]}" if text else "" for n, text in enumerate(column.cells, 2))

    rows = zip(*(cells(*numbered) for numbered in enumerate(columns, 1)), strict=True)
    return b"".join(f'<row r="{n}">{"".join(row)}</row>'.encode() for n, row in enumerate(rows, 2))


def _text_element(text: str) -> str:
    space = "" if text == text.strip() else ' xml:space="preserve"'
    return f"<t{space}>{escape(text, quote=False)}</t>"


def _text_cell(sheet: Any, text: str) -> Any:
    cell = WriteOnlyCell(sheet, text)
    cell.data_type, cell.number_format = "s", _TEXT_FORMAT
    return cell


def _check(columns: Sequence[Column]) -> None:
    advice = "write .csv, .avm or .jsonl"
    if len(columns) > _MOST_COLUMNS or len(columns[0].cells) >= MOST_ROWS:
        raise OutputError(f"a sheet has {MOST_ROWS:,} rows and {_MOST_COLUMNS:,} columns; {advice}")
    for column in columns:
        for text in (column.header, *column.distinct):
            unfit = _UNFIT.search(text)
            if unfit or len(text) > _LONGEST_CELL:
                what = repr(unfit[0]) if unfit else f"over {_LONGEST_CELL:,} characters"
                raise OutputError(f"a cell under '{column.header}' cannot hold {what}; {advice}")


def _completed(written: io.BytesIO, rows: bytes) -> bytes:
    """The workbook with the rows in its sheet, and without the time of writing."""
    packed = io.BytesIO()
    with zipfile.ZipFile(written) as dated, zipfile.ZipFile(packed, "w") as archive:
        for name in dated.namelist():
            member = zipfile.ZipInfo(name, _EARLIEST_ZIP_DATE)
            member.create_system = 0
            part = dated.read(name).replace(_END_OF_ROWS, rows + _END_OF_ROWS)
            archive.writestr(member, part, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
