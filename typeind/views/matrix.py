"""A description as linguists print it: brackets, angled lists and numbered tags.

`latex.py` writes such a matrix for LaTeX, and `entry_diagram.py` for Graphviz.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Literal, TypeAlias, TypeGuard

from typeind.core import (
    Default,
    Definition,
    Description,
    Entry,
    Grammar,
    Lexicon,
    ListNotation,
    Mark,
    Path,
    Slot,
    Tag,
    Term,
    conjuncts,
    describe,
    rewrite,
    terms_of,
)
from typeind.views.cut import Cut

MOST_NESTING = 24


@dataclass(frozen=True)
class Token:
    """A piece of a matrix that has no parts."""

    kind: Literal["type", "string", "tag", "sign"]
    text: str


@dataclass(frozen=True)
class Bracket:
    """Features and their values in square brackets. If it `is_cut`, some had no room."""

    type: str
    rows: tuple[tuple[Path, Value], ...]
    is_cut: bool = False


@dataclass(frozen=True)
class AngledList:
    """A list. Its commas, and the dot before its tail, are among its pieces."""

    pieces: Value
    is_difference: bool = False


Value: TypeAlias = "tuple[Token | Bracket | AngledList, ...]"
"""What stands side by side after a feature."""
NamedMatrix: TypeAlias = "tuple[str, Value]"

ELLIPSIS = Token("sign", "…")
COMMA, _DOT, _SLASH = (Token("sign", sign) for sign in ",./")
_ANY_STRING = (Token("type", "string"),)


def matrix_of_entry(entry: Entry, lexicon: Lexicon | None = None, room: int | None = None) -> Value:
    """An entry, with features in the lexicon's order and at most `room` values."""
    description = describe(entry.shape, lexicon.feature_order.__getitem__ if lexicon else None)
    lists = ListNotation()
    if grammar := entry.shape.grammar:
        lists = grammar.lists
        description = rewrite(description, _with_glbs_spelled_out)
    return _Typesetter(description, entry.strings, lists, room).value(description, 0)


def matrix_of_definitions(
    parts: Sequence[Definition], lists: ListNotation, room: int | None, heading: str = ""
) -> Value:
    """What a definition and its addenda say, with `heading` in the place of the parents."""
    whole = reduce(Definition.with_addendum, parts)
    body: Description = [term for term in whole.description if not isinstance(term, str)]
    typesetter = _Typesetter(body, whole.strings, lists, room)
    return typesetter.value([heading, *body] if heading else body, 0)


def entry_matrices(
    source: Lexicon | Grammar, cut: Cut, most: int | None, room: int | None
) -> tuple[list[NamedMatrix], int]:
    """The first entries or those of one name, and how many there are.

    A grammar's entries are shown as they are written, and a lexicon's in full.
    """
    written = list(source.written.entries.values()) if isinstance(source, Grammar) else []
    names = [e.id for e in source] if isinstance(source, Lexicon) else [e.name for e in written]

    def matrix(position: int) -> Value:
        if isinstance(source, Lexicon):
            return matrix_of_entry(source[position], source, room)
        entry = written[position]
        return matrix_of_definitions([entry], source.lists, room, " & ".join(entry.parents))

    chosen = (cut.centre(names, "entry") or range(len(names)))[: cut.max_nodes or most]
    return [(names[position], matrix(position)) for position in chosen], len(names)


def _with_glbs_spelled_out(term: Term) -> Description:
    return [*conjuncts(term)] if isinstance(term, str) else [term]


def _joined(path: Path, value: Value) -> tuple[Path, Value]:
    """A row. A bracket that was cut down to one feature becomes a step of the path."""
    match value:
        case (Bracket("", ((rest, inner),)),):
            return (*path, *rest), inner
    return path, value


