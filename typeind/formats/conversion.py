"""Any lexicon or grammar to a flat lexicon or a context; a TDL lexicon to a sheet and back."""

from __future__ import annotations

import gzip
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Unpack

from typeind.core import (
    NOTHING_LEFT_OUT,
    FileName,
    Grammar,
    LeftOut,
    Lexicon,
    Progress,
    Reading,
    as_path,
    as_paths,
    ignore_progress,
    public,
    refuse,
    sound_part,
    write_file,
)
from typeind.errors import InputError, Place, Problem, UsageError
from typeind.formats.dictionaries import OTHER_FIELDS
from typeind.formats.entry_sheet import sheet_to_tdl, write_entry_sheet
from typeind.formats.input_file import InputFile
from typeind.formats.inputs import (
    Input,
    InputOptions,
    names_files,
    names_grammar,
    read,
    reading_options,
)
from typeind.formats.options import ReadOptions, Written
from typeind.formats.registry import FORMATS, chosen_format, ending_of, format_of
from typeind.formats.table_writer import TABLE_FORMATS
from typeind.formats.untyping import constant_atoms, flat_lexemes, head_atoms, untyped
from typeind.tdl import GrammarLike, open_grammar, read_grammar, respellings_of

_GZIP_LEVEL = 6  # Python's default of 9 is several times slower, for files barely smaller.
_TDL, _READING = "tdl", "reading"
_NO_FORMS = (
    "this has stems and classes, but not the forms, which the grammar's rules make; "
    "'typeind induce' with `export='sheet'` writes a table of those"
)
_DICTIONARIES = ("toolbox", "lift")
_READ_ONLY_WORKBOOKS = (".xls", ".ods")


@dataclass(frozen=True)
class Conversion:
    """What `convert` wrote: the name of the format, the number of entries, and the bytes."""

    format: str
    entries: int
    warnings: tuple[Problem, ...]
    """Remarks on the input, and on what the format could not hold."""
    content: bytes = field(repr=False)
    reading: Reading = field(repr=False, compare=False)
    """What each column or field of the input was taken for."""
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""


class _Converted(NamedTuple):
    written: Written
    entries: int
    warnings: Sequence[Problem]
    inputs: Sequence[Path]
    reading: Reading = Reading()
    left_out: LeftOut = NOTHING_LEFT_OUT


