"""Give a grammar's nouns semantic sorts from a wordnet, in a copy of the grammar's folder.

The sorts stand at a new feature, so they meet none of the grammar's own. That feature is on the
nouns' index if they have one, where a verb can restrict its arguments.
"""

from __future__ import annotations

import pathlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from typing import cast

from immutabledict import immutabledict

from typeind.core import (
    Definition,
    Entry,
    Grammar,
    PackedLexicon,
    Path,
    comment,
    conjuncts,
    decode_verbatim,
    dotted,
    grouped,
    reached,
    write_folder,
)
from typeind.errors import InputError, Problem, UsageError, counted
from typeind.extension.results import Extension, Guess, NewFeature, NewValue
from typeind.extension.target import TargetGrammar
from typeind.formats import SORT, TOP_SORT, InputOptions, SemanticSorts, Wordnet
from typeind.induction import POS, Roles, shipped_glossary
from typeind.parsing import Sentences, compare_parses, read_sentences
from typeind.tdl import (
    Edit,
    GrammarCopier,
    GrammarLike,
    GrammarOptions,
    Namespace,
    absolute,
    open_to_rewrite,
    tokens_of,
)

_NO_COMMON_NOUNS = {"pronoun", "proper-noun", "expletive"}
_PRONOUN_OR_NAME = re.compile(r"(?<!non-)(?<![a-z])(pron(oun)?|proper|pn|name)(?![a-z])")
"""Where the features do not tell, a type's name may."""
_MOST_LISTED = 8
_BEFORE, _AFTER = 0, 1


def sort_nouns(
    wordnet: Wordnet,
    files: Sequence[pathlib.Path],
    grammar: GrammarLike,
    output: pathlib.Path | None,
    depth: int | None,
    sentences: Sentences | None,
    force: bool,
    options: InputOptions,
) -> Extension:
    suite = None if sentences is None else read_sentences(sentences)
    old = open_to_rewrite(grammar, cast(GrammarOptions, options), "no sorts are given")
    nouns = _common_nouns(old)
    senses = {entry.id: _senses(wordnet, old.lexicon.word(entry)) for entry in nouns}
    words = {old.lexicon.word(entry): senses[entry.id][0] for entry in nouns if senses[entry.id]}
    used = reached(words.values(), wordnet.hypernyms) | {TOP_SORT}
    part = replace(wordnet, hypernyms={s: own for s, own in wordnet.hypernyms.items() if s in used})
    sorts = SemanticSorts(part, _dividing(part, words, depth))
    given = {id_: sorts.sort_of[own[0]] for id_, own in senses.items() if own}
    given = {id_: sort for id_, sort in given.items() if sort != TOP_SORT}
    if not given:
        found = f"has {len(words):,} of the grammar's {counted(len(nouns), 'common nouns')}"
        raise InputError(f"the wordnet {found}, and no sort divides them")
    nouns = [entry for entry in nouns if entry.id in given]
    copier = GrammarCopier(old, output)
    holder, host = _holder(old, nouns)
    features = Namespace(old.system.introducers)
    feature = SORT if features.claim(SORT) else features.claim_like(f"WN-{SORT}", "-")
    path = (*holder, feature)
    free = Namespace([*old.whole.types, *copier.folder.words_elsewhere()])
    # The ending tells the sorts from the grammar's own types, and from those yet to be written.
    names = {sort: free.claim_like(f"{sort.removesuffix('-sort')}-sort") for sort in sorts.parents}
    types = "".join(sorts.definitions(old.settings.top, names.__getitem__))
    addendum = f"{host} :+ [ {feature} {names[TOP_SORT]} ]."
    last = _last_definition(copier, {host, *(str(entry.shape.labels[0]) for entry in nouns)})
    edits = [(last, _AFTER, f"\n\n;;; Semantic sorts from a wordnet\n{types}\n{addendum}\n")]
    guesses = [Guess(id_, names[s], _evidence(wordnet, senses[id_])) for id_, s in given.items()]
    for id_, name, evidence in map(astuple, guesses):
        entry = old.written.entries[id_.lower()]
        edits.append((entry, _BEFORE, f" &\n  [ {dotted(path)} {name} ]"))
        if len(senses[id_]) > 1:
            edits.append((entry, _AFTER, f"\n  {comment(f'GUESS {evidence}')}\n"))
    changed = dict(_edited(copier, edits))

    def differences(before: Grammar, after: Grammar) -> Iterator[str]:
        yield from (error.message for error in after.errors)
        for entry in (entry for entry in before.lexicon if entry.id in given):
            shape = after.lexicon[entry.id].shape
            if path not in shape or shape[path] != names[given[entry.id]]:
                yield f"'{entry.id}' does not have its sort"

    new, warnings = copier.verified(copier.contents | changed, differences, "copied")
    parses = None if suite is None else compare_parses(old, new, suite)
    if output is not None:
        inputs = [*files, *copier.folder.files]
        copy = copier.contents | changed
        warnings += write_folder(output, copy, command="sorts", inputs=inputs, force=force)
    if unknown := [id_ for id_, own in senses.items() if not own]:
        lacking = f"{counted(len(unknown), 'nouns')}, such as {', '.join(unknown[:_MOST_LISTED])}"
        warnings.append(Problem(f"not in the wordnet: {lacking}", severity="note"))
    texts = {n: decode_verbatim(n, data, copier.encoding).text for n, data in changed.items()}
    return Extension(
        features=(NewFeature(feature, host, names[TOP_SORT]),),
        values=tuple(NewValue(n, p) for n in names.values() for p in new.hierarchy.parents[n]),
        types=(),
        entries=(),
        duplicates=(),
        files=immutabledict(texts),
        warnings=(*wordnet.warnings, *copier.folder.warnings, *warnings),
        guesses=tuple(guesses),
        sentences=parses,
    )


