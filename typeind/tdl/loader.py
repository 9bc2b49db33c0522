"""Load a grammar: read its files into definitions, expand them, and report what is wrong."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Protocol, TypeAlias, TypedDict, Unpack, cast

from typeind.core import (
    STANDARD_STREAM,
    Files,
    Grammar,
    Lexicon,
    OnErrors,
    Parameter,
    Settings,
    WrittenGrammar,
    as_paths,
    paused_collector,
    public,
    refuse,
    reporting_unreadable,
    sound_part,
)
from typeind.errors import InputError, Place, Source, UsageError
from typeind.tdl.affixes import read_spelling
from typeind.tdl.conventions import settle_settings, settle_statuses
from typeind.tdl.defining import define
from typeind.tdl.fallback import first_that_works
from typeind.tdl.locating import is_grammar, locate
from typeind.tdl.plan import (
    DELETED_DAUGHTERS,
    ENTRIES,
    IRREGULAR_FILE,
    ROOT,
    ROOTS_FILE,
    STATUS_OF_FILE,
    TYPES,
    LoadPlan,
    absolute,
)
from typeind.tdl.scanner import TDL_SCANNER, scan
from typeind.tdl.sections import SectionReader, TdlSection


class GrammarOptions(TypedDict, total=False):
    encoding: str | None
    settings: Mapping[str, str]
    on_errors: OnErrors


class HasGrammar(Protocol):
    """An `Induction`, or a grammar's lexicon."""

    @property
    def grammar(self) -> Grammar: ...


GrammarLike: TypeAlias = Files | Grammar | HasGrammar


@dataclass(kw_only=True)
class GrammarFromFiles(WrittenGrammar):
    """Definitions that remember how they were read, so that they can be read again."""

    paths: Sequence[Path]
    """As the user named them."""
    absolute_paths: Sequence[Path]
    options: GrammarOptions
    has_rules: bool
    plan: LoadPlan

    @property
    def is_at_hand(self) -> bool:
        """Do its files still go by their names? Relative ones depend on the working directory."""
        return list(map(absolute, self.paths)) == self.absolute_paths


@public(GrammarOptions)
def load_grammar(
    grammar: GrammarLike, *, with_rules: bool = True, **options: Unpack[GrammarOptions]
) -> Grammar:
    """Load and expand a grammar.

    Args:
        grammar: An LKB script, an ACE `config.tdl`, TDL files, or a folder with one of these.
            Or a `Grammar`, or something that has one, such as an `Induction`.
        with_rules: If false, only the types and lexical entries need to be read.
        encoding: That of the files that have no byte-order mark and no `coding:` comment.
        settings: Names for the built-in types and features, such as `{"null": "e-list"}`.
        on_errors: Go on with the sound part of a faulty grammar, and call this with what is left
            out. The result has that as `left_out` too.

    Raises:
        InputError: With every error that the grammar has, unless there is `on_errors`.
        UsageError: If `encoding` or `settings` come with a grammar that is loaded already.
    """
    loaded = open_whole(grammar, options) if with_rules else open_grammar(grammar, options)
    return sound_part(loaded, options.get("on_errors"))


@paused_collector()
def open_grammar(
    grammar: GrammarLike,
    options: GrammarOptions,
    *,
    with_rules: bool = False,
    may_lack_rules: bool = False,
) -> Grammar:
    """The grammar with its errors still in it. One that is loaded already comes back as it is."""
    encoding, settings = options.get("encoding"), options.get("settings")
    if isinstance(loaded := getattr(grammar, "grammar", grammar), Grammar):
        reason = "is for reading files, but this grammar is loaded already"
        refuse({"encoding": encoding, "settings": settings}, reason)
        return loaded
    if isinstance(grammar, Lexicon):
        raise UsageError("this lexicon has no grammar; induce one first")
    paths = as_paths(cast(Files, grammar))
    if STANDARD_STREAM in paths:
        raise UsageError("a grammar cannot come from standard input; name its file or folder")
    read = partial(
        read_grammar,
        encoding=encoding,
        settings=settings,
        with_rules=with_rules,
        may_lack_rules=may_lack_rules,
    )
    return first_that_works(paths, lambda own: Grammar(read(own)))


def is_loaded(source: object) -> bool:
    return isinstance(source, Grammar | Lexicon) or hasattr(source, "grammar")


