"""The two inputs of `add` and `induce_onto`: the new words, and the grammar to extend."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from os import PathLike
from pathlib import Path

from typeind.core import (
    STANDARD_STREAM,
    FieldRole,
    FieldUse,
    Grammar,
    Lexicon,
    Progress,
    as_paths,
    decode,
    feature_name,
    name_of,
    normalise,
    read_bytes,
    read_source,
    refuse,
    rereading_streams,
    sound_part,
)
from typeind.errors import InputError, Place, Source, UsageError
from typeind.extension.field_roles import FieldRoles
from typeind.extension.target import TargetGrammar
from typeind.extension.words import Respellings
from typeind.formats import (
    Input,
    InputOptions,
    Read,
    ending_of,
    has_word_rows,
    is_word_list,
    names_files,
    read,
    read_word_rows,
    reading_options,
)
from typeind.morphology import read_cell
from typeind.parsing import (
    SentenceEvidence,
    Sentences,
    compare_parses,
    has_inflection,
    phrases_of,
    read_sentences,
)
from typeind.tdl import (
    GrammarFromFiles,
    GrammarLike,
    GrammarOptions,
    declared_encoding,
    is_loaded,
    open_whole,
    require_grammar,
    respellings_of,
)


class WordsAndGrammar:
    """Both inputs, read. `encoding` applies to whichever of them come from files."""

    @rereading_streams()
    def __init__(
        self,
        words: Input | None,
        grammar: GrammarLike,
        options: InputOptions,
        sentences: Sentences | None,
        *,
        with_rules: bool,
    ) -> None:
        self._words_encoding = encoding = options.get("encoding")
        self.sentences = None if sentences is None else read_sentences(sentences)
        words = list(words) if isinstance(words, Iterator) else words
        given = _read_words(words, options, shares_encoding=not is_loaded(grammar))
        self.words, self.word_files = given.lexicon, given.files
        own = GrammarOptions(encoding=encoding, settings=options.get("settings", {}))
        if "on_errors" in options:
            own["on_errors"] = options["on_errors"]
        self.files = list(given.files)
        self.files += [Path(sentences)] if isinstance(sentences, str | PathLike) else []
        if is_loaded(grammar) and given.files and not given.grammar:
            own["encoding"] = None  # The words have used it.
        loaded = require_grammar(grammar, own, with_rules=with_rules or sentences is not None)
        respellings = respellings_of(loaded, grammar)
        self.is_induced = respellings is not None
        self.inflects = self.is_induced and has_inflection(loaded)
        if self.inflects or sentences is not None:
            loaded = sound_part(open_whole(loaded, {}), options.get("on_errors"))
        self._grammar, self._options = grammar, options
        self.target = TargetGrammar(loaded)
        self.files += loaded.written.files
        self.encoding = _lexicon_encoding(loaded)
        """That of the grammar's lexicon, which the new files will be read with."""
        self.respellings: Respellings = respellings or {}
        if self.is_induced:
            self.words = self._as_first_input(words, options)
        if self.is_induced and not self.inflects and self._has_raw_forms():
            self.words = self.as_forms() or self.words

    def evidence(self, extended: Grammar, progress: Progress) -> SentenceEvidence | None:
        """What becomes of the sentences, if there are any."""
        if self.sentences is None:
            return None
        return compare_parses(self.target.grammar, extended, self.sentences, progress)

    def as_forms(self) -> Lexicon | None:
        """The words read as a table of word forms, which a few rows are too few to look like."""
        if self.word_files and not self._options.get("format"):
            with suppress(InputError, UsageError):
                options: InputOptions = {**self._options, "format": "forms"}
                return _read_words(self.word_files, options, shares_encoding=True).lexicon
        return None

    def phrases(self) -> Sequence[Sequence[str]]:
        return phrases_of(self.target.grammar, self._grammar)

    def _as_first_input(self, words: Input | None, options: InputOptions) -> Lexicon:
        """The words, with each field in the role that the user gives or `induce` found."""
        said, roles = reading_options(options), FieldRoles(self.target, self.respellings)
        fields = [use for use in roles.corrections(self.words) if not said.role_of(use.field)]

        def read_as(uses: Sequence[FieldUse]) -> Lexicon:
            if not uses or isinstance(words, Lexicon):
                return self.words
            reading = said.reading._replace(fields=(*said.reading.fields, *uses))
            own: InputOptions = {**options, "reading": reading}
            return _read_words(words, own, shares_encoding=not is_loaded(self._grammar)).lexicon

        with suppress(UsageError):  # Records, as in JSON, have neither sets nor crosses.
            return read_as(fields)
        for name in (use.field for use in fields if roles.has_sets(use.field)):
            cause = f"the grammar has sets at '{name}'; give each member as '{name}.MEMBER' with +"
            raise InputError(cause, self.locate(name))
        return read_as([use for use in fields if use.role is not FieldRole.SET])

    def _has_raw_forms(self) -> bool:
        """Is there no pattern in the words, though they have cells where the grammar has these?"""
        known, cells = self.target.grammar.lexicon, _pattern_cells
        wanted = {self.respellings.get(("feature", f.lower()), f) for f in cells(known)}
        has_cells = not self.words.feature_order.keys().isdisjoint(map(feature_name, wanted))
        return has_cells and not cells(self.words)

    def locate(self, text: str) -> Place | None:
        """Entries do not remember where they stood, so a name is looked for when it is at fault."""
        word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
        for path in filter(Path.is_file, self.word_files):
            with suppress(InputError):  # A workbook has no text.
                source = _words_text(path, self._words_encoding)
                if found := word.search(source.text):
                    return source.place(found.start())
        return Place(name_of(self.word_files[0])) if self.word_files else None

    def encode(self, text: str) -> bytes:
        try:
            return text.encode(self.encoding)
        except UnicodeEncodeError as error:
            line, letter = Source("", text).place(error.start).text.strip(), text[error.start]
            cause = f"the grammar's encoding, {self.encoding}, has no '{letter}' for: {line}"
            raise InputError(cause) from None