def _common_nouns(grammar: Grammar) -> list[Entry]:
    """A wordnet would take *he* for helium, and *Kim* for somebody famous."""
    glossary = shipped_glossary()
    packed = PackedLexicon(grammar.lexicon)
    shapes = {
        shape
        for shape, own in zip(packed.shapes, Roles(packed, glossary).properties, strict=True)
        if own.get(POS) == "noun"
        and _NO_COMMON_NOUNS.isdisjoint(name for name, _ in glossary.terms_for(own))
        and not any(map(_PRONOUN_OR_NAME.search, grammar.hierarchy.ancestors[str(shape.labels[0])]))
    }
    return [entry for entry in grammar.lexicon if entry.shape in shapes]


def _senses(wordnet: Wordnet, word: str) -> list[str]:
    found = (sort for own in (word, word.lower()) for sort in wordnet.senses.get(own, ()))
    return list(dict.fromkeys(sort for sort in found if sort in wordnet.hypernyms))


def _evidence(wordnet: Wordnet, senses: Sequence[str]) -> str:
    others = f", the first of {len(senses)} senses" * (len(senses) > 1)
    return wordnet.glossed(senses[:1]) + others


def _dividing(wordnet: Wordnet, words: Mapping[str, str], depth: int | None) -> set[str]:
    """Of the synsets that hold the same words, the lowest; if they hold several, and not all."""
    below: dict[str, set[str]] = {}
    for word, synset in words.items():
        for sort in wordnet.hierarchy.ancestors[synset]:
            below.setdefault(sort, set()).add(word)
    allowed = wordnet.within(depth)
    lowest = {frozenset(below[s]): s for s in wordnet.hypernyms if s in below and s in allowed}
    return {sort for own, sort in lowest.items() if 1 < len(own) < len(words)}


def _holder(grammar: Grammar, nouns: Sequence[Entry]) -> tuple[Path, str]:
    """The path of the node that gets the sort, and the least type that all nouns have there."""
    shapes, hierarchy = list(dict.fromkeys(entry.shape for entry in nouns)), grammar.hierarchy
    target = TargetGrammar(grammar)
    indices = (
        path
        for feature in shipped_glossary().features["index"]
        for path in target.paths_in(shapes, (feature,))
        if grammar.settings.first not in path and all(path in shape for shape in shapes)
    )
    for path in (*sorted(indices, key=len), ()):
        types = (str(shape.labels[shape.follow(path) or 0]) for shape in shapes)
        host = conjuncts(hierarchy.join(types))[0]
        # Below an atom such as `string`, a feature would change what is no index.
        if host != hierarchy.top and host not in hierarchy.ancestors.of_strings:
            return path, host
    raise UsageError("the grammar's nouns have no type in common that could hold a sort")


def _last_definition(copier: GrammarCopier, types: set[str]) -> Definition:
    """The new types follow it, so that the addendum stands after what it adds to."""
    leaf_files = copier.folder.leaf_files(copier.encoding)
    own = [parts[0] for name, parts in copier.written.types.items() if name in types]
    return [own[0], *(d for d in own if absolute(d.source.name) not in leaf_files)][-1]


def _edited(
    copier: GrammarCopier, insertions: Sequence[tuple[Definition, int, str]]
) -> Iterator[tuple[str, bytes]]:
    """Each text goes `_BEFORE` or `_AFTER` the full stop that ends its definition."""
    for source, own in grouped(insertions, lambda insertion: insertion[0].source.name).items():
        edits = []
        for definition, side, text in own:
            stop = next(token for token in reversed(tokens_of(definition)) if token[0] == ".")
            offset = definition.start + stop.start() + side
            edits.append(Edit(offset, offset, text))
        name = copier.folder.name_of(source)
        yield name, copier.edited(name, sorted(edits))
