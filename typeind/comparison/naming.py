"""A name for a suggested type, in the grammar's own style. What has no name is no unit.

Siblings are a class if their author has named them alike, if they have a value of the kind that
grammars classify by, or if they link their arguments alike.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import takewhile
from statistics import fmean

from typeind.core import Fact, Grammar, Path, is_literal
from typeind.induction import Wording
from typeind.tdl import is_legal

_CLASSIFYING = {"HEAD", "AGR", "PNG", "INDEX", "CASE"}
"""Below these stand the morphosyntactic features. Most others only steer the parser."""
_WORD = re.compile(r"([-_]*)([^-_]+?)\d*(?=[-_]|$)")
_ROLE = re.compile(r"ARG[1-9]")
_LEAST_MEMBERS = 3
"""Two siblings need like names to show that they belong together. Set by judgement."""
_MOST_OF_THEM = 0.75
"""The share of siblings in whose names a word must stand to name them. Set by judgement."""


class NameProposer:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._wording = Wording(grammar.lists, {}, lambda _: False)
        self._taken = set(grammar.hierarchy)
        children = grammar.hierarchy.children
        self.endings = {words_of(name)[-1] for name in self._taken if children[name]}
        """Those of types with subtypes. Some grammars keep an ending such as `_le` for leaves."""

    def claim(
        self, parent: str, types: Sequence[str], others: Sequence[str], facts: Collection[Fact[str]]
    ) -> str | None:
        """A free name for a subtype of `parent` with the `types`, or entries, but not `others`.

        The `facts` are those that tell them from the others.
        """
        names = list(self._from_names(parent, types, others))
        if not 0 < len(types) < _LEAST_MEMBERS:
            words = [*self._from_values(facts), *_from_linking(facts)]
            names += [
                f"{w}{_separator(parent)}{parent}" for w in words if w not in words_of(parent)
            ]
        name = next((name for name in names if is_legal(name) and name not in self._taken), None)
        self._taken.add(name or "")
        return name

    def _from_names(
        self, parent: str, types: Sequence[str], others: Sequence[str]
    ) -> Iterator[str]:
        if not types:
            return
        counts = Counter(word for name in types for word in set(words_of(name)))
        common = {word for word, count in counts.items() if count >= _MOST_OF_THEM * len(types)}
        model = min(types, key=lambda name: (len(common.difference(words_of(name))), len(name)))
        common.intersection_update(words_of(model))
        ending = words_of(model)[-1]
        telling = {word for word in common if len(word) > 1} - {ending, *words_of(parent)}
        namesakes = sum(common <= set(words_of(other)) for other in others)
        if telling and 2 * namesakes <= len(types):
            kept = common if ending in self.endings else common - {ending}
            name = "".join(mark + w for mark, w in _WORD.findall(model) if w in kept).strip("-_")
            if not _are_outer_words(kept - {ending}, common, types):
                name = max(types, key=lambda own: _typicality(own, counts))
            elif ending in kept:
                yield name
            yield f"{name}{_separator(name)}super"

    def _from_values(self, facts: Iterable[Fact[str]]) -> list[str]:
        values: dict[Path, str] = {
            path: value
            for path, value in facts
            if isinstance(value, str) and self._classifies(path, value)
        }
        words = sorted(self._wording.of_values(values).values(), key=lambda word: -word.clarity)
        return [word.text for word in words if word.text and not word.text.startswith("non-")]

    def _classifies(self, path: Path, value: str) -> bool:
        grammar = self._grammar
        lists = {grammar.settings.list, grammar.settings.null}
        if is_literal(value) or not lists.isdisjoint(grammar.hierarchy.ancestors[value]):
            return False
        is_atom = path[-1] == "HEAD" or not grammar.system.features_of(value)
        is_hpsg = "HEAD" in grammar.system.introducers
        return is_atom and not (is_hpsg and _CLASSIFYING.isdisjoint(path[-3:]))


def _are_outer_words(words: set[str], common: set[str], names: Sequence[str]) -> bool:
    """Do most names begin or end with them? Words from the middle say nothing by themselves.

    >>> _are_outer_words({"cop"}, {"cop", "lex"}, ["cop-pp-lex", "cop-adj-lex"])
    True
    >>> _are_outer_words({"np"}, {"np", "lex"}, ["np-xp-verb-lex", "v_np-s_lex"])
    False
    """

    def outer(own: list[str]) -> set[str]:
        return {*takewhile(common.__contains__, own), *takewhile(common.__contains__, own[-2::-1])}

    return 2 * sum(words <= outer(words_of(name)) for name in names) > len(names)


def _typicality(name: str, counts: Counter[str]) -> tuple[float, int]:
    return fmean(counts[word] for word in words_of(name)), -len(name)


def _from_linking(facts: Iterable[Fact[str]]) -> list[str]:
    ends = {path[-1] for fact in facts if fact.is_equation for path in fact.paths}
    numbers = sorted(end[-1] for end in ends if _ROLE.fullmatch(end))
    return [f"arg{''.join(numbers)}-linking"] if numbers else []


def words_of(name: str) -> list[str]:
    """Without the numbers that tell `noun1` from `noun2`.

    >>> words_of("3sg-noun12_lex")
    ['3sg', 'noun', 'lex']
    """
    return [word for _, word in _WORD.findall(name)] or [name]


def _separator(name: str) -> str:
    return "_" if name.count("_") > name.count("-") else "-"
