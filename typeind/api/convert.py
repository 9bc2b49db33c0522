"""Any lexicon or grammar to a flat lexicon or a context."""

from __future__ import annotations

import gzip
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from typeind.api.inputs import FileName, Input, InputOptions, paused_collector, read
from typeind.api.output import write_file
from typeind.avm.lexicon import Lexicon
from typeind.errors import InputError, Place, Problem
from typeind.formats.registry import format_of
from typeind.formats.writers import WRITERS

_GZIP_LEVEL = 6  # Python's default of 9 is several times slower, for files barely smaller.


@dataclass(frozen=True)
class Conversion:
    format: str
    entries: int
    warnings: tuple[Problem, ...]
    """Remarks on the input, and on what the format could not hold."""


@paused_collector()
def convert(
    source: Input,
    output: FileName,
    *,
    force: bool = False,
    progress: Callable[[str], None] = lambda step: None,
    **options: Unpack[InputOptions],
) -> Conversion:
    """Write a lexicon, or the expanded entries of a grammar, to the file `output`.

    Its ending picks the format: `.avm`, `.csv`, `.tsv`, `.jsonl` or `.cxt`, each also with `.gz`.
    """
    path = Path(output)
    format_ = format_of(path)
    progress("Reading")
    given = read(source, options)
    lexicon = given.lexicon
    if not lexicon.entries:
        raise InputError("there are no lexical entries to convert")
    progress("Writing")
    text, notes = WRITERS[format_](lexicon, given.grammar)
    content = text.encode()
    if path.suffix.lower() == ".gz":
        content = gzip.compress(content, _GZIP_LEVEL, mtime=0)
    write_file(path, content, inputs=given.files, force=force)
    remarks = (Problem(note, Place(str(path)), "note") for note in (*notes, *_uncomposed(lexicon)))
    return Conversion(format_, len(lexicon.entries), (*lexicon.warnings, *remarks))


def _uncomposed(lexicon: Lexicon) -> Iterator[str]:
    """A grammar keeps its strings as they are, but lexicon files are read in NFC."""
    entries = lexicon.entries
    if ids := [e.id for e in entries if not unicodedata.is_normalized("NFC", " ".join(e.strings))]:
        yield (
            "strings that are not in Unicode's composed form (NFC) are written as they are, but "
            f"typeind composes them on reading; the first is in '{ids[0]}'"
        )
