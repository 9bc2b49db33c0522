"""Feature structures, as immutable graphs.

Inside typeind a structure is two arrays, since lexicons have millions of nodes. Users need not see
them: a structure takes paths, prints as TDL, unifies and subsumes.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress, count, pairwise, repeat
from operator import is_
from textwrap import shorten
from typing import Protocol

from typeind.core.description import Default, Description, ListNotation, Slot, Tag, Term, rewrite
from typeind.core.labels import (
    Label,
    Mark,
    Path,
    conjuncts,
    dotted,
    feature_name,
    is_quoted,
    literal,
    text_of,
)
from typeind.core.notation import Writer, escape, quote
from typeind.errors import UnificationError, UnknownNameError, UsageError

Arcs = tuple[tuple[str, int], ...]

_REPR_WIDTH = 200


class Types(Protocol):
    """What a structure needs of a `Grammar`."""

    @property
    def lists(self) -> ListNotation: ...

    def unify(self, *structures: Structure) -> Structure: ...


@dataclass(frozen=True)
class Structure:
    """A feature structure. Make one with `parse_avm`, or take one from a lexicon or a grammar.

    Node 0 is the root, and each node has a label and arcs. Nodes are numbered canonically, so that
    equal structures compare equal, and every arc leads to a higher number, so that one loop visits
    mothers before daughters.
    """

    labels: tuple[Label, ...]
    arcs: tuple[Arcs, ...]
    grammar: Types | None = field(default=None, compare=False)
    """The grammar whose types its labels are. Without one, they are atoms."""

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[object, ...]:
        # Without the cached hash, which differs from process to process.
        return Structure, (self.labels, self.arcs, self.grammar)

    def __str__(self) -> str:
        return self._writer.value(self._printed).fill(())

    def __repr__(self) -> str:
        return f"<Structure {shorten(str(self), _REPR_WIDTH, placeholder=' ...')}>"

    def __getitem__(self, path: str | Path) -> Structure | str:
        """The value at a path such as `HEAD.AGR.NUM`: the text of a leaf, or a structure."""
        node = self.follow(_as_path(path))
        if node is None:
            raise UnknownNameError(f"the structure has no path {dotted(_as_path(path))}")
        label = self.labels[node]
        if isinstance(label, str) and not self.arcs[node]:
            return text_of(label) if is_quoted(label) else label
        below = freeze(self.labels, list(map(dict, self.arcs)), node)[0]
        return replace(below, grammar=self.grammar)

    def __contains__(self, path: str | Path) -> bool:
        return self.follow(_as_path(path)) is not None

    def __iter__(self) -> Iterator[str]:
        """The features of the root."""
        return (feature for feature, _ in self.arcs[0])

    def get(self, path: str | Path) -> Structure | str | None:
        """As `structure[path]`, but None if there is no such path."""
        return None if self.follow(_as_path(path)) is None else self[path]

    @property
    def type(self) -> str | None:
        """The root's type or atom, if it has one."""
        return self.labels[0] if isinstance(self.labels[0], str) else None

    def unify(self, other: Structure, grammar: Types | None = None) -> Structure:
        """The least structure that says all that both say.

        Args:
            other: The second structure. Neither is changed.
            grammar: Makes the labels types, and expands the result. By default, the grammar
                that either structure comes from.

        Raises:
            UnificationError: With the path and the values that clash.
        """
        if not isinstance(other, Structure):
            raise UsageError(f"expected a Structure, but got {type(other).__name__}")
        if types := grammar or self.grammar or other.grammar:
            return types.unify(self, other)
        return _unify_untyped(self, other)

    def subsumes(self, other: Structure, grammar: Types | None = None) -> bool:
        """Does `other` say all that this one says? `grammar` is as for `unify`."""
        try:
            both = self.unify(other, grammar)
        except UnificationError:
            return False
        return both == (both.grammar.unify(other) if both.grammar else other)

    def with_strings(self, strings: Iterable[str]) -> Structure:
        """With the texts, in quotes, as the labels of its `string_nodes`."""
        texts = dict(zip(self.string_nodes, map(literal, strings), strict=True))
        labels = tuple(texts.get(node, label) for node, label in enumerate(self.labels))
        return replace(self, labels=labels)

    def with_features(self, renamed: Mapping[str, str]) -> Structure:
        """With some features under other names. The nodes keep their numbers."""
        if not renamed:
            return self
        arcs = (tuple([(renamed.get(f, f), value) for f, value in own]) for own in self.arcs)
        return Structure(self.labels, tuple(arcs))

    def definition(self, name: str) -> str:
        """The TDL that defines `name` as this structure."""
        return f"{escape(name)} :={self._writer.body(self._printed).fill(())}"

    @property
    def _writer(self) -> Writer:
        def spell(label: str) -> str:
            if is_quoted(label):
                return quote(text_of(label))
            return " & ".join(conjuncts(label)) if self.grammar else escape(label)

        return Writer(self.grammar.lists if self.grammar else ListNotation(), spell, escape)

    @property
    def _printed(self) -> Description:
        return rewrite(describe(self), lambda term: ["string" if isinstance(term, Slot) else term])

    @cached_property
    def _hash(self) -> int:
        return hash((self.labels, self.arcs))

    @cached_property
    def string_nodes(self) -> tuple[int, ...]:
        """The nodes that hold strings, in the order of an entry's `strings`."""
        return tuple(compress(count(), map(is_, self.labels, repeat(Mark.STRING))))

    def follow(self, path: Path, node: int = 0) -> int | None:
        """The node at the end of a path, if the structure has that path."""
        for feature in path:
            found = dict(self.arcs[node]).get(feature)
            if found is None:
                return None
            node = found
        return node

    def paths(self) -> list[Path]:
        """The shortest path to each node."""
        return shortest_paths(self.arcs)

    def all_arcs(self) -> Iterator[tuple[int, str, int]]:
        """Each arc as (mother, feature, daughter), mothers first."""
        for node, arcs in enumerate(self.arcs):
            for feature, value in arcs:
                yield node, feature, value

    def shared_nodes(self) -> set[int]:
        """The nodes that more than one arc leads to."""
        values = sorted(value for arcs in self.arcs for _, value in arcs)
        return {value for value, following in pairwise(values) if value == following}

    def count_statements(self) -> int:
        """Values, plus each arc into a node after its first."""
        values = len(self.labels) - self.labels.count(None) - self.labels.count(Mark.OPEN_LIST)
        return values + sum(map(len, self.arcs)) - (len(self.arcs) - 1)

    def pruned(self, labels: Sequence[Label]) -> tuple[Structure, list[int]]:
        """Relabel the nodes and drop those that then say nothing. Returns what `freeze` does."""
        telling = self.shared_nodes()
        leaves = (node for node, own in enumerate(self.arcs) if not own and labels[node] is None)
        if telling.issuperset(leaves) and all(
            own == tuple(sorted(own)) for own in self.arcs if own
        ):
            return Structure(tuple(labels), self.arcs), list(range(len(labels)))
        arcs: list[dict[str, int]] = [{}] * len(labels)
        for node in reversed(range(len(labels))):
            if self.arcs[node]:
                arcs[node] = {f: value for f, value in self.arcs[node] if value in telling}
            if arcs[node] or labels[node] is not None:
                telling.add(node)
        return freeze(labels, arcs)


