"""Where a lexicon's signs keep their head and their valence lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain, filterfalse

from typeind.core import Mark, PackedLexicon, Path, reached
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
        """Those of all these lists, but for the items of which nothing is said."""
        for role in (SUBJECT, SPECIFIER, COMPLEMENTS, ARGUMENTS, MODIFIES):
            if (path := self._path_of(role, self._forest.roots)) and self._holds_lists(path):
                self.paths[role] = path
                items = {root: self._items_of(root, path) for root in self._forest.roots}
                self.selectors[role] = list(filter(items.get, items))
                self._items += filterfalse(roles.is_list, chain(*items.values()))
        self.has_valence = any(own for role, own in self.selectors.items() if role != MODIFIES)
        self.selected = self._selected() if self.has_valence else None
        """The path to the part of a sign that a list's item describes, such as SYNSEM."""
        is_unlinked = bool(self.selectors.get(ARGUMENTS)) and not self.selectors.get(COMPLEMENTS)
        for role in (SPECIFIER, COMPLEMENTS) if is_unlinked else ():
            if role not in self.paths and (inner := self._path_of(role, self._items)):
                self.paths[role], self.selectors[role] = (*(self.selected or ()), *inner), []
        self.realises = is_unlinked and {SPECIFIER, COMPLEMENTS} <= self.paths.keys()
        """Entries have only an argument structure, from which a rule fills the valence lists."""
        self.has_one_list = is_unlinked and not self.realises
        """As SUBCAT, with the subject first."""
        shrinking = [ARGUMENTS] if self.has_one_list else [COMPLEMENTS, SPECIFIER, SUBJECT]
        self.valence = {role: path for role, path in self.paths.items() if role in shrinking}
        """The lists from which rules take items off."""
        self.sources = {
            role: source
            for role in (*shrinking, MODIFIES)
            for source in [ARGUMENTS if self.realises and role != MODIFIES else role]
            if role in self.paths and self.selectors.get(source)
        }
        """For each list that gets rules, the one on which entries state its items."""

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
        roots = self._forest.roots
        paths = (self._path_of(role, roots) for role in ("head", POS))
        return next((path for path in paths if path and self.atoms_at(path, roots)), None)

    def heads(self, role: str) -> dict[str | None, str | None]:
        """The heads that use a list, with their parts of speech; only None if some has no name."""
        heads = {
            self._atom(root, self.head_path): self._roles.part_of_speech_of(root)
            for root in self.selectors[role]
        }
        return {None: None} if None in heads else heads

    def atoms_at(self, path: Path, roots: Iterable[int]) -> list[str]:
        return sorted(set(filter(None, (self._atom(root, path) for root in roots))))

    def finite_verb(self) -> Iterator[tuple[Path, str]]:
        """The paths and atoms that mark one, as far as the lexicon has one atom for each."""
        roots = self._forest.roots
        for role, value in ((POS, "verb"), ("form", "fin")):
            path = self.head_path if role == POS else self._path_of(role, roots)
            known = self._roles.glossary.values.get(role, {})
            having = [r for r in roots if known.get((self._atom(r, path) or "").lower()) == value]
            if path and len(atoms := self.atoms_at(path, having)) == 1:
                roots = having
                yield path, atoms.pop()

    def silent_on(self, role: str) -> list[int]:
        """The entries that do not mention a list."""
        forest, path = self._forest, self.paths[role]
        return [root for root in forest.roots if not forest.follow([root], path)]

    def head_of(self, root: int) -> str | None:
        return self._atom(root, self.head_path)

    def examples(self, roots: Iterable[int]) -> tuple[str, ...]:
        return self._packed.examples({self._forest.owners[root] for root in roots})

    def path_to(self, features: Collection[str], signs: Iterable[int]) -> Path | None:
        """The commonest path that ends in one of the features."""
        if self._packed.feature_order.keys().isdisjoint(features):
            return None
        found = (self._roles.path_to(sign, features) for sign in signs)
        return next((path for path, _ in Counter(filter(None, found)).most_common(1)), None)

    def _path_of(self, role: str, signs: Iterable[int]) -> Path | None:
        return self.path_to(self._roles.features_of(role), signs)

    def _selected(self) -> Path | None:
        counts = Counter(feature for item in self._items for feature in self._forest.arcs[item])
        paths = (self.path_to([feature], self._forest.roots) for feature, _ in counts.most_common())
        return next((path[:-1] for path in paths if path), None)

    def _atom(self, root: int, path: Path | None) -> str | None:
        nodes = self._forest.follow([root], path) if path else []
        label = self._forest.labels[nodes[0]] if nodes else None
        return label if isinstance(label, str) else None

    def _holds_lists(self, path: Path) -> bool:
        """Is each value that says anything a list?"""
        forest = self._forest
        return all(
            self._roles.is_list(node)
            or (not forest.arcs[node] and forest.labels[node] in (None, Mark.OPEN_LIST))
            for node in forest.follow(forest.roots, path)
        )

    def _items_of(self, root: int, path: Path) -> list[int]:
        return [n for own in self._forest.follow([root], path) for n in self._roles.listed(own)]
