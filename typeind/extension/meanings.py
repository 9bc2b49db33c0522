"""Keep a new word from taking on, unnoticed, what the word that it follows means."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property

from typeind.core import Fact, Path, Structure, dotted, is_literal, text_of
from typeind.extension.results import Guess
from typeind.extension.target import TargetGrammar
from typeind.extension.words import NewWord
from typeind.induction import FALSE_ATOMS, TRUE_ATOMS, VALENCE, shipped_glossary


class Meanings:
    """The predicates that belong to single words, unlike that of all pronouns."""

    def __init__(self, target: TargetGrammar) -> None:
        self._target, glossary = target, shipped_glossary()
        self._features = glossary.features["predicate"]
        self._selecting = {feature for role in VALENCE for feature in glossary.features[role]}
        self._general = {*glossary.values["predicate"], *TRUE_ATOMS, *FALSE_ATOMS}
        self._are_atoms = target.string_paths.isdisjoint(target.predicate_paths)
        self.of_shape, self.of_type = cache(self._of_shape), cache(self._of_type)

    def is_meaning(self, path: Path, value: object) -> bool:
        if not (path and path[-1] in self._features and isinstance(value, str)):
            return False
        if not self._selecting.isdisjoint(path):
            return False
        text = text_of(value).lower() if is_literal(value) else value
        system = self._target.system
        is_sort = value == system.appropriate[path[-1]] or system.hierarchy.children.get(value)
        return (self._are_atoms or text.startswith("_")) and not (is_sort or text in self._general)

    def _of_shape(self, shape: Structure) -> list[Fact[str]]:
        pairs = zip(shape.paths(), shape.labels, strict=True)
        return [Fact(path, str(label)) for path, label in pairs if self.is_meaning(path, label)]

    def _of_type(self, type_: str) -> list[Fact[str]]:
        return self.of_shape(self._target.expand(self._target.system.constraints[type_]))

    def inherited(self, word: NewWord, type_: str) -> list[Fact[str]]:
        """The meanings that the type would give the word, which does not say that it has them."""
        return [own for own in self.of_type(type_) if not _says(word, own)]

    def marks(self, word: NewWord, type_: str) -> Iterator[Guess]:
        for path, value in self.inherited(word, type_):
            yield Guess(dotted(path), str(value), "its type has this meaning")
        if word.like and self._are_atoms:
            model = self._target.by_id[word.like][0].shape
            for own in (own for own in self.of_shape(model) if not _says(word, own)):
                for role in _roles(model, own.path):
                    if self._users[role] == {own.value}:
                        evidence = f"only entries that mean {own.value} have this role"
                        yield Guess(dotted((*own.path[:-1], role)), f"as in {word.like}", evidence)

    @cached_property
    def _users(self) -> dict[str, set[object]]:
        """The predicates that each role, such as SEER, goes with."""
        users: dict[str, set[object]] = defaultdict(set)
        for shape in self._target.grammar.lexicon.shapes:
            for path, value in self.of_shape(shape):
                for role in _roles(shape, path):
                    users[role].add(value)
        return users


def _says(word: NewWord, meaning: Fact[str]) -> bool:
    return any(value == meaning.value for _, value in word.stated)


def _roles(shape: Structure, predicate: Path) -> list[str]:
    """The features beside a predicate."""
    relation = shape.follow(predicate[:-1]) or 0
    return [f for f, _ in shape.arcs[relation] if relation and f != predicate[-1]]