@public(InputOptions)
def convert(
    source: Input,
    output: FileName | None = None,
    *,
    to: str | None = None,
    compact: bool = False,
    grammar: GrammarLike | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Conversion:
    """Write a lexicon, or the expanded entries of a grammar, in another format.

    Args:
        source: As for `read_lexicon`. With `grammar`, a sheet that `compact` wrote.
        output: The file to write. Without one, the result's `content` is all there is.
        to: The format to write; by default the one that the ending of `output` stands for.
        compact: Write a grammar's entries unexpanded, as a sheet to edit.
        grammar: Check the sheet against this grammar, and write it as TDL.
        force: Replace `output` if it has other content.
        progress: Is called with the name of each step as it begins.
        **options: How to read the source; see `read_lexicon`.

    Raises:
        InputError: If the source is malformed, or a sheet does not fit its grammar.
        OutputError: If the format cannot hold an entry, or `output` may not be replaced.
    """
    path = None if output is None else as_path(output)
    format_ = _output_format(path, to)
    if compact and format_ not in TABLE_FORMATS:
        raise UsageError(f"`compact` writes a sheet: {', '.join(TABLE_FORMATS)}")
    if format_ == _TDL and grammar is None:
        raise UsageError(
            "TDL entries need types: run 'typeind induce' to make a new grammar from a lexicon, "
            "or give `grammar` if the input is a sheet of that grammar's entries"
        )
    if format_ != _TDL and grammar is not None:
        raise UsageError("`grammar` turns a sheet into TDL, so the output must be a .tdl file")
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
    warnings = (*converted.warnings, *remarks)
    return Conversion(
        format_,
        converted.entries,
        warnings,
        content,
        converted.reading,
        left_out=converted.left_out,
    )


def _output_format(path: Path | None, to: str | None) -> str:
    known = [*(name for name, format_ in FORMATS.items() if format_.write), _TDL]
    if to is not None:
        return chosen_format("`to`", to, known)
    named = path and (_TDL if ending_of(path) == ".tdl" else format_of(path))
    if path and ending_of(path) in _READ_ONLY_WORKBOOKS:
        named = ending_of(path)
    if named is None or named not in known:
        cause = f"{named} is only read" if named else "cannot tell which format to write"
        raise UsageError(f"{cause}; name one with `to` or the ending: {', '.join(known)}")
    return named


def _from_lexicon(
    source: Input, format_: str, options: InputOptions, progress: Progress, *, compact: bool
) -> _Converted:
    # A saved reading is the one that the other commands make.
    given = read(source, options if format_ == _READING else _with_every_field(source, options))
    lexicon = given.lexicon
    if not lexicon.entries:
        raise InputError("there are no lexical entries to convert")
    progress("Writing")
    grammar, write = given.grammar, FORMATS[format_].write
    if compact or not write:
        if not grammar:
            raise UsageError("`compact` is for grammars, whose entries have types")
        text, notes = write_entry_sheet(grammar, lexicon, format_)
    elif grammar and grammar.lemma:
        text, notes = write(flat_lexemes(lexicon, grammar))
        notes = (*notes, _NO_FORMS)
    elif grammar and not FORMATS[format_].writes_types:
        constants = set() if respellings_of(grammar, source) is None else constant_atoms(grammar)
        heads = head_atoms(lexicon, grammar) | {atom: atom for atom in constants}
        text, notes = write(untyped(lexicon, grammar, heads, constants=constants))
    else:
        text, notes = write(lexicon)
    written = Written(text, (*notes, *_uncomposed(lexicon)))
    return _Converted(
        written,
        len(lexicon.entries),
        lexicon.warnings,
        given.files,
        lexicon.reading,
        given.left_out,
    )


def _with_every_field(source: Input, options: InputOptions) -> InputOptions:
    """The fields of a dictionary that induction has no use for are kept as text."""
    paths = as_paths(source) if names_files(source) else []
    if paths and all(_is_dictionary(path, options) for path in paths):
        return options | {"strings": (*options.get("strings", ()), OTHER_FIELDS)}
    return options


def _is_dictionary(path: Path, options: InputOptions) -> bool:
    format_ = options.get("format") or format_of(path)
    # Other endings leave it to the content, but a pipe can be read only once.
    if format_ is None and not names_grammar(path) and (path.is_file() or path.is_dir()):
        format_ = InputFile(path, ReadOptions(options.get("encoding")), None).format.name
    return str(format_).lower() in _DICTIONARIES


def _from_sheet(source: Input, grammar: GrammarLike, options: InputOptions) -> _Converted:
    reading = reading_options(options)
    paths = as_paths(source) if names_files(source) else []
    format_ = options.get("format") or (format_of(paths[0]) if paths else None)
    if len(paths) != 1 or (format_ or "").lower() not in TABLE_FORMATS:
        raise UsageError(f"`grammar` takes one sheet as the input: {', '.join(TABLE_FORMATS)}")
    if reading != ReadOptions(reading.encoding, sheet=reading.sheet) or options.get("orth"):
        raise UsageError("with `grammar`, the headers alone say how a sheet is read")
    file = InputFile(paths[0], reading, format_)
    refuse({"sheet": reading.sheet and not file.is_workbook}, "is for workbooks (.xlsx)")
    grid = file.grid
    left_out = NOTHING_LEFT_OUT
    if not names_files(grammar):
        # The encoding is then the sheet's alone.
        loaded = open_grammar(grammar, {"settings": options.get("settings", {})})
        types, left_out = loaded.written, loaded.left_out
    else:
        types = read_grammar(
            as_paths(grammar),
            encoding=reading.encoding,
            settings=options.get("settings"),
            with_rules=False,
        )
    # The sheet takes the place of the grammar's own entries.
    sound = sound_part(Grammar(replace(types, entries={})), options.get("on_errors"))
    tdl, entries, warnings = sheet_to_tdl(grid, sound.written)
    notes = ("the TDL is in UTF-8",) if reading.encoding and not tdl.isascii() else ()
    return _Converted(
        Written(tdl, notes),
        entries,
        warnings,
        [*paths, *types.files],
        left_out=left_out | sound.left_out,
    )


def _uncomposed(lexicon: Lexicon) -> Iterator[str]:
    """A grammar keeps its strings as they are, but lexicon files are read in NFC."""
    entries = lexicon.entries
    if ids := [e.id for e in entries if not unicodedata.is_normalized("NFC", " ".join(e.strings))]:
        yield (
            "strings that are not in Unicode's composed form (NFC) are written as they are, but "
            f"typeind composes them on reading; the first is in '{ids[0]}'"
        )
