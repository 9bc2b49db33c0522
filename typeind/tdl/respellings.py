"""The table of respelled names that lies beside an induced grammar."""

from __future__ import annotations

import csv
import io

from typeind.core import Grammar
from typeind.errors import InputError, Place, Source
from typeind.tdl.plan import read_grammar_file

NAMES_FILE = "names.tsv"
NAMES_HEADER = ("kind", "name", "original")


def read_respellings(source: Source) -> dict[tuple[str, str], str] | None:
    """The original of each kind and lower-case name, or None if this is some other table.

    >>> read_respellings(Source("example", "kind\\tname\\toriginal\\nid\\tad_hoc\\tad hoc\\n"))
    {('id', 'ad_hoc'): 'ad hoc'}
    """
    rows = csv.reader(io.StringIO(source.text.removeprefix("\ufeff"), newline=""), delimiter="\t")
    try:
        if tuple(next(rows, ())) != NAMES_HEADER:
            return None
        return {(kind, name.lower()): original for kind, name, original in filter(None, rows)}
    except (ValueError, csv.Error):
        cause = "expected a kind, a name and its original, with tabs between them"
        raise InputError(cause, Place(source.name, rows.line_num)) from None


def respellings_of(grammar: Grammar) -> dict[tuple[str, str], str] | None:
    """By kind and lower-case name; None for a grammar that has no such table beside it."""
    for folder in dict.fromkeys(file.parent for file in grammar.written.files):
        if (path := folder / NAMES_FILE).is_file():
            return read_respellings(read_grammar_file(path, None))
    return None
