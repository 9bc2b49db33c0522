"""Say each thing once: find what a type or an entry must state beyond what it inherits."""

from __future__ import annotations

from collections.abc import Callable, Container, Mapping, Sequence, Set
from functools import partial, reduce
from typing import NamedTuple

from typeind.core import (
    Description,
    Fact,
    Forest,
    Generalisation,
    Label,
    PackedLexicon,
    Path,
    Slot,
    Structure,
    Tag,
    TypeSystem,
    Workspace,
    conjuncts,
    flatten,
    is_literal,
)
from typeind.induction.signature.signature import Signature
from typeind.induction.types.values import ValueTypes

# Tools look a word up at the orthography path, so that wins over any shorter path to the node.
_ORTH_DEPTH = -1_000_000


_Arc = tuple[int, int, int, str, int]
"""An arc into a node of the goal: its depth, its feature's rank, its mother, its feature, and where
it leads in the workspace. The least is the place to describe the node."""
_Head = tuple[Description, str | None]
"""The types to write at a node, with the type that it had before; or a string, with None."""


class _Goal(NamedTuple):
    """The structure that a description must lead to."""

    nodes: Sequence[int]
    """The root first, and mothers before their daughters."""
    arcs: Sequence[Mapping[str, int]]
    types: Sequence[str]
    slots: Mapping[int, Slot] | None
    """For an entry, the nodes of its strings."""
    is_muted: Callable[[int, Path], bool] | None = None
    """Is the value at a path below a node to be left unsaid?"""


