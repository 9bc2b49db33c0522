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
    conjuncts,
    facts_of,
    read_toml,
    terms_of,
)
from typeind.errors import InputError, Place, Problem, Source
from typeind.induction.signature.signature import Signature
from typeind.tdl import BUILT_IN_TYPES, Namespace, is_legal, parse_value

VERSION = 1


class ClassRequest(NamedTuple):
    constraints: Description
    place: Place
    name: str | None = None


@dataclass(frozen=True)
class NamesFile:
    keep: tuple[ClassRequest, ...] = ()
    """Named classes are kept too."""
    forbid: tuple[ClassRequest, ...] = ()


def read_names_file(source: Source) -> NamesFile:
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

    def request(text: Any, key: str, name: str | None = None) -> ClassRequest:
        if not isinstance(text, str):
            raise InputError("expected constraints in quotes, such as '[ HEAD verb ]'", place(key))
        try:
            constraints, _ = parse_value(text)
        except InputError as error:
            cause = error.problems[0].message.removeprefix("in 'value': ")
            raise InputError(cause, place(text)) from None
        if any(isinstance(term, Slot) for term in terms_of(constraints)):
            raise InputError("a string belongs to one entry and makes no class", place(text))
        return ClassRequest(constraints, place(name or text), name)

    def listed(key: str) -> Iterator[ClassRequest]:
        texts = data.get(key, [])
        return (request(text, key) for text in (texts if isinstance(texts, list) else [texts]))

    named = (request(text, name, name) for name, text in names.items())
    return NamesFile((*named, *listed("keep")), tuple(listed("forbid")))


class RequestedClasses:
    """Wishes as sets of shapes."""

    def __init__(self, requests: NamesFile, packed: PackedLexicon, signature: Signature) -> None:
        self._packed, self._signature = packed, signature
        self.warnings: list[Problem] = []
        self.kept: dict[frozenset[int], ClassRequest] = {}
        self.forbidden: list[frozenset[int]] = []
        if requests.keep or requests.forbid:
            self._index = PathIndex(packed.forest, packed.forest.roots)
            self._hierarchy = Hierarchy(signature.parents, signature.settings.string)
            self._keep(requests.keep)
            self._forbid(requests.forbid)

    def _keep(self, requests: tuple[ClassRequest, ...]) -> None:
        taken = Namespace([*self._signature.parents, *BUILT_IN_TYPES])
        for request in requests:
            if request.name and not is_legal(request.name):
                raise InputError(f"'{request.name}' is no legal name for a type", request.place)
            if request.name and not taken.claim(request.name):
                raise InputError(f"'{request.name}' is already a value or a type", request.place)
            if shapes := self._matching(request):
                first = self.kept.setdefault(shapes, request)
                if first is not request and request.name:
                    message = (
                        f"'{request.name}' has the same entries as '{first.name}', which is used"
                    )
                    self.warnings.append(Problem(message, request.place, "warning"))

    def _forbid(self, requests: tuple[ClassRequest, ...]) -> None:
        for request in requests:
            shapes = self._matching(request)
            if shapes in self.kept:
                line = self.kept[shapes].place.line
                raise InputError(f"this forbids the class that line {line} keeps", request.place)
            self.forbidden.append(shapes)

    def _matching(self, request: ClassRequest) -> frozenset[int]:
        shapes = set(range(len(self._packed.shapes)))
        for path, value in facts_of(request.constraints):
            if isinstance(value, tuple):
                shapes.intersection_update(self._index.sharing(self._path(path), self._path(value)))
            elif value is not Mark.OPEN_LIST and not isinstance(value, Slot):
                shapes.intersection_update(self._having(self._path(path), value))
        if not shapes:
            self.warnings.append(
                Problem("no entry has these constraints", request.place, "warning")
            )
        return frozenset(shapes)

    def _path(self, path: Path) -> Path:
        """Features may be written as in the input or as in the output."""
        known, settings = self._signature.spelling.features, self._signature.settings
        originals = {written: feature for feature, written in known.items()}
        originals |= {"FIRST": settings.first, "REST": settings.rest}
        return tuple(f if f in known else originals.get(f, f) for f in path)

    def _having(self, path: Path, value: str | Mark) -> Iterator[int]:
        signature, ancestors = self._signature, self._hierarchy.ancestors
        atom = signature.settings.null if isinstance(value, Mark) else value
        type_ = (
            atom if isinstance(value, Mark) else signature.spelling.atoms.get(atom, atom)
        ).lower()
        for shape, node in self._index.nodes_at(path).items():
            if any(type_ in ancestors[part] for part in conjuncts(signature.node_types[node])):
                yield shape
