"""Compare two grammars, or a grammar with what its own lexicon induces."""

from __future__ import annotations

import csv
import io
from typing import Unpack

from typeind.api.induce import induce
from typeind.api.inputs import (
    Files,
    GrammarOptions,
    as_paths,
    open_grammar,
    paused_collector,
    reject_unknown,
)
from typeind.errors import InputError, Place, UsageError
from typeind.induction.pipeline import Progress
from typeind.induction.result import Induction
from typeind.review.diff.alignment import Operand
from typeind.review.diff.comparison import compare
from typeind.review.diff.findings import Diff
from typeind.tdl.locate import is_grammar
from typeind.tdl.plan import read_grammar_file
from typeind.tfs.grammar import Grammar

__all__ = ["Diff", "diff"]

_NAMES_FILE = "names.tsv"
_NAMES_HEADER = ["kind", "name", "original"]


@paused_collector()
def diff(
    a: Files | Grammar | Induction,
    b: Files | Grammar | Induction | None = None,
    *,
    method: str | None = None,
    progress: Progress = lambda step: None,
    **options: Unpack[GrammarOptions],
) -> Diff:
    """Compare `b` with the reference `a` by meaning.

    Without `b`, compare with what `method` induces from the lexicon of `a`.
    """
    reject_unknown(options, GrammarOptions)
    if b is not None and method is not None:
        raise UsageError("--method is for one grammar; with two, nothing is induced")
    progress("Reading")
    first = _operand(a, options, with_rules=b is not None)
    if b is not None:
        second = _operand(b, options, with_rules=True)
    else:
        second = Operand(induce(first.grammar, method=method, progress=progress).grammar, True)
    progress("Comparing")
    return compare(first, second, lexicon_only=b is None)


def _operand(
    source: Files | Grammar | Induction, options: GrammarOptions, *, with_rules: bool
) -> Operand:
    if isinstance(source, Induction):
        return _with_names(source.grammar, source.files[_NAMES_FILE], _NAMES_FILE)
    if not isinstance(source, Grammar):
        for path in as_paths(source):
            if not is_grammar(path):
                raise UsageError(f"{path} is no grammar; run 'typeind induce' on a lexicon first")
        source = open_grammar(source, options, with_rules=with_rules)
    source.raise_errors()
    for folder in dict.fromkeys(file.parent for file in source.written.files):
        if (path := folder / _NAMES_FILE).is_file():
            return _with_names(source, read_grammar_file(path, None).text, str(path))
    return Operand(source)


def _with_names(grammar: Grammar, table: str, file: str) -> Operand:
    """The table of respellings marks a grammar as induced, unless it is some other table."""
    rows = csv.reader(io.StringIO(table.removeprefix("\ufeff"), newline=""), delimiter="\t")
    respelled = {}
    try:
        if next(rows, None) != _NAMES_HEADER:
            return Operand(grammar)
        for kind, name, original in filter(None, rows):
            respelled[kind, name.lower()] = original
    except (ValueError, csv.Error):
        cause = "expected a kind, a name and its original, with tabs between them"
        raise InputError(cause, Place(file, rows.line_num)) from None
    return Operand(grammar, True, respelled)
