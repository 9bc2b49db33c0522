"""One record for each format.

The help lists the formats, so importing this module must be quick. Readers and writers are
imported when they are first called.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol

from typeind.errors import UsageError

if TYPE_CHECKING:
    from typeind.core import Lexicon
    from typeind.errors import Source
    from typeind.formats.grid import Grid
    from typeind.formats.options import ReadOptions, Written

ENTRY_OPTIONS = ("id_column", "strings", "atoms", "ignore")
"""The reading options that say what becomes of an entry's parts."""

_PATH_OPTIONS = ("strings", "atoms", "ignore")
_TABLE_OPTIONS = (*ENTRY_OPTIONS, "sheet")
_PART_OR_PACKED = re.compile(r"(\.[0-9]+)?(\.gz)?$")


class Readable(Protocol):
    """What a reader gets of a file. Its text and its cells are read only when they are used."""

    path: Path
    name: str
    options: ReadOptions

    @property
    def source(self) -> Source: ...
    @property
    def grid(self) -> Grid: ...


class Format(NamedTuple):
    name: str
    endings: tuple[str, ...]
    read: Callable[..., Lexicon]
    """Takes a `Readable`, or several if it `reads_together`."""
    write: Callable[[Lexicon], Written] | None = None
    options: tuple[str, ...] = ENTRY_OPTIONS
    """The reading options that apply, besides `encoding` and `orth`."""
    refusal: str = "`id_column`, `strings`, `atoms` and `ignore` do not apply to {}"
    """What to say of the other `ENTRY_OPTIONS`; `{}` stands for the file."""
    reads_together: bool = False
    """Are ids checked, frames counted or paradigms joined across files?"""
    writes_types: bool = False
    """Does the writer take a grammar's entries with their types?"""

    @property
    def has_cells(self) -> bool:
        return "sheet" in self.options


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


def _read_avm(*files: Readable) -> Lexicon:
    from typeind.formats.avm import read_avm

    return read_avm([file.source for file in files], files[0].options)


def _read_table(file: Readable) -> Lexicon:
    from typeind.formats.table import read_grid

    return read_grid(file.grid, file.options)


def _read_json(file: Readable) -> Lexicon:
    from typeind.formats.json_entries import read_json

    return read_json(file.source, file.options)


def _read_jsonl(file: Readable) -> Lexicon:
    from typeind.formats.json_entries import read_jsonl

    return read_jsonl(file.source, file.options)


def _read_cxt(file: Readable) -> Lexicon:
    from typeind.formats.contexts import read_cxt

    return read_cxt(file.source, file.options)


def _read_toolbox(file: Readable) -> Lexicon:
    from typeind.formats.toolbox import read_toolbox

    return read_toolbox(file.source, file.options, file.path)


def _read_lift(file: Readable) -> Lexicon:
    from typeind.formats.lift import read_lift

    return read_lift(file.path, file.options)


def _read_fcfg(file: Readable) -> Lexicon:
    from typeind.formats.feature_grammars import read_fcfg

    return read_fcfg(file.source, file.options)


def _read_patr(file: Readable) -> Lexicon:
    from typeind.formats.patr import read_patr

    return read_patr(file.source, file.options)


def _read_conllu(*files: Readable) -> Lexicon:
    from typeind.formats.treebank import read_conllu

    return read_conllu([file.source for file in files], files[0].options)


def _read_tokens(*files: Readable) -> Lexicon:
    from typeind.formats.tokens import read_tokens

    return read_tokens([file.source for file in files], files[0].options)


def _read_theory(file: Readable) -> Lexicon:
    from typeind.formats.theory_reader import read_theory_lexicon

    return read_theory_lexicon(file.source, file.options)


def _read_unimorph(*files: Readable) -> Lexicon:
    from typeind.formats.unimorph import read_unimorph

    return read_unimorph([file.source for file in files], files[0].options)


def _read_paralex(*files: Readable) -> Lexicon:
    from typeind.formats.paralex import read_paralex

    return read_paralex([file.path for file in files], files[0].options)


def _read_cldf(file: Readable) -> Lexicon:
    from typeind.formats.cldf import read_cldf

    return read_cldf(file.path, file.options)


def _read_forms(*files: Readable) -> Lexicon:
    from typeind.formats.form_tables import read_forms

    return read_forms([file.grid for file in files], files[0].options)


def _read_wordnet(*files: Readable) -> Lexicon:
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
    from typeind.formats.json_writer import write_json

    return write_json(lexicon)


def _write_jsonl(lexicon: Lexicon) -> Written:
    from typeind.formats.json_nodes import write_jsonl

    return write_jsonl(lexicon)


def _write_cxt(lexicon: Lexicon) -> Written:
    from typeind.formats.contexts import write_cxt

    return write_cxt(lexicon)


def _refuse_reading(file: Readable) -> Lexicon:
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


def _of_corpora(
    name: str, endings: tuple[str, ...], read: Callable[..., Lexicon], *more_options: str
) -> Format:
    options = ("ignore", "min_count", *more_options)
    refusal = "`id_column`, `strings` and `atoms` are not for corpora"
    return Format(name, endings, read, options=options, refusal=refusal, reads_together=True)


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
    _of_corpora("conllu", (".conllu", ".conllup"), _read_conllu, "verb"),
    _of_corpora("tokens", (), _read_tokens),
    Format("theory", (".theory",), _read_theory, options=()),
    _of_lemmas("unimorph", _read_unimorph),
    _of_lemmas("paralex", _read_paralex),
    Format("cldf", (), _read_cldf),
    Format("forms", (), _read_forms, options=_TABLE_OPTIONS, reads_together=True),
    Format("wordnet", (".xml",), _read_wordnet, options=(), reads_together=True),
    Format("reading", (".toml",), _refuse_reading, _write_reading, writes_types=True),
)
FORMATS = {format_.name: format_ for format_ in _ALL}
ENDINGS = {format_.name: format_.endings for format_ in _ALL}
