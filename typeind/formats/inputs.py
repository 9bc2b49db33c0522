"""What every function takes: files, or what was read from them before."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from typeind.core import (
    Files,
    Grammar,
    Lexicon,
    as_paths,
    check_depth,
    grammar_of,
    paused_collector,
    public,
    reporting_unreadable,
)
from typeind.errors import UsageError
from typeind.formats.avm import existing_path
from typeind.formats.options import ReadOptions
from typeind.formats.registry import is_paralex, read_files
from typeind.tdl import GrammarOptions, is_grammar, open_grammar

Input = Files | Lexicon | Grammar


class InputOptions(GrammarOptions, total=False):
    format: str | None
    sheet: str | None
    min_count: int | None
    verb: str | None
    orth: str | None
    id_column: str | None
    strings: Sequence[str]
    atoms: Sequence[str]
    ignore: Sequence[str]


@dataclass(frozen=True)
class Read:
    lexicon: Lexicon
    grammar: Grammar | None
    """The grammar that the lexicon was expanded from, if any; its labels are then types."""
    files: Sequence[Path]


@public(InputOptions)
def read_lexicon(source: Input, **options: Unpack[InputOptions]) -> Lexicon:
    """The entries of lexicon files, or the expanded entries of a grammar."""
    return read(source, options).lexicon


def reading_options(options: InputOptions) -> ReadOptions:
    strings, atoms, ignore = (
        (names,) if isinstance(names, str) else tuple(names)
        for names in (
            options.get("strings", ()),
            options.get("atoms", ()),
            options.get("ignore", ()),
        )
    )
    return ReadOptions(
        encoding=options.get("encoding"),
        id_column=options.get("id_column"),
        strings=strings,
        atoms=atoms,
        ignore=ignore,
        min_count=options.get("min_count"),
        verb=options.get("verb"),
        sheet=options.get("sheet"),
    )


@paused_collector()
@reporting_unreadable()
def read(source: Input, options: InputOptions) -> Read:
    reading, format_ = reading_options(options), options.get("format")
    if isinstance(source, Lexicon):
        result = Read(source, grammar_of(source), ())
    elif isinstance(source, Grammar):
        result = Read(source.lexicon, source, source.written.files)
    elif any(map(names_grammar, paths := as_paths(source))) and format_ is None:
        if not all(map(names_grammar, paths)):
            raise UsageError("a grammar and a flat lexicon cannot be read together")
        if reading != ReadOptions(reading.encoding):
            raise UsageError(
                "`id_column`, `strings`, `atoms`, `ignore`, `sheet`, `min_count` and `verb` "
                "are not for grammars"
            )
        grammar = open_grammar(paths, options, with_rules=False)
        result = Read(grammar.lexicon, grammar, grammar.written.files)
    else:
        lexicon, files = read_files(paths, reading, format_)
        result = Read(lexicon, None, files)
    check_depth(result.lexicon)
    if orth := options.get("orth"):
        path = existing_path(result.lexicon, orth, "orth")
        result = replace(result, lexicon=replace(result.lexicon, orth=path))
    return result


def names_grammar(path: Path) -> bool:
    return is_grammar(path) and not is_paralex(path)