def _read_words(words: Input | None, options: InputOptions, *, shares_encoding: bool) -> Read:
    """With `shares_encoding`, the option `encoding` is also meant for the grammar's files."""
    if words is None:
        unusable = {k: v for k, v in options.items() if k not in GrammarOptions.__annotations__}
        refuse(unusable, "is for reading words, but none are given")
        return Read(Lexicon(()), None, ())
    options = {**options, "settings": {}}
    if not names_files(words):
        given = read(words, {**options, "encoding": None})
        return given if isinstance(words, Lexicon) else _flat(given)
    names = [words] if isinstance(words, str | PathLike) else list(words)
    if names and all(isinstance(name, str) and has_word_rows(name) for name in names):
        rows = Source("the command line", normalise("\n".join(map(str, names))))
        return _read_rows(rows, options, ())
    paths = as_paths(names)
    if paths == [STANDARD_STREAM] and not options.get("format"):
        rows = _words_text(STANDARD_STREAM, options.get("encoding"))
        if has_word_rows(rows.text):
            return _read_rows(rows, options, ())
    # An old grammar may need `encoding` while the new words are Unicode.
    if shares_encoding and options.get("encoding") and all(_text(path, None) for path in paths):
        options["encoding"] = None
    for path in () if options.get("format") else paths:
        source = _text(path, options.get("encoding"))
        if source and is_word_list(ending_of(path), source.text):
            if len(paths) > 1:
                raise UsageError(f"{path} has rows without a header, so it must be the only input")
            return _read_rows(source, options, paths)
        if not source and ending_of(path) == ".txt":
            read_source(path, options.get("encoding"))  # Raises what is wrong with it.
    return _flat(read(paths, options))


def _pattern_cells(lexicon: Lexicon) -> set[str]:
    values = {(f, shape.labels[node]) for shape in lexicon.shapes for f, node in shape.arcs[0]}
    return {feature for feature, label in values if isinstance(label, str) and read_cell(label)}


def _flat(given: Read) -> Read:
    if given.grammar:
        raise UsageError("the new words must be a flat lexicon; 'typeind convert' makes one")
    return given


def _read_rows(source: Source, options: InputOptions, files: Sequence[Path]) -> Read:
    unusable = {name: options.get(name) for name in ("format", "sheet", "min_count", "verb")}
    refuse(unusable, "is not for rows such as 'glorp, like: sleep'")
    rows = read_word_rows(source, reading_options(options))
    return Read(read(rows, {"orth": options.get("orth")}).lexicon, None, files)


def _words_text(path: Path, encoding: str | None) -> Source:
    """An old grammar may need `encoding` while the new words are Unicode."""
    name, data = name_of(path), read_bytes(path)
    with suppress(InputError):
        return decode(name, data, None)
    return decode(name, data, encoding)


def _text(path: Path, encoding: str | None) -> Source | None:
    """None for a workbook, a folder or a stream, or if the encoding is wrong."""
    try:
        return read_source(path, encoding) if path.is_file() else None
    except InputError:
        return None


def _lexicon_encoding(grammar: Grammar) -> str:
    written = grammar.written
    if not isinstance(written, GrammarFromFiles):
        return declared_encoding(b"", None)
    path = Path(next(iter(written.entries.values())).source.name)
    data = read_bytes(path) if path.is_file() else b""
    return declared_encoding(data, written.options["encoding"])
