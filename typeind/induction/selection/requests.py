"""Find the entries, values and sorts that a names file speaks of."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from typeind.core import (
    Hierarchy,
    Mark,
    PackedLexicon,
    Path,
    PathIndex,
    Slot,
    conjuncts,
    facts_of,
    is_unnamed,
    leaves,
    reached,
)
from typeind.errors import InputError, Problem
from typeind.induction.selection.names_file import ClassRequest, NamesFile
from typeind.induction.signature.signature import Signature
from typeind.tdl import BUILT_IN_TYPES, Namespace, is_legal


class RequestedClasses:
    """The classes that a names file keeps and forbids, each as a set of shapes."""

    def __init__(self, requests: NamesFile, packed: PackedLexicon, signature: Signature) -> None:
        self._requests, self._packed, self._signature = requests, packed, signature
        self.warnings: list[Problem] = []
        self.kept: dict[frozenset[int], ClassRequest] = {}
        self.forbidden: list[frozenset[int]] = []
        self._check_names((*requests.keep, *requests.values, *requests.sorts))
        self._keep(requests.keep)
        self._forbid(requests.forbid)

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self._signature.parents, self._signature.settings.string)

    def names_of_values(
        self, parents: Mapping[str, Sequence[str]], own_types: Mapping[int, str]
    ) -> dict[str, str]:
        """The names for sorts, and for the value types that have these parents and nodes."""
        names: dict[str, str] = {}
        types = (
            *((r, self._sort(r)) for r in self._requests.sorts),
            *((r, self._value_type(r, parents, own_types)) for r in self._requests.values),
        )
        for request, type_ in types:
            if type_ is None or not is_unnamed(type_):
                self._warn(f"no sort or value type is left for '{request.name}' to name", request)
            elif (first := names.setdefault(type_, str(request.name))) != request.name:
                self._warn(
                    f"'{request.name}' names the same type as '{first}', which is used", request
                )
        return names

    def _sort(self, request: ClassRequest) -> str | None:
        """The least sort above all values of a path, which may start at any node."""
        forest, node_types = self._packed.forest, self._signature.node_types
        ((path, _),) = leaves(request.constraints)
        nodes = forest.follow(range(len(forest.arcs)), self._path(path))
        types = {node_types[node] for node in nodes} - {self._hierarchy.top}
        above = self._hierarchy.common_ancestors(types) if types else ()
        return next(iter(self._hierarchy.most_specific(list(filter(is_unnamed, above)))), None)

    def _value_type(
        self,
        request: ClassRequest,
        parents: Mapping[str, Sequence[str]],
        own_types: Mapping[int, str],
    ) -> str | None:
        """The first value type, and so the most general, whose nodes all meet the constraints."""
        nodes = list(own_types)
        meeting = self._meeting(request, nodes)
        failing = {own_types[node] for number, node in enumerate(nodes) if number not in meeting}
        failing = reached(failing, parents)
        return next((type_ for type_ in parents if type_ not in failing), None)

    def _warn(self, message: str, request: ClassRequest) -> None:
        self.warnings.append(Problem(message, request.place, "warning"))

    def _check_names(self, requests: Sequence[ClassRequest]) -> None:
        taken = Namespace([*self._signature.parents, *BUILT_IN_TYPES])
        for request in requests:
            if request.name is not None and not is_legal(request.name):
                raise InputError(f"'{request.name}' is no legal name for a type", request.place)
            if request.name and not taken.claim(request.name):
                raise InputError(f"'{request.name}' is already a value or a type", request.place)

    def _keep(self, requests: tuple[ClassRequest, ...]) -> None:
        for request in requests:
            if shapes := self._matching(request):
                first = self.kept.setdefault(shapes, request)
                if first is not request and request.name:
                    self._warn(
                        f"'{request.name}' has the same entries as '{first.name}', which is used",
                        request,
                    )

    def _forbid(self, requests: tuple[ClassRequest, ...]) -> None:
        for request in requests:
            shapes = self._matching(request)
            if shapes in self.kept:
                line = self.kept[shapes].place.line
                raise InputError(f"this forbids the class that line {line} keeps", request.place)
            self.forbidden.append(shapes)

    def _matching(self, request: ClassRequest) -> frozenset[int]:
        if not (shapes := self._meeting(request, self._packed.forest.roots)):
            self._warn("no entry has these constraints", request)
        return frozenset(shapes)

    def _meeting(self, request: ClassRequest, nodes: Sequence[int]) -> set[int]:
        """The positions of the nodes that meet the constraints."""
        index, found = PathIndex(self._packed.forest, nodes), set(range(len(nodes)))
        for path, value in facts_of(request.constraints):
            if isinstance(value, tuple):
                found.intersection_update(index.sharing(self._path(path), self._path(value)))
            elif value is not Mark.OPEN_LIST and not isinstance(value, Slot):
                found.intersection_update(self._having(index.nodes_at(self._path(path)), value))
        return found

    def _path(self, path: Path) -> Path:
        """Features may be written as in the input or as in the output."""
        known, settings = self._signature.spelling.features, self._signature.settings
        originals = {written: feature for feature, written in known.items()}
        originals |= {"FIRST": settings.first, "REST": settings.rest}
        return tuple(f if f in known else originals.get(f, f) for f in path)

    def _having(self, nodes: Mapping[int, int], value: str | Mark) -> Iterator[int]:
        """The keys of the nodes whose type is the value, or is below it."""
        signature, ancestors = self._signature, self._hierarchy.ancestors
        atom = signature.settings.null if isinstance(value, Mark) else value
        type_ = (
            atom if isinstance(value, Mark) else signature.spelling.atoms.get(atom, atom)
        ).lower()
        for key, node in nodes.items():
            if any(type_ in ancestors[part] for part in conjuncts(signature.node_types[node])):
                yield key
