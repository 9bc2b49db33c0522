"""Any lexicon or grammar to a flat lexicon or a context; a TDL lexicon to a sheet and back."""

from __future__ import annotations

import gzip
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, Unpack

from typeind.core import (
    FileName,
    Files,
    Grammar,
    Lexicon,
    Progress,
    as_paths,
    ignore_progress,
    public,
    write_file,
)
from typeind.errors import InputError, Place, Problem, UsageError
from typeind.formats.entry_sheet import write_entry_sheet
from typeind.formats.entry_sheet_reader import sheet_to_tdl
from typeind.formats.inputs import Input, InputOptions, read, reading_options
from typeind.formats.names import chosen_format, ending_of, format_of
from typeind.formats.options import ReadOptions
from typeind.formats.registry import InputFile
from typeind.formats.table_writer import TABLE_FORMATS
from typeind.formats.writers import WRITERS
from typeind.formats.written import Written
from typeind.tdl import read_grammar

_GZIP_LEVEL = 6  # Python's default of 9 is several times slower, for files barely smaller.
_TDL = "tdl"


@dataclass(frozen=True)
class Conversion:
    format: str
    entries: int
    warnings: tuple[Problem, ...]
    """Remarks on the input, and on what the format could not hold."""
    content: bytes = field(repr=False)


class _Converted(NamedTuple):
    written: Written
    entries: int
    warnings: Sequence[Problem]
    inputs: Sequence[Path]


@public(InputOptions)
def convert(
    source: Input,
    output: FileName | None = None,
    *,
    to: str | None = None,
    compact: bool = False,
    grammar: Files | Grammar | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Conversion:
    """Write a lexicon, or the expanded entries of a grammar, to the file `output`.

    Its ending picks the format, unless `to` names one. Without `output`, the result's `content`
    is all there is. `compact` writes a grammar's entries unexpanded, as a sheet to edit; with
    `grammar`, `source` is such a sheet, and is checked and written as TDL.
    """
    path = None if output is None else Path(output)
    format_ = _output_format(path, to)
    if compact and format_ not in TABLE_FORMATS:
        raise UsageError(f"`compact` writes a sheet: {', '.join(TABLE_FORMATS)}")
    if (format_ == _TDL) != (grammar is not None):
        raise UsageError(
            "`grammar` and TDL as the output go together; 'typeind induce' makes a new grammar"
        )
    progress("Reading")
    if grammar is None:
        converted = _from_lexicon(source, format_, options, progress, compact=compact)
    else:
        converted = _from_sheet(source, grammar, options)
    text, notes = converted.written
    content = text.encode() if isinstance(text, str) else text
    if path and path.suffix.lower() == ".gz":
        content = gzip.compress(content, _GZIP_LEVEL, mtime=0)
    if path:
        write_file(path, content, inputs=converted.inputs, force=force)
    remarks = (Problem(note, Place(str(path)) if path else None, "note") for note in notes)
    return Conversion(format_, converted.entries, (*converted.warnings, *remarks), content)


def _output_format(path: Path | None, to: str | None) -> str:
    known = [*WRITERS, _TDL]
    if to is not None:
        return chosen_format("`to`", to, known)
    named = path and (_TDL if ending_of(path) == ".tdl" else format_of(path))
    if named is None or named not in known:
        cause = f"{named} is only read" if named else "cannot tell which format to write"
        raise UsageError(f"{cause}; name one with `to` or the ending: {', '.join(known)}")
    return named


def _from_lexicon(
    source: Input,
    format_: str,
    options: InputOptions,
    progress: Callable[[str], None],
    *,
    compact: bool,
) -> _Converted:
    given = read(source, options)
    lexicon = given.lexicon
    if not lexicon.entries:
        raise InputError("there are no lexical entries to convert")
    progress("Writing")
    if not compact:
        text, notes = WRITERS[format_](lexicon, given.grammar)
    elif given.grammar:
        text, notes = write_entry_sheet(given.grammar, format_)
    else:
        raise UsageError("`compact` is for grammars, whose entries have types")
    written = Written(text, (*notes, *_uncomposed(lexicon)))
    return _Converted(written, len(lexicon.entries), lexicon.warnings, given.files)


def _from_sheet(source: Input, grammar: Files | Grammar, options: InputOptions) -> _Converted:
    reading = reading_options(options)
    paths = [] if isinstance(source, Lexicon | Grammar) else as_paths(source)
    format_ = options.get("format") or (format_of(paths[0]) if paths else None)
    if len(paths) != 1 or (format_ or "").lower() not in TABLE_FORMATS:
        raise UsageError(f"`grammar` takes one sheet as the input: {', '.join(TABLE_FORMATS)}")
    if reading != ReadOptions(reading.encoding, sheet=reading.sheet) or options.get("orth"):
        raise UsageError("with `grammar`, the headers alone say how a sheet is read")
    grid = InputFile(paths[0], reading, format_).grid
    if isinstance(grammar, Grammar):
        types = grammar.written
    else:
        types = read_grammar(
            as_paths(grammar),
            encoding=reading.encoding,
            settings=options.get("settings"),
            with_rules=False,
        )
    tdl, entries, warnings = sheet_to_tdl(grid, types)
    notes = ("the TDL is in UTF-8",) if reading.encoding and not tdl.isascii() else ()
    return _Converted(Written(tdl, notes), entries, warnings, [*paths, *types.files])


def _uncomposed(lexicon: Lexicon) -> Iterator[str]:
    """A grammar keeps its strings as they are, but lexicon files are read in NFC."""
    entries = lexicon.entries
    if ids := [e.id for e in entries if not unicodedata.is_normalized("NFC", " ".join(e.strings))]:
        yield (
            "strings that are not in Unicode's composed form (NFC) are written as they are, but "
            f"typeind composes them on reading; the first is in '{ids[0]}'"
        )
