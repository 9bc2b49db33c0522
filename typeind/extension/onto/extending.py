"""Induce lexical types for new words below the types of an existing grammar."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Unpack

from immutabledict import immutabledict

from typeind.core import (
    Entry,
    FileName,
    Progress,
    as_path,
    coding_line,
    comment,
    feature_name,
    grouped,
    ignore_progress,
    public,
    read_unicode,
    refuse,
    tracked,
    write_folder,
)
from typeind.errors import InputError, Problem, Source, UsageError
from typeind.extension.categories import TypeGuess
from typeind.extension.entries import NewEntries, PlacedWord, make_body
from typeind.extension.guessing import GapFiller
from typeind.extension.inputs import WordsAndGrammar
from typeind.extension.intake import take_in
from typeind.extension.layout import render, section, with_examples
from typeind.extension.onto.classes import Subtypes
from typeind.extension.onto.declarations import Declarations
from typeind.extension.onto.drafting import MappingDraft
from typeind.extension.onto.mapping import ColumnMapping, WordTable
from typeind.extension.onto.sorts import sort_nouns
from typeind.extension.proposal import TypeProposal
from typeind.extension.results import Extension
from typeind.extension.target import TargetGrammar
from typeind.extension.twins import KnownWords
from typeind.extension.verification import extended_grammar, verify
from typeind.extension.words import Locate, NewWord, WordTranslator, spelling_paths
from typeind.formats import Input, InputOptions, open_wordnet, wordnet_files
from typeind.parsing import Sentences
from typeind.tdl import GrammarLike

MAPPING_FILE = "mapping.toml"
TYPES_FILE, LEXICON_FILE = "new-types.tdl", "new-lexicon.tdl"
_MOST_ERRORS = 20


@public(InputOptions)
def induce_onto(
    source: Input,
    grammar: GrammarLike,
    output: FileName | None = None,
    *,
    mapping: FileName | None = None,
    sentences: Sentences | None = None,
    below: str | None = None,
    depth: int | None = None,
    force: bool = False,
    progress: Progress = ignore_progress,
    **options: Unpack[InputOptions],
) -> Extension:
    """Extend a grammar by new words, with the features, values and lexical types that they need.

    Args:
        source: The new words: any flat lexicon that `read_lexicon` takes. A wordnet instead gives
            the grammar's own nouns semantic sorts, in a copy of its folder. The result's `values`
            are then the sorts, its `guesses` the nouns, and its `files` those that changed.
        grammar: Its files, a `Grammar`, an `Induction`, or a grammar's whole lexicon.
        output: The folder for `new-types.tdl` and `new-lexicon.tdl`, if they are to be written.
        mapping: A TOML file that says what the columns mean. Words that have the grammar's own
            paths need none. Otherwise one is drafted, used, and written as `mapping.toml`; if the
            draft does not work, it alone is written. Its lines are the result's `guesses`, and
            the words that it finds no type for are the `misfits`.
        sentences: A file or a list of test sentences; the result says which parse differently.
        below: Of a wordnet, take only this synset and its hyponyms.
        depth: Of a wordnet, take sorts only so many steps down.
        force: Replace files in `output` even if they were edited, or hold the words of
            another file.
        progress: Is called with the name of each step.
        **options: How the inputs are read, as for `add`.

    Raises:
        InputError: If the mapping is malformed, or a word does not fit the type that it gets.
        OutputError: If `output` cannot be written, or may not be replaced.
    """
    progress("Reading")
    folder = None if output is None else as_path(output)
    if files := wordnet_files(source, options):
        refuse({"mapping": mapping}, "is not for wordnets")
        # The encoding and the settings are the grammar's: WN-LMF is Unicode.
        wordnet = open_wordnet(files, {**options, "encoding": None, "settings": {}}).subtree(below)
        return sort_nouns(wordnet, files, grammar, folder, depth, sentences, force, options)
    refuse({"below": below, "depth": depth is not None}, "is for wordnets (.xml)")
    mapping_file = as_path(mapping) if mapping else None
    given = WordsAndGrammar(source, grammar, options, sentences, with_rules=True)
    if given.inflects:
        raise UsageError(
            "this grammar has rules of inflection, so new words need a stem and a class; "
            "'typeind add' finds them"
        )
    inputs = [*given.files, *filter(None, [mapping_file])]
    left_out = given.target.grammar.left_out

    def write(files: Mapping[str, str | bytes]) -> None:
        if folder is not None:
            # Naming the words' files keeps a second batch from replacing the first.
            write_folder(
                folder,
                files,
                command="induce_onto",
                source=", ".join(sorted(file.name for file in given.word_files)),
                keep=(TYPES_FILE, LEXICON_FILE, MAPPING_FILE),
                inputs=inputs,
                force=force,
            )

    if not mapping_file and _is_in_own_terms(given):
        result = _without_mapping(given, progress)
        write({name: given.encode(tdl) for name, tdl in result.files.items()})
        return replace(result, left_out=left_out)
    table = WordTable(given.words, given.target)
    drafted = None if mapping_file else MappingDraft(table, given.target)
    draft = {MAPPING_FILE: drafted.text} if drafted else {}
    text = (
        read_unicode(mapping_file)
        if mapping_file
        else Source(str(Path(folder or "", MAPPING_FILE)), draft[MAPPING_FILE])
    )
    try:
        columns = ColumnMapping(text, table, given.target.grammar)
        result = _extend(given, table, columns, drafted, progress)
    except InputError as error:
        if not draft or folder is None:
            raise
        write(draft)
        advice = f"only the draft {text.name} was written; edit it, and give it with `mapping`"
        raise InputError([*error.problems, Problem(advice, severity="note")]) from None
    write({name: given.encode(tdl) for name, tdl in result.files.items()} | draft)
    return replace(result, files=immutabledict({**result.files, **draft}), left_out=left_out)


def _is_in_own_terms(given: WordsAndGrammar) -> bool:
    """Do most of the words' paths begin as those of the grammar's entries do?

    The columns of a table count only for an induced grammar, which may have been made of them.
    """
    target, lexicon = given.target, given.words
    own = target.root_features | {
        feature_name(original)
        for (kind, name), original in given.respellings.items()
        if kind == "feature" and feature_name(name) in target.root_features
    }
    spelled = {path[0] for path in spelling_paths(lexicon, target)[1] if len(path) == 1}
    used = {feature for shape in lexicon.shapes for feature, _ in shape.arcs[0]} - spelled
    return (given.is_induced or lexicon.orth is None) and 2 * len(used & own) > len(used)


def _without_mapping(given: WordsAndGrammar, progress: Progress) -> Extension:
    new = take_in(given, progress, declares=True)
    if new.misfits:
        raise InputError(
            [
                Problem(
                    f"'{word}' does not fit '{nearest}': {'; '.join(clashes)}", given.locate(word)
                )
                for word, nearest, clashes, _ in map(astuple, new.misfits[:_MOST_ERRORS])
            ]
        )
    files = {TYPES_FILE: new.types_tdl or coding_line(given.encoding), LEXICON_FILE: new.tdl}
    return Extension(
        new.features,
        new.values,
        new.types,
        new.entries,
        new.duplicates,
        immutabledict(files),
        new.warnings,
        sentences=new.sentences,
    )


def _extend(
    given: WordsAndGrammar,
    table: WordTable,
    mapping: ColumnMapping,
    draft: MappingDraft | None,
    progress: Progress,
) -> Extension:
    locate, encoding = given.locate, given.encoding
    progress("Declaring features and values")
    declared = Declarations(table, mapping, given.target)
    signature = section("Features and values", list(declared.definitions()))
    with_types = partial(
        extended_grammar, given.target.grammar, addenda=declared.addenda, is_whole=True
    )
    target = TargetGrammar(with_types(Source(TYPES_FILE, signature), Source(LEXICON_FILE, "")))
    translator = WordTranslator(table.lexicon, target, {}, locate, declared.facts_of)
    entries = [entry for entry in table.lexicon.entries if declared.rules[entry.shape].type]
    words = list(map(translator.word, entries))
    bases = [declared.rules[entry.shape].type for entry in entries]

    def choice(entry: Entry) -> TypeGuess:
        rule = declared.rules[entry.shape]
        said = TypeGuess(
            rule.type, "the mapping says so" if rule.type else "the mapping leaves it out"
        )
        return draft.guess_for(entry.shape) if draft else said

    left_out = [entry for entry in table.lexicon.entries if not declared.rules[entry.shape].type]
    misfits = tuple(choice(entry).misfit(table.lexicon.word(entry)) for entry in left_out)
    if left_out and not entries:
        cause = (
            f"no word has a type; name one of the grammar's lexical types for '{misfits[0].word}'"
        )
        raise InputError(cause, declared.rules[left_out[0].shape].place)
    if clashes := list(_clashes(words, bases, target, locate)):
        raise InputError(clashes[:_MOST_ERRORS])

    known, filler, comparable = KnownWords(target), GapFiller(target), cache(target.comparable)
    twins, fresh = [], []
    for entry, word, base in zip(tracked(entries, "words placed"), words, bases, strict=True):
        guess, filled = choice(entry), filler.fill(word, base, comparable(base))
        # The ids of a sheet that needs a mapping are not the grammar's.
        if twin := known.twin(word._replace(id=None), [base], filled, guess.rivals):
            twins.append(twin)
        else:
            fresh.append((base, word, guess, filled))

    progress("Choosing classes")
    subtypes = {
        base: Subtypes(base, [word for _, word, _, _ in own], target, declared.free)
        for base, own in grouped(fresh, itemgetter(0)).items()
    }
    types = tuple(type_ for own in subtypes.values() for type_ in own.types)
    new, body_of = NewEntries(target, words, twins), cache(partial(make_body, target))
    for base, word, (_, evidence, rivals), filled in tracked(fresh, "words written"):
        home = subtypes[base].home_of(word)
        if not (body := body_of(base, word.spelling, filled.stated, home)):
            raise InputError(f"'{word.text}' cannot be spelled in '{base}'", locate(word.text))
        new.add(
            word, PlacedWord(base, evidence, rivals, filled, body, home and home[0], bool(draft))
        )

    progress("Verifying")
    classes = section("Lexical types", list(map(with_examples, types)))
    guesses = tuple(draft.guesses) if draft else ()
    marks = [comment(f"GUESS {guess.path} {guess.value}: {guess.evidence}") for guess in guesses]
    files = {
        TYPES_FILE: coding_line(encoding) + section("The mapping", marks) + signature + classes,
        LEXICON_FILE: render(new.entries, misfits, encoding, new.duplicates),
    }
    extended = with_types(*(Source(name, text) for name, text in files.items()))
    verify(extended, new.expansions)
    return Extension(
        tuple(declared.features),
        tuple(declared.values),
        types,
        tuple(new.entries),
        tuple(new.duplicates),
        immutabledict(files),
        (*table.lexicon.warnings, *mapping.warnings.values(), *new.warnings),
        guesses,
        misfits,
        sentences=given.evidence(extended, progress),
    )


def _clashes(
    words: Sequence[NewWord], bases: Sequence[str], target: TargetGrammar, locate: Locate
) -> Iterator[Problem]:
    """One error for each kind of row that does not fit its type."""
    kinds = {(base, word.stated): word for word, base in zip(words, bases, strict=True)}
    for (base, stated), word in kinds.items():
        if not target.fit(base, word.facts):
            causes = "; ".join(TypeProposal(target, base, stated, word.spelling).clashes)
            yield Problem(f"'{word.text}' does not fit '{base}': {causes}", locate(word.text))