class _Typesetter:
    def __init__(
        self, whole: Description, strings: Sequence[str], lists: ListNotation, room: int | None
    ) -> None:
        self._strings = strings
        self._lists = lists
        self._room = float("inf") if room is None else room
        self._uses = Counter(term for term in terms_of(whole) if isinstance(term, Tag))
        self._is_cut = False
        self._numbers: dict[Tag, int] = {}

    def value(self, description: Description, depth: int) -> Value:
        if depth > MOST_NESTING:
            return (ELLIPSIS,)
        heads, arcs = self._split(description)
        types = " & ".join(term for term in heads if self._is_type(term))
        pieces = [piece for term in heads for piece in self._before_type(term)]
        if arcs and (depth or not types) and (angled := self._angled(arcs, depth)):
            pieces += [Token("type", types), angled] if types else [angled]
        elif arcs:
            pieces.append(self._bracket(types, arcs, depth))
        elif types:
            pieces.append(Token("type", types))
        for term in heads:
            if isinstance(term, Default):
                pieces += [_SLASH, *self.value(term.description, depth + 1)]
        return tuple(pieces) or (Bracket("", ()),)

    def _is_type(self, term: Term) -> TypeGuard[str]:
        return isinstance(term, str) and term != self._lists.null

    def _before_type(self, term: Term) -> Value:
        if isinstance(term, Tag):
            return (Token("tag", str(self._numbers.setdefault(term, len(self._numbers) + 1))),)
        if isinstance(term, Slot):
            return (Token("string", self._strings[term.index]),) if self._strings else _ANY_STRING
        if term is Mark.OPEN_LIST:
            return (AngledList((ELLIPSIS,)),)
        return (AngledList(()),) if term in (Mark.NULL, self._lists.null) else ()

    def _split(self, description: Description) -> tuple[list[Term], dict[str, Description]]:
        heads: list[Term] = []
        arcs: dict[str, Description] = {}
        for term in description:
            if isinstance(term, tuple):
                arcs.setdefault(term[0], []).extend(term[1])
            elif term not in heads and not (isinstance(term, Tag) and self._uses[term] < 2):
                heads.append(term)
        return sorted(heads, key=lambda term: not isinstance(term, Tag)), arcs

    def _bracket(self, type_: str, arcs: dict[str, Description], depth: int) -> Bracket:
        rows: list[tuple[Path, Value]] = []
        for feature, description in arcs.items():
            if self._room <= 0 and rows:
                self._is_cut = True
                break
            path = [feature]
            heads, inner = self._split(description)
            while not heads and len(inner) == 1 and len(path) < MOST_NESTING:
                ((feature, description),) = inner.items()
                path.append(feature)
                heads, inner = self._split(description)
            before = self._room
            rows.append(_joined(tuple(path), self.value(description, depth + 1)))
            self._room = min(self._room, before - 1)
        return Bracket(type_, tuple(rows), is_cut=self._is_cut and not depth)

    def _angled(self, arcs: dict[str, Description], depth: int) -> AngledList | None:
        lists = self._lists
        end: Description | None = None
        rest: Description = list(arcs.items())
        if arcs.keys() == {lists.items, lists.last}:
            rest, end = arcs[lists.items], arcs[lists.last]
        items = []
        heads, cell = self._split(rest)
        while not heads and cell.keys() == {lists.first, lists.rest}:
            items.append(cell[lists.first])
            rest = cell[lists.rest]
            heads, cell = self._split(rest)
        if end is not None:
            tag = end[0] if len(end) == 1 and end == rest else None
            is_closed = isinstance(tag, Tag) and self._uses[tag] == 2
            return AngledList(self._items(items, depth), is_difference=True) if is_closed else None
        if not items:
            return None
        pieces = self._items(items, depth)
        if pieces[-1] is ELLIPSIS or (not cell and heads in ([lists.null], [Mark.NULL])):
            return AngledList(pieces)
        if not cell and heads in ([], [lists.open_list], [Mark.OPEN_LIST]):
            return AngledList((*pieces, COMMA, ELLIPSIS))
        return AngledList((*pieces, _DOT, *self.value(rest, depth + 1)))

    def _items(self, items: list[Description], depth: int) -> Value:
        pieces: list[Token | Bracket | AngledList] = []
        for position, item in enumerate(items):
            if position:
                pieces.append(COMMA)
                if self._room <= 0:
                    return (*pieces, ELLIPSIS)
                self._room -= 1
            pieces += self.value(item, depth + 1)
        return tuple(pieces)
