"""Find the lexical type that a dictionary's label, such as `vi` or `proper noun`, stands for.

A label is read as a part of speech, kinds of it, and other words. A type is of a kind if its
structure shows that, by the terms that `induce` uses, or else if its name says so. Of the types
that are all that the label says, the best has most entries and fewest peculiarities.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from typeind.core import Slot
from typeind.extension.results import MOST_RIVALS, Misfit, Rival, without_type
from typeind.extension.target import Facts, TargetGrammar, count_entries
from typeind.induction import POS, shipped_glossary

CATEGORY_COLUMN = re.compile(r"PS|U?POS|PART.OF.SPEECH|CAT(EGORY)?|TYPE|WORD.CLASS")
SHORTEST_ABBREVIATION = 3
"""Shorter names would begin too many others. Chosen by judgement."""
_PLAIN_ENTRY = 4
"""An entry counts for so many of a type with one more peculiarity. Chosen by judgement."""

_KINDS = {
    "intransitive-verb": "intransitive intrans intran intr itr vi vintr",
    "transitive-verb": "transitive trans tran tr vt vtr monotransitive",
    "ditransitive-verb": "ditransitive ditrans ditran ditr dtr vd vdt bitransitive",
    "weather-verb": "weather impersonal impers",
    "auxiliary-verb": "auxiliary aux auxv vaux modal",
    "reflexive-verb": "reflexive refl vr vrefl",
    "proper-noun": "proper prop propn nprop npr pn name",
    "count-noun": "count countable",
    "mass-noun": "mass uncountable",
    "expletive": "expletive expl dummy",
    "pronoun": "pronoun pron pro prn",
}
"""The words for each. All but `reflexive-verb` are terms of the glossary."""
_KIND_OF = {word: kind for kind, words in _KINDS.items() for word in words.split()}
_PARTS_OF_SPEECH = {
    "adjective": "aj",
    "adverb": "av",
    "postposition": "post postpos",
    "determiner": "demonstrative dem quantifier quant",
    "conjunction": "cconj coord coordinating cnj",
    "complementizer": "sconj subordinating subordinator subord",
    "numeral": "card cardinal number",
    "interjection": "interjection interj intj excl",
}
"""The words that dictionaries use beside those of the glossary."""
_ADPOSITIONS = {"preposition", "postposition", "adposition"}
_VALENCES = {"intransitive-verb", "transitive-verb", "ditransitive-verb"}
_COUNTABILITY = {"count-noun", "mass-noun"}
"""Many grammars do not draw this distinction, and then a plain noun will do."""
_CLOSED = {"pronoun", "auxiliary-verb", "determiner", "complementizer", "numeral"}
"""Their words differ too much to guess at, unless one type has most of them."""
_SPECIAL_WORDS = {"wh", "interrogative", "ques", "neg", "negative", "cop", "copula", "idiom"}
_SPECIAL_WORDS |= {"poss", "possessor", "possessive", "possessum"}
"""A type that has one in its name is only for a label that has it too."""
_PECULIAR_WORDS = {"irreg", "irregular", "clitic", "inalienable"}
_SPELLED_OUT = {
    r"\bv\W+([itdr])\b": r"v\1",
    r"^n_-_m_le$": "mass noun",  # as DELPH-IN grammars name their types
    r"\bcommon\W+(?=n)|\bpersonal\W+(?=pro)": "",
}


class Category(NamedTuple):
    """What a label, or the name of a type, says.

    >>> read_category("v.t. (rare)")
    Category(part_of_speech='verb', kinds=frozenset({'transitive-verb'}), others=('rare',))
    """

    part_of_speech: str | None
    kinds: frozenset[str]
    others: tuple[str, ...]


class TypeGuess(NamedTuple):
    type: str | None
    """None if no type fits, or none stands out."""
    evidence: str
    rivals: tuple[Rival, ...] = ()
    """All the other types that the labels allow, best first."""

    def misfit(self, word: str) -> Misfit:
        some = f"; some are {', '.join(rival.type for rival in self.rivals)}" * bool(self.rivals)
        return without_type(word, self.evidence + some)


class _TypeProfile(NamedTuple):
    part_of_speech: str | None
    kinds: frozenset[str]
    name_parts: set[str]
    inherited_parts: set[str]
    entries: int
    peculiarities: int


def read_category(label: str, part_of_speech: str | None = None) -> Category:
    label = label.lower()
    for pattern, text in _SPELLED_OUT.items():
        label = re.sub(pattern, text, label)
    words, known = words_of(label), _parts_of_speech()
    kinds = [_KIND_OF[word] for word in words if word in _KIND_OF]
    named = [known[word] for word in words if word in known and word not in _KIND_OF]
    found = part_of_speech or next(iter([*named, *map(_part_of_speech_of, kinds)]), None)
    if "pronoun" in kinds and not part_of_speech:
        found = "noun"  # as in `demonstrative pronoun`
    own = frozenset(kind for kind in kinds if _part_of_speech_of(kind) == found)
    others = [w for w in words if _KIND_OF.get(w) not in own and known.get(w, "") != found]
    return Category(found, own, tuple(others))


class TypeFinder:
    """Guesses the type for a label."""

    def __init__(self, target: TargetGrammar) -> None:
        self._target, self._glossary = target, shipped_glossary()
        self._profiles = {type_: self._profile(type_) for type_ in self._usable_types()}

    def _usable_types(self) -> Iterator[str]:
        """An unused type may be only a part of types, as the Grammar Matrix's own are."""
        target, types = self._target, self._target.grammar.written.types
        files = Counter(types[type_][0].source.name for type_ in target.of_type if type_ in types)
        home = max(files, key=files.__getitem__, default="")
        unused = (t for t in target.bare if t not in target.of_type)
        yield from target.of_type
        yield from (type_ for type_ in unused if types[type_][0].source.name == home)

    def guess(self, labels: Iterable[str], stated: Facts = ()) -> TypeGuess:
        """The type for a row with these labels, among those that allow what it states."""
        labels, profiles = list(labels), self._profiles
        for name in (label.lower() for label in labels if label.lower() in self._target.bare):
            return TypeGuess(name, "the label is its name")
        wanted = read_category(" ".join(labels))
        types = [type_ for type_, profile in profiles.items() if _is_a(profile, wanted)]
        types = [type_ for type_ in types if not stated or self._target.fit(type_, stated)]
        said = {type_: _words_said(profiles[type_], wanted) for type_ in types}
        most = max(map(len, said.values()), default=0)
        types = sorted((type_ for type_ in types if len(said[type_]) == most), key=self._rank)
        kinds = sorted(wanted.kinds - _COUNTABILITY)
        name = ", ".join(kinds or [wanted.part_of_speech or "word"]).replace("-", " ")
        if not types or (wanted.others and not wanted.part_of_speech and not most):
            if not wanted.part_of_speech:
                return TypeGuess(None, "the label is no known part of speech, nor in a type's name")
            return TypeGuess(
                None,
                f"the grammar has no type for a plain {name}" + " with these values" * bool(stated),
            )
        total = sum(profiles[type_].entries for type_ in types)

        def share(type_: str) -> str:
            return f"{profiles[type_].entries:,} of {total:,} {name} entries"

        rivals = [Rival(self._target.writer.spell_type(t), share(t)) for t in types]
        best = types[0]
        is_closed = not _CLOSED.isdisjoint({wanted.part_of_speech, *wanted.kinds})
        if is_closed and len(types) > 1 and 2 * profiles[best].entries <= total:
            return TypeGuess(
                None, f"no one type is usual for a {name}", tuple(rivals[:MOST_RIVALS])
            )
        unsaid = [*wanted.others, *["mass"] * ("mass-noun" in wanted.kinds)]
        unsaid = [word for word in unsaid if word not in said[best]]
        remark = f"; nothing shows that it is '{' '.join(unsaid)}'" * bool(unsaid)
        if wanted.part_of_speech == "verb" and not wanted.kinds:
            remark += "; the label gives no valence"
        return TypeGuess(best, share(best) + remark, tuple(rivals[1:]))

    def _rank(self, type_: str) -> tuple[float, int, int, str]:
        profile, shape = self._profiles[type_], self._target.bare[type_].shape
        ancestors = self._target.system.hierarchy.ancestors
        # A type says the more, the more nodes it has and the deeper their types lie.
        size = sum(len(ancestors[t]) if t in ancestors else 1 for t in map(str, shape.labels))
        weight = profile.entries / _PLAIN_ENTRY**profile.peculiarities
        return -weight, profile.peculiarities, size, type_

    def _profile(self, type_: str) -> _TypeProfile:
        target, words = self._target, set(words_of(type_))
        found, names = target.properties_of(type_), target.lowest_first(type_)
        pool, objects = target.of_type.get(type_, ()), found.get("complements", "")
        part_of_speech = self._part_of_speech(type_)
        named = read_category(type_, part_of_speech).kinds
        kinds = set(self._kinds({**found, POS: part_of_speech or ""}, named))
        if not pool:  # No entry shows what it is for, so its name must.
            kinds -= _VALENCES - named
            long = [word for word in words if len(word) >= SHORTEST_ABBREVIATION]
            if not named and part_of_speech not in map(_parts_of_speech().get, long):
                part_of_speech = None
        has_predicate = any(
            isinstance(value, Slot) or path in target.predicate_paths
            for group in pool[:1]
            for path, value in group.stated
        )
        is_empty = target.predicate_paths and found.keys().isdisjoint(("meaning", "modifies"))
        if part_of_speech in _ADPOSITIONS and is_empty and not has_predicate:
            kinds.add("case-marker")
        takes_objects = part_of_speech in ("verb", "complementizer", *_ADPOSITIONS)
        peculiarities = (
            not has_predicate,
            bool(objects) and not takes_objects,
            part_of_speech == "verb" and "xp" in objects and not named & _VALENCES,
            part_of_speech == "verb" and kinds.isdisjoint(_VALENCES - {"ditransitive-verb"}),
            "mass-noun" in kinds,
            bool(_PECULIAR_WORDS & words),
        )
        inherited = {word for name in names for word in words_of(name)}
        counts = count_entries(pool), sum(peculiarities)
        return _TypeProfile(part_of_speech, frozenset(kinds), words, inherited, *counts)

    def _part_of_speech(self, type_: str) -> str | None:
        """Numerals and subordinators often have the head of another part of speech."""
        found, names = self._target.properties_of(type_), self._target.lowest_first(type_)
        told = (read_category(name).part_of_speech for name in (found.get(POS, ""), *names))
        head = next(filter(None, told), None)
        if "name" in found and head not in ("noun", "numeral"):
            return "numeral" if head == "adjective" else None
        if head in (*_ADPOSITIONS, "adverb") and "subord" in words_of(type_):
            return "complementizer"
        if head in _ADPOSITIONS and "valence" in found:
            return head if found.get("complements") in ("np", "xp") else None
        return head

    def _kinds(self, found: dict[str, str], named: frozenset[str]) -> Iterator[str]:
        # Where subjects are marked by particles, objects are too.
        nominal = "xp|pp" if found.get("subject") == "pp" else "xp"
        if "complements" in found and found.keys().isdisjoint(("control", "raising")):
            found["complements"] = re.sub(nominal, "np", found["complements"])
        if found.get("auxiliary") != "yes":
            found.pop("auxiliary", None)
        terms = self._glossary.terms
        shown = {k for k in _KINDS if k in terms and self._glossary.fits(terms[k], found)}
        # The name of a control verb may call it transitive. Otherwise its author knows best.
        is_nominal = set(found.get("complements", "").split()) <= {"np", "pp"}
        if is_nominal and named & _VALENCES:
            yield from named | (shown - _VALENCES)
        else:
            yield from shown | (named - _VALENCES)
        if found.get("predicate") == "pronoun":
            yield "pronoun"


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.lower())


