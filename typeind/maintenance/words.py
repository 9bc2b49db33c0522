"""The spellings and predicates of a grammar's entries, and what is usual among them."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

from typeind.core import Definition, Grammar, Regex, Slot, grouped, holder_of, leaves

_PREDICATE_FEATURES = {("PRED",), ("RELN",)}
PARTS_OF_SPEECH = frozenset("nvajrscpqxud")
"""The letters that MRS has for the second field of a word's predicate."""
SUFFIX = "_rel"
_USUAL, _FEWEST_SIBLINGS, _SHORTEST_MISSPELLED = 0.9, 4, 4
"""What makes a pattern, and a word long enough that a similar one is no accident. Chosen by reading
the findings on a dozen grammars."""
_NAME_PARTS = re.compile(r"[^\W\d_]+|\d")
_ESCAPE = re.compile(r"_[2-7][0-9A-F]")
"""How the Grammar Matrix writes a space or a punctuation mark in a name."""
_NO_LETTERS = re.compile(r"[\W_]+")
NAME_ENDING = re.compile(r"(?:[-_]?(?:[a-z]{1,3}\d+|[a-z]|\d+))?(?:_\d+)?")
"""What tells homonyms apart, such as `_n1`. A longer ending, such as `_n1_br`, marks a variant."""


@dataclass
class EntryStrings:
    """An entry with the strings that it states itself."""

    definition: Definition
    tokens: list[str]
    predicate: str
    has_predicate: bool
    """It may have one that is a type, not a string."""

    @cached_property
    def spelling(self) -> str:
        return _letters("".join(self.tokens))

    @cached_property
    def fields(self) -> list[str]:
        return self.predicate.removeprefix("_").removesuffix(SUFFIX).split("_")

    @cached_property
    def lemma(self) -> str:
        return _letters(self.fields[0])

    @property
    def part_of_speech(self) -> str:
        return self.fields[1] if len(self.fields) > 1 else ""

    @property
    def name_stems(self) -> list[str]:
        """What the name may spell: `look`, `lookup`, `lookupv` or `lookupv1` for `look_up_v1`."""
        name = self.definition.name
        parts = (_NAME_PARTS.findall(_plain(own)) for own in {name, _ESCAPE.sub("_", name)})
        return sorted({stem for own in parts for stem in accumulate(own)})

    @cached_property
    def is_named_as_spelled(self) -> bool:
        start = self.definition.name.partition("_")[0]
        return self.tokens == [start] or self.spelling in self.name_stems

    @property
    def is_named_for_lemma(self) -> bool:
        name, lemma = self.definition.name.lower(), self.fields[0].lower().replace("+", "_")
        return (
            bool(lemma) and name.startswith(lemma) and bool(NAME_ENDING.fullmatch(name, len(lemma)))
        )

    @cached_property
    def type_(self) -> tuple[str, ...]:
        return tuple(self.definition.parents)

    @property
    def written(self) -> str:
        return " ".join(self.tokens)


class Words:
    """A grammar's entries, and what is usual among them."""

    def __init__(self, grammar: Grammar) -> None:
        self._types = grammar.written.types
        self.all = list(_read(grammar))
        self.with_predicates = [word for word in self.all if word.predicate]

    @cached_property
    def lemma_is_spelling(self) -> dict[tuple[str, ...], bool]:
        return _usual_by_type((w, w.lemma == w.spelling) for w in self.with_predicates)

    @cached_property
    def starts_with_underscore(self) -> dict[tuple[str, ...], bool]:
        return _usual_by_type((w, w.predicate[0] == "_") for w in self.with_predicates)

    @cached_property
    def names_follow_spelling(self) -> bool:
        named = sum(word.is_named_as_spelled for word in self.all)
        return 3 * named >= 2 * (len(self.all) - 1)

    @cached_property
    def splits_words(self) -> bool:
        spaced = sum(" " in "".join(word.tokens).strip() for word in self.all)
        return sum(len(word.tokens) > 1 for word in self.all) > spaced

    @cached_property
    def predicates_have_suffix(self) -> bool:
        return _mostly(word.predicate.endswith(SUFFIX) for word in self.with_predicates)

    @cached_property
    def surface_has_underscore(self) -> bool:
        """The predicates of words mostly start with one, and those of the grammar do not."""
        marked = sum(word.predicate[0] == "_" for word in self.with_predicates)
        return 2 * marked > len(self.with_predicates)

    @cached_property
    def states_part_of_speech(self) -> bool:
        stating = sum(word.part_of_speech in PARTS_OF_SPEECH for word in self.with_predicates)
        return 2 * stating > len(self.with_predicates)

    @cached_property
    def parts_of_speech(self) -> dict[tuple[str, ...], Counter[str]]:
        counts: dict[tuple[str, ...], Counter[str]] = {}
        for word in self.with_predicates:
            counts.setdefault(word.type_, Counter())[word.part_of_speech] += 1
        return counts

    @cached_property
    def spellings(self) -> set[str]:
        return {word.spelling for word in self.all}

    @cached_property
    def senses(self) -> set[tuple[str, str]]:
        return {(word.spelling, word.predicate) for word in self.with_predicates}

    @cached_property
    def named_as_spelled(self) -> dict[str, list[EntryStrings]]:
        return grouped((own for own in self.all if own.is_named_as_spelled), lambda w: w.written)

    @cached_property
    def changes(self) -> Counter[tuple[str, str]]:
        """How spellings differ slightly from their lemmas."""
        pairs = ((word.spelling, word.lemma) for word in self.with_predicates)
        return Counter(difference(*pair) for pair in pairs if is_misspelled(*pair))

    @cached_property
    def sizes(self) -> Counter[tuple[str, ...]]:
        return Counter(word.type_ for word in self.all)

    @cached_property
    def stating_predicates(self) -> Counter[tuple[str, ...]]:
        return Counter(word.type_ for word in self.all if word.has_predicate)

    @cached_property
    def types_by_predicate(self) -> Counter[str]:
        return Counter(own for own, _ in {(w.predicate, w.type_) for w in self.with_predicates})

    @cached_property
    def types_by_string(self) -> dict[str, str]:
        parts = (part for parts in self._types.values() for part in parts)
        return {text: part.name for part in parts for text in part.strings}

    @cached_property
    def previous(self) -> dict[int, EntryStrings | None]:
        return dict(zip(map(id, self.all), [None, *self.all], strict=False))


