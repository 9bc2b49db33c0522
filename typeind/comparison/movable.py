"""What lexical types and entries say, cut into the pieces that can move to another type.

A value can move by itself. Equations cannot: those that link the arguments of one relation, or
that append one list, only make sense together.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from typeind.core import (
    Definition,
    Fact,
    Grammar,
    Part,
    Path,
    Settings,
    Workspace,
    canonical_facts,
    holds,
    literal,
    tracked,
)
from typeind.fca import Partition
from typeind.tdl import dismissed, library_files

Piece = frozenset[Fact[str]]

DISMISSAL_CODE = "suggestion"
_OWN_STRING = literal("")
# Both were set by judgement, from reading the suggestions for the corpus.
_MOST_VALUES = 4
_MOST_TYPES = 5
"""With more values, or in the entries of more types, a path is for each word to fill."""


@dataclass(frozen=True, eq=False)
class Heir:
    """A type, or the entries that are written alike, as seen from a parent."""

    definitions: Sequence[Definition]
    parents: Sequence[str]
    workspace: Workspace
    pieces: frozenset[Piece]
    """What it says and does not inherit. Empty if it is not to be edited."""
    type_: str | None = None

    @property
    def size(self) -> int:
        return 1 if self.type_ else len(self.definitions)

    @property
    def names(self) -> list[str]:
        return [self.type_] if self.type_ else [entry.name for entry in self.definitions]

    def has(self, piece: Piece) -> bool:
        return piece in self.pieces or all(holds(self.workspace, fact) for fact in piece)


class Heirs:
    """The subtypes and entries of each lexical type."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self._library = grammar, library_files(grammar.written)
        children = grammar.hierarchy.children
        names = dict.fromkeys(child for type_ in grammar.extents for child in children[type_])
        self.types = {n: self._of_type(n) for n in names if n not in grammar.system.broken}
        self.of = {
            type_: [self.types[child] for child in children[type_] if child in self.types]
            for type_ in grammar.extents
        }
        whole, sound = grammar.whole, grammar.written
        others = [*whole.rules, *(d for n, d in whole.entries.items() if n not in sound.entries)]
        others += [d for n, parts in whole.types.items() if n not in sound.types for d in parts]
        self.incomplete = {parent for definition in others for parent in definition.parents}
        """The types that also have rules, or faulty heirs."""
        entries = list(self._of_entries())
        per_word = _paths_for_each_word(entries)
        for heir in entries:
            pieces = frozenset(p for p in heir.pieces if per_word.isdisjoint(f.path for f in p))
            for parent in heir.parents:
                self.of[parent].append(Heir(heir.definitions, heir.parents, heir.workspace, pieces))

    def may_edit(self, definition: Definition) -> bool:
        is_own = definition.source.name not in self._library
        return is_own and not dismissed(definition, DISMISSAL_CODE)

    def _of_type(self, name: str) -> Heir:
        definitions = list(filter(self.may_edit, self.grammar.written.types[name]))
        parents = self.grammar.hierarchy.parents[name]
        pieces = self._pieces((own.part for own in definitions), parents)
        return Heir(definitions, parents, self.grammar.system.constraints[name], pieces, name)

    def _of_entries(self) -> Iterator[Heir]:
        alike: dict[tuple[Workspace, tuple[str, ...], bool], list[Definition]] = {}
        for entry, instance in self.grammar.sound_entries():
            strings = tuple(
                [literal(s) if _is_grammatical(s) else _OWN_STRING for s in entry.strings]
            )
            alike.setdefault((instance.workspace, strings, self.may_edit(entry)), []).append(entry)
        for (workspace, strings, may_edit), entries in tracked(alike.items(), "shapes taken apart"):
            parents = [type_ for type_ in entries[0].parents if type_ in self.of]
            parts = [Part(entries[0].description, strings)] if may_edit else []
            pieces = self._pieces(parts, parents)
            if any(text != _OWN_STRING for text in strings):  # the shared one has stand-ins
                workspace = self.grammar.system.instantiate(entries[0].part)[0]
            yield Heir(entries, parents, workspace, pieces)

    def _pieces(self, parts: Iterable[Part], parents: Sequence[str]) -> frozenset[Piece]:
        top, constraints = self.grammar.hierarchy.top, self.grammar.system.constraints
        facts = [
            fact
            for part in parts
            for fact, is_default in canonical_facts(part, top, {})
            if fact.path and not is_default and fact.value not in (top, _OWN_STRING)
        ]
        return frozenset(
            piece
            for piece in cut_into_pieces(facts, self.grammar.settings)
            if not any(all(holds(constraints[t], fact) for fact in piece) for t in parents)
        )


def cut_into_pieces(facts: Sequence[Fact[str]], settings: Settings) -> list[Piece]:
    """Equations stay together if they have an end in one list or below one node.

    >>> linking = [Fact(("SUBJ", "IND"), ("KEY", "ARG1")), Fact(("OBJ", "IND"), ("KEY", "ARG2"))]
    >>> sorted(map(len, cut_into_pieces([*linking, Fact(("AUX",), "-")], Settings())))
    [1, 2]
    """

    in_lists = settings.list_features.values()

    def anchor(path: Path) -> Path:
        return (
            next((path[:n] for n, step in enumerate(path) if step in in_lists), path[:-1]) or path
        )

    anchors: Partition[Path] = Partition()
    for fact in facts:
        if fact.is_equation:
            anchors.unite(map(anchor, fact.paths))
    pieces: dict[Path | Fact[str], set[Fact[str]]] = {}
    for fact in facts:
        key = anchors.find(anchor(fact.path)) if fact.is_equation else fact
        pieces.setdefault(key, set()).add(fact)
    return list(map(frozenset, pieces.values()))


def is_fragment(piece: Piece, beside: Iterable[Piece], settings: Settings) -> bool:
    """Does it say where a list ends, with nothing beside it about the list's items?"""
    if not is_about_lists(piece, settings):
        return False
    told = [p for own in beside if not is_about_lists(own, settings) for f in own for p in f.paths]
    for path, _ in piece:
        start = path
        while start and start[-1] in (settings.rest, settings.items, settings.last):
            start = start[:-1]
        if start != path and all(other[: len(start)] != start for other in told):
            return True
    return False


def is_about_lists(piece: Piece, settings: Settings) -> bool:
    """Does it only say how long lists are?"""
    ends = (settings.rest, settings.items, settings.last)
    return all(
        fact.value in (settings.null, settings.list) or all(p[-1] in ends for p in fact.paths)
        for fact in piece
    )


def _is_grammatical(text: str) -> bool:
    """By DELPH-IN's convention, a predicate without a leading `_` belongs to no one word."""
    return text.endswith("_rel") and not text.startswith("_")


def _paths_for_each_word(entries: Sequence[Heir]) -> set[Path]:
    """Those that the grammar leaves to the entries on purpose, such as a selected preposition."""
    values: dict[Path, dict[str, set[str]]] = {}
    for heir in entries:
        for path, value in (fact for piece in heir.pieces for fact in piece):
            if isinstance(value, str):
                values.setdefault(path, {}).setdefault(heir.workspace.types[0], set()).add(value)
    return {
        path
        for path, by_type in values.items()
        if len(by_type) > _MOST_TYPES or len(set().union(*by_type.values())) > _MOST_VALUES
    }
