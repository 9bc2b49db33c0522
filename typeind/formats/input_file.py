"""A file or a folder that is to be read as a flat lexicon, and which format it has."""

from __future__ import annotations

import re
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from typeind.core import STANDARD_STREAM, decode, name_of, read_bytes
from typeind.errors import InputError, Source, UsageError
from typeind.formats.archives import OLD_WORKBOOK_MARK, ZIP_MARKS
from typeind.formats.cldf import is_cldf
from typeind.formats.delimited import split_rows
from typeind.formats.descriptors import files_in
from typeind.formats.grid import Grid
from typeind.formats.options import ReadOptions
from typeind.formats.paralex import has_forms_table, is_paralex
from typeind.formats.registry import FORMATS, Format, chosen_format, ending_of, format_of

_VAGUE_ENDINGS = ("", ".txt")
_FIELD_MARKER = re.compile(r"\s*\\\S")


class InputFile:
    """A file that is read once, however many formats it is tried for."""

    def __init__(self, path: Path, options: ReadOptions, format_: str | None) -> None:
        self.path, self.options, self.name = path, options, name_of(path)
        self._given = format_ and chosen_format("`format`", format_, FORMATS)

    @cached_property
    def _data(self) -> bytes:
        return read_bytes(self.path)

    @cached_property
    def source(self) -> Source:
        source = decode(self.name, self._data, self.options.encoding)
        self._data = b""  # They are text, so no workbook; and they take as much memory again.
        return source

    @property
    def is_workbook(self) -> bool:
        """Rows of cells come from a workbook, whichever reader they are for."""
        named = self._given or format_of(self.path)
        if named is None or not FORMATS[named].has_cells:
            return False
        return named == "xlsx" or self._data.startswith((*ZIP_MARKS, OLD_WORKBOOK_MARK))

    @cached_property
    def grid(self) -> Grid:
        if not self.is_workbook:
            return split_rows(self.source)
        from typeind.formats.workbook import read_sheet

        return read_sheet(self.name, self._data, self.options.sheet)

    @cached_property
    def format(self) -> Format:
        name = self._given or data_set_format(self.path) or self._by_ending_and_content()
        if name is None:
            cause = f"cannot tell the format of {self.name}"
            raise UsageError(f"{cause}; name it with `format`: {', '.join(FORMATS)}")
        return FORMATS[name]

    def _by_ending_and_content(self) -> str | None:
        named = format_of(self.path)
        if named:
            return (FORMATS[named].has_cells and self._paradigm_format(named == "tsv")) or named
        if self.path == STANDARD_STREAM:
            return None
        if ending_of(self.path) in _VAGUE_ENDINGS and _FIELD_MARKER.match(self.source.text):
            return "toolbox"
        # Paradigms come in files such as `fin.train` and `fin.segmentations`.
        with suppress(InputError):
            return self._paradigm_format(may_be_unimorph=True)
        return None

    def _paradigm_format(self, may_be_unimorph: bool) -> str | None:
        # Other formats need not wait for the analysis of paradigms to load.
        from typeind.formats.form_tables import has_word_forms
        from typeind.formats.unimorph import is_unimorph

        if may_be_unimorph and is_unimorph(self.source):
            return "unimorph"
        return "forms" if has_word_forms(self.grid, self.options) else None


def data_set_format(path: Path) -> str | None:
    """The format of a data set in several files, if this is its folder or its descriptor."""
    if is_paralex(path):
        return "paralex"
    if is_cldf(path):
        return "cldf"
    has_lift = any(ending_of(file) == ".lift" for file in files_in(path))
    if not (has_lift or has_forms_table(path)):
        return None
    # A grammar's folder may also hold the data that it was made from.
    is_grammar = any(path.glob("**/*.tdl")) or any(path.glob("**/script"))
    return None if is_grammar else "lift" if has_lift else "paralex"
