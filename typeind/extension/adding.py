"""Write entries for new words under the types of an existing grammar."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Unpack

from typeind.core import (
    Entry,
    FileName,
    Files,
    Grammar,
    Lexicon,
    Progress,
    Structure,
    as_paths,
    ignore_progress,
    name_of,
    normalise,
    public,
    read_source,
    write_file,
)
from typeind.errors import InputError, Place, Source, UsageError
from typeind.extension.placement.placing import place_words
from typeind.extension.placement.precedents import Precedents
from typeind.extension.placement.results import Addition
from typeind.extension.placement.words import Translator
from typeind.formats import (
    InputOptions,
    Read,
    has_word_rows,
    is_word_list,
    read,
    read_word_rows,
    reading_options,
    untyped,
)
from typeind.tdl import GrammarOptions, encoding_of, is_grammar, load_grammar, respellings_of

__all__ = ["Addition", "add"]


@public(InputOptions)
def add(
    words: Files | Lexicon,
    to: Files | Grammar,
    output: FileName | None = None,
    *,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Addition:
    """Write an entry for each of `words` under the best lexical type of the grammar `to`.

    `words` is a flat lexicon, a text file of rows such as `glorp, like: sleep`, or one such row.
    The entries have been read back and expanded with the grammar, which is left as it is.
    """
    progress("Reading")
    given = read_words(words, options)
    grammar = target_grammar(to, options, with_rules=False)
    precedents = Precedents(grammar)
    respelled = respellings_of(grammar) or {}
    locate = partial(first_place, given.files, options)
    translator = Translator(given.lexicon, precedents, respelled, locate)
    translated = list(map(translator.word, given.lexicon.entries))
    encoding = lexicon_encoding(grammar, options)
    result = place_words(translated, precedents, partial(_untyped, grammar), encoding, progress)
    if output is not None:
        inputs = [*given.files, *grammar.written.files]
        write_file(Path(output), encoded(result.tdl, encoding), inputs=inputs, force=force)
    return replace(result, warnings=(*given.lexicon.warnings, *result.warnings))


def read_words(words: Files | Lexicon, options: InputOptions) -> Read:
    reading = reading_options(options)
    if isinstance(words, Lexicon):
        return read(words, options)
    names = [words] if isinstance(words, str | PathLike) else list(words)
    if names and all(isinstance(name, str) and has_word_rows(name) for name in names):
        rows = Source("the command line", normalise("\n".join(map(str, names))))
        return Read(read_word_rows(rows, reading), None, ())
    paths = as_paths(names)
    # An old grammar may need `encoding` while the new words are Unicode.
    if options.get("encoding") and all(_text(path, None) for path in paths):
        options = {**options, "encoding": None}
    for path in () if options.get("format") else paths:
        source = _text(path, options.get("encoding"))
        if source and is_word_list(path.suffix, source.text):
            if len(paths) > 1:
                raise UsageError(f"{path} has rows without a header, so it must be the only input")
            return Read(read_word_rows(source, reading), None, paths)
        if not source and path.suffix.lower() == ".txt":
            read_source(path, options.get("encoding"))  # Raises what is wrong with it.
    given = read(paths, options)
    if given.grammar:
        raise UsageError("the new words must be a flat lexicon; 'typeind convert' makes one")
    return given


def _text(path: Path, encoding: str | None) -> Source | None:
    """None for a workbook, a folder or a stream, or if the encoding is wrong."""
    try:
        return read_source(path, encoding) if path.is_file() else None
    except InputError:
        return None


def first_place(files: Sequence[Path], options: GrammarOptions, text: str) -> Place | None:
    """Entries do not remember where they stood, so a name is looked for when it is at fault."""
    word = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)", re.IGNORECASE)
    for path in files:
        source = _text(path, None) or _text(path, options.get("encoding"))
        if source and (found := word.search(source.text)):
            return source.place(found.start())
    return Place(name_of(files[0])) if files else None


def target_grammar(
    grammar: Files | Grammar, options: GrammarOptions, *, with_rules: bool
) -> Grammar:
    if isinstance(grammar, Grammar):
        return grammar
    for path in as_paths(grammar):
        if not is_grammar(path):
            raise UsageError(f"{path} is no grammar; run 'typeind induce' on a lexicon first")
    encoding, settings = options.get("encoding"), options.get("settings", {})
    return load_grammar(grammar, with_rules=with_rules, encoding=encoding, settings=settings)


def lexicon_encoding(grammar: Grammar, options: GrammarOptions) -> str:
    """New files are read with the grammar, so they are encoded as its lexicon is."""
    path = Path(next(iter(grammar.written.entries.values())).source.name)
    return encoding_of(path.read_bytes() if path.is_file() else b"", options.get("encoding"))


def encoded(text: str, encoding: str) -> bytes:
    try:
        return text.encode(encoding)
    except UnicodeEncodeError as error:
        line = Source("", text).place(error.start).text.strip()
        cause = f"the grammar's encoding, {encoding}, has no '{text[error.start]}' for: {line}"
        raise InputError(cause) from None


def _untyped(grammar: Grammar, shape: Structure) -> Structure:
    entry = Entry("", shape, ("",) * len(shape.string_nodes))
    return untyped(replace(grammar.lexicon, entries=(entry,)), grammar).entries[0].shape
