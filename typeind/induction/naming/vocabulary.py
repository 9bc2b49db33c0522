"""A word for each fact, and the words that are true of each type of a draft."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cache, lru_cache
from typing import NamedTuple

from typeind.core import (
    Default,
    Description,
    ListNotation,
    Path,
    Slot,
    Term,
    facts_of,
    rewrite,
    terms_of,
)
from typeind.induction.signature.sorts import (
    CACHED_WORDS,
    FALSE_ATOMS,
    TRUE_ATOMS,
    feature_word,
    plain,
)
from typeind.induction.types.draft import Draft

_AFFIXES = re.compile(r"[_-]rel$|^[rf]_")
_CATEGORY_FEATURES = {"head", "pos", "cat", "category", "part-of-speech"}
_UNMARKED = {"sg", "sing", "singular", "indf", "indef"}
# These and the clarities below were set by judgement, from reading names for the corpus.
_CELLS_IN_A_GROUP = 3
_FADING = 0.93


class Word(NamedTuple):
    text: str
    clarity: float
    """How much it tells a reader, from 0 to 1."""
    is_category: bool = False
    """It is a value of the entry's own, such as `verb`, and can head a name."""


class Wording:
    """Finds a word for each statement of a type."""

    def __init__(
        self,
        lists: ListNotation,
        features_of_atoms: Mapping[str, set[str]],
        is_abstract: Callable[[str], bool],
    ) -> None:
        self._is_abstract = is_abstract
        self._lists = lists
        self._word = cache(self._of_value)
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
            is_vague = self._is_abstract(value) and word.clarity < 1
            words[path] = word._replace(clarity=word.clarity * 0.7) if is_vague else word
        return words

    def _of_value(self, path: Path, value: str, cell: str) -> Word:
        feature, holder = self._feature_and_holder(path)
        nearness = _FADING ** len(path) * (0.7 if holder else 1)
        if value == self._lists.null:
            length = self._position(path)
            return Word(
                _joined(holder, f"{length or 'no'}", feature), nearness * (0.3 if holder else 0.8)
            )
        if value in TRUE_ATOMS | FALSE_ATOMS:
            is_false = value in FALSE_ATOMS
            return Word(
                _joined(holder, "non" * is_false, feature), nearness * (0.45 if is_false else 0.8)
            )
        word = "bare" if value == "*" else plain(_AFFIXES.sub("", value))
        if path[-1:] == (self._lists.first,):
            return Word(_joined(self._item(feature, path[:-1]), word), nearness * 0.7)
        if word.startswith(feature) and self._is_abstract(value):
            return Word(word, 0.05)  # `CAT cat` tells nothing
        is_unique = len(self._features_of_atoms.get(value, ())) <= 1
        speaks = not cell and re.search(r"[^\W\d_]", word) and (is_unique or len(word) > 4)
        text = _joined(holder, word) if speaks else _joined(holder, cell or feature, word)
        if feature in _CATEGORY_FEATURES and not holder and not cell and word.isalpha():
            return Word(word, 1, True)
        is_category = bool(speaks) and not holder and not self._is_abstract(value)
        return Word(text, nearness * (1 if speaks else 0.8), is_category)

    def of_equation(self, path: Path, other: Path, rarity: Callable[[str], int]) -> Word:
        (feature, holder), (other_feature, other_holder) = map(
            self._feature_and_holder, (path, other)
        )
        if feature != other_feature:
            return Word(f"with-{min(feature, other_feature, key=rarity)}", 0.12)
        if {path[-1], other[-1]} == {self._lists.items, self._lists.last}:
            return Word(_joined(holder, "no", feature), 0.1)
        return Word(_joined(other_holder or holder or "shared", feature), 0.08)

    def _feature_and_holder(self, path: Path) -> tuple[str, str]:
        """The last feature that is not about lists, and the list item that it is in, if any."""
        lists = self._lists
        feature = holder = item = ""
        for depth, step in enumerate(path):
            if step == lists.first:
                item = item or self._item(feature, path[:depth])
            elif step not in (lists.rest, lists.items, lists.last):
                feature, holder = feature_word(step), item
        return feature or (feature_word(path[-1]) if path else ""), holder

    def _item(self, feature: str, cell: Path) -> str:
        """`comps` and `comps2` for the items of COMPS; `arg1` and `arg2` for those of ARG-ST."""
        position, (start, hyphen, _) = self._position(cell), feature.partition("-")
        return f"{start}{position + 1}" if position or hyphen else start

    def _position(self, path: Path) -> int:
        return next(n for n, step in enumerate([*reversed(path), ""]) if step != self._lists.rest)


