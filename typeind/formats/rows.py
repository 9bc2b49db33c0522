"""One structure, cut into the cells of a row."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from typeind.core import (
    Default,
    Description,
    Layout,
    Path,
    Slot,
    Tag,
    Term,
    rewrite,
    terms_of,
    trim,
)
from typeind.formats.headers import ID, split_header
from typeind.formats.notation import Notation

_FORMULA = re.compile(r"[=@]|[+-].", re.DOTALL)


def is_formula(text: str) -> bool:
    """Would a spreadsheet compute this cell?

    >>> [is_formula(text) for text in ("=1+1", "-s", "-", "a=b")]
    [True, True, False, False]
    """
    return _FORMULA.match(text) is not None


class Cell(NamedTuple):
    """What all entries of one shape have in one column."""

    kind: Literal["atom", "string", "structure"]
    layout: Layout
    atom: str = ""

    def in_notation(self, strings: Sequence[str]) -> str:
        text = self.layout.fill(strings)
        # A reader trims the cell, even of a space that has a backslash.
        return ("\\" if is_formula(text) else "") + text + (" & [ ]" if trim(text) != text else "")

    def plain(self, strings: Sequence[str]) -> str:
        if self.kind == "structure":
            return self.in_notation(strings)
        return self.atom or strings[self.layout.slots[0]]


class Cutter:
    """Each path is a column, but lists and features that no header can name stay in their cell."""

    def __init__(
        self, notation: Notation, *, reserved: Path = ID, keeps_bare_paths: bool = False
    ) -> None:
        """`reserved` features cannot begin a header. With types, even `F [ ]` says something."""
        self._keeps_bare_paths = keeps_bare_paths
        self._notation = notation
        self._nameable = {feature for feature, text in notation.spelled.items() if _fits(text)}
        formulas = (f for f, text in notation.spelled.items() if is_formula(f"{text}."))
        self._not_at_the_root = {*reserved, *formulas}
        self._cells: dict[tuple[object, ...], Cell] = {}

    def cut(self, description: Description) -> dict[Path, Cell]:
        parts = self._parts(description)
        tags = {path: _tags(part) for path, part in parts.items()}
        cells_with = Counter(tag for own in tags.values() for tag in own)
        numbered = {tag: Tag(str(number)) for number, tag in enumerate(cells_with, 1)}

        def rename(term: Term) -> Description:
            if isinstance(term, Default):
                return [Default(rewrite(term.description, rename), term.persistence)]
            # The writer drops a lone tag, so one that links cells is said twice.
            return [numbered[term]] * min(cells_with[term], 2) if isinstance(term, Tag) else [term]

        return {
            path: self._cell(rewrite(part, rename) if tags[path] else part)
            for path, part in parts.items()
        }

    def _parts(self, description: Description) -> dict[Path, Description]:
        parts: dict[Path, Description] = {}
        waiting: list[tuple[Path, Description]] = [((), description)]
        lists = self._notation.lists
        for path, terms in waiting:
            if path and not terms and self._keeps_bare_paths:
                parts.setdefault(path, [])
            features = {term[0] for term in terms if isinstance(term, tuple)}
            split = features & self._nameable
            if not path:
                split -= self._not_at_the_root
            elif features >= {lists.first, lists.rest} or features == {lists.items, lists.last}:
                split = set()
            for term in terms:
                if isinstance(term, tuple) and term[0] in split:
                    waiting.append(((*path, term[0]), term[1]))
                else:
                    parts.setdefault(path, []).append(term)
        return parts

    def _cell(self, description: Description) -> Cell:
        key = _flattened(description)
        if key not in self._cells:
            layout = self._notation.value(description)
            match description:
                case [str(atom)]:
                    self._cells[key] = Cell("atom", layout, atom)
                case [Slot()]:
                    self._cells[key] = Cell("string", layout)
                case _:
                    self._cells[key] = Cell("structure", layout)
        return self._cells[key]


def _fits(feature: str) -> bool:
    """Does a header give this feature back, at its start, at its end and alone?"""
    is_whole = split_header(f"{feature}.{feature}") == (feature, feature)
    return is_whole and trim(feature) == feature and feature[0] not in "<⟨"


def _tags(description: Description) -> dict[Tag, None]:
    return dict.fromkeys(term for term in terms_of(description) if isinstance(term, Tag))


def _flattened(description: Description) -> tuple[object, ...]:
    """A key that is equal for equal descriptions, however deep they are."""
    return tuple(map(_outline, terms_of(description)))


def _outline(term: Term) -> object:
    if isinstance(term, Default):
        return Default, term.persistence, len(term.description)
    return (term[0], len(term[1])) if isinstance(term, tuple) else term