class Describer:
    """Walks what some nodes have in common from the top, unifying in whatever is still missing.

    All that is above a node is settled before the node, so nothing is stated that follows from a
    parent, from the type of a value further up, or from sharing.
    """

    def __init__(
        self,
        packed: PackedLexicon,
        signature: Signature,
        system: TypeSystem,
        values: ValueTypes,
        least_saving: int = 2,
        meanings: Set[int] = frozenset(),
    ) -> None:
        """A value type is written where it replaces `least_saving` statements; a phrase's, one."""
        self._packed = packed
        self._meanings = meanings
        self._signature = signature
        self._system = system
        self._hierarchy = system.hierarchy
        self._order = packed.feature_order
        self._least_saving, self._phrases = least_saving, values.phrases
        self._value_facts: dict[str, list[Fact[Label]]] = {}
        self._joins: dict[frozenset[str], str] = {}
        self.node_types = signature.node_types.copy()
        if signature.is_given:
            # A glb of the grammar may be another type, or none, among the types that are kept.
            resolved = {type_: self._resolve(type_) for type_ in set(self.node_types)}
            self.node_types = [resolved[type_] for type_ in self.node_types]
        for node, type_ in values.own_types.items():
            self.node_types[node] = type_
        self.needed: set[int | tuple[int, str]] = set()
        """The nodes and arcs of the forest of which entries have stated something."""

    def _resolve(self, name: str) -> str:
        return reduce(lambda a, b: self._hierarchy.meets[a, b] or a, conjuncts(name))

    def common_type(self, nodes: Sequence[int]) -> str:
        if len(nodes) == 1:
            return self.node_types[nodes[0]]
        types = frozenset(map(self.node_types.__getitem__, nodes))
        if types not in self._joins:
            self._joins[types] = self._hierarchy.join(types)
        return self._joins[types]

    def describe_entry(self, root: int, workspace: Workspace) -> Description:
        forest = self._packed.forest
        shape = self._packed.shapes[forest.owners[root]]
        slots = {root + node: Slot(index) for index, node in enumerate(shape.string_nodes)}
        arcs = self._signature.telling_arcs or forest.arcs
        goal = _Goal(range(root, root + len(shape.arcs)), arcs, self.node_types, slots)
        return self._describe(goal, workspace)

    def describe_type(
        self, nodes: Sequence[int], workspace: Workspace, unsaid: Sequence[Fact[Label]] = ()
    ) -> Description:
        common = self._common(nodes)
        muted = {common.follow(fact.path) for fact in unsaid if not fact.is_equation} - {None}
        for path, other in unsaid:
            if isinstance(other, tuple):
                common.untie(path, other)
        return self._describe(self._goal(common, muted), workspace)

    def describe_value_type(self, name: str, nodes: Sequence[int]) -> Description:
        goal = self._goal(self._common(nodes))
        description = self._describe(goal, self._system.inherited(name))
        is_value = self._signature.is_value
        labels = tuple(type_ if is_value(type_) else None for type_ in goal.types)
        flat = Forest([Structure(labels, tuple(tuple(arcs.items()) for arcs in goal.arcs))])
        self._value_facts[name] = [fact for fact, _ in flatten(flat, 0)]
        return description

    def _common(self, nodes: Sequence[int]) -> Generalisation:
        """What the nodes share, but for spellings and the meanings of single words."""
        common = self._packed.forest.generalise(nodes)
        firsts = [group[0] for group in common.originals]
        for first, arcs in zip(firsts, common.arcs, strict=True):
            if first in self._packed.orth_nodes:
                arcs.clear()
            for feature in [f for f, value in arcs.items() if firsts[value] in self._meanings]:
                del arcs[feature]
        return common

    def _goal(self, common: Generalisation, muted: Container[int | None] = ()) -> _Goal:
        types = list(map(self.common_type, common.originals))
        is_muted = partial(_is_muted, common, muted) if muted else None
        return _Goal(common.mothers_first(), common.arcs, types, None, is_muted)

    def _describe(self, goal: _Goal, work: Workspace) -> Description:
        return self._written(goal, *self._unify_missing(goal, work))

    def _unify_missing(
        self, goal: _Goal, work: Workspace
    ) -> tuple[dict[int, list[_Arc]], dict[int, _Head]]:
        """The arcs into each node that must be written as one, and the types that must be."""
        nodes, arcs, types, slots, is_muted = goal
        order, meets, follow = self._order, self._hierarchy.meets, work.follow
        # Entries fill in strings, unless a grammar asks for one and gives none.
        says_string = slots is not None and self._signature.is_given
        unsaid = None if says_string else self._signature.settings.string
        on_orth_path, to_orth = nodes[0], list(self._packed.orth_holder)
        sites: dict[int, list[_Arc]] = {}
        heads: dict[int, _Head] = {}
        for node in nodes:
            if own := sites.get(node):
                if len(own) > 1:
                    own = sites[node] = self._tie(own, work)
                depth, _, _, _, image = own[0]
                known, wanted = work.type_of(image), types[node]
                if slots and node in slots:
                    if not is_literal(known):
                        heads[node] = [slots[node]], None
                elif known != wanted != unsaid and meets[known, wanted] != known:
                    muted_below = is_muted and partial(is_muted, node)
                    if not (muted_below and muted_below(())):
                        heads[node] = self._narrow(work, image, wanted, muted_below), known
            elif node == nodes[0]:
                image = depth = 0
            else:
                continue
            for feature, value in arcs[node].items():
                step = depth + 1
                if node == on_orth_path and to_orth[:1] == [feature]:
                    step, on_orth_path, to_orth = depth + _ORTH_DEPTH, value, to_orth[1:]
                site = step, order[feature], node, feature, follow(image, feature)
                if value in sites:
                    sites[value].append(site)
                else:
                    sites[value] = [site]
        return sites, heads

    def _written(
        self, goal: _Goal, sites: dict[int, list[_Arc]], heads: dict[int, _Head]
    ) -> Description:
        """Put the description together from the bottom up."""
        is_entry, inferable = goal.slots is not None, self._signature.inferable
        shared = {node for node, own in sites.items() if len(own) > 1}
        inside: dict[int, list[tuple[int, str, Description]]] = {n: [] for n in (*shared, *heads)}
        for node in filter(inside.__contains__, reversed(goal.nodes[1:])):
            terms, known = heads.get(node) or ([], None)
            if known and not inferable.isdisjoint(terms):
                terms = self._not_inferred(terms, known, inside[node])
                if not (is_entry or self._signature.is_given):
                    # That its members have some value here is nothing that a type need say.
                    terms = [term for term in terms if term not in inferable]
            tag: Description = [Tag.numbered(node)] if node in shared else []
            said = [*tag, *terms, *_in_order(inside[node])]
            for _, rank, mother, feature, _ in sites[node] if said else ():
                inside.setdefault(mother, []).append((rank, feature, said))
                said = tag
                if is_entry and tag:
                    self.needed.add((mother, feature))
            if is_entry and terms:
                self.needed.add(node)
        return _in_order(inside.get(goal.nodes[0], []))

    @staticmethod
    def _tie(sites: list[_Arc], work: Workspace) -> list[_Arc]:
        """Equate what the arcs lead to. Returns one arc for each node that was still apart."""
        apart: dict[int, _Arc] = {}
        for site in sorted(sites):
            apart.setdefault(work.find(site[-1]), site)
        first, *others = apart
        for other in others:
            work.equate(first, other)
        return list(apart.values())

    def _narrow(
        self, work: Workspace, image: int, wanted: str, is_muted: Callable[[Path], bool] | None
    ) -> Description:
        """Give a node its type, or those of its supertypes that are worth writing."""
        hierarchy = self._hierarchy
        written: list[str] = []
        waiting = conjuncts(wanted)
        while waiting:
            type_ = waiting.pop(0)
            if hierarchy.is_below(work.type_of(image), type_):
                continue
            facts = self._value_facts.get(type_)
            says_too_much = facts and is_muted and any(is_muted(fact.path) for fact in facts)
            if facts is not None and (says_too_much or not self._pays(type_, work, image)):
                waiting += hierarchy.parents[type_]
                continue
            work.constrain(image, type_)
            written.append(type_)
        return list(hierarchy.most_specific(written))

    def _pays(self, value_type: str, work: Workspace, image: int) -> bool:
        trial, missing = work.copy(), 0
        for path, value in self._value_facts[value_type]:
            node = trial.follow_path(path, image)
            if isinstance(value, tuple):
                other = trial.follow_path(value, image)
                missing += trial.find(node) != trial.find(other)
            else:
                missing += trial.type_of(node) != value
            if missing >= (1 if value_type in self._phrases else self._least_saving):
                return True
        return False

    def _not_inferred(
        self, terms: Description, known: str, arcs: list[tuple[int, str, Description]]
    ) -> Description:
        hierarchy, inferable = self._hierarchy, self._signature.inferable
        for _, feature, _ in arcs:
            known = hierarchy.meets[known, self._system.introducers[feature]] or known
        return [t for t in terms if not (t in inferable and hierarchy.is_below(known, str(t)))]


def _is_muted(goal: Generalisation, muted: Container[int | None], node: int, path: Path) -> bool:
    return goal.follow(path, node) in muted


def _in_order(arcs: list[tuple[int, str, Description]]) -> Description:
    return [arc[1:] for arc in sorted(arcs)]
