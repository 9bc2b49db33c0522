"""The cells of a sheet in an .xlsx, .xls or .ods workbook.

python-calamine reads the values. It holds a whole sheet in memory as a rectangle, takes a formula
that was never computed for an empty cell, and knows no number formats. So a sheet's XML is looked
over first, for these things and for the limits.
"""

from __future__ import annotations

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from typeind.core import MAX_DECOMPRESSED_BYTES, normalise, trim
from typeind.errors import InputError, LimitError, Place, Problem, UsageError
from typeind.formats.grid import MOST_IMPLIED_CELLS, Grid, check_span, find_header, number_text

MOST_ROWS = 1_048_576
"""As in Excel."""
# These bound the time and the memory that a small packed file can take. They were chosen by
# judgement, far above any lexicon.
MOST_ELEMENTS = 40_000_000
MOST_SETUP_BYTES = 2**24
"""For the styles and the list of sheets, which are parsed whole."""
_DEEPEST = 100

_CHUNK = 2**16
_OLD_OR_ENCRYPTED = b"\xd0\xcf\x11\xe0"
_ODS_CONTENT = "content.xml"
_COLUMN_LETTERS = re.compile(rb""" r=["']([A-Za-z]+)""")
_LONG_ROW_NUMBER = re.compile(rb""" r=["'][A-Za-z]*+(\d{5,})""")
_FORMULA_WITHOUT_VALUE = re.compile(rb"<f\b[^<]*+(?:</f>)?+(?!<v>[^<])")
_ADDRESS = re.compile(r"([A-Z]{0,3})(\d*)")
# What zipfile, ElementTree and calamine raise for a damaged part.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, SyntaxError),
    *(CalamineError, ArithmeticError, LookupError, TypeError, ValueError),
)


class _Block(NamedTuple):
    """Cells that are merged."""

    rows: range
    columns: range


@dataclass
class _Markup:
    """What a sheet's XML says and calamine does not. Cells go by row and column, from 0."""

    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    digits: dict[tuple[int, int], int] = field(default_factory=dict)
    """The width of the numbers that have a format such as `000`."""
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[_Block] = field(default_factory=list)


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
        kind = ".xls" if data.startswith(_OLD_OR_ENCRYPTED) else ".xlsx"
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
        for row, own in enumerate(values)
    ]
    grid = Grid(name, rows, place, (*notes, *dates.values()))
    return _unmerge(grid, markup.merged) if markup.merged and rows else grid


def _address(row: int, column: int) -> str:
    return f"{_column_letters(column)}{row + 1}"


def _column_letters(column: int) -> str:
    """The name of a column, counted from 0.

    >>> _column_letters(0), _column_letters(27), _column_of("AB")
    ('A', 'AB', 27)
    """
    rounds, letter = divmod(column, 26)
    return (_column_letters(rounds - 1) if rounds else "") + chr(ord("A") + letter)


@cache
def _column_of(letters: str) -> int:
    return sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(reversed(letters))) - 1


class _Workbook:
    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        self.sheet = cache(self._sheet)
        self._archive = None if data.startswith(_OLD_OR_ENCRYPTED) else _Archive(file, data)
        # calamine reads all sheets of an .ods file at once.
        is_ods = self._archive and _ODS_CONTENT in self._archive.parts
        self._ods = dict(_ods_markup(self._archive)) if self._archive and is_ods else None
        self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        self.is_hidden = {
            sheet.name: sheet.visible != SheetVisibleEnum.Visible
            for sheet in self._book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet
        }
        """By the title of each sheet."""

    def _sheet(self, title: str) -> tuple[CalamineSheet, _Markup]:
        if self._ods is not None:
            return self._book.get_sheet_by_name(title, load_merged_cells=False), self._ods[title]
        markup = _xlsx_markup(self._archive, title) if self._archive else _Markup()
        sheet = self._book.get_sheet_by_name(title, load_merged_cells=True)
        if not self._archive and sheet.end:
            check_span(sheet.end[0] + 1, sheet.end[1] + 1, 0, f"{self.file}[{title}]")
        for (top, left), (bottom, right) in sheet.merged_cell_ranges:
            markup.merged.append(_Block(range(top, bottom + 1), range(left, right + 1)))
        return sheet, markup

    def has_cells(self, title: str, in_a_row: int) -> bool:
        try:
            sheet, _ = self.sheet(title)
        except LimitError:
            return True  # It is only an error if this is the sheet to read.
        rows = sheet.iter_rows(preserve_errors=True) if sheet.end else ()
        return any(len(row) - row.count("") >= in_a_row for row in rows)


