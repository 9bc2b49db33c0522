"""One record for each format, and which format a file has.

The help lists the formats, so importing this module must be quick. Readers and writers are
imported when they are first called, and the core when it is first used.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from typeind import core
from typeind.errors import InputError, Source, UsageError

if TYPE_CHECKING:
    from typeind.core import Lexicon
    from typeind.formats.grid import Grid
    from typeind.formats.options import ReadOptions, Written

ENTRY_OPTIONS = ("id_column", "strings", "atoms", "ignore")
"""The reading options that say what becomes of an entry's parts."""

_PATH_OPTIONS = ("strings", "atoms", "ignore")
_TABLE_OPTIONS = (*ENTRY_OPTIONS, "sheet")
_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_VAGUE_ENDINGS = ("", ".txt")
_PART_OR_PACKED = re.compile(r"(\.[0-9]+)?(\.gz)?$")
_FIELD_MARKER = re.compile(r"\s*\\\S")


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    read: Callable[..., Lexicon]
    """Takes an `InputFile`, or several if it `reads_together`."""
    write: Callable[[Lexicon], Written] | None = None
    options: tuple[str, ...] = ENTRY_OPTIONS
    """The reading options that apply, besides `encoding` and `orth`."""
    refusal: str = ""
    """What to say of the other `ENTRY_OPTIONS`; `{}` stands for the file."""
    reads_together: bool = False
    """Are ids checked, frames counted or paradigms joined across files?"""
    writes_types: bool = False
    """Does the writer take a grammar's entries with their types?"""

    @property
    def has_cells(self) -> bool:
        return "sheet" in self.options


class InputFile:
    """A file that is read once, however many formats it is tried for."""

    def __init__(self, path: Path, options: ReadOptions, format_: str | None) -> None:
        self.path, self.options, self.name = path, options, core.name_of(path)
        self._given = format_ and chosen_format("`format`", format_, FORMATS)

    @cached_property
    def _data(self) -> bytes:
        return core.read_bytes(self.path)

    @cached_property
    def source(self) -> Source:
        source = core.decode(self.name, self._data, self.options.encoding)
        self._data = b""  # They are text, so no workbook; and they take as much memory again.
        return source

    @property
    def is_workbook(self) -> bool:
        """Rows of cells come from a workbook, whichever reader they are for."""
        named = self._given or format_of(self.path)
        if named is None or not FORMATS[named].has_cells:
            return False
        return named == "xlsx" or self._data.startswith(_WORKBOOK_MARKS)

    @cached_property
    def grid(self) -> Grid:
        if self.is_workbook:
            from typeind.formats.workbook import read_sheet

            return read_sheet(self.name, self._data, self.options.sheet)
        from typeind.formats.grid import split_rows

        return split_rows(self.source)

    @cached_property
    def format(self) -> Format:
        return FORMATS[self._given or self._detect_format()]

    def _detect_format(self) -> str:
        from typeind.formats.cldf import is_cldf
        from typeind.formats.form_tables import has_word_forms
        from typeind.formats.paralex import is_paralex
        from typeind.formats.unimorph import is_unimorph

        if is_lift_folder(self.path):
            return "lift"
        if is_paralex(self.path):
            return "paralex"
        if is_cldf(self.path):
            return "cldf"
        named = format_of(self.path)
        is_vague = ending_of(self.path) in _VAGUE_ENDINGS and self.path != core.STANDARD_STREAM
        if is_vague and _FIELD_MARKER.match(self.source.text):
            return "toolbox"
        if (is_vague or named == "tsv") and is_unimorph(self.source):
            return "unimorph"
        if named is None:
            # Paradigms come in files such as `fin.train` and `fin.segmentations`.
            with suppress(InputError):
                if self.path != core.STANDARD_STREAM and is_unimorph(self.source):
                    return "unimorph"
                if self.path != core.STANDARD_STREAM and has_word_forms(self.grid, self.options):
                    return "forms"
            raise UsageError(
                f"cannot tell the format of {self.name}; "
                f"name it with `format`: {', '.join(FORMATS)}"
            )
        return (
            "forms"
            if FORMATS[named].has_cells and has_word_forms(self.grid, self.options)
            else named
        )