def require_grammar(source: GrammarLike, options: GrammarOptions, *, with_rules: bool) -> Grammar:
    """As `load_grammar`, for a job that a flat lexicon or a part of a typed one will not do for."""
    for path in () if is_loaded(source) else as_paths(cast(Files, source)):
        if not is_grammar(path):
            raise UsageError(f"{path} is no grammar; run 'typeind induce' on a lexicon first")
    grammar = load_grammar(source, with_rules=with_rules, **options)
    if isinstance(source, Lexicon) and len(source) < len(grammar.entries):
        raise UsageError("this is only part of a grammar's lexicon; give all of the grammar")
    return grammar


def open_whole(
    grammar: GrammarLike, options: GrammarOptions, *, may_lack_rules: bool = False
) -> Grammar:
    """As `open_grammar`, but a grammar that was loaded without its rules gets them now."""
    loaded = open_grammar(grammar, options, with_rules=True, may_lack_rules=may_lack_rules)
    if isinstance(loaded.whole, GrammarFromFiles) and not loaded.whole.has_rules:
        return read_again(loaded.whole, may_lack_rules=may_lack_rules)
    return loaded


def read_again(written: GrammarFromFiles, *, may_lack_rules: bool) -> Grammar:
    """The whole grammar from its files, which must still say what they did."""
    paths = written.paths if written.is_at_hand else written.absolute_paths
    again = open_grammar(paths, written.options, with_rules=True, may_lack_rules=may_lack_rules)
    if _texts(written, written.has_rules) != _texts(again.written, written.has_rules):
        raise InputError(f"{paths[0]} has changed since the grammar was loaded; load it again")
    return again


@reporting_unreadable()
def read_grammar(
    paths: Sequence[Path],
    *,
    encoding: str | None = None,
    settings: Mapping[str, str] | None = None,
    with_rules: bool = True,
    may_lack_rules: bool = False,
) -> WrittenGrammar:
    """Everything that can be read; what cannot is among the result's `problems`."""
    settings = {} if settings is None else settings
    if not isinstance(settings, Mapping) or not all(isinstance(v, str) for v in settings.values()):
        raise UsageError("`settings` takes a text for each name, such as {'null': 'e-list'}")
    plan = locate(paths, encoding)
    reader = SectionReader(plan, with_rules, may_lack_rules)
    sections = settle_statuses(reader.sections)
    if not with_rules:
        sections = [section for section in sections if section.status in (TYPES, ENTRIES)]
    written = GrammarFromFiles(
        settle_settings({**plan.settings, **settings}, sections),
        problems=reader.problems,
        lacks_types=reader.lacks_types,
        garbled=reader.garbled,
        missing=[(file.path, file.named_at) for file in reader.missing],
        files=list(dict.fromkeys([*plan.setup_files, *reader.files])),
        engine=plan.engine,
        parameters=plan.parameters,
        affix_files=plan.affix_files,
        paths=list(paths),
        absolute_paths=list(map(absolute, paths)),
        options={"encoding": encoding, "settings": dict(settings)},
        has_rules=with_rules,
        plan=plan,
    )
    if not sections and not reader.problems:
        raise InputError(f"{paths[0]} has no definitions")
    for section in sections:
        reader.warn_of_patterns(section)
    define(written, sections)
    written.spelling = read_spelling(written, reader.sources, plan.encoding)
    return written


def read_grammar_texts(
    types: Source, lexicon: Source, settings: Settings, others: Mapping[str, str] | None = None
) -> WrittenGrammar:
    """A grammar whose files need not be on disk. `others` are named as in an induced folder."""
    sources = {name: Source(name, text) for name, text in (others or {}).items()}
    rules = {status: sources[name] for name, status in STATUS_OF_FILE.items() if name in sources}
    sections = (
        TdlSection(status, list(scan(source, TDL_SCANNER)))
        for status, source in {TYPES: types, ENTRIES: lexicon, **rules}.items()
    )
    written = define(WrittenGrammar(settings), sections)
    if rules:
        place = Place(ROOTS_FILE)
        written.parameters["roots"] = Parameter((ROOT,), place)
        written.parameters["deleted-daughters"] = Parameter(DELETED_DAUGHTERS, place)
        written.spelling = read_spelling(written, rules.values(), None, sources.get(IRREGULAR_FILE))
    return written


def _texts(written: WrittenGrammar, with_rules: bool) -> list[str]:
    instances = [written.entries, *(written.instances.values() if with_rules else ())]
    definitions = chain(*written.types.values(), *(named.values() for named in instances))
    return [own.text for own in definitions]
