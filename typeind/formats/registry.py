"""Which format a file has, and which reader it gets."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from typeind.avm.lexicon import Lexicon
from typeind.errors import UsageError
from typeind.formats.avm import read_avm
from typeind.formats.cxt import read_cxt
from typeind.formats.jsonl import read_jsonl
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_table
from typeind.formats.text import read_source

_FORMAT_BY_ENDING = {
    ".avm": "avm",
    ".csv": "csv",
    ".tsv": "tsv",
    ".tab": "tsv",
    ".jsonl": "jsonl",
    ".cxt": "cxt",
}
_READERS = {"csv": read_table, "tsv": read_table, "jsonl": read_jsonl, "cxt": read_cxt}


def format_of(path: Path) -> str:
    ending = Path(path.name.lower().removesuffix(".gz")).suffix
    if ending not in _FORMAT_BY_ENDING:
        known = ", ".join(_FORMAT_BY_ENDING)
        raise UsageError(f"cannot tell the format of {path}: a lexicon's name ends in {known}")
    return _FORMAT_BY_ENDING[ending]


def read_files(paths: Sequence[Path], options: ReadOptions) -> Lexicon:
    """The entries of all the files, in order."""
    parts = []
    for name, group in groupby(paths, format_of):
        sources = [read_source(path, options.encoding) for path in group]
        if name == "avm":  # read together, so that an id is checked against the other files too
            parts.append(read_avm(sources, options))
        else:
            parts += [_READERS[name](source, options) for source in sources]
    return parts[0] if len(parts) == 1 else _joined(parts)


def _joined(parts: list[Lexicon]) -> Lexicon:
    spellings: dict[str, str] = {}
    for part in parts:
        spellings |= {f: text for f, text in part.spellings.items() if f not in spellings}
    return Lexicon(
        tuple(entry for part in parts for entry in part.entries),
        next((part.orth for part in parts if part.orth), None),
        spellings,
        tuple(warning for part in parts for warning in part.warnings),
    )