def shortest_paths(arcs: Sequence[Arcs]) -> list[Path]:
    """For each node. Most shapes have the arcs of some other, so a caller may cache this."""
    paths: dict[int, Path] = {0: ()}
    reached = [0]
    for node in reached:
        for feature, value in arcs[node]:
            if value not in paths:
                paths[value] = (*paths[node], feature)
                reached.append(value)
    return [paths[node] for node in range(len(arcs))]


def _as_path(path: str | Path) -> Path:
    if not isinstance(path, str | tuple):
        raise UsageError(f"expected a path such as 'HEAD.AGR', but got {type(path).__name__}")
    steps = filter(None, re.split(r"\.| ?\| ?", path)) if isinstance(path, str) else path
    return tuple(map(feature_name, steps))


def cyclic(path: Path) -> UnificationError:
    cause = f"the structure is cyclic: the value of {dotted(path)} contains itself"
    return UnificationError(cause, path)


def freeze(
    labels: Sequence[Label], arcs: Sequence[Mapping[str, int]], root: int = 0
) -> tuple[Structure, list[int]]:
    """The structure below `root`, and for each of its nodes the number that it had before.

    >>> freeze([None, "sing", "third"], [{"PERS": 2, "NUM": 1}, {}, {}])[0].labels
    (None, 'sing', 'third')
    """
    order = mothers_first(arcs, root)
    number = dict(zip(order, range(len(order)), strict=True))
    frozen = [
        tuple([(feature, number[own[feature]]) for feature in sorted(own)]) if own else ()
        for own in map(arcs.__getitem__, order)
    ]
    return Structure(tuple(map(labels.__getitem__, order)), tuple(frozen)), order


