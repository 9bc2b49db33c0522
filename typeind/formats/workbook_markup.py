"""What the XML of a workbook says that python-calamine does not.

That library holds a whole sheet in memory as a rectangle, takes a formula that was never computed
for an empty cell, and knows no number formats. So a sheet is first looked over for these things and
for the limits.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from xml.etree.ElementTree import Element, XMLPullParser, fromstring

from typeind.core import MAX_DECOMPRESSED_BYTES, tracked
from typeind.errors import LimitError, Place
from typeind.formats.archives import unzipped
from typeind.formats.grid import MOST_IMPLIED_CELLS, check_span
from typeind.formats.merged_cells import MergedBlock

MOST_ROWS = 1_048_576
"""As in Excel."""
# These bound the time and the memory that a small packed file can take. They were chosen by
# judgement, far above any lexicon.
MOST_ELEMENTS = 40_000_000
MOST_SETUP_BYTES = 2**24
"""For the styles and the list of sheets, which are parsed whole."""
_DEEPEST = 100

_CHUNK = 2**16
ODS_CONTENT = "content.xml"
_COLUMN_LETTERS = re.compile(rb""" r=["']([A-Za-z]+)""")
_LONG_ROW_NUMBER = re.compile(rb""" r=["'][A-Za-z]*+(\d{5,})""")
_FORMULA_WITHOUT_VALUE = re.compile(rb"<f\b[^<]*+(?:</f>)?+(?!<v>[^<])")
_ADDRESS = re.compile(r"([A-Z]{0,3})(\d*)")


@dataclass
class SheetMarkup:
    """What a sheet's XML says and calamine does not. Cells go by row and column, from 0."""

    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    digits: dict[tuple[int, int], int] = field(default_factory=dict)
    """The width of the numbers that have a format such as `000`."""
    errors: dict[tuple[int, int], str] = field(default_factory=dict)
    merged: list[MergedBlock] = field(default_factory=list)


@cache
def _column_of(letters: str) -> int:
    """The number of a column, counted from 0.

    >>> _column_of("A"), _column_of("AB")
    (0, 27)
    """
    return sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(reversed(letters))) - 1


class WorkbookArchive:
    """The XML parts of a packed workbook, within the limits."""

    def __init__(self, file: str, data: bytes) -> None:
        self.file = file
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            self.check(sum(m.file_size for m in members), MAX_DECOMPRESSED_BYTES, "the workbook")
            self.parts = {member.filename.lower(): unzipped(archive, member) for member in members}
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


def xlsx_markup(archive: WorkbookArchive, title: str) -> SheetMarkup:
    links = {e.get("Id"): e.attrib["Target"] for e in archive.setup("/workbook.xml.rels", "*")}
    sheets = map(_attributes, archive.setup("/workbook.xml", "{*}sheets/*"))
    part = archive.named({sheet["name"]: links[sheet["id"]] for sheet in sheets}[title].lstrip("/"))
    formats = archive.setup("/styles.xml", "{*}numFmts/*")
    codes = {own.get("numFmtId"): own.get("formatCode", "") for own in formats}
    styles = (
        codes.get(e.get("numFmtId"), "") for e in archive.setup("/styles.xml", "{*}cellXfs/*")
    )
    digits = {str(n): len(code) for n, code in enumerate(styles) if code and not code.strip("0")}
    markup, name = SheetMarkup(), f"{archive.file}[{title}]"
    if not digits and _is_plain(archive.parts[part], max(archive.string_lengths, default=0)):
        return markup
    row, height, width, stored, letters = -1, 0, 0, 0, 0
    for element in tracked(archive.elements(part, "row"), "rows looked over"):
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


def ods_markup(archive: WorkbookArchive) -> Iterator[tuple[str, SheetMarkup]]:
    """By the title of each sheet. Rows, cells and spaces may each stand for many."""
    markup, row, height, width, stored, letters = SheetMarkup(), 0, 0, 0, 0, 0
    for element in tracked(archive.elements(ODS_CONTENT, "table-row", "table"), "rows looked over"):
        said = _attributes(element)
        if _local(element.tag) == "table":
            title = said.get("name", "")
            check_span(height, width, stored, f"{archive.file}[{title}]")
            archive.check(letters, MAX_DECOMPRESSED_BYTES, "the text of the workbook")
            yield title, markup
            markup, row, height, width, stored = SheetMarkup(), 0, 0, 0, 0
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
                markup.merged.append(
                    MergedBlock(range(row, row + down), range(column, column + across))
                )
            column += columns
        row += rows
