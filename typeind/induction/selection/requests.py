"""The names file, in which a linguist names, keeps and forbids classes.

A class is given by its constraints, so that what is said of it still holds when the data change.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from typeind.core import (
    Description,
    Hierarchy,
    Mark,
    PackedLexicon,
    Path,
    PathIndex,
    Slot,
    facts_of,
    read_toml,
    terms_of,
)
from typeind.errors import InputError, Place, Problem, Source
from typeind.induction.signature.signature import Ontology
from typeind.tdl import BUILT_IN_TYPES, Namespace, is_legal, parse_value

VERSION = 1


class Wish(NamedTuple):
    constraints: Description
    place: Place
    name: str | None = None


@dataclass(frozen=True)
class Wishes:
    keep: tuple[Wish, ...] = ()
    """Named classes are kept too."""
    forbid: tuple[Wish, ...] = ()


def read_wishes(source: Source) -> Wishes:
    data = read_toml(source, "the names file")

    def place(text: str) -> Place:
        return source.place(max(source.text.find(text), 0))

    for key in sorted(data.keys() - {"version", "names", "keep", "forbid"}):
        raise InputError(f"'{key}' is none of version, keep, forbid and [names]", place(key))
    if data.get("version", VERSION) != VERSION:
        raise InputError(f"this typeind reads names files of version {VERSION}", place("version"))
    names = data.get("names", {})
    if not isinstance(names, dict):
        raise InputError("expected a [names] table of lines name = '[ ... ]'", place("names"))
    for key in {"keep", "forbid"} & names.keys():
        raise InputError(f"'{key}' must stand above [names]", place(key))

    def wish(text: Any, key: str, name: str | None = None) -> Wish:
        if not isinstance(text, str):
            raise InputError("expected constraints in quotes, such as '[ HEAD verb ]'", place(key))
        try:
            constraints, _ = parse_value(text)
        except InputError as error:
            cause = error.problems[0].message.removeprefix("in 'value': ")
            raise InputError(cause, place(text)) from None
        if any(isinstance(term, Slot) for term in terms_of(constraints)):
            raise InputError("a string belongs to one entry and makes no class", place(text))
        return Wish(constraints, place(name or text), name)

    def listed(key: str) -> Iterator[Wish]:
        texts = data.get(key, [])
        return (wish(text, key) for text in (texts if isinstance(texts, list) else [texts]))

    named = (wish(text, name, name) for name, text in names.items())
    return Wishes((*named, *listed("keep")), tuple(listed("forbid")))


class Steering:
    """Wishes as sets of shapes."""

    def __init__(self, wishes: Wishes, packed: PackedLexicon, ontology: Ontology) -> None:
        self._packed, self._ontology = packed, ontology
        self.warnings: list[Problem] = []
        self.kept: dict[frozenset[int], Wish] = {}
        self.forbidden: list[frozenset[int]] = []
        if wishes.keep or wishes.forbid:
            self._index = PathIndex(packed.forest, packed.forest.roots)
            self._hierarchy = Hierarchy(ontology.parents, ontology.settings.string)
            self._keep(wishes.keep)
            self._forbid(wishes.forbid)

    def _keep(self, wishes: tuple[Wish, ...]) -> None:
        taken = Namespace([*self._ontology.parents, *BUILT_IN_TYPES])
        for wish in wishes:
            if wish.name and not is_legal(wish.name):
                raise InputError(f"'{wish.name}' is no legal name for a type", wish.place)
            if wish.name and not taken.claim(wish.name):
                raise InputError(f"'{wish.name}' is already a value or a type", wish.place)
            if shapes := self._matching(wish):
                first = self.kept.setdefault(shapes, wish)
                if first is not wish and wish.name:
                    message = f"'{wish.name}' has the same entries as '{first.name}', which is used"
                    self.warnings.append(Problem(message, wish.place, "warning"))

    def _forbid(self, wishes: tuple[Wish, ...]) -> None:
        for wish in wishes:
            shapes = self._matching(wish)
            if shapes in self.kept:
                line = self.kept[shapes].place.line
                raise InputError(f"this forbids the class that line {line} keeps", wish.place)
            self.forbidden.append(shapes)

    def _matching(self, wish: Wish) -> frozenset[int]:
        shapes = set(range(len(self._packed.shapes)))
        for path, value in facts_of(wish.constraints):
            if isinstance(value, tuple):
                shapes.intersection_update(self._index.sharing(self._path(path), self._path(value)))
            elif value is not Mark.OPEN_LIST and not isinstance(value, Slot):
                shapes.intersection_update(self._having(self._path(path), value))
        if not shapes:
            self.warnings.append(Problem("no entry has these constraints", wish.place, "warning"))
        return frozenset(shapes)

    def _path(self, path: Path) -> Path:
        """Features may be written as in the input or as in the output."""
        known, settings = self._ontology.spelling.features, self._ontology.settings
        originals = {written: feature for feature, written in known.items()}
        originals |= {"FIRST": settings.first, "REST": settings.rest}
        return tuple(f if f in known else originals.get(f, f) for f in path)

    def _having(self, path: Path, value: str | Mark) -> Iterator[int]:
        ontology, ancestors = self._ontology, self._hierarchy.ancestors
        atom = ontology.settings.null if isinstance(value, Mark) else value
        type_ = (
            atom if isinstance(value, Mark) else ontology.spelling.atoms.get(atom, atom)
        ).lower()
        for shape, node in self._index.nodes_at(path).items():
            if any(type_ in ancestors[part] for part in ontology.node_types[node].split("&")):
                yield shape
