"""A grammar's entries as they are written, a row for each: the id, the type, and what it states."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from typeind.core import Description, Grammar, Path, Writer, quote, trim
from typeind.formats.grid import Column
from typeind.formats.headers import ID
from typeind.formats.notation import Notation
from typeind.formats.rows import Cell, Cutter, is_formula
from typeind.formats.table_writer import SEPARATORS, write_columns
from typeind.formats.written import Written

TYPE = ("TYPE",)
STRING_MARK, WORDS_MARK = "string", "words"
"""In brackets after a header: the cells are one string, or a list of strings, without quotes."""

_ONLY_STRINGS = re.compile(r"< (?:\0, )*\0 >")

_Filled = tuple[Cell, Sequence[str]]


def write_entry_sheet(grammar: Grammar, format_: str) -> Written:
    entries = list(grammar.written.entries.values())
    notation = Notation(grammar.lexicon, Writer(grammar.settings.lists))
    cutter = Cutter(notation, reserved=(*ID, *TYPE), keeps_bare_paths=True)
    bodies: dict[int, Description] = {id(entry.description): entry.description for entry in entries}
    cut = {key: cutter.cut(body) for key, body in bodies.items()}
    filled: dict[Path, dict[int, _Filled]] = {(): {}}
    for row, entry in enumerate(entries):
        for path, cell in cut[id(entry.description)].items():
            filled.setdefault(path, {})[row] = cell, entry.strings
    columns = [Column(0, "id", [entry.name for entry in entries])]
    for path in sorted(filled, key=lambda path: (bool(path), -len(filled[path]))):
        mark = _mark(filled[path].values())
        header = (".".join(path) or "type") + (f" ({mark})" if mark else "")
        own = filled[path]
        cells = [_text(mark, *own[row]) if row in own else "" for row in range(len(entries))]
        columns.append(Column(0, header, cells))
    if format_ in SEPARATORS:
        columns = [Column(0, _inert(c.header), list(map(_inert, c.cells))) for c in columns]
    notes = (
        ["the comments and docstrings of the lexicon are left out"] if _has_remarks(grammar) else []
    )
    content = write_columns(columns, format_)
    if isinstance(content, str) and not content.isascii():
        # The mark tells spreadsheets the encoding, and overrules one given for the grammar.
        content = "\ufeff" + content
    return Written(content, tuple(notes))


def _has_remarks(grammar: Grammar) -> bool:
    entries = grammar.written.entries.values()
    texts = (source.text for source in {entry.source for entry in entries})
    return any(";" in text or "#|" in text or '"""' in text for text in texts)


def _mark(cells: Iterable[_Filled]) -> str:
    forms = {"\0".join(cell.layout.pieces) for cell, _ in cells}
    if forms == {"\0"}:
        return STRING_MARK
    return WORDS_MARK if forms and all(map(_ONLY_STRINGS.fullmatch, forms)) else ""


def _text(mark: str, cell: Cell, strings: Sequence[str]) -> str:
    """Strings lose their quotes where the reader gives them back."""
    texts = [strings[slot] for slot in cell.layout.slots]
    plain, tdl = " ".join(texts), cell.layout.fill(strings)
    return plain if mark and plain and plain == trim(plain) and as_tdl(plain, mark) == tdl else tdl


def is_tdl(cell: str, mark: str) -> bool:
    """Under a mark, a cell is still TDL if it begins as such a value does in TDL."""
    return not mark or cell.startswith("<" if mark == WORDS_MARK else ('"', "^"))


def as_tdl(cell: str, mark: str) -> str:
    """The value that a cell stands for.

    >>> print(as_tdl("ad hoc", WORDS_MARK), as_tdl("ad hoc", STRING_MARK))
    < "ad", "hoc" > "ad hoc"
    """
    if is_tdl(cell, mark):
        return cell
    return quote(cell) if mark == STRING_MARK else f"< {', '.join(map(quote, cell.split()))} >"


def _inert(cell: str) -> str:
    """A space keeps a spreadsheet from computing the cell, and is dropped on reading."""
    return f" {cell}" if is_formula(cell) else cell
