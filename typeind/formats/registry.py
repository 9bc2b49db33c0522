"""Which reader a file gets. A reader is imported only when it is used."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

from typeind.core import STANDARD_STREAM, Lexicon, decode, name_of, read_bytes
from typeind.errors import Source, UsageError
from typeind.formats.grid import Grid
from typeind.formats.names import ENDINGS, chosen_format, ending_of, format_of
from typeind.formats.options import ReadOptions

__all__ = ["format_of", "is_paralex", "read_files"]

_READERS_OF_TEXT = {
    "json": "json_reader.read_json",
    "jsonl": "json_reader.read_jsonl",
    "cxt": "cxt.read_cxt",
    "toolbox": "toolbox.read_toolbox",
    "fcfg": "fcfg.read_fcfg",
    "patr": "patr.read_patr",
    "unimorph": "paradigms.unimorph.read_unimorph",
    "theory": "theory.read_theory_lexicon",
}
_READERS_OF_CELLS = {
    "csv": "table.read_grid",
    "tsv": "table.read_grid",
    "xlsx": "table.read_grid",
    "forms": "paradigms.wide.read_forms",
}
_READERS_OF_PATHS = {"lift": "lift.read_lift", "paralex": "paradigms.paralex.read_paralex"}
# Ids are checked, and frames are counted, across files.
_READERS_OF_ALL_TEXTS = {"avm": "avm.read_avm", "conllu": "conllu.read_conllu"}
_ZIP_MARK = b"PK\x03\x04"
_VAGUE_ENDINGS = ("", ".txt")
_FIELD_MARKER = re.compile(r"\s*\\\S")


class InputFile:
    """A file that is read once, however many formats it is tried for."""

    def __init__(self, path: Path, options: ReadOptions, format_: str | None) -> None:
        self.path, self.options = path, options
        self._given = format_ and chosen_format("`format`", format_, ENDINGS)

    @cached_property
    def _data(self) -> bytes:
        return read_bytes(self.path)

    @cached_property
    def source(self) -> Source:
        source = decode(name_of(self.path), self._data, self.options.encoding)
        self._data = b""  # They are text, so no workbook; and they take as much memory again.
        return source

    @property
    def is_workbook(self) -> bool:
        """Rows of cells come from a workbook, whichever reader they are for."""
        named = self._given or format_of(self.path)
        return named == "xlsx" or (named in _READERS_OF_CELLS and self._data.startswith(_ZIP_MARK))

    @cached_property
    def grid(self) -> Grid:
        if self.is_workbook:
            from typeind.formats.workbook import read_sheet

            return read_sheet(name_of(self.path), self._data, self.options.sheet)
        from typeind.formats.delimited import split_rows

        return split_rows(self.source)

    @cached_property
    def format(self) -> str:
        if self._given:
            return self._given
        if is_paralex(self.path):
            return "paralex"
        named = format_of(self.path)
        is_vague = ending_of(self.path) in _VAGUE_ENDINGS and self.path != STANDARD_STREAM
        if is_vague and _FIELD_MARKER.match(self.source.text):
            return "toolbox"
        if (is_vague or named == "tsv") and _holds("paradigms.unimorph.is_unimorph", self.source):
            return "unimorph"
        if named in _READERS_OF_CELLS and _holds("paradigms.wide.has_word_forms", self.grid):
            return "forms"
        if named is None:
            raise UsageError(
                f"cannot tell the format of {name_of(self.path)}; "
                f"name it with `format`: {', '.join(ENDINGS)}"
            )
        return named


def is_paralex(path: Path) -> bool:
    return _holds("paradigms.paralex.is_paralex", path)


def read_files(
    paths: Sequence[Path], options: ReadOptions, format_: str | None = None
) -> tuple[Lexicon, list[Path]]:
    """The entries of all the files, in order, and every file that they come from."""
    files = [InputFile(path, options, format_) for path in paths]
    if options.sheet is not None and not any(file.is_workbook for file in files):
        raise UsageError("`sheet` is for workbooks (.xlsx)")
    is_counting = options.min_count is not None or options.verb is not None
    if is_counting and all(file.format != "conllu" for file in files):
        raise UsageError("`min_count` and `verb` are for corpora (.conllu)")
    parts = list(_parts(files, options))
    packages = (file.path for file in files if file.format == "paralex")
    tables = [t for path in packages for t in _function("paradigms.paralex.paralex_files")(path)]
    return parts[0] if len(parts) == 1 else _joined(parts), [*paths, *tables]


def _parts(files: list[InputFile], options: ReadOptions) -> Iterator[Lexicon]:
    for name, group in groupby(files, lambda file: file.format):
        if name in _READERS_OF_ALL_TEXTS:
            yield _function(_READERS_OF_ALL_TEXTS[name])([file.source for file in group], options)
            continue
        for file in group:
            if name in _READERS_OF_CELLS:
                yield _function(_READERS_OF_CELLS[name])(file.grid, options)
            elif name in _READERS_OF_PATHS:
                yield _function(_READERS_OF_PATHS[name])(file.path, options)
            else:
                yield _function(_READERS_OF_TEXT[name])(file.source, options)


def _function(name: str) -> Any:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"typeind.formats.{module}"), function)


def _holds(test: str, subject: object) -> bool:
    return bool(_function(test)(subject))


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
