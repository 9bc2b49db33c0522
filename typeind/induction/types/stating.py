"""Say each thing once: find what a type or an entry must state beyond what it inherits."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from functools import partial, reduce
from typing import NamedTuple

from typeind.core import (
    Description,
    Fact,
    Forest,
    Generalisation,
    Label,
    Mark,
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


class _Arc(NamedTuple):
    """An arc into a node of the goal, and where it leads in the workspace."""

    depth: int
    rank: int
    mother: int
    feature: str
    image: int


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
    ) -> None:
        """A value type is written where it replaces `least_saving` statements; a phrase's, one."""
        self._packed = packed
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
        return self._describe(self._packed.forest.generalise([root]), workspace, root)

    def describe_type(
        self, nodes: Sequence[int], workspace: Workspace, unsaid: Sequence[Fact[Label]] = ()
    ) -> Description:
        goal = self._goal(nodes)
        muted = {goal.follow(fact.path) for fact in unsaid if not fact.is_equation} - {None}
        for path, other in unsaid:
            if isinstance(other, tuple):
                goal.untie(path, other)
        return self._describe(goal, workspace, None, muted)

    def describe_value_type(self, name: str, nodes: Sequence[int]) -> Description:
        goal = self._goal(nodes)
        description = self._describe(goal, self._system.inherited(name), None)
        types = map(self.common_type, goal.originals)
        is_value = self._signature.is_value
        labels = tuple(type_ if is_value(type_) else None for type_ in types)
        flat = Forest([Structure(labels, tuple(tuple(arcs.items()) for arcs in goal.arcs))])
        self._value_facts[name] = [fact for fact, _ in flatten(flat, 0)]
        return description

    def _goal(self, nodes: Sequence[int]) -> Generalisation:
        goal, orth_nodes = self._packed.forest.generalise(nodes), self._packed.orth_nodes
        for group, arcs in zip(goal.originals, goal.arcs, strict=True):
            if group[0] in orth_nodes:
                arcs.clear()
        return goal

    def _describe(
        self,
        goal: Generalisation,
        work: Workspace,
        entry: int | None,
        muted: Container[int | None] = (),
    ) -> Description:
        forest, order, holder = self._packed.forest, self._order, self._packed.orth_holder
        meets, string = self._hierarchy.meets, self._signature.settings.string
        nodes = goal.mothers_first()
        sites: list[list[_Arc]] = [[] for _ in goal.arcs]
        heads: dict[int, Description] = {}
        known_before: dict[int, str] = {}
        on_orth_path, to_orth = 0, list(holder)
        for node in nodes:
            image = depth = 0
            group = goal.originals[node]
            if node:
                if len(sites[node]) > 1:
                    sites[node] = self._tie(sites[node], work)
                depth, image = sites[node][0].depth, sites[node][0].image
                known, wanted = work.type_of(image), self.common_type(group)
                if entry is not None and forest.labels[group[0]] is Mark.STRING:
                    if not is_literal(known):
                        shape = self._packed.shapes[forest.owners[entry]]
                        heads[node] = [Slot(shape.string_nodes.index(group[0] - entry))]
                elif (
                    known != wanted
                    # Entries fill in strings, unless a grammar asks for one and gives none.
                    and (wanted != string or (entry is not None and self._signature.is_given))
                    and meets[known, wanted] != known
                    and node not in muted
                ):
                    known_before[node] = known
                    is_muted = partial(_is_muted, goal, muted, node) if muted else None
                    heads[node] = self._narrow(work, image, wanted, is_muted)
            for feature, value in goal.arcs[node].items():
                step = depth + 1
                if node == on_orth_path and to_orth[:1] == [feature]:
                    step, on_orth_path, to_orth = depth + _ORTH_DEPTH, value, to_orth[1:]
                sites[value].append(
                    _Arc(step, order[feature], node, feature, work.follow(image, feature))
                )

        arcs: dict[int, list[tuple[int, str, Description]]] = {}
        for node in reversed(nodes[1:]):
            if node not in heads and node not in arcs and len(sites[node]) == 1:
                continue
            terms, inner = heads.get(node, []), _in_order(arcs.get(node, []))
            if node in known_before:
                terms = self._not_inferred(terms, known_before[node], arcs.get(node, []))
                if entry is None and not self._signature.is_given:
                    # That its members have some value here is nothing that a type need say.
                    terms = [term for term in terms if term not in self._signature.inferable]
            tag: Description = [Tag.numbered(node)] if len(sites[node]) > 1 else []
            said = [*tag, *terms, *inner]
            for site in sites[node] if said else ():
                arcs.setdefault(site.mother, []).append((site.rank, site.feature, said))
                said = tag
                if entry is not None and tag:
                    self.needed.add((goal.originals[site.mother][0], site.feature))
            if entry is not None and terms:
                self.needed.add(goal.originals[node][0])
        return _in_order(arcs.get(0, []))

    @staticmethod
    def _tie(sites: list[_Arc], work: Workspace) -> list[_Arc]:
        """Equate what the arcs lead to. Returns one arc for each node that was still apart."""
        apart: dict[int, _Arc] = {}
        for site in sorted(sites):
            apart.setdefault(work.find(site.image), site)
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
    return [(feature, value) for _, feature, value in sorted(arcs, key=lambda arc: arc[0])]
