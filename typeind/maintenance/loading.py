"""Loading a grammar for lint and refactor, which can do without a file of rules."""

from __future__ import annotations

from typeind.core import Files, Grammar, as_paths
from typeind.errors import Problem
from typeind.tdl import GrammarOptions, read_grammar


def open_leniently(files: Files, options: GrammarOptions) -> Grammar:
    """The grammar with its errors still in it, of which a missing file of rules is none."""
    encoding, settings = options.get("encoding"), options.get("settings")
    paths = as_paths(files)
    return Grammar(read_grammar(paths, encoding=encoding, settings=settings, may_lack_rules=True))


def load_leniently(files: Files, options: GrammarOptions) -> Grammar:
    grammar = open_leniently(files, options)
    grammar.raise_errors()
    return grammar


def missing_files(grammar: Grammar) -> list[Problem]:
    return [
        Problem(f"{file} is missing, so its rules are not taken into account", place, "warning")
        for file, place in grammar.written.missing
    ]
