"""Types for substructures, such as an agreement bundle or an NP.

Every node gets one most specific value type, so the types written on it always unify. Lists,
labelled nodes and spellings get none.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from heapq import heapify, heappop, heappush
from operator import and_

from typeind.core import (
    Description,
    Fact,
    Label,
    Mark,
    PackedLexicon,
    Path,
    Slot,
    encode,
    facts_of,
    flatten,
    is_unnamed,
    unnamed,
)
from typeind.fca import ConceptOrder, Context, mask_of, members, neighbour_meets, transpose
from typeind.induction.signature.signature import Signature
from typeind.induction.terms.roles import Roles

PRICE = 2
"""A value type must save more statements than this; by judgement."""
_MARKED_BY = {"np": "case", "pp": "pform", "vp": "form", "s": "form", "ap": "case"}
"""The phrases that get a type, and the role that tells their subtypes apart."""
# Bounds on effort.
_NEIGHBOURS = 3
_DEEPEST = 24


@dataclass
class ValueTypes:
    parents: dict[str, list[str]] = field(default_factory=dict)
    """Every value type after its parents."""
    own_types: dict[int, str] = field(default_factory=dict)
    """The most specific value type of each node that has one."""
    users: set[int] = field(default_factory=set)
    """The positions of the descriptions that a value type shortens."""
    phrases: dict[str, str] = field(default_factory=dict)
    """The name of each type that is a kind of phrase, such as `acc-np`."""

    def add(self, parents: list[str]) -> str:
        name = unnamed("value", len(self.parents))
        self.parents[name] = parents
        return name


def phrase_types(packed: PackedLexicon, signature: Signature, roles: Roles) -> ValueTypes:
    """A type for each kind of phrase that entries select, and subtypes by its case or form."""
    kinds: dict[str, list[int]] = {}
    for node in dict.fromkeys(n for root in packed.forest.roots for n in roles.arguments(root)):
        if is_unnamed(signature.node_types[node]) and roles.phrase(node) in _MARKED_BY:
            kinds.setdefault(roles.phrase(node), []).append(node)
    for phrase, nodes in kinds.items():
        # A raised subject is known by its case alone, and would leave the type nothing to say.
        kinds[phrase] = list(filter(roles.part_of_speech_of, nodes)) or nodes
    result = ValueTypes()

    def add(name: str, parent: str, nodes: list[int]) -> str | None:
        if packed.weight(packed.forest.owners[node] for node in nodes) < 2:
            return None
        type_ = result.add([parent])
        result.phrases[type_] = name
        result.own_types |= dict.fromkeys(nodes, type_)
        return type_

    for phrase, role in _MARKED_BY.items():
        # A node has one type, so those of another sort than most must go without.
        for sort, _ in Counter(signature.node_types[n] for n in kinds.get(phrase, ())).most_common(
            1
        ):
            nodes = [node for node in kinds[phrase] if signature.node_types[node] == sort]
            marked: dict[str | None, list[int]] = {}
            for node in nodes:
                marked.setdefault(roles.value(node, role), []).append(node)
            if general := add(phrase, sort, nodes):
                for value, own in marked.items():
                    if value and len(own) < len(nodes):
                        add(f"{value}-{phrase}", general, own)
    return result


def concept_value_types(
    packed: PackedLexicon, signature: Signature, order_of: Callable[[Context], ConceptOrder]
) -> ValueTypes:
    """A type for each concept of the substructures of each sort (Petersen 2001)."""
    forest, roots, result = packed.forest, set(packed.forest.roots), ValueTypes()
    alike: dict[str, dict[frozenset[Fact[Label]], list[int]]] = {}
    for node, sort in enumerate(signature.node_types):
        if is_unnamed(sort) and node not in roots:
            facts = frozenset(fact for fact, _ in flatten(forest, node, packed.orth_nodes))
            alike.setdefault(sort, {}).setdefault(facts, []).append(node)
    for sort, by_facts in alike.items():
        groups = list(by_facts.values())
        encoding = encode(forest, [nodes[0] for nodes in groups], opaque=packed.orth_nodes)
        order = order_of(encoding.context())
        names: dict[int, str] = {}
        for index, above in enumerate(order.parent_indices):
            if order.extent_masks[index] and order.intent_masks[index]:
                names[index] = result.add([names[u] for u in above if u in names] or [sort])
                for group in members(order.own_object_masks[index]):
                    result.own_types |= dict.fromkeys(groups[group], names[index])
    return result


@dataclass(slots=True)
class _WrittenFact:
    path: Path
    value: str | Mark | Path
    is_written: bool = True


@dataclass(slots=True)
class _Occurrence:
    """A place in a type or entry with several statements inside it."""

    user: int
    path: Path
    weight: int
    nodes: list[int]
    statements: list[_WrittenFact]
    typed_by: _WrittenFact | None = None

    def inside(self) -> dict[tuple[Path, object], _WrittenFact]:
        depth = len(self.path)
        return {
            (s.path[depth:], s.value[depth:] if isinstance(s.value, tuple) else s.value): s
            for s in self.statements
            if s.is_written and len(s.path) > depth and s.path[:depth] == self.path
        }


def recurring_value_types(
    packed: PackedLexicon,
    signature: Signature,
    written: Iterable[tuple[Description, Sequence[int], int]],
    phrases: ValueTypes,
    unified: Iterable[int] = (),
) -> ValueTypes:
    """The `phrases`, and types for what recurs in descriptions.

    Each description is given with its roots and how often it stands. Rules will unify the nodes
    `unified` with others, so no new type may make that fail for want of a common subtype.
    """
    finder = _ValueTypeFinder(signature, phrases, unified)
    by_sort: dict[str, list[_Occurrence]] = {}
    for user, (description, roots, weight) in enumerate(written):
        for use in _uses(packed, user, description, roots, weight):
            # A bundle of atoms, such as an agreement. What is deeper is for lexical types to say.
            is_bundle = all(packed.heights[node] == 1 for node in use.nodes)
            if is_bundle and finder.key(use):
                by_sort.setdefault(finder.line(signature.node_types[use.nodes[0]])[-1], []).append(
                    use
                )
    # Small structures first, so that larger ones can be built from them.
    heights = packed.heights
    for uses in sorted(by_sort.values(), key=lambda us: max(heights[u.nodes[0]] for u in us)):
        while uses:
            groups: dict[str | None, list[_Occurrence]] = {}
            for use in uses:
                groups.setdefault(finder.key(use), []).append(use)
            uses = [use for key, group in groups.items() if key for use in finder.mine(key, group)]
    return finder.result


def _uses(
    packed: PackedLexicon, user: int, description: Description, roots: Sequence[int], weight: int
) -> Iterator[_Occurrence]:
    inside: dict[Path, list[_WrittenFact]] = {}
    for path, value in facts_of(description):
        if isinstance(value, Slot):
            continue
        statement = _WrittenFact(path, value)
        for depth in range(1, min(len(path), _DEEPEST)):
            if isinstance(value, tuple) and value[:depth] != path[:depth]:
                break
            inside.setdefault(path[:depth], []).append(statement)
    nodes: dict[Path, list[int]] = {(): list(roots)}
    for path, statements in inside.items():
        if len(statements) > 1:
            mothers = nodes[path[:-1]]
            nodes[path] = packed.forest.follow(mothers, path[-1:])
            if nodes[path]:
                yield _Occurrence(user, path, weight, nodes[path], statements)


class _ValueTypeFinder:
    def __init__(self, signature: Signature, phrases: ValueTypes, unified: Iterable[int]) -> None:
        self.signature = signature
        sorts = filter(is_unnamed, {signature.node_types[node] for node in unified})
        self._unified_sorts = {self.line(sort)[-1] for sort in sorts}
        self._values: dict[str, dict[Path, object]] = {}
        """The atoms and empty lists that each new type states or inherits."""
        self.result = replace(
            phrases, parents=dict(phrases.parents), own_types=dict(phrases.own_types)
        )

    def line(self, sort: str) -> list[str]:
        line = [sort]
        while is_unnamed(parent := self.signature.parents[line[-1]][0]):
            line.append(parent)
        return line

    def key(self, use: _Occurrence) -> str | None:
        """The parent that a new type for this use would have, if its nodes agree on one."""
        own = set(map(self.result.own_types.get, use.nodes))
        if not own.isdisjoint(self.result.phrases):
            return None
        if own != {None}:
            return own.pop() if len(own) == 1 else None
        sorts = set(map(self.signature.node_types.__getitem__, use.nodes))
        if not all(map(is_unnamed, sorts)):
            return None
        return next((sort for sort in sorts if sorts.issubset(self.line(sort))), None)

    def mine(self, parent: str, uses: list[_Occurrence]) -> list[_Occurrence]:
        """Add subtypes of `parent`. Returns the uses that got one, and may take a further one."""
        contents = [use.inside() for use in uses]
        bits = {item: bit for bit, item in enumerate(dict.fromkeys(i for c in contents for i in c))}
        items, rows = list(bits), [mask_of(map(bits.__getitem__, content)) for content in contents]
        columns = transpose(rows, len(items))
        distinct = list(dict.fromkeys(rows))
        candidates = dict.fromkeys([*distinct, *neighbour_meets(distinct, _NEIGHBOURS)])
        free = (1 << len(uses)) - 1

        def matches(candidate: int) -> list[int]:
            return members(reduce(and_, map(columns.__getitem__, members(candidate)), free))

        def saving(candidate: int, matched: list[int]) -> int:
            size = candidate.bit_count()
            saved = sum(uses[u].weight * (size - (not uses[u].typed_by)) for u in matched)
            return saved - size - 1 if len(matched) > 1 else 0

        queue = [(-saving(c, matches(c)), c) for c in candidates if c]
        heapify(queue)
        served: list[_Occurrence] = []
        while queue and -queue[0][0] > PRICE:
            promised, candidate = heappop(queue)
            matched = [u for u in matches(candidate) if self.key(uses[u]) == parent]
            if (actual := saving(candidate, matched)) < -promised:
                heappush(queue, (-actual, candidate))
                continue
            values = self._values.get(parent, {}) | {
                path: value
                for path, value in map(items.__getitem__, members(candidate))
                if value is Mark.NULL or (isinstance(value, str) and self.signature.is_value(value))
            }
            if self._blocks_unification(parent, values):
                continue
            name = self.result.add([parent])
            self._values[name] = values
            for u in matched:
                self._apply(name, uses[u], [contents[u][items[bit]] for bit in members(candidate)])
                served.append(uses[u])
            free &= ~mask_of(matched)
        return served

    def _blocks_unification(self, parent: str, values: dict[Path, object]) -> bool:
        """Would a sister of the new type fit the same values? The two have no common subtype."""
        sort = parent
        while sort in self.result.parents:
            sort = self.result.parents[sort][0]
        if self.line(sort)[-1] not in self._unified_sorts:
            return False
        if sort in self.signature.bases[0]:  # The lexical types are its sisters.
            return True
        types = self.signature.parents | self.result.parents
        sisters = (self._values.get(type_, {}) for type_, own in types.items() if parent in own)
        return any(all(own.get(p, v) == v for p, v in values.items()) for own in sisters)

    def _apply(self, name: str, use: _Occurrence, replaced: list[_WrittenFact]) -> None:
        for statement in replaced:
            statement.is_written = False
        # The uses further up hold the same statement objects, so they see this too.
        use.typed_by = use.typed_by or replaced[0]
        use.typed_by.path, use.typed_by.value, use.typed_by.is_written = use.path, name, True
        self.result.own_types |= dict.fromkeys(use.nodes, name)
        self.result.users.add(use.user)
