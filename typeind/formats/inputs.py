"""What every function takes: files, or what was read from them before."""

from __future__ import annotations

import gc
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TypedDict, Unpack

from typeind.core.depth import check_depth
from typeind.core.grammar import Grammar
from typeind.core.lexicon import Lexicon
from typeind.core.text import STANDARD_STREAM
from typeind.errors import InputError, UsageError
from typeind.formats.avm import existing_path
from typeind.formats.options import ReadOptions
from typeind.formats.registry import is_paralex, read_files
from typeind.tdl.loader import read_grammar
from typeind.tdl.locating import is_grammar
from typeind.tdl.plan import reporting_unreadable

FileName = str | PathLike[str]
Files = FileName | Sequence[FileName]
Input = Files | Lexicon | Grammar


class GrammarOptions(TypedDict, total=False):
    encoding: str | None
    settings: Mapping[str, str]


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


@contextmanager
def paused_collector() -> Iterator[None]:
    """With millions of small objects and few cycles, collecting takes a third of the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


@reporting_unreadable()
def as_paths(files: Files) -> list[Path]:
    paths = [Path(files)] if isinstance(files, str | PathLike) else list(map(Path, files))
    if not paths:
        raise UsageError("name at least one input")
    if paths.count(STANDARD_STREAM) > 1:
        raise UsageError("standard input (-) can be read only once")
    for path in paths:
        if path != STANDARD_STREAM and not path.exists():
            raise InputError(f"there is no file or folder {path}")
    return paths


@paused_collector()
def open_grammar(files: Files, options: GrammarOptions, *, with_rules: bool) -> Grammar:
    """The grammar with its errors still in it."""
    encoding, settings = options.get("encoding"), options.get("settings")
    paths = as_paths(files)
    if STANDARD_STREAM in paths:
        raise UsageError("a grammar cannot come from standard input; name its file or folder")
    return Grammar(read_grammar(paths, encoding=encoding, settings=settings, with_rules=with_rules))


def load_grammar(
    grammar: Files, *, with_rules: bool = True, **options: Unpack[GrammarOptions]
) -> Grammar:
    """Load and expand an LKB script, an ACE `config.tdl`, TDL files, or a folder with one of these.

    Raises `InputError` with every error that the grammar has.
    """
    reject_unknown(options, GrammarOptions)
    loaded = open_grammar(grammar, options, with_rules=with_rules)
    loaded.raise_errors()
    return loaded


def read_lexicon(source: Input, **options: Unpack[InputOptions]) -> Lexicon:
    """The entries of lexicon files, or the expanded entries of a grammar."""
    return read(source, options).lexicon


def reading_options(options: InputOptions) -> ReadOptions:
    reject_unknown(options, InputOptions)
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
        result = Read(source, None, ())
    elif isinstance(source, Grammar):
        result = Read(source.lexicon, source, source.written.files)
    elif any(map(names_grammar, paths := as_paths(source))) and format_ is None:
        if not all(map(names_grammar, paths)):
            raise UsageError("a grammar and a flat lexicon cannot be read together")
        if reading != ReadOptions(reading.encoding):
            raise UsageError(
                "--id, --strings, --atoms, --ignore, --sheet, --min-count and --verb "
                "are not for grammars"
            )
        grammar = open_grammar(paths, options, with_rules=False)
        result = Read(grammar.lexicon, grammar, grammar.written.files)
    else:
        lexicon, files = read_files(paths, reading, format_)
        result = Read(lexicon, None, files)
    check_depth(result.lexicon)
    if orth := options.get("orth"):
        path = existing_path(result.lexicon, orth, "--orth")
        result = replace(result, lexicon=replace(result.lexicon, orth=path))
    return result


def names_grammar(path: Path) -> bool:
    return is_grammar(path) and not is_paralex(path)


def reject_unknown(options: Mapping[str, object], allowed: type) -> None:
    for name in sorted(options.keys() - allowed.__annotations__.keys()):
        raise TypeError(f"unexpected keyword argument '{name}'")