@lru_cache(maxsize=CACHED_WORDS)
def _halves(path: Path) -> tuple[str, str]:
    """The group of a paradigm's cell, and its shortest name: `sing` and `gen` for `SING-GEN`."""
    *group, last = "-".join(map(feature_word, path[-2:])).split("-")
    return "-".join(group), "-".join([*(tag for tag in group if tag not in _UNMARKED), last])


def _joined(*parts: str) -> str:
    return "-".join(dict.fromkeys(filter(None, parts)))


Statement = tuple[Path, str | Path]


def _hard(term: Term) -> Description:
    return term.description if isinstance(term, Default) else [term]


class Vocabulary:
    """The words for all that each type states or inherits, with its values' types spelled out."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._values: dict[str, dict[Path, str]] = {}
        self._soft: dict[str, set[Path]] = {}
        self._equations: dict[str, dict[tuple[Path, Path], None]] = {}
        # The draft has each type after its parents and after the types of its values.
        classes = [t for t in draft.parts if t in draft.shapes or t in draft.values.parents]
        features_of_atoms: dict[str, set[str]] = {}
        self._uses: Counter[str] = Counter()
        for description in [*map(draft.description, classes), *draft.entries]:
            for feature, value in (t for t in terms_of(description) if isinstance(t, tuple)):
                self._uses[feature] += 1
                for atom in (
                    (hard for term in value for hard in _hard(term))
                    if feature != draft.signature.settings.first
                    else ()
                ):
                    if isinstance(atom, str):
                        features_of_atoms.setdefault(atom, set()).add(feature)
        settings = draft.signature.settings
        abstract = {parent for above in draft.signature.parents.values() for parent in above}
        abstract.discard(settings.null)
        self._uses = Counter({feature_word(feature): n for feature, n in self._uses.items()})
        self._wording = Wording(settings.lists, features_of_atoms, abstract.__contains__)
        self._of_equation: dict[tuple[Path, Path], Word] = {}
        for type_ in classes:
            self.collect(type_, draft.hierarchy.parents[type_], draft.description(type_))

    def collect(self, type_: str, parents: Iterable[str], description: Description) -> None:
        draft = self._draft
        values = self._values.setdefault(type_, {})
        equations = self._equations.setdefault(type_, {})
        soft = self._soft[type_] = set()
        for parent in parents:
            soft |= self._soft.get(parent, set())
            values |= self._values.get(parent, {})
            equations |= self._equations.get(parent, {})
            if type_ in draft.shapes and draft.signature.is_value(parent):
                values[()] = parent
        for path, value in facts_of(
            rewrite(description, _hard) if draft.has_defaults else description
        ):
            if isinstance(value, tuple):
                equations[path, value] = None
            elif value in self._values:
                values |= {path + inner: atom for inner, atom in self._values[str(value)].items()}
            elif not isinstance(value, Slot) and draft.signature.is_value(str(value)):
                values[path] = str(value)

        if draft.has_defaults:
            soft |= {path for path, _ in facts_of(rewrite(description, _hard))}
            soft -= {path for path, _ in facts_of(description)}

    def of(self, type_: str) -> dict[Statement, Word]:
        values = self._values[type_]
        words: dict[Statement, Word] = {
            # What has exceptions does not characterise a type well.
            (path, values[path]): Word(word.text, word.clarity * 0.7)
            if path in self._soft[type_]
            else word
            for path, word in self._wording.of_values(values).items()
        }
        for equation in self._equations[type_]:
            if equation not in self._of_equation:
                self._of_equation[equation] = self._wording.of_equation(
                    *equation, self._uses.__getitem__
                )
            words[equation] = self._of_equation[equation]
        return words
