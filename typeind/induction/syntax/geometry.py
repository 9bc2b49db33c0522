"""Where a lexicon's signs keep their head and their valence lists."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import chain, filterfalse

from typeind.core import (
    QUALIFIER,
    Description,
    ListNotation,
    Mark,
    PackedLexicon,
    Path,
    Tag,
    grouped,
    nest,
    reached,
    structure_of,
)
from typeind.errors import UnificationError
from typeind.induction.terms.roles import Roles
from typeind.induction.terms.signs import POS

SUBJECT, SPECIFIER, COMPLEMENTS = "subject", "specifier", "complements"
ARGUMENTS, MODIFIES = "arguments", "modifies"
_POSTHEAD = "POSTHEAD"


class SignGeometry:
    """Lists go by their roles, and entries by the roots of their shapes."""

    def __init__(self, packed: PackedLexicon, roles: Roles) -> None:
        self._packed, self._roles, self._forest = packed, roles, packed.forest
        self.paths: dict[str, Path] = {}
        self.selectors: dict[str, list[int]] = {}
        """The entries that have something on each list."""
        self._items: list[int] = []
        """Those of all these lists, but for the items of which nothing is said."""
        roots = packed.forest.roots
        for role in (SUBJECT, SPECIFIER, COMPLEMENTS, ARGUMENTS, MODIFIES):
            if (path := self._path_of(role, roots)) and self._holds_lists(path):
                self.paths[role] = path
                items = {root: self._items_of(root, path) for root in roots}
                self.selectors[role] = list(filter(items.get, items))
                self._items += filterfalse(roles.is_list, chain(*items.values()))
        self.has_valence = any(own for role, own in self.selectors.items() if role != MODIFIES)
        self.selected = self._selected() if self.has_valence else None
        """The path to the part of a sign that a list's item describes, such as SYNSEM."""
        is_unlinked = bool(self.selectors.get(ARGUMENTS)) and not self.selectors.get(COMPLEMENTS)
        for role in (SPECIFIER, COMPLEMENTS) if is_unlinked else ():
            if role not in self.paths and (inner := self._path_of(role, self._items)):
                self.paths[role], self.selectors[role] = (*(self.selected or ()), *inner), []
        self.realises = is_unlinked and self._can_realise()
        """Entries have only an argument structure, from which a rule fills the valence lists."""
        has_own_lists = bool(self.selectors.get(SPECIFIER)) and COMPLEMENTS in self.paths
        self.has_one_list = is_unlinked and not self.realises and not has_own_lists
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

    def _can_realise(self) -> bool:
        has_lists = {SPECIFIER, COMPLEMENTS} <= self.paths.keys()
        return has_lists and any(self.may_realise(n, self.selectors[ARGUMENTS]) for n in (1, 0))

    def may_realise(self, specifiers: int, roots: Iterable[int] | None = None) -> bool:
        """Can some entry have so many of its arguments as specifiers, the others as complements?"""
        linked = structure_of(list(chain(*self.realisation(specifiers, ListNotation()))), ())
        for root in self._forest.roots if roots is None else roots:
            with suppress(UnificationError):
                self._packed.shapes[self._forest.owners[root]].unify(linked)
                return True
        return False

    def realisation(self, specifiers: int, lists: ListNotation) -> tuple[Description, Description]:
        """An argument structure, and the valence lists that have its items."""
        outer: list[Description] = [[Tag("spr")]] * specifiers
        rest: Description = [Tag("comps")]
        valence = nest(self.paths[SPECIFIER], lists.chain(outer, [lists.null]))
        valence += nest(self.paths[COMPLEMENTS], rest)
        return nest(self.paths[ARGUMENTS], lists.chain(outer, rest)), valence

    def selected_nodes(self) -> set[int]:
        """All that rules will unify with something else."""
        arcs = self._forest.arcs
        return reached(self._items, {node: own.values() for node, own in enumerate(arcs) if own})

    def selected_features(self) -> set[str]:
        return {feature for item in self._items for feature in self._forest.arcs[item]}

    @cached_property
    def bare_items(self) -> list[str]:
        """The atoms that are all of an item but for a qualifier, as in `< NP, PP[on] >`."""
        arcs = self._forest.arcs
        return self.atoms_at((), (item for item in self._items if arcs[item].keys() <= {QUALIFIER}))

    def lists(self, role: str, head: str | None = None) -> Iterator[list[int]]:
        """The items of each entry that uses a list, or of each that also has this head."""
        for root in self.selectors[role]:
            if head in (None, self.head_of(root)):
                yield self._items_of(root, self.paths[role])

    def most_complements(self, head: str | None = None) -> int:
        source = self.sources.get(COMPLEMENTS, ARGUMENTS)
        roots = [root for root in self.selectors[source] if head in (None, self.head_of(root))]
        by_length = grouped(roots, lambda root: len(self._items_of(root, self.paths[source])))
        most = max(by_length)
        has_subject = self.has_one_list or (
            self.realises and not self.may_realise(0, by_length[most])
        )
        return most - has_subject

    @cached_property
    def parts_of_speech(self) -> dict[str, str | None]:
        """That of each head."""
        named = {head: root for root in self._forest.roots if (head := self.head_of(root))}
        return {head: self._roles.part_of_speech_of(named[head]) for head in sorted(named)}

    def part_of_speech_named(self, name: str) -> str:
        return self._roles.glossary.values[POS].get(name, name)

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

    @cached_property
    def posthead(self) -> Path | None:
        """Where modifiers say on which side of their head they stand."""
        modifiers = self.selectors.get(MODIFIES, [])
        path = self._path_to([_POSTHEAD], modifiers)
        return path if path and self.atoms_at(path, modifiers) else None

    def has_posthead(self, head: str | None) -> bool:
        """Can the modifiers with this head say so? Not if only other heads have the feature."""
        path, of_head = self.posthead, self.head_path
        if not (path and head and of_head and path[: len(of_head)] == of_head):
            return bool(path)
        roots = (root for root in self._forest.roots if self.head_of(root) == head)
        return bool(self._forest.follow(roots, path))

    def heads(self, role: str) -> dict[str | None, str | None]:
        """The heads that use a list, with their parts of speech; only None if some has no name."""
        heads = {
            self._atom(root, self.head_path): self._roles.part_of_speech_of(root)
            for root in self.selectors[role]
        }
        return {None: None} if None in heads else heads

    def atoms_at(self, path: Path, roots: Iterable[int] | None = None) -> list[str]:
        roots = self._forest.roots if roots is None else roots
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

    def _path_to(self, features: Collection[str], signs: Iterable[int]) -> Path | None:
        """The commonest path that ends in one of the features."""
        if self._packed.feature_order.keys().isdisjoint(features):
            return None
        found = (self._roles.path_to(sign, features) for sign in signs)
        return next((path for path, _ in Counter(filter(None, found)).most_common(1)), None)

    def _path_of(self, role: str, signs: Iterable[int]) -> Path | None:
        return self._path_to(self._roles.features_of(role), signs)

    def _selected(self) -> Path | None:
        counts = Counter(feature for item in self._items for feature in self._forest.arcs[item])
        paths = (self._path_to([f], self._forest.roots) for f, _ in counts.most_common())
        return next((path[:-1] for path in paths if path), None)

    def _atom(self, root: int, path: Path | None) -> str | None:
        nodes = self._forest.follow([root], path) if path is not None else []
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