def mothers_first(arcs: Sequence[Mapping[str, int]], root: int = 0) -> list[int]:
    """The nodes below `root` in a canonical topological order. Raises `UnificationError`."""
    finished: dict[int, None] = {}
    entered = set()
    stack = [root]  # `~node` stands below a node's daughters, and finishes it
    while stack:
        node = stack.pop()
        if node < 0:
            finished[~node] = None
        elif not (own := arcs[node]):
            finished[node] = None
        elif node not in entered:
            entered.add(node)
            stack.append(~node)
            for feature in sorted(own):
                stack.append(own[feature])
        elif node not in finished:
            above = [~mark for mark in stack[: stack.index(~node) + 1] if mark < 0]
            steps = (max(f for f in arcs[a] if arcs[a][f] == b) for a, b in pairwise(above))
            raise cyclic(tuple(steps))
    return list(reversed(finished))


def describe(structure: Structure, order: Callable[[str], int] | None = None) -> Description:
    """A description of the structure. A shared node is spelled out at its shortest path."""
    shared = structure.shared_nodes()
    slots = {node: Slot(index) for index, node in enumerate(structure.string_nodes)}
    descriptions: dict[int, Description] = {0: []}
    reached = [0]
    for node in reached:
        terms, label = descriptions[node], structure.labels[node]
        if label is not None:
            terms.append(slots.get(node, label))
        arcs = structure.arcs[node]
        for feature, value in sorted(arcs, key=lambda arc: order(arc[0])) if order else arcs:
            inner: Description = [Tag.numbered(value)] if value in shared else []
            terms.append((feature, inner))
            if descriptions.setdefault(value, inner) is inner:
                reached.append(value)
    return descriptions[0]


def build(
    description: Description, strings: Sequence[str] | None = None
) -> tuple[Structure, tuple[int, ...]]:
    """The structure, and for each of its string nodes the slot that fills it.

    Without `strings` the result serves every entry with this description, so two slots in one
    node count as a conflict.

    >>> structure, _ = build([("A", [Tag("1"), "x"]), ("B", [Tag("1")])])
    >>> structure.follow(("A",)) == structure.follow(("B",))
    True
    """
    structure, slots = _unified(description, strings)
    if isinstance(structure.labels[0], Mark):
        raise UnificationError("an entry must be a feature structure, not a string or a list")
    return structure, slots


def structure_of(description: Description, strings: Sequence[str]) -> Structure:
    """The structure of any value, with its strings in it."""
    structure, slots = _unified(description, strings)
    return structure.with_strings(map(strings.__getitem__, slots))


def _unify_untyped(one: Structure, other: Structure) -> Structure:
    def kept_apart(prefix: str, term: Term) -> Description:
        if isinstance(term, Tag):
            return [Tag(prefix + term.name)]
        return [Mark.STRING if isinstance(term, Slot) else term]

    first, second = (
        rewrite(describe(own), partial(kept_apart, prefix))
        for prefix, own in (("a", one), ("b", other))
    )
    result = _unified(first + second, None)[0]
    for node, label in enumerate(result.labels):
        if is_quoted(label) and result.arcs[node]:
            path = result.paths()[node]
            raise UnificationError(f"{dotted(path)} is {label} but has features", path)
    return result