def is_lift_folder(path: Path) -> bool:
    """Whether this is the folder of a LIFT export, and has no grammar."""
    endings = {ending_of(own) for own in path.iterdir()} if path.is_dir() else set()
    return ".lift" in endings and ".tdl" not in endings and not any(path.glob("**/script"))


def ending_of(path: Path) -> str:
    return Path(_PART_OR_PACKED.sub("", path.name.lower())).suffix


def format_of(path: Path) -> str | None:
    """The format that the name of a file stands for.

    >>> format_of(Path("Nouns.TAB.gz")), format_of(Path("nouns"))
    ('tsv', None)
    """
    ending = ending_of(path)
    return next((name for name, format_ in FORMATS.items() if ending in format_.endings), None)


def chosen_format(option: str, name: str, known: Collection[str]) -> str:
    if not isinstance(name, str) or name.lower() not in known:
        raise UsageError(f"{option}: there is no format '{name}'; choose from {', '.join(known)}")
    return name.lower()


def _read_avm(*files: InputFile) -> Lexicon:
    from typeind.formats.avm import read_avm

    return read_avm([file.source for file in files], files[0].options)


def _read_table(file: InputFile) -> Lexicon:
    from typeind.formats.table import read_grid

    return read_grid(file.grid, file.options)


def _read_json(file: InputFile) -> Lexicon:
    from typeind.formats.json_entries import read_json

    return read_json(file.source, file.options)


def _read_jsonl(file: InputFile) -> Lexicon:
    from typeind.formats.json_entries import read_jsonl

    return read_jsonl(file.source, file.options)


def _read_cxt(file: InputFile) -> Lexicon:
    from typeind.formats.contexts import read_cxt

    return read_cxt(file.source, file.options)


def _read_toolbox(file: InputFile) -> Lexicon:
    from typeind.formats.toolbox import read_toolbox

    return read_toolbox(file.source, file.options, file.path)


def _read_lift(file: InputFile) -> Lexicon:
    from typeind.formats.lift import read_lift

    return read_lift(file.path, file.options)


def _read_fcfg(file: InputFile) -> Lexicon:
    from typeind.formats.feature_grammars import read_fcfg

    return read_fcfg(file.source, file.options)


def _read_patr(file: InputFile) -> Lexicon:
    from typeind.formats.patr import read_patr

    return read_patr(file.source, file.options)


def _read_conllu(*files: InputFile) -> Lexicon:
    from typeind.formats.treebank import read_conllu

    return read_conllu([file.source for file in files], files[0].options)


def _read_tokens(*files: InputFile) -> Lexicon:
    from typeind.formats.tokens import read_tokens

    return read_tokens([file.source for file in files], files[0].options)


def _read_theory(file: InputFile) -> Lexicon:
    from typeind.formats.theory_reader import read_theory_lexicon

    return read_theory_lexicon(file.source, file.options)


def _read_unimorph(*files: InputFile) -> Lexicon:
    from typeind.formats.unimorph import read_unimorph

    return read_unimorph([file.source for file in files], files[0].options)


def _read_paralex(*files: InputFile) -> Lexicon:
    from typeind.formats.paralex import read_paralex

    return read_paralex([file.path for file in files], files[0].options)


def _read_cldf(file: InputFile) -> Lexicon:
    from typeind.formats.cldf import read_cldf

    return read_cldf(file.path, file.options)


def _read_forms(*files: InputFile) -> Lexicon:
    from typeind.formats.form_tables import read_forms

    return read_forms([file.grid for file in files], files[0].options)


def _read_wordnet(*files: InputFile) -> Lexicon:
    from typeind.formats.wordnet import read_wordnet
    from typeind.formats.wordnet_sorts import WordnetGrammar

    nouns = read_wordnet(file.source for file in files).subtree(None)
    return replace(WordnetGrammar(nouns).grammar.lexicon, warnings=nouns.warnings)


def _write_avm(lexicon: Lexicon) -> Written:
    from typeind.formats.avm import write_avm

    return write_avm(lexicon)


