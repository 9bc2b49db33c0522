"""The table of respelled names, and other tab-separated files beside an induced grammar."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Sequence

from typeind.core import Grammar
from typeind.errors import InputError, Place, Source
from typeind.tdl.plan import read_grammar_file

NAMES_FILE = "names.tsv"
_NAMES_HEADER = ("kind", "name", "original")
_QUOTED_STARTS = tuple("=@+-\t\r\\")
"""A cell that starts so gets a backslash before it, or a spreadsheet could compute it."""


def write_respellings(changes: Iterable[tuple[str, str, str]]) -> str:
    """The text of `names.tsv`."""
    return tab_separated([_NAMES_HEADER, *changes])


def tab_separated(rows: Iterable[Sequence[str]]) -> str:
    """A table in which no spreadsheet computes anything."""

    def cell(text: str) -> str:
        text = "\\" * text.startswith(_QUOTED_STARTS) + text
        # The csv module of Python 3.11 leaves a carriage return unquoted.
        return '"' + text.replace('"', '""') + '"' if re.search('["\t\r\n]', text) else text

    return "".join("\t".join(map(cell, row)) + "\n" for row in rows)


def read_respellings(source: Source) -> dict[tuple[str, str], str] | None:
    """The original of each kind and lower-case name, or None if this is some other table.

    >>> read_respellings(Source("example", "kind\\tname\\toriginal\\nid\\tad_hoc\\tad hoc\\n"))
    {('id', 'ad_hoc'): 'ad hoc'}
    """
    rows = read_tab_separated(source, _NAMES_HEADER)
    return None if rows is None else {(kind, name.lower()): own for kind, name, own in rows}


def read_tab_separated(source: Source, header: Sequence[str]) -> list[list[str]] | None:
    """The rows that `tab_separated` wrote below this header; None if the header is another."""
    rows = csv.reader(io.StringIO(source.text, newline=""), delimiter="\t")
    try:
        if next(rows, []) != list(header):
            return None
        return [
            [_unquoted(cell) for cell, _ in zip(row, header, strict=True)] for row in rows if row
        ]
    except (ValueError, csv.Error):
        cause = f"expected the columns {', '.join(header)}, with tabs between them"
        raise InputError(cause, Place(source.name, rows.line_num)) from None


def respellings_of(grammar: Grammar, source: object = None) -> dict[tuple[str, str], str] | None:
    """By kind and lower-case name; None for a grammar that has no such table beside it."""
    table = file_beside(grammar, NAMES_FILE, source)
    return read_respellings(table) if table else None


def file_beside(grammar: Grammar, name: str, source: object = None) -> Source | None:
    """If the grammar's `source` is an `Induction`, the file is among that result's files."""
    if text := getattr(source, "files", {}).get(name):
        return Source(name, text)
    for folder in dict.fromkeys(file.parent for file in grammar.written.files):
        if (path := folder / name).is_file():
            return read_grammar_file(path, None)
    return None


def _unquoted(cell: str) -> str:
    return cell[1:] if cell[:1] == "\\" and cell[1:].startswith(_QUOTED_STARTS) else cell
