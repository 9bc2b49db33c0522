"""The original names of a grammar that `induce` wrote."""

from __future__ import annotations

from typeind.core.grammar import Grammar
from typeind.errors import Source
from typeind.induction.result import Induction
from typeind.tdl.plan import read_grammar_file
from typeind.tdl.respellings import NAMES_FILE, read_respellings


def respellings_of(source: Grammar | Induction) -> dict[tuple[str, str], str] | None:
    """By kind and lower-case name; None for a grammar that has no such table beside it."""
    if isinstance(source, Induction):
        return read_respellings(Source(NAMES_FILE, source.files[NAMES_FILE]))
    for folder in dict.fromkeys(file.parent for file in source.written.files):
        if (path := folder / NAMES_FILE).is_file():
            return read_respellings(read_grammar_file(path, None))
    return None