class _Archive:
    """The XML parts of a packed workbook, within the limits."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            self.check(sum(m.file_size for m in members), MAX_DECOMPRESSED_BYTES, "the workbook")
            if {m.compress_type for m in members} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
                raise zipfile.BadZipFile("it is packed in a way that spreadsheets do not use")
            # zipfile unpacks no more than the stated size, and then fails on the checksum.
            self.parts = {
                m.filename.lower(): archive.open(m).read(m.file_size + 1) for m in members
            }
        xml = [part for name, part in self.parts.items() if name.endswith((".xml", ".rels"))]
        if sum(map(_count_elements, xml)) > MOST_ELEMENTS:
            cause = f"the workbook has more than {MOST_ELEMENTS:,} XML elements; save it as CSV"
            raise LimitError(cause, Place(file))

    def check(self, size: int, limit: int, what: str) -> None:
        if size > limit:
            cause = f"{what} unpacks to more than {limit // 2**20} MiB; save the sheet as CSV"
            raise LimitError(cause, Place(self.file))

    def named(self, ending: str) -> str:
        return next((name for name in self.parts if name.endswith(ending.lower())), "")

    def setup(self, ending: str, path: str) -> list[Element]:
        """Elements of a small part; none if the workbook lacks it."""
        if not (name := self.named(ending)):
            return []
        self.check(len(self.parts[name]), MOST_SETUP_BYTES, f"its part {name}")
        return fromstring(self.parts[name]).findall(path)

    def elements(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these local names, each emptied after its turn to save memory."""
        parser: XMLPullParser[Element] = XMLPullParser()
        stream, size = io.BytesIO(self.parts.get(name, b"")), _CHUNK
        while chunk := stream.read(size):
            parser.feed(chunk)
            # The parser scans an unfinished tag again with each chunk.
            size = _CHUNK if b"<" in chunk else 2 * size
            for *_, element in parser.read_events():
                if isinstance(element, Element) and _local(element.tag) in tags:
                    yield element
                    element.clear()

    @cached_property
    def string_lengths(self) -> list[int]:
        """Of the strings that cells share. calamine makes a copy for each cell."""
        items = self.elements(self.named("/sharedStrings.xml"), "si")
        return [sum(map(len, item.itertext())) for item in items]


def _count_elements(xml: bytes) -> int:
    """Raises `ValueError` for XML that no spreadsheet writes."""
    if b"<!DOCTYPE" in xml.replace(b"\0", b""):
        raise ValueError("it has a DOCTYPE, whose entities could expand without bound")
    elements = depth = 0
    for start in range(0, len(xml), _CHUNK):
        end = start + _CHUNK
        tags, closing = xml.count(b"<", start, end), xml.count(b"</", start, end + 1)
        elements += tags - closing
        depth += tags - 2 * closing - xml.count(b"/>", start, end + 1)
        depth -= xml.count(b"<!", start, end + 1)
        if depth > _DEEPEST:
            raise ValueError("it nests deeper than any sheet can")
    return elements


def _local(name: str) -> str:
    return name.rpartition("}")[2]


def _attributes(element: Element) -> dict[str, str]:
    return {_local(name): value for name, value in element.items()}


def _xlsx_markup(archive: _Archive, title: str) -> _Markup:
    links = {e.get("Id"): e.attrib["Target"] for e in archive.setup("/workbook.xml.rels", "*")}
    sheets = map(_attributes, archive.setup("/workbook.xml", "{*}sheets/*"))
    part = archive.named({sheet["name"]: links[sheet["id"]] for sheet in sheets}[title].lstrip("/"))
    formats = archive.setup("/styles.xml", "{*}numFmts/*")
    codes = {own.get("numFmtId"): own.get("formatCode", "") for own in formats}
    styles = (
        codes.get(e.get("numFmtId"), "") for e in archive.setup("/styles.xml", "{*}cellXfs/*")
    )
    digits = {str(n): len(code) for n, code in enumerate(styles) if code and not code.strip("0")}
    markup, name = _Markup(), f"{archive.file}[{title}]"
    if not digits and _is_plain(archive.parts[part], max(archive.string_lengths, default=0)):
        return markup
    row, height, width, stored, letters = -1, 0, 0, 0, 0
    for element in archive.elements(part, "row"):
        row, column = int(float(element.get("r", row + 2))) - 1, -1
        if row >= MOST_ROWS:
            raise ValueError("it has more rows than any sheet can")
        for cell in element:
            if not (address := _ADDRESS.fullmatch(cell.get("r", "").upper())):
                raise ValueError(f"there is no cell {cell.get('r')}")
            column = _column_of(address[1]) if address[1] else column + 1
            if not len(cell):
                continue
            height, width = max(height, row + 1, int(address[2] or 0)), max(width, column + 1)
            stored += 1
            kind, contents = cell.get("t"), {_local(own.tag): own.text for own in cell}
            value = contents.get("v")
            if "f" in contents and not value and not (kind == "str" and "v" in contents):
                markup.uncomputed.append((row, column))
            if kind == "s" and value:
                letters += archive.string_lengths[int(value)]
            if style := digits.get(cell.get("s", "0")):
                markup.digits[row, column] = style
    check_span(height, width, stored, name)
    archive.check(letters, MAX_DECOMPRESSED_BYTES, f"the text of '{title}'")
    return markup