def difference(one: str, other: str) -> tuple[str, str]:
    """What is left of two words without their common start and end.

    >>> difference("realise", "realize")
    ('s', 'z')
    """
    for _ in range(2):
        unlike = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
        start = next(unlike, min(len(one), len(other)))
        one, other = one[start:][::-1], other[start:][::-1]
    return one, other


def is_slip(one: str, other: str) -> bool:
    """Is one letter added, dropped or changed, or are two neighbours swapped?

    >>> [is_slip("head", other) for other in ("haed", "hed", "heat", "head", "hate")]
    [True, True, True, False, False]
    """
    one, other = difference(one, other)
    return max(len(one), len(other)) == 1 or (len(one) == 2 and one == other[::-1])


def _read(grammar: Grammar) -> Iterator[EntryStrings]:
    orth = grammar.settings.orth or grammar.lexicon.orthography
    holder = holder_of(orth) if orth else (None,)
    entries = grammar.written.entries.values()
    slots: dict[int, tuple[list[int], list[int], bool]] = {}
    for body in {id(entry.description): entry.description for entry in entries}.values():
        values = list(leaves(body))
        strings = [(path, term.index) for path, term in values if isinstance(term, Slot)]
        slots[id(body)] = (
            sorted(slot for path, slot in strings if path[: len(holder)] == holder),
            [slot for path, slot in strings if path[-1:] in _PREDICATE_FEATURES],
            any(path[-1:] in _PREDICATE_FEATURES for path, _ in values),
        )
    for entry in entries:
        spelling, predicates, has_predicate = slots[id(entry.description)]
        if entry.parents and not any(isinstance(text, Regex) for text in entry.strings):
            predicate = entry.strings[predicates[0]] if predicates else ""
            yield EntryStrings(
                entry, [entry.strings[slot] for slot in spelling], predicate, has_predicate
            )


def _usual_by_type(tests: Iterable[tuple[EntryStrings, bool]]) -> dict[tuple[str, ...], bool]:
    """Whether the test is usual for each type. One with few entries goes by all entries."""
    by_type: dict[tuple[str, ...], list[bool]] = {}
    for word, passes in tests:
        by_type.setdefault(word.type_, []).append(passes)
    overall = _mostly(passes for own in by_type.values() for passes in own)
    return {
        type_: _mostly(own) if len(own) > _FEWEST_SIBLINGS else overall and own.count(False) < 2
        for type_, own in by_type.items()
    }


def is_usual(count: int, total: int) -> bool:
    """Do enough do it, and nearly all but the one that is being judged?"""
    return count >= _FEWEST_SIBLINGS and count >= _USUAL * (total - 1)


def _mostly(tests: Iterable[bool]) -> bool:
    results = list(tests)
    return is_usual(sum(results), len(results))


def _plain(text: str) -> str:
    """Without case and accents, which names and predicates often leave out."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", _plain(text))


def is_misspelled(text: str, meant: str) -> bool:
    return text != meant and len(meant) >= _SHORTEST_MISSPELLED and is_slip(text, meant)
