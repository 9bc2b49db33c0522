"""Where a lexicon's signs keep their head and their valence lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable
from functools import cached_property

from typeind.core import FIRST, REST, Mark, PackedLexicon, Path, reached
from typeind.induction.terms.roles import POS, Roles

SUBJECT, SPECIFIER, COMPLEMENTS = "subject", "specifier", "complements"
ARGUMENTS, MODIFIES = "arguments", "modifies"


class SignGeometry:
    """Lists go by their roles, and entries by the roots of their shapes."""

    def __init__(self, packed: PackedLexicon, roles: Roles) -> None:
        self._packed, self._roles, self._forest = packed, roles, packed.forest
        self.paths: dict[str, Path] = {}
        self.selectors: dict[str, list[int]] = {}
        """The entries that have something on each list."""
        self._items: list[int] = []
        for role in (SUBJECT, SPECIFIER, COMPLEMENTS, ARGUMENTS, MODIFIES):
            if (path := self._path_of(role, self._forest.roots)) and self._holds_lists(path):
                self.paths[role] = path
                self.selectors[role] = [r for r in self._forest.roots if self._has_items(r, path)]
                self._items += self._items_of(self.selectors[role], path)
        self.has_valence = any(own for role, own in self.selectors.items() if role != MODIFIES)
        self.selected = self._selected() if self.has_valence else None
        """The path to the part of a sign that a list's item describes, such as SYNSEM."""
        for role in (SPECIFIER, COMPLEMENTS) if self.selected is not None else ():
            if role not in self.paths and (inner := self._path_of(role, self._items)):
                self.paths[role], self.selectors[role] = (*(self.selected or ()), *inner), []

    def selected_nodes(self) -> set[int]:
        """All that rules will unify with something else."""
        arcs = self._forest.arcs
        return reached(self._items, {node: own.values() for node, own in enumerate(arcs)})

    def selected_features(self) -> set[str]:
        return {feature for item in self._items for feature in self._forest.arcs[item]}

    def features_at(self, path: Path) -> list[str]:
        nodes = self._forest.follow(self._forest.roots, path)
        features = {feature for node in nodes for feature in self._forest.arcs[node]}
        return sorted(features, key=self._packed.feature_order.__getitem__)

    @cached_property
    def head_path(self) -> Path | None:
        """Where the part of speech is named."""
        paths = (self._path_of(role, self._forest.roots) for role in ("head", POS))
        return next((path for path in paths if path and any(self.atoms_at(path))), None)

    def heads(self, role: str) -> dict[str | None, str | None]:
        """The heads that use a list, with their parts of speech; only None if some has no name."""
        heads = {
            self._atom(root, self.head_path): self._roles.part_of_speech_of(root)
            for root in self.selectors[role]
        }
        return {None: None} if None in heads else heads

    def atoms_at(self, path: Path) -> Counter[str]:
        return Counter(filter(None, (self._atom(root, path) for root in self._forest.roots)))

    def value_of_clauses(self, role: str, value: str) -> tuple[Path, str] | None:
        """The path and the atom that stand for a value, if there is just one such atom."""
        roots = self._forest.roots
        path = self.head_path if role == POS else self._path_of(role, roots)
        known = self._roles.glossary.values.get(role, {})
        atoms = [atom for atom in self.atoms_at(path or ()) if known.get(atom.lower()) == value]
        return (path, atoms[0]) if path and len(atoms) == 1 else None

    def silent_on(self, role: str) -> list[int]:
        """The entries that say nothing of a list, so that anything could be on it."""
        forest, path = self._forest, self.paths[role]
        return [
            root
            for root in forest.roots
            if not any(map(self._is_spelled_out, forest.follow([root], path)))
        ]

    def head_of(self, root: int) -> str | None:
        return self._atom(root, self.head_path)

    def examples(self, roots: Iterable[int]) -> tuple[str, ...]:
        return self._packed.examples({self._forest.owners[root] for root in roots})

    def path_to(self, features: Collection[str], signs: Iterable[int] = ()) -> Path | None:
        """The commonest path that ends in one of the features."""
        if self._packed.feature_order.keys().isdisjoint(features):
            return None
        found = (self._roles.path_to(sign, features) for sign in signs or self._forest.roots)
        return next((path for path, _ in Counter(filter(None, found)).most_common(1)), None)

    def _path_of(self, role: str, signs: Iterable[int]) -> Path | None:
        return self.path_to(self._roles.features_of(role), signs)

    def _selected(self) -> Path | None:
        counts = Counter(feature for item in self._items for feature in self._forest.arcs[item])
        paths = (self.path_to([feature]) for feature, _ in counts.most_common())
        return next((path[:-1] for path in paths if path), None)

    def _atom(self, root: int, path: Path | None) -> str | None:
        nodes = self._forest.follow([root], path) if path else []
        label = self._forest.labels[nodes[0]] if nodes else None
        return label if isinstance(label, str) else None

    def _holds_lists(self, path: Path) -> bool:
        """Is each value that says anything a list?"""
        forest = self._forest
        return all(
            self._is_spelled_out(node)
            or (not forest.arcs[node] and forest.labels[node] in (None, Mark.OPEN_LIST))
            for node in forest.follow(forest.roots, path)
        )

    def _is_spelled_out(self, node: int) -> bool:
        arcs = self._forest.arcs[node]
        return FIRST in arcs or REST in arcs or self._forest.labels[node] is Mark.NULL

    def _has_items(self, root: int, path: Path) -> bool:
        return any(self._forest.arcs[node] for node in self._forest.follow([root], path))

    def _items_of(self, roots: list[int], path: Path) -> list[int]:
        items, cells = [], self._forest.follow(roots, path)
        while cells:
            items += self._forest.follow(cells, [FIRST])
            cells = self._forest.follow(cells, [REST])
        return items
