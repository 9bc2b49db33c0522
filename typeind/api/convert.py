"""Any lexicon or grammar to a flat lexicon or a context."""

from __future__ import annotations

import gzip
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Unpack

from typeind.api.inputs import FileName, Input, InputOptions, paused_collector, read
from typeind.api.output import write_file
from typeind.avm.lexicon import Lexicon
from typeind.errors import InputError, Place, Problem, UsageError
from typeind.formats.names import chosen_format, format_of
from typeind.formats.writers import WRITERS

_GZIP_LEVEL = 6  # Python's default of 9 is several times slower, for files barely smaller.


@dataclass(frozen=True)
class Conversion:
    format: str
    entries: int
    warnings: tuple[Problem, ...]
    """Remarks on the input, and on what the format could not hold."""
    content: bytes = field(repr=False)


@paused_collector()
def convert(
    source: Input,
    output: FileName | None = None,
    *,
    to: str | None = None,
    force: bool = False,
    progress: Callable[[str], None] = lambda step: None,
    **options: Unpack[InputOptions],
) -> Conversion:
    """Write a lexicon, or the expanded entries of a grammar, to the file `output`.

    Its ending picks the format, unless `to` names one. Without `output`, nothing is written and
    the result's `content` is all there is.
    """
    path = None if output is None else Path(output)
    format_ = _output_format(path, to)
    progress("Reading")
    given = read(source, options)
    lexicon = given.lexicon
    if not lexicon.entries:
        raise InputError("there are no lexical entries to convert")
    progress("Writing")
    text, notes = WRITERS[format_](lexicon, given.grammar)
    content = text.encode()
    if path and path.suffix.lower() == ".gz":
        content = gzip.compress(content, _GZIP_LEVEL, mtime=0)
    if path:
        write_file(path, content, inputs=given.files, force=force)
    place = Place(str(path)) if path else None
    remarks = (Problem(note, place, "note") for note in (*notes, *_uncomposed(lexicon)))
    return Conversion(format_, len(lexicon.entries), (*lexicon.warnings, *remarks), content)


def _output_format(path: Path | None, to: str | None) -> str:
    if to is not None:
        return chosen_format("--to", to, WRITERS)
    named = format_of(path) if path else None
    if named is None or named not in WRITERS:
        cause = f"{named} is only read" if named else "cannot tell which format to write"
        raise UsageError(f"{cause}; name one with --to or the ending: {', '.join(WRITERS)}")
    return named


def _uncomposed(lexicon: Lexicon) -> Iterator[str]:
    """A grammar keeps its strings as they are, but lexicon files are read in NFC."""
    entries = lexicon.entries
    if ids := [e.id for e in entries if not unicodedata.is_normalized("NFC", " ".join(e.strings))]:
        yield (
            "strings that are not in Unicode's composed form (NFC) are written as they are, but "
            f"typeind composes them on reading; the first is in '{ids[0]}'"
        )
