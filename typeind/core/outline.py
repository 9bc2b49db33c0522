"""The few lexical types that give an idea of a grammar, for the summary and the default figure."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from heapq import heappop, heappush
from operator import or_

from typeind.core.grammar import Grammar
from typeind.core.hierarchy import children_of
from typeind.errors import counted

ROOM = 43
"""The most types of an outline: about a screen of text, or a page of figure."""
_MOST_PARTS = ROOM // 2
"""By judgement. Further parts of speech must compete with the classes of the larger ones."""
_MOST_GIVEN = 24
"""By judgement. Fewer than there is room for, since inflection classes come with tables."""
_PART_OF_SPEECH = re.compile(
    r"(noun|verb|adj(ective)?|adv(erb)?|det(erminer)?|(ad|pre|post)position|prep|complementizer"
    r"|conjunction|numeral)-(lex|lxm)"
)
"""A grammar shows by their names which types these are; others may stand above them."""
_NEARLY_ALL = 0.9
"""By judgement. An only subclass with this share of the entries divides nothing worth a line."""


@dataclass(frozen=True)
class OutlinedType:
    name: str
    depth: int
    parents: tuple[str, ...]
    """The nearest supertypes in the outline. It is listed under the first."""
    entries: int

    @property
    def is_part_of_speech(self) -> bool:
        return bool(_PART_OF_SPEECH.fullmatch(self.name))


@dataclass(frozen=True)
class Outline:
    types: tuple[OutlinedType, ...]
    """Depth first, with the values of a dimension next to each other."""
    omitted: int
    """How many more lexical types there are."""

    @property
    def remark(self) -> str:
        """What to say below an outline that omits types."""
        return f"and {counted(self.omitted, 'more lexical types')}"


def outline_of(grammar: Grammar, classes: Collection[str] = ()) -> Outline:
    """The parts of speech, each with its main classes; or all lexical types, if they are few.

    Lexical types are those with entries, from the lowest type that has them all. If `classes`
    are given, it has only the largest of these, and what stands above them.
    """
    hierarchy, extents = grammar.hierarchy, grammar.extents
    if not extents:
        return Outline((), 0)
    root = [type_ for type_, own in extents.items() if own == extents[hierarchy.top]][-1]
    above = hierarchy.ancestors[root] - {root}
    lexical = {
        type_: [parent for parent in hierarchy.parents[type_] if parent not in above]
        for type_ in extents
        if type_ not in above
    }
    if classes:
        largest = sorted(classes, key=lambda type_: -extents[type_].bit_count())[:_MOST_GIVEN]
        shown = {own for type_ in largest for own in hierarchy.ancestors[type_] - above} | {root}
    else:
        shown = set(lexical) if len(lexical) <= ROOM else _main_classes(grammar, root, lexical)
    return Outline(tuple(_listed(grammar, shown)), len(lexical) - len(shown))


def _main_classes(grammar: Grammar, root: str, lexical: Mapping[str, Sequence[str]]) -> set[str]:
    """The parts of speech take turns, each with the weightiest class below those that it has."""
    subclasses = _subclasses(grammar, root, lexical)
    named = {type_ for type_ in subclasses if _PART_OF_SPEECH.fullmatch(type_)} - {root}
    if len(named) > 1:
        subclasses[root] = _beside(grammar, named, subclasses.keys())
    waiting: dict[str, list[tuple[float, int, str]]] = {}
    taken: Counter[str] = Counter()
    shown: set[str] = set()

    def size(type_: str) -> int:
        return grammar.extents[type_].bit_count()

    def rank(type_: str, part: str) -> tuple[float, int, str]:
        # By judgement: the square root gives small parts of speech a chance, a type that crosses
        # others tells less than they do, and a shorter name is as a rule a more basic class.
        # A parent outside the part of speech, such as a rule's daughter, is no class to cross.
        crossed = max(sum(grammar.hierarchy.subsumes(part, own) for own in lexical[type_]), 1)
        return -(size(type_) ** 0.5) / crossed**2, len(type_), type_

    def show(type_: str, part: str) -> None:
        shown.add(type_)
        below = subclasses[type_]
        while type_ != root and len(below) == 1 and size(*below) >= _NEARLY_ALL * size(type_):
            below = subclasses[min(below)]
        for subclass in below:
            heappush(waiting.setdefault(part, []), rank(subclass, part))

    show(root, root)
    for *_, part in sorted(waiting.get(root, ()))[:_MOST_PARTS]:
        show(part, part)
    while len(shown) < ROOM and (parts := [part for part, own in waiting.items() if own]):
        part = min(parts, key=lambda part: waiting[part][0][0] / (taken[part] + 1))
        if (type_ := heappop(waiting[part])[-1]) not in shown:
            show(type_, part)
            taken[part] += 1
    return shown


def _beside(grammar: Grammar, parts: set[str], types: Iterable[str]) -> set[str]:
    """The parts of speech, and the highest types for entries that are in none of them."""
    covered = reduce(or_, map(grammar.extents.__getitem__, parts))
    all_ = parts | {type_ for type_ in types if not grammar.extents[type_] & covered}
    return {type_ for type_ in all_ if grammar.hierarchy.ancestors[type_] & all_ == {type_}}


def _subclasses(
    grammar: Grammar, root: str, lexical: Mapping[str, Sequence[str]]
) -> dict[str, set[str]]:
    """What may follow each type: no mere combination, and one of a chain with the same entries."""
    extents, children = grammar.extents, children_of(lexical)
    lowest: dict[str, str] = {}
    subclasses: dict[str, set[str]] = {}
    for type_ in reversed(list(lexical)):
        below = {lowest[child] for child in children[type_] if child in lowest}
        if below or len(lexical[type_]) < 2 or grammar.written.has_constraints(type_):
            same = {child for child in below if extents[child] == extents[type_]}
            lowest[type_] = min(same, default=type_)
            subclasses.setdefault(lowest[type_], set()).update(below - same)
    tops = {lowest[type_] for type_ in lowest if not lexical[type_]}
    subclasses.setdefault(root, set()).update(tops - {root})
    return subclasses


def _listed(grammar: Grammar, shown: set[str]) -> Iterator[OutlinedType]:
    hierarchy, extents = grammar.hierarchy, grammar.extents
    sizes = {type_: extents[type_].bit_count() for type_ in extents if type_ in shown}
    parents = {}
    under: dict[str | None, list[str]] = {}
    for type_ in sorted(sizes, key=lambda type_: -sizes[type_]):
        nearest = hierarchy.most_specific(hierarchy.ancestors[type_] & shown - {type_})
        parents[type_] = tuple(sorted(nearest, key=sizes.__getitem__))
        under.setdefault(parents[type_][0] if nearest else None, []).append(type_)

    def below(parent: str | None, depth: int) -> Iterator[OutlinedType]:
        for type_ in _by_dimension(under.get(parent, ()), extents):
            yield OutlinedType(type_, depth, parents[type_], sizes[type_])
            yield from below(type_, depth + 1)

    return below(None, 0)


def _by_dimension(sisters: Sequence[str], extents: Mapping[str, int]) -> list[str]:
    """Sisters that share no entry are taken for values of one dimension."""
    dimensions: list[list[str]] = []
    for type_ in sisters:
        for values in dimensions:
            if not any(extents[type_] & extents[value] for value in values):
                values.append(type_)
                break
        else:
            dimensions.append([type_])
    return [type_ for values in dimensions for type_ in values]
