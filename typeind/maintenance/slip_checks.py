"""Slips of the hand that leave a grammar loading: typos, and copies that were not fully edited."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from typeind.core import (
    Definition,
    Fact,
    Path,
    Slot,
    Tag,
    canonical_facts,
    count_statements,
    dotted,
    grouped,
    is_literal,
    leaves,
    terms_of,
    text_of,
)
from typeind.errors import listed
from typeind.maintenance.findings import Finding, GrammarIndex, Level, finding, where
from typeind.maintenance.word_checks import odd_spellings
from typeind.maintenance.words import is_slip
from typeind.tdl import LEXICAL_RULES, RULES

_SHORTEST_FEATURE, _FEWEST_NAMESAKES = 3, 3
"""Shorter names resemble each other by chance, and fewer make no pattern. Chosen by judgement."""
_MOST_HOMONYMS = 20
"""A bound on effort: entries with the same strings are compared in pairs."""
_NUMBER = re.compile(r"\d+")
_NEGATED = re.compile(r"(?<![a-z])(?:no[nt]?|anti)[-_].*")
_NAME_WORD = re.compile(r"\d+(?:st|nd|rd)|\d+|[^\W\d_]+")


def odd_features(index: GrammarIndex) -> Iterator[Finding]:
    """A mistyped feature is no error: the type that has it introduces it."""
    system, hierarchy = index.grammar.system, index.hierarchy
    uses = index.feature_uses
    for feature, name in system.introducers.items():
        if uses[feature] != 1 or len(feature) < _SHORTEST_FEATURE or name not in index.types:
            continue
        value = system.appropriate.get(feature, hierarchy.top)
        for meant in system.features_of(name):
            if (
                system.introducers[meant] != name
                and is_slip(feature, meant)
                and _NUMBER.sub("", feature) != _NUMBER.sub("", meant)
                and hierarchy.meets[value, system.appropriate.get(meant, hierarchy.top)]
            ):
                definition = next(
                    part
                    for part in index.types[name]
                    if any(
                        isinstance(t, tuple) and t[0] == feature for t in terms_of(part.description)
                    )
                )
                message = f"'{definition.name}' introduces the feature {feature}, which nothing "
                message += f"else uses; it is probably a typo for {meant}"
                found = finding("odd-feature", definition, message, f"write {meant}", uses[meant])
                yield replace(found, line=definition.place_of(feature).line)
                break


def lone_tags(index: GrammarIndex) -> Iterator[Finding]:
    """A tag that is used once shares nothing."""
    seen: set[int] = set()
    for definition in index.grammar.written.definitions:
        if id(definition.description) in seen:
            continue
        tags = Counter(t for t in terms_of(definition.description) if isinstance(t, Tag))
        if lone := [f"#{tag.name}" for tag, uses in tags.items() if uses == 1 and tag.is_written]:
            message = f"'{definition.name}' uses {listed(lone)} only once, so nothing is shared"
            fix = "add the other end, or delete the tag"
            if len(lone) > 1:
                fix = "if they are meant to be one tag, spell them alike; otherwise " + fix
            yield finding("lone-tag", definition, message, fix, len(lone))
        else:
            seen.add(id(definition.description))


def redefinitions(index: GrammarIndex) -> Iterator[Finding]:
    """Definitions that are lost, because a later one has their name."""
    for first, second in index.grammar.written.replaced:
        name, place = second.name, where(first, second)
        is_type = any(part is second for part in index.types.get(name.lower(), ()))
        is_entry = index.grammar.written.entries.get(name.lower()) is second
        files = {first.source.name, second.source.name}
        level: Level
        if _said(index, first) == _said(index, second):
            message, fix = f"'{name}' repeats its definition at {place}", "delete one of the two"
            level = "advice"
        else:
            message = f"'{name}' replaces a different definition at {place}, which is lost"
            other_way = "write ':+' here to add to it" if is_type else "rename one to keep both"
            fix = f"delete the one that is out of date, or {other_way}"
            # A later file overrides a type or a rule on purpose, above all one of a library.
            level = "bug" if len(files) == 1 or is_entry else "minor"
        weight, cause = count_statements(first.description), " ".join(sorted(files))
        yield finding("redefined", second, message, fix, weight, level=level, cause=cause)


def duplicate_entries(index: GrammarIndex) -> Iterator[Finding]:
    """Entries that expand exactly like an earlier one, or that say the same of a subtype."""
    grammar = index.grammar
    misspelled = {own.name for own in odd_spellings(index)}
    pairs = zip(grammar.written.entries.values(), grammar.lexicon.entries, strict=True)
    for homonyms in grouped(pairs, lambda pair: pair[1].strings).values():
        first: dict[object, Definition] = {}
        for definition, entry in homonyms if len(homonyms) > 1 else ():
            original = first.setdefault(entry.shape, definition)
            if original is not definition:
                message = f"'{definition.name}' expands exactly like '{original.name}'"
            elif len(homonyms) <= _MOST_HOMONYMS and (
                general := next(
                    (own for own, _ in homonyms if _covers(index, own, definition)), None
                )
            ):
                original = general
                message = f"'{definition.name}' is only a special case of '{original.name}'"
            else:
                continue
            if not {definition.name, original.name} & misspelled:
                message += f" ({where(original, definition)}), so the word is analysed twice"
                fix = "delete one of the two, or add what was meant to set them apart"
                weight = count_statements(definition.description)
                files = [definition.source.name, original.source.name]
                cause = " ".join(files if files[0] != files[1] else definition.parents)
                yield finding(
                    "duplicate-entry",
                    definition,
                    message,
                    fix,
                    weight,
                    [original.name],
                    cause=cause,
                )


def duplicate_rules(index: GrammarIndex) -> Iterator[Finding]:
    """Rules that say just what an earlier one says, affix included."""
    written = index.grammar.written
    irregular = {form.rule for form in written.spelling.irregular_forms}
    for status in (RULES, LEXICAL_RULES):
        first: dict[object, Definition] = {}
        for name, rule in written.instances.get(status, {}).items():
            affix = written.spelling.affixes.get(name)
            # A list of forms calls such a rule by name, as a tagger does one with an idle affix.
            if name in irregular or (affix and all(stem == form for stem, form in affix.patterns)):
                continue
            original = first.setdefault((_said(index, rule), affix), rule)
            if original is not rule:
                message = f"'{rule.name}' is the same rule as '{original.name}' "
                message += f"({where(original, rule)}), so each use is analysed twice"
                fix = "delete one of the two, or add what was meant to set them apart"
                yield finding("duplicate-rule", rule, message, fix, 1, [original.name])


class _Use(NamedTuple):
    """A definition that gives some path a value, with the words of its name."""

    definition: Definition
    words: tuple[str, ...]
    value: str

    @property
    def is_named_for_it(self) -> bool:
        return any(_abbreviates(word, self.value) for word in self.words)


def odd_values(index: GrammarIndex) -> Iterator[Finding]:
    """Types whose name says one value, while the body, copied from a sibling, says another."""
    rival = cache(partial(_rival, index))
    for path, uses in _uses_of_atoms(index).items():
        named = [use for use in uses if use.is_named_for_it]
        by_gap = {
            gap: use for use in named for word, gap in _gaps(use) if _abbreviates(word, use.value)
        }
        by_word = grouped(
            ((word, use) for use in uses for word in {*use.words}), lambda pair: pair[0]
        )
        for use in (own for own in uses if named and not own.is_named_for_it):
            for word, gap in _gaps(use):
                sibling, others = by_gap.get(gap), by_word[word]
                meant = rival(use.value, word)
                if not meant or meant in {value for _, value in _values(use.definition)}:
                    continue
                message = f"'{use.definition.name}' states {dotted(path)} {use.value}, "
                if sibling:
                    message += f"like '{sibling.definition.name}', though its name says '{word}'"
                elif (
                    _text(meant) == word
                    and len(others) > _FEWEST_NAMESAKES
                    and all(own is use or own.value == meant for _, own in others)
                ):
                    message += f"but the {len(others) - 1} others with '{word}' in their name "
                    message += f"state {meant}"
                else:
                    continue
                found = finding(
                    "odd-value",
                    use.definition,
                    message,
                    f"write {meant}",
                    len(others),
                    cause=f"{word} {use.value}",
                )
                yield replace(found, line=use.definition.place_of(path[-1]).line)
                break


def _said(index: GrammarIndex, definition: Definition) -> frozenset[tuple[Fact[str], str]]:
    return frozenset(canonical_facts(definition.part, index.hierarchy.top, {}))


def _covers(index: GrammarIndex, general: Definition, special: Definition) -> bool:
    """Is the one entry the other, but for a subtype that says more or for further statements?"""
    above = {name for parent in special.parents for name in index.hierarchy.ancestors[parent]}
    if general is special or not above.issuperset(general.parents):
        return False
    # A default may give way in the one and not in the other.
    if above & index.grammar.system.with_defaults:
        return False
    says, narrows = _said(index, general), _said(index, special)
    is_within = all(not kind and (not fact.path or (fact, kind) in narrows) for fact, kind in says)
    return is_within and says != narrows


def _values(definition: Definition) -> Iterator[tuple[Path, str]]:
    for path, term in leaves(definition.description):
        if path and isinstance(term, str | Slot):
            yield path, definition.part.literals[term.index] if isinstance(term, Slot) else term


def _uses_of_atoms(index: GrammarIndex) -> dict[Path, list[_Use]]:
    uses: dict[Path, list[_Use]] = {}
    # Other instances, such as trigger rules, are named for what they act on, not for what they say.
    for definition in (*(parts[0] for parts in index.types.values()), *index.rules):
        words = tuple(_NAME_WORD.findall(_NEGATED.sub("", definition.name.lower())))
        for path, value in _values(definition):
            if is_literal(value) or not index.grammar.system.features_of(value):
                uses.setdefault(path, []).append(_Use(definition, words, value))
    return uses


def _gaps(use: _Use) -> Iterator[tuple[str, object]]:
    """Each word of the name, and what a sibling that differs in just that word would share."""
    for place, word in enumerate(use.words):
        yield word, (use.words[:place], use.words[place + 1 :], use.value)


def _rival(index: GrammarIndex, value: str, word: str) -> str | None:
    """The alternative to a value that a word stands for."""
    if is_literal(value):
        return f'"{word}"' if word.isdigit() and text_of(value).isdigit() else None
    hierarchy = index.hierarchy
    siblings = (own for parent in hierarchy.parents[value] for own in index.children[parent])
    siblings = (own for own in siblings if own[0] == word[0])
    rivals = (
        own for own in siblings if _abbreviates(word, own) and not hierarchy.meets[own, value]
    )
    return min(rivals, key=len, default=None)


def _text(value: str) -> str:
    return text_of(value) if is_literal(value) else value


def _abbreviates(word: str, value: str) -> bool:
    """Does the value have the letters of the word in order, starting with the first?

    >>> [_abbreviates(word, "perfective") for word in ("perfective", "pfv", "p", "ipfv")]
    [True, True, False, False]
    """
    text = _text(value)
    letters = iter(text)
    is_short_for = len(word) > 1 and word[0] == text[:1] and all(own in letters for own in word)
    # A name of several words has the letters of almost any short one, so its first must match.
    return (is_short_for and text.isalnum()) or word == re.split("[-_]", text)[0]