def _write_table(lexicon: Lexicon, format_: str) -> Written:
    from typeind.formats.table_writer import write_table

    return write_table(lexicon, format_)


def _write_json(lexicon: Lexicon) -> Written:
    from typeind.formats.json_entries import write_json

    return write_json(lexicon)


def _write_jsonl(lexicon: Lexicon) -> Written:
    from typeind.formats.json_entries import write_jsonl

    return write_jsonl(lexicon)


def _write_cxt(lexicon: Lexicon) -> Written:
    from typeind.formats.contexts import write_cxt

    return write_cxt(lexicon)


def _refuse_reading(file: InputFile) -> Lexicon:
    raise UsageError(f"{file.name} holds no entries; give it with `reading`")


def _write_reading(lexicon: Lexicon) -> Written:
    from typeind.formats.reading_file import write_reading

    return write_reading(lexicon)


def _table(name: str, *endings: str) -> Format:
    return Format(name, endings, _read_table, partial(_write_table, format_=name), _TABLE_OPTIONS)


def _named_by(name: str, read: Callable[..., Lexicon], title: str, source_of_ids: str) -> Format:
    """A format in which nothing but the word can name an entry."""
    refusal = f"`id_column` is not for {title}, whose entries are named by their {source_of_ids}"
    return Format(name, (f".{name}",), read, options=_PATH_OPTIONS, refusal=refusal)


def _of_lemmas(name: str, read: Callable[..., Lexicon]) -> Format:
    refusal = "`id_column` does not apply to {}, whose lemmas name the entries"
    return Format(name, (), read, options=_PATH_OPTIONS, refusal=refusal, reads_together=True)


_ALL = (
    Format(
        "avm",
        (".avm",),
        _read_avm,
        _write_avm,
        reads_together=True,
        options=_PATH_OPTIONS,
        refusal="`id_column` is not for AVM files, whose entries have ids",
    ),
    _table("csv", ".csv"),
    _table("tsv", ".tsv", ".tab"),
    _table("xlsx", ".xlsx", ".xlsm", ".xls", ".ods"),
    Format("json", (".json",), _read_json, _write_json),
    Format("jsonl", (".jsonl", ".ndjson"), _read_jsonl, _write_jsonl, writes_types=True),
    Format(
        "cxt",
        (".cxt",),
        _read_cxt,
        _write_cxt,
        options=("atoms", "ignore"),
        refusal="`id_column` and `strings` do not apply to the context {}",
        writes_types=True,
    ),
    Format("toolbox", (".sfm", ".db", ".dic", ".lex"), _read_toolbox),
    _named_by("lift", _read_lift, "LIFT", "lexical unit")._replace(endings=(".lift", ".zip")),
    _named_by("fcfg", _read_fcfg, ".fcfg files", "words"),
    _named_by("patr", _read_patr, "PATR-II", "words"),
    Format(
        "conllu",
        (".conllu", ".conllup"),
        _read_conllu,
        options=("ignore", "min_count", "verb"),
        refusal="`id_column`, `strings` and `atoms` are not for corpora",
        reads_together=True,
    ),
    Format(
        "tokens",
        (),
        _read_tokens,
        options=("ignore", "min_count"),
        refusal="`id_column`, `strings` and `atoms` are not for corpora",
        reads_together=True,
    ),
    Format(
        "theory",
        (".theory",),
        _read_theory,
        options=(),
        refusal="`id_column`, `strings`, `atoms` and `ignore` do not apply to {}",
    ),
    _of_lemmas("unimorph", _read_unimorph),
    _of_lemmas("paralex", _read_paralex),
    Format("cldf", (), _read_cldf),
    Format("forms", (), _read_forms, options=_TABLE_OPTIONS, reads_together=True),
    Format(
        "wordnet",
        (".xml",),
        _read_wordnet,
        options=(),
        refusal="`id_column`, `strings`, `atoms` and `ignore` do not apply to {}",
        reads_together=True,
    ),
    Format("reading", (".toml",), _refuse_reading, _write_reading, writes_types=True),
)
FORMATS = {format_.name: format_ for format_ in _ALL}
ENDINGS = {format_.name: format_.endings for format_ in _ALL}