def abbreviates(short: str, long: str) -> bool:
    return short == long or (len(short) >= SHORTEST_ABBREVIATION and long.startswith(short))


def is_among(word: str, parts: Iterable[str]) -> bool:
    """Is it one of the parts, or long or short for one?"""
    return any(abbreviates(part, word) or abbreviates(word, part) for part in parts)


@cache
def _parts_of_speech() -> dict[str, str]:
    more = {word: name for name, words in _PARTS_OF_SPEECH.items() for word in words.split()}
    return {**shipped_glossary().values[POS], **more}


def _part_of_speech_of(kind: str) -> str:
    return "verb" if kind.endswith("verb") else "noun"


def _is_a(profile: _TypeProfile, wanted: Category) -> bool:
    """Is the type all that the label says, and of no special kind that the label leaves out?"""
    pair = {profile.part_of_speech, wanted.part_of_speech}
    if not all(is_among(word, wanted.others) for word in profile.name_parts & _SPECIAL_WORDS):
        return False
    if not wanted.part_of_speech:
        return bool(wanted.others) or profile.kinds <= _VALENCES | _COUNTABILITY
    if len(pair) > 1 and not ("adposition" in pair and pair <= _ADPOSITIONS):
        return False
    if _COUNTABILITY & wanted.kinds and _COUNTABILITY & (profile.kinds - wanted.kinds):
        return False
    is_special = profile.kinds - wanted.kinds - _VALENCES - _COUNTABILITY
    return wanted.kinds - _COUNTABILITY <= profile.kinds and not is_special


def _words_said(profile: _TypeProfile, wanted: Category) -> list[str]:
    """Those of the label's further words that are true of the type."""
    said = [
        word
        for word in wanted.others
        if word in profile.inherited_parts or is_among(word, profile.name_parts)
    ]
    return said + ["mass"] * ("mass-noun" in profile.kinds & wanted.kinds)
