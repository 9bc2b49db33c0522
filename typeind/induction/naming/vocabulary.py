"""A word for each fact, in the input's own terms."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from typeind.core import ListNotation, Path
from typeind.induction.signature.sorts import CACHED_WORDS, feature_word, plain
from typeind.induction.terms.signs import FALSE_ATOMS, TRUE_ATOMS

_AFFIXES = re.compile(r"(?<=.)[_-]rel$|^[rf]_(?=.)")
_CATEGORY_FEATURES = {"head", "pos", "cat", "category", "part-of-speech"}
_COUNTS = ("no", "one", "two", "three", "four", "many")
_OWN_HOOK = {frozenset(["index", "arg0"]): "own-index", frozenset(["ltop", "lbl"]): "own-ltop"}
_TRUTH_WRAPPER = "BOOL"
_UNMARKED = {"sg", "sing", "singular", "indf", "indef"}
# These and the clarities below were set by judgement, from reading names for the corpus.
_CELLS_IN_A_GROUP = 3
_FADING = 0.93


class Word(NamedTuple):
    text: str
    clarity: float
    """How much it tells a reader, from 0 to 1."""


class Wording:
    """Finds a word for each statement of a type."""

    def __init__(
        self,
        lists: ListNotation,
        features_of_atoms: Mapping[str, set[str]],
        is_abstract: Callable[[str], bool],
        spellings: Iterable[tuple[str, str]] = (),
    ) -> None:
        """`spellings` has the input's atoms, each with its name in TDL."""
        self.marks = {
            name.lower(): atom.strip("*_")[:1].replace("’", "'")
            for atom, name in spellings
            if name != atom and "*" in atom and not any(map(str.isalnum, atom))
        }
        """Of each pattern without letters, such as `*"`, the mark that its name in TDL lacks."""
        self._is_abstract = is_abstract
        self._lists = lists
        self._word = cache(self._of_value)
        self.of_sharing = cache(self._of_sharing)
        self._features_of_atoms = features_of_atoms

    def of_values(self, values: Mapping[Path, str]) -> dict[Path, Word]:
        """Three `PLUR-` cells of a paradigm with one ending are `plur-x`; one cell is `gen-x`."""
        cells = Counter((_halves(path)[0], value) for path, value in values.items() if path)
        words, texts = {}, set()
        for path, value in values.items():
            group, cell = _halves(path) if path else ("", "")
            is_group = cells[group, value] >= _CELLS_IN_A_GROUP and bool(group)
            word = self._word(path, value, group if is_group else cell * ("*" in value))
            if word.text in texts and not is_group and len(path) == 1:
                word = Word(_joined(feature_word(path[0]), word.text), word.clarity)
            texts.add(word.text)
            is_vague = word.clarity < 1 and self._is_abstract(value)
            words[path] = Word(word.text, word.clarity * 0.7) if is_vague else word
        return words

    def _of_value(self, path: Path, value: str, cell: str) -> Word:
        feature, holder = self._feature_and_holder(path)
        nearness = _FADING ** len(path) * (0.7 if holder else 1)
        if value == self._lists.null:
            length = self._position(path)
            count = _COUNTS[min(length, len(_COUNTS) - 1)]
            items = _item(feature) if length else feature
            item = items.removesuffix("s") if length == 1 and items in ("rels", "comps") else items
            return Word(_joined(count, item, holder), nearness * (0.3 if holder else 0.8))
        if value in TRUE_ATOMS | FALSE_ATOMS:
            is_false = value in FALSE_ATOMS
            return Word(
                _joined("non" * is_false, feature, holder), nearness * (0.45 if is_false else 0.8)
            )
        word = "bare" if value == "*" else plain(self.marks.get(value) or _AFFIXES.sub("", value))
        if path[-1:] == (self._lists.first,):
            return Word(_joined(word, _item(feature)), nearness * 0.7)
        if word.startswith(feature) and self._is_abstract(value):
            return Word(word, 0.05)  # `CAT cat` tells nothing
        is_unique = len(self._features_of_atoms.get(value, ())) <= 1
        is_affix = "-" in (value[0], value[-1])
        has_letters = re.search(r"[^\W\d_]", word)
        speaks = not (cell or is_affix) and has_letters and (is_unique or len(word) > 4)
        text = _joined(word, holder) if speaks else _joined(cell or feature, word, holder)
        if feature in _CATEGORY_FEATURES and not holder and not cell and word.isalpha():
            return Word(word, 1)
        return Word(text, nearness * (1 if speaks else 0.8))

    def _of_sharing(self, path: Path, other: Path) -> Word | None:
        """`index-is-arg0` or `shared-agr`, for sharing that can be told without list positions."""
        (feature, holder), (other_feature, other_holder) = map(
            self._feature_and_holder, (path, other)
        )
        if {path[-1], other[-1]} == {self._lists.items, self._lists.last}:
            return None if holder else Word(_joined("no", feature), 0.5)
        if holder and other_holder:
            return None
        if feature == other_feature:
            return Word(_joined("shared", holder or other_holder, feature), 0.2)
        own = _OWN_HOOK.get(frozenset([feature, other_feature]))
        if own and not (holder or other_holder):
            return Word(own, 0.35)
        return None if holder or other_holder else Word(f"{feature}-is-{other_feature}", 0.15)

    def _feature_and_holder(self, path: Path) -> tuple[str, str]:
        """The last feature that is not about lists, and the list item that it is in, if any."""
        lists = self._lists
        feature = holder = item = ""
        for step in path:
            if step == lists.first:
                item = item or _item(feature)
            elif step not in (lists.rest, lists.items, lists.last, _TRUTH_WRAPPER):
                feature, holder = feature_word(step), item
        return feature or (feature_word(path[-1]) if path else ""), holder

    def _position(self, path: Path) -> int:
        return next(n for n, step in enumerate([*reversed(path), ""]) if step != self._lists.rest)


@lru_cache(maxsize=CACHED_WORDS)
def _halves(path: Path) -> tuple[str, str]:
    """The group of a paradigm's cell, and its shortest name: `sing` and `gen` for `SING-GEN`."""
    *group, last = "-".join(map(feature_word, path[-2:])).split("-")
    return "-".join(group), "-".join([*(tag for tag in group if tag not in _UNMARKED), last])


def _item(feature: str) -> str:
    """`comps` for an item of COMPS, and `arg` for one of ARG-ST."""
    return feature.partition("-")[0]


def _joined(*parts: str) -> str:
    return "-".join(dict.fromkeys(filter(None, parts)))