def _is_plain(xml: bytes, longest_string: int) -> bool:
    """A quick search that spares most sheets the walk over their cells.

    Is the sheet surely within the limits, and does each of its formulas have a value?
    """
    columns = _COLUMN_LETTERS.findall(xml)
    if b":c " in xml or xml.count(b"c>") > len(columns) or _FORMULA_WITHOUT_VALUE.search(xml):
        return False  # The first two are cells with a prefix, and cells without an address.
    width = 1 + max((_column_of(own[:4].decode().upper()) for own in set(columns)), default=0)
    height = max(map(int, set(_LONG_ROW_NUMBER.findall(xml))), default=10_000)
    has_little_text = longest_string * len(columns) <= MAX_DECOMPRESSED_BYTES
    return has_little_text and height <= MOST_ROWS and height * width <= MOST_IMPLIED_CELLS


def _ods_markup(archive: _Archive) -> Iterator[tuple[str, _Markup]]:
    """By the title of each sheet. Rows, cells and spaces may each stand for many."""
    markup, row, height, width, stored, letters = _Markup(), 0, 0, 0, 0, 0
    for element in archive.elements(_ODS_CONTENT, "table-row", "table"):
        said = _attributes(element)
        if _local(element.tag) == "table":
            title = said.get("name", "")
            check_span(height, width, stored, f"{archive.file}[{title}]")
            archive.check(letters, MAX_DECOMPRESSED_BYTES, "the text of the workbook")
            yield title, markup
            markup, row, height, width, stored = _Markup(), 0, 0, 0, 0
            continue
        rows, column = abs(int(said.get("number-rows-repeated", 1))), 0
        for cell in element:
            said = _attributes(cell)
            columns = abs(int(said.get("number-columns-repeated", 1)))
            if "value-type" in said or "formula" in said or len(cell):
                text = "".join(cell.itertext())
                spaces = sum(abs(int(_attributes(s).get("c", 1))) for s in cell.findall(".//{*}s"))
                letters += rows * columns * (len(text) + spaces + sum(map(len, said.values())))
                height, width, stored = row + rows, max(width, column + columns), stored + 1
                if said.get("value-type") == "error":
                    markup.errors[row, column] = text
                elif "formula" in said and "value-type" not in said and not len(cell):
                    markup.uncomputed.append((row, column))
            down, across = (
                int(said.get(f"number-{own}-spanned", 1)) for own in ("rows", "columns")
            )
            if down * across > 1:
                markup.merged.append(_Block(range(row, row + down), range(column, column + across)))
            column += columns
        row += rows


def _unmerge(grid: Grid, blocks: Sequence[_Block]) -> Grid:
    """A header over several headers begins their paths, and a value holds for all its cells."""
    header, _ = find_header(grid)
    height, width = len(grid.rows), max(map(len, grid.rows))
    rows = [[*map(trim, row), *[""] * (width - len(row))] for row in grid.rows]
    clipped = (
        _Block(range(height)[own.start : own.stop], range(width)[columns.start : columns.stop])
        for own, columns in blocks
    )
    filled = [b for b in clipped if b.rows and b.columns and rows[b.rows[0]][b.columns[0]]]
    if sum(len(block.rows) * len(block.columns) for block in filled) > height * width:
        raise InputError("merged cells overlap", Place(grid.name))
    while groups := [block for block in filled if _heads_group(block, header, rows)]:
        for block in groups:
            _fill(rows[header], block.columns, rows[header][block.columns[0]])
        levels = zip(rows[header], rows[header + 1], strict=True)
        rows[header : header + 2] = [[""] * width, [".".join(filter(None, own)) for own in levels]]
        header += 1
    for block in (block for block in filled if block.rows[0] > header):
        first = rows[block.rows[0]]
        is_subheading = sum(map(bool, first)) == 1 and len(block.columns) > 1
        named = [column for column in block.columns if rows[header][column]]
        for row in () if is_subheading else block.rows:
            _fill(rows[row], named, first[block.columns[0]])
    return replace(grid, rows=rows)


def _heads_group(block: _Block, header: int, rows: list[list[str]]) -> bool:
    if block.rows != range(header, header + 1) or header + 1 == len(rows):
        return False
    return sum(1 for column in block.columns if rows[header + 1][column]) > 1


def _fill(row: list[str], columns: Sequence[int], value: str) -> None:
    for column in columns:
        row[column] = value