def _unified(
    description: Description, strings: Sequence[str] | None
) -> tuple[Structure, tuple[int, ...]]:
    graph = _UntypedGraph(strings)
    tagged: dict[str, int] = {}
    equations: list[tuple[int, int]] = []
    stack = [(0, description)]
    while stack:
        node, terms = stack.pop()
        arcs = graph.arcs[node]
        for term in terms:
            if isinstance(term, tuple):
                if term[0] not in arcs:
                    arcs[term[0]] = graph.add_node(node, term[0])
                stack.append((arcs[term[0]], term[1]))
            elif isinstance(term, Tag):
                if tagged.setdefault(term.name, node) != node:
                    equations.append((tagged[term.name], node))
            elif isinstance(term, Default):
                raise UnificationError("a default needs a type to stand on; an AVM cannot have one")
            else:
                graph.label(node, term)
    graph.equate(equations)
    return graph.finish()


class _UntypedGraph:
    def __init__(self, strings: Sequence[str] | None) -> None:
        self.strings = strings
        self.values: list[Label | Slot] = [None]
        self.arcs: list[dict[str, int]] = [{}]
        self.reached_by = [(0, "")]

    def add_node(self, mother: int, feature: str) -> int:
        self.values.append(None)
        self.arcs.append({})
        self.reached_by.append((mother, feature))
        return len(self.arcs) - 1

    def label(self, node: int, new: Label | Slot) -> None:
        old = self.values[node]
        if old is None or _is_vaguer(old, new):
            self.values[node] = new
        elif not (old == new or _is_vaguer(new, old) or self.show(old) == self.show(new)):
            values = self.show(old), self.show(new)
            raise self.conflict(node, "is both {} and {}".format(*values), values)

    def equate(self, pairs: list[tuple[int, int]]) -> None:
        merged_into: dict[int, int] = {}

        def find(node: int) -> int:
            while node in merged_into:
                node = merged_into[node]
            return node

        while pairs:
            kept, gone = sorted(map(find, pairs.pop()))
            if kept != gone:
                merged_into[gone] = kept
                self.label(kept, self.values[gone])
                arcs = self.arcs[kept]
                pairs.extend((arcs.setdefault(f, v), v) for f, v in self.arcs[gone].items())
        for arcs in filter(None, self.arcs) if merged_into else ():
            for feature, value in arcs.items():
                if value in merged_into:
                    arcs[feature] = find(value)

    def finish(self) -> tuple[Structure, tuple[int, ...]]:
        labels = [Mark.STRING if isinstance(value, Slot) else value for value in self.values]
        for node, label in enumerate(labels):
            if label and self.arcs[node] and isinstance(label, Mark):
                if label is not Mark.OPEN_LIST:
                    raise self.conflict(node, f"is {self.show(self.values[node])} but has features")
                labels[node] = None
        structure, order = freeze(labels, self.arcs)
        values = map(self.values.__getitem__, order)
        return structure, tuple(value.index for value in values if isinstance(value, Slot))

    def show(self, value: Label | Slot) -> str:
        if isinstance(value, Slot):
            return f'"{self.strings[value.index]}"' if self.strings else f"string {value.index}"
        if isinstance(value, Mark):
            return {Mark.NULL: "< >", Mark.OPEN_LIST: "< ... >", Mark.STRING: "a string"}[value]
        return str(value) if is_quoted(value) else f"'{value}'"

    def conflict(self, node: int, complaint: str, values: tuple[str, ...] = ()) -> UnificationError:
        path: list[str] = []
        while node:
            node, feature = self.reached_by[node]
            path.insert(0, feature)
        bare = tuple(value.removeprefix("'").removesuffix("'") for value in values)
        return UnificationError(f"{dotted(tuple(path))} {complaint}", tuple(path), bare)


def _is_vaguer(label: Label | Slot, other: Label | Slot) -> bool:
    if label is Mark.STRING:
        return isinstance(other, str) and is_quoted(other)
    return label is None or (label is Mark.OPEN_LIST and other is Mark.NULL)
