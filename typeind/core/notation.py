"""Write descriptions, laid out as people write TDL.

This stands in the core, apart from the rest of the notation, so that a structure can print itself.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import dropwhile
from typing import NamedTuple, TypeAlias

from typeind.core.description import (
    Default,
    Description,
    ListNotation,
    Slot,
    Tag,
    Term,
    leaves,
    terms_of,
)
from typeind.core.labels import FIRST, REST, Mark, Regex
from typeind.errors import printable

_KEYWORDS = """begin declare defdomain deldomain delete-package-p domain end errorp
    expand-all-instances include instance leval lisp sorts status template type"""
PET_KEYWORDS = frozenset(_KEYWORDS.split())
"""PET reads none of these, in lower case, as a name or a tag."""

_ITEMS_IN_A_LINE = 8
_BEYOND_THE_LKB = re.compile("[\U00010000-\U0010ffff]")

# A step yields the steps that must run before it goes on; so depth costs no recursion.
_Step: TypeAlias = Iterator["_Step"]


def quote(text: str) -> str:
    if isinstance(text, Regex):
        return text
    # A bare line break could make the rest look like a new definition.
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\\n") + '"'


def comment(text: str) -> str:
    """One line of comment, whatever the text holds."""
    return "; " + _BEYOND_THE_LKB.sub("?", printable(text, "?"))


class Layout(NamedTuple):
    """A written description that has holes for its strings."""

    pieces: tuple[str, ...]
    slots: tuple[int, ...]

    def fill(self, strings: Sequence[str]) -> str:
        text = self.pieces[0]
        for position, slot in enumerate(self.slots, 1):
            text += quote(strings[slot]) + self.pieces[position]
        return text


@dataclass(frozen=True)
class Writer:
    """A tag that nobody wrote is named after its feature; a lone tag is left out."""

    lists: ListNotation = field(default_factory=ListNotation)
    spell_type: Callable[[str], str] = str
    spell_feature: Callable[[str], str] = str
    may_open_lists: bool = False
    """Is it harmless to end an unfinished list with `...`?"""
    may_use_diff_lists: bool = True
    tells_tags_apart: bool = False
    """Name tags that have one feature after another of theirs: `#arg1`, not `#index-2`."""
    is_advice: bool = False
    """Write a part of a list as in a hand-made type: `ARG-ST.REST.FIRST #comp`."""

    def body(self, description: Description) -> Layout:
        """What follows `name :=`, with the final dot."""
        printer = _Printer(self, description)
        return printer.laid_out(printer.body(description))

    def value(self, description: Description) -> Layout:
        """A description as it stands after a feature."""
        printer = _Printer(self, description)
        return printer.laid_out(printer.value(printer.node(description), ""))


class _Conjunction(NamedTuple):
    heads: list[Term]
    arcs: dict[str, Description]


def _own_features(description: Description) -> dict[Tag, str]:
    """For each tag that has a feature in common with another, one that it has alone, if any."""
    features: dict[Tag, dict[str, None]] = {}
    for path, term in leaves(description, as_written=True):
        if isinstance(term, Tag) and path:
            features.setdefault(term, {})[path[-1]] = None
    users = Counter(feature for own in features.values() for feature in own)
    alone = ((tag, f) for tag, own in features.items() for f in reversed(own) if users[f] == 1)
    return {
        tag: f
        for tag, f in alone
        if f not in (FIRST, REST) and users[next(iter(features[tag]))] > 1
    }


def _item_names(description: Description, lists: ListNotation) -> dict[Tag, str]:
    """For each tag on a list item: `comp` or `comp2` or, only if there is no other, `arg2`."""
    names: dict[Tag, str] = {}
    for path, term in leaves(description, as_written=True):
        if isinstance(term, Tag) and path[-1:] == (lists.first,):
            owners = [*dropwhile(lists.rest.__eq__, reversed(path[:-1]))]
            position = len(path) - len(owners)
            if not owners or owners[0] in (lists.first, lists.items):
                continue
            if owners[0].startswith("ARG"):
                names.setdefault(term, f"arg{position}")
            else:
                names[term] = owners[0].removesuffix("S") + str(position) * (position > 1)
    return names


class _Printer:
    def __init__(self, writer: Writer, description: Description) -> None:
        self.writer = writer
        self.lists = writer.lists
        self.pieces: list[str] = []
        self.piece: list[str] = []
        self.slots: list[int] = []
        self.column = 0
        self.uses = Counter(term for term in terms_of(description) if isinstance(term, Tag))
        self.tag_names = {tag: tag.name for tag in self.uses if tag.is_written}
        self.own_features = _own_features(description) if writer.tells_tags_apart else {}
        if writer.is_advice:
            self.own_features |= _item_names(description, self.lists)

    def laid_out(self, first: _Step) -> Layout:
        steps = [first]
        while steps:
            step = next(steps[-1], None)
            steps.append(step) if step else steps.pop()
        return Layout((*self.pieces, "".join(self.piece)), tuple(self.slots))

    def put(self, text: str) -> None:
        self.piece.append(text)
        self.column += len(text)

    def break_line(self, column: int) -> None:
        self.piece.append("\n" + " " * column)
        self.column = column

    def node(self, description: Description) -> _Conjunction:
        node = _Conjunction([], {})
        for term in description:
            if isinstance(term, tuple):
                node.arcs[term[0]] = node.arcs.get(term[0], []) + term[1]
            elif term not in node.heads and (not isinstance(term, Tag) or self.uses[term] > 1):
                node.heads.append(term)
        node.heads.sort(key=lambda term: not isinstance(term, Tag))
        return node

    def body(self, description: Description) -> _Step:
        heads, arcs = self.node(description)
        if heads:
            self.put(" ")
            yield self.heads(heads, "", are_parents=True)
        if arcs:
            self.put(" &" if heads else "")
            self.break_line(2)
            yield self.avm(arcs, "")
        self.put("." if heads or arcs else " [ ].")

    def value(self, node: _Conjunction, owner: str) -> _Step:
        yield self.heads(node.heads, owner)
        if node.heads and node.arcs:
            self.put(" & ")
        if node.arcs:
            yield self.as_list(node.arcs, owner) or self.avm(node.arcs, owner)
        elif not node.heads:
            self.put("[ ]")

    def heads(self, terms: list[Term], owner: str, are_parents: bool = False) -> _Step:
        for position, term in enumerate(terms):
            self.put(" & " if position else "")
            if isinstance(term, Tag):
                self.put("#" + self.tag_name(term, owner))
            elif isinstance(term, Slot):
                self.pieces.append("".join(self.piece))
                self.piece = []
                self.slots.append(term.index)
            elif isinstance(term, Default):
                self.put(f"/{term.persistence} ")
                yield self.value(self.node(term.description), owner)
            elif term in (self.lists.null, Mark.OPEN_LIST) and not are_parents:
                self.put("< ... >" if term is Mark.OPEN_LIST else "< >")
            else:
                self.put(self.writer.spell_type(str(term)))

    def tag_name(self, tag: Tag, owner: str) -> str:
        if tag not in self.tag_names:
            stem = re.sub("[^a-z0-9]+", "-", self.own_features.get(tag, owner).lower()).strip("-")
            is_legal = stem[:1].isalpha() and stem != "nil" and stem not in PET_KEYWORDS
            stem = name = stem if is_legal else "x"
            taken, number = set(self.tag_names.values()), 1
            while name in taken:
                number += 1
                name = f"{stem}-{number}"
            self.tag_names[tag] = name
        return self.tag_names[tag]

    def avm(self, arcs: dict[str, Description], owner: str) -> _Step:
        self.put("[ ")
        column = self.column
        for position, (feature, description) in enumerate(arcs.items()):
            if position:
                self.put(",")
                self.break_line(column)
            path, node = [feature], self.node(description)
            while not node.heads and len(node.arcs) == 1:
                if self.lists.rest in node.arcs and not self.writer.is_advice:
                    break
                if path[-1].isdigit():  # PET would read the path 1.2 as a number
                    break
                ((inner, description),) = node.arcs.items()
                path.append(inner)
                node = self.node(description)
            self.put(".".join(map(self.writer.spell_feature, path)) + " ")
            named = [step for step in path if step not in (self.lists.first, self.lists.rest)]
            yield self.value(node, named[-1] if named else owner)
        self.put(" ]")

    def as_list(self, arcs: dict[str, Description], owner: str) -> _Step | None:
        lists = self.lists
        if arcs.keys() == {lists.items, lists.last} and self.writer.may_use_diff_lists:
            items, tail = self.spine(self.node(arcs[lists.items]))
            last = self.node(arcs[lists.last])
            end = last.heads[0] if len(last.heads) == 1 and not last.arcs else None
            if last == tail and isinstance(end, Tag) and self.uses[end] == 2:
                return self.sequence("<!", items, None, " !>", owner)
        items, tail = self.spine(_Conjunction([], arcs))
        if not items or (lists.rest not in arcs):
            return None
        if tail == ([lists.null], {}):
            return self.sequence("<", items, None, " >", owner)
        if tail == ([lists.open_list], {}) or (tail == ([], {}) and self.writer.may_open_lists):
            return self.sequence("<", items, None, ", ... >", owner)
        if not tail.heads and (self.writer.is_advice or not tail.arcs):
            return None
        return self.sequence("<", items, tail, " >", owner)

    def spine(self, node: _Conjunction) -> tuple[list[_Conjunction], _Conjunction]:
        """The items of the plain cells that a list starts with, and what follows them."""
        first, rest = self.lists.first, self.lists.rest
        items = []
        while not node.heads and node.arcs and node.arcs.keys() <= {first, rest}:
            if len(node.arcs) < 2 and not self.writer.may_open_lists:
                break
            items.append(self.node(node.arcs.get(first, [])))
            node = self.node(node.arcs.get(rest, []))
        return items, node

    def sequence(
        self,
        opening: str,
        items: list[_Conjunction],
        tail: _Conjunction | None,
        closing: str,
        owner: str,
    ) -> _Step:
        self.put(opening)
        column = self.column
        in_a_line = 1 if any(item.arcs for item in items) else _ITEMS_IN_A_LINE
        for position, item in enumerate(items):
            if position:
                self.put(",")
                if position % in_a_line == 0:
                    self.break_line(column)
            self.put(" ")
            yield self.value(item, owner)
        if tail:
            self.put(" . ")
            yield self.value(tail, self.lists.rest)
        self.put(closing)


def escape(name: str) -> str:
    r"""The name with a backslash before each character that could not stand in one.

    >>> print(escape("sea gull"), escape("a->b"))
    sea\ gull a-\>b
    """
    if _stands_in_names(name):
        return name
    return "".join(c if _stands_in_names(c) else f"\\{c}" for c in name)


def _stands_in_names(text: str) -> bool:
    return is_name(text) and text.isprintable() and set("\\→⟨⟩{}").isdisjoint(text)


NAME = re.compile(r"""[^\s!"#$%&'(),./:;<=>\[\]^|]+""")


def is_name(text: str) -> bool:
    return NAME.fullmatch(text) is not None


def coding_line(encoding: str) -> str:
    return f";;; -*- Mode: tdl; Coding: {encoding}; -*-\n"
