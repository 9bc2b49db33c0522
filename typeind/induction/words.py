"""Words for features, sorts and statements, from which names are built."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from typeind.avm.description import ListNotation
from typeind.avm.structure import Path
from typeind.induction.sorts import ENTRY, Sort
from typeind.induction.spelling import legalise

_TRUE = {"+", "true", "yes", "plus"}
_FALSE = {"-", "false", "no", "minus"}
_LENGTHS = ("no", "one", "two", "three", "four")
_LONGEST_WORD = 24


def plain(text: str) -> str:
    """Text as a part of a name: in lower case, and without the punctuation around it."""
    return legalise(text.lower()).strip("-_+*?@")[:_LONGEST_WORD]


def feature_word(feature: str) -> str:
    return plain(feature) or "feature"


def sort_names(sort: Sort) -> list[str]:
    """Names for the type of a sort, best first."""
    slots = sorted(
        sort.slots, key=lambda slot: (slot.is_item, -sort.slots[slot], len(slot.feature))
    )
    if ENTRY in slots:
        return ["sign", "entry"]
    words = list(dict.fromkeys(feature_word(s.feature) + "-item" * s.is_item for s in slots))
    names = [words[0], f"{words[0]}-value", f"{words[0]}-sort"]
    atoms = set(sort.leaves)
    if sort.structures:
        return names
    if atoms and (atoms <= _TRUE | _FALSE or (atoms & _TRUE and atoms & _FALSE and len(atoms) < 9)):
        return ["bool", "boolean", *names]
    if len(words) == 1:
        return names
    parts = Counter(part for word in words for part in dict.fromkeys(word.split("-")))
    common = [part for part, times in parts.items() if times == len(words)]
    if sum("*" in atom for atom in atoms if atom != "*top*") * 2 > len(atoms):
        return ["-".join([*common[:1], "pattern"]), *names]
    if common:
        return [common[0], f"{common[0]}-value", *names]
    return ["-or-".join(words)] * (len(words) == 2 and bool(atoms)) + names


class Word(NamedTuple):
    """A way to call one statement. Words of a low tier tell a reader most."""

    tier: int
    text: str
    statement: tuple[Path, object]


class Wording:
    def __init__(self, lists: ListNotation, features_of_atoms: dict[str, set[str]]) -> None:
        self._lists = lists
        self._features_of_atoms = features_of_atoms

    def of_value(self, path: Path, value: str) -> Word:
        lists, statement = self._lists, (path, value)
        feature, owner = self._feature_and_owner(path)
        if value == lists.null:
            length = next(n for n, step in enumerate([*reversed(path), ""]) if step != lists.rest)
            count = _LENGTHS[length] if length < len(_LENGTHS) else str(length)
            return Word(3 + 2 * bool(owner), _joined(owner, count, feature), statement)
        if value in _TRUE | _FALSE:
            polar = _joined("non" * (value in _FALSE), feature, owner)
            return Word(2 + (value in _FALSE) + 2 * bool(owner), polar, statement)
        word = "bare" if value == "*" else plain(re.sub(r"[_-]rel$|^[rf]_", "", value))
        is_unique = len(self._features_of_atoms.get(value, ())) <= 1
        speaks = (
            "*" not in value and re.search(r"[^\W\d_]{2}", word) and (is_unique or len(word) > 4)
        )
        if path[-1:] == (lists.first,):
            owner = feature
        elif not speaks:
            word = _joined(feature, word)
        return Word(2 * bool(owner), _joined(word, owner), statement)

    def of_type(self, path: Path, stem: str, value: str) -> Word:
        """For a value type, whose name begins with `stem`."""
        feature, owner = self._feature_and_owner(path)
        owner = feature if path[-1] == self._lists.first else owner
        return Word(1 + bool(owner), _joined(stem, owner), (path, value))

    def of_sort(self, path: Path, value: str) -> Word:
        feature, owner = self._feature_and_owner(path)
        return Word(7, _joined(owner, "has", feature), (path, value))

    def of_equation(self, path: Path, other: Path) -> Word:
        ends = [self._feature_and_owner(path), self._feature_and_owner(other)]
        features = list(dict.fromkeys(feature for feature, _ in ends))
        owner = ends[1][1] or ends[0][1]
        if {path[-1], other[-1]} == {self._lists.items, self._lists.last} and len(features) == 1:
            return Word(5, _joined(owner, "no", features[0]), (path, other))
        start = owner or "shared" * (len(features) == 1)
        return Word(6, _joined(start, *features), (path, other))

    def _feature_and_owner(self, path: Path) -> tuple[str, str]:
        """The last feature that is not about lists, and the list in which that stands, if any."""
        lists = self._lists
        steps = (lists.first, lists.rest, lists.items, lists.last)
        feature = owner = ""
        is_in_item = False
        for step in path:
            if step == lists.first:
                is_in_item = True
            elif step not in steps:
                owner, feature = owner or (feature if is_in_item else ""), feature_word(step)
        return feature or (feature_word(path[-1]) if path else ""), owner


def grouped(words: list[Word]) -> Iterator[Word]:
    """Call `PLUR-NOM x` and `PLUR-ACC x` by one word, `plur-x`."""
    groups: dict[object, list[Word]] = {}
    for word in words:
        path, value = word.statement
        whole = feature_word(path[-1]) if path else ""
        is_compound = "-" in whole and word.text.startswith(f"{whole}-")
        groups.setdefault((whole.split("-")[0], value) if is_compound else word, []).append(word)
    for first, *others in groups.values():
        if others:
            whole = feature_word(first.statement[0][-1])
            yield first._replace(text=whole.split("-")[0] + first.text.removeprefix(whole))
        else:
            yield first


def _joined(*parts: str) -> str:
    return "-".join(dict.fromkeys(filter(None, parts)))
