"""What typeind reads and one of the engines does not. Each kind is reported once.

All of it was found by running LKB-FOS, the classic LKB and ACE 0.9.30.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import pairwise

from typeind.core import Default, Definition, WrittenGrammar, terms_of
from typeind.errors import Place, Problem
from typeind.tdl.scanner import TDL_SCANNER, aligned, comments

_STATUS_CLAUSE = re.compile(r",\s*status\s*:", re.I)


def refusals(written: WrittenGrammar, *, is_named: bool) -> Iterator[Problem]:
    """What ACE refuses is an error if the user has named its configuration."""
    if written.engine is None:
        return
    definitions = written.definitions
    is_for_ace = written.engine == "ace"
    for what, places in (
        ("defaults", _defaults(definitions)),
        ("a 'status:' clause", _status_clauses(definitions) if is_for_ace else iter(())),
    ):
        if place := next(places, None):
            message = f"ACE cannot read {what}"
            yield Problem(message, place, "error" if is_for_ace and is_named else "warning")
    for message, places in (
        ("LKB-FOS cannot read a string after a single quote", _quoted_symbols(definitions)),
        ("ACE starts a block comment at this '#|', even after ';'", _openers(definitions)),
        (
            "ACE cannot read two definitions on one line",
            _shared_lines(definitions) if is_for_ace else iter(()),
        ),
    ):
        if place := next(places, None):
            yield Problem(message, place, "warning")


def _defaults(definitions: list[Definition]) -> Iterator[Place]:
    for own in {id(own.description): own for own in definitions if "/" in own.text}.values():
        if any(isinstance(term, Default) for term in terms_of(own.description)):
            yield own.place


def _status_clauses(definitions: list[Definition]) -> Iterator[Place]:
    for own in definitions:
        if _STATUS_CLAUSE.search(own.text) and _STATUS_CLAUSE.search(
            aligned(own.text, TDL_SCANNER)
        ):
            yield own.place


def _quoted_symbols(definitions: list[Definition]) -> Iterator[Place]:
    for own in definitions:
        if own.strings and "'" in own.text:
            pieces = TDL_SCANNER.finditer(own.source.text, own.start, own.end)
            yield from (own.source.place(piece.start()) for piece in pieces if piece[0][0] == "'")


def _openers(definitions: list[Definition]) -> Iterator[Place]:
    """Those in a line comment that the line does not close."""
    for source in dict.fromkeys(own.source for own in definitions):
        if "#|" in source.text:
            for piece in comments(source.text, TDL_SCANNER):
                if piece[0][0] == ";" and piece[0].count("#|") > piece[0].count("|#"):
                    yield source.place(piece.start() + piece[0].index("#|"))


def _shared_lines(definitions: list[Definition]) -> Iterator[Place]:
    for first, second in pairwise(definitions):
        if first.source is second.source and first.end == second.start:
            text = first.text
            if not text.rstrip(" \t").endswith("\n") and text.rstrip().endswith("."):
                yield second.place
