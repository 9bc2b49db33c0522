"""A grammar as the tables that `script/grammar.js` reads."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from math import log2, sqrt
from pathlib import PurePath
from typing import NamedTuple, TypeVar

from typeind.core import (
    Default,
    Defaults,
    Definition,
    Description,
    Forest,
    Grammar,
    Instance,
    Lexicon,
    Path,
    Slot,
    Structure,
    Tag,
    Template,
    Term,
    is_glb,
    is_literal,
)
from typeind.induction import Induction, ModelWords
from typeind.tdl import respellings_of, tokens_of

_Key = TypeVar("_Key", bound=Hashable)


_LONGEST_PATH = 14
"""No longer path is offered as a facet. This bounds the page's size, and is a judgement."""


def grammar_data(source: Grammar | Induction) -> dict[str, object]:
    grammar = source.grammar if isinstance(source, Induction) else source
    grammar.raise_errors()
    data = _GrammarTables(grammar).data()
    respelled = respellings_of(grammar, source) or {}
    data["spellings"] = [[kind, name, own] for (kind, name), own in respelled.items()]
    if models := ModelWords.of(grammar, source):
        tables = map(models.table, range(len(models.lemmas)))
        data["paradigms"] = [[own.columns, own.rows] for own in tables]
        data["models"] = [[type_, models.model(type_)] for type_ in grammar.extents]
    return data


class _GrammarTables:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._expansions = _Expansions(grammar)
        self._descriptions = _DescriptionTable()
        self._files: _Numbering[str] = _Numbering()
        self._features = {feature: n for n, feature in enumerate(grammar.system.introducers)}
        self._labels: _Numbering[str] = _Numbering(grammar.hierarchy.rank)
        """Written types, then glb types and strings as they turn up."""

    def data(self) -> dict[str, object]:
        grammar, system, labels = self._grammar, self._grammar.system, self._labels
        lexicon, entries = self._entries()
        paths = [
            [[self._features[feature] for feature in path], [labels[type_] for type_ in types]]
            for path, types in _facets(lexicon, system.appropriate).items()
        ]
        features = [
            [feature, labels[type_], labels[system.appropriate[feature]]]
            for feature, type_ in system.introducers.items()
        ]
        described: list[object] = []
        nodes: list[list[int]] = []
        # A node can name a new glb type, whose expansion has new nodes.
        while len(described) < len(labels) or len(nodes) < len(self._expansions.nodes):
            described += map(self._label, list(labels)[len(described) :])
            nodes += map(self._node, range(len(nodes), len(self._expansions.nodes)))
        return {
            "labels": described,
            "features": features,
            "nodes": nodes,
            "entries": entries,
            "facets": paths,
            "descriptions": self._descriptions.rows,
            "files": [PurePath(file).name for file in self._files],
            "statements": grammar.count_statements(),
            "lists": vars(grammar.lists),
        }

    def _entries(self) -> tuple[Lexicon, list[object]]:
        expanded: dict[Instance, tuple[int, Template]] = {}
        sound = list(self._grammar.sound_entries())
        for _, instance in sound:
            if instance not in expanded:
                row, structure = self._expansions.of_entry(instance)
                expanded[instance] = row, Template(structure)
        filled = tuple(expanded[instance][1].fill(definition) for definition, instance in sound)
        lexicon = Lexicon(filled, self._grammar.settings.orth, lemma=self._grammar.lemma)
        return lexicon, [
            [entry.id, lexicon.word(entry), expanded[instance][0], self._definition(definition)]
            for entry, (definition, instance) in zip(filled, sound, strict=True)
        ]

    def _label(self, label: str) -> object:
        """A string as it is kept in structures, or a type."""
        if is_literal(label):
            return label
        hierarchy = self._grammar.hierarchy
        type_: dict[str, object] = {
            "name": label,
            "parents": [self._labels[parent] for parent in hierarchy.parents_of(label)],
            "root": self._expansions.of_type(label),
            "parts": list(map(self._definition, self._grammar.written.types.get(label, ()))),
        }
        if is_glb(label):
            below = hierarchy.greatest_junctions(hierarchy.junctions_below[label])
            type_["glbOf"] = [self._labels[subtype] for subtype in below]
        return type_

    def _node(self, row: int) -> list[int]:
        label, source, is_default, tag, arcs = self._expansions.nodes[row]
        ordered = sorted((self._features[feature], value) for feature, value in arcs)
        head = [self._labels[label], self._labels[source] if source else -1, int(is_default), tag]
        return head + [number for arc in ordered for number in arc]

    def _definition(self, definition: Definition) -> list[object]:
        return [
            self._descriptions.add(definition.description),
            list(definition.strings),
            _as_written(definition),
            self._files[definition.source.name],
            definition.place.line,
            *definition.docstrings,
        ]


def _as_written(definition: Definition) -> str:
    """The text up to the final dot; a comment after that is about the next definition."""
    text = definition.source.text[definition.start : definition.end].rstrip()
    return text[: tokens_of(definition)[-1].end()] if ";" in text or "#|" in text else text


class _DescriptionTable:
    """What definitions say themselves, as a flat table, since lists can nest deeper than JSON may.

    A row is a list of terms: a type, a slot, `[feature, row]`, `{tag}` or `{default: row}`.
    """

    def __init__(self) -> None:
        self.rows: list[list[object]] = []
        self._numbers: dict[int, int] = {}
        self._waiting: list[tuple[list[object], Description]] = []

    def add(self, description: Description) -> int:
        """The row of a description, which the caller keeps alive."""
        if id(description) not in self._numbers:
            self._numbers[id(description)] = self._reserve(description)
            while self._waiting:
                row, terms = self._waiting.pop()
                row += map(self._term, terms)
        return self._numbers[id(description)]

    def _reserve(self, description: Description) -> int:
        self.rows.append([])
        self._waiting.append((self.rows[-1], description))
        return len(self.rows) - 1

    def _term(self, term: Term) -> object:
        if isinstance(term, tuple):
            return [term[0], self._reserve(term[1])]
        if isinstance(term, Default):
            return {"default": self._reserve(term.description)}
        if isinstance(term, Tag):
            return {"tag": term.name}
        return term.index if isinstance(term, Slot) else term


class _Numbering(dict[_Key, int]):
    """Gives each key the next number when it is first asked for."""

    def __missing__(self, key: _Key) -> int:
        number = self[key] = len(self)
        return number


class _ExpandedNode(NamedTuple):
    label: str
    source: str | None
    """The type in whose definition the value first holds, or None for the entry itself."""
    is_default: bool
    tag: int
    """0 if the node is not shared."""
    arcs: tuple[tuple[str, int], ...]


class _Expansions:
    """Every expansion of a grammar in one table of nodes, each with the source of its value.

    Equal substructures are one row. A tag is the number of a path to its node, so that it is the
    same in all structures that have the same sharing.
    """

    def __init__(self, grammar: Grammar) -> None:
        self.nodes: list[_ExpandedNode] = []
        self._system, self._hierarchy = grammar.system, grammar.hierarchy
        self._defaults = Defaults(grammar.system)
        self._rows: dict[_ExpandedNode, int] = {}
        self._arcs: list[dict[str, int]] = []
        self._paths: _Numbering[tuple[int, str]] = _Numbering()
        self.of_type = cache(self._of_type)
        self._hard = cache(self._add_hard)
        # In this order a type comes after those that it needs, so the recursion stays shallow.
        for type_ in list(self._system.constraints):
            if type_ in self._hierarchy.parents:
                self.of_type(type_)

    def of_entry(self, instance: Instance) -> tuple[int, Structure]:
        """The row of an entry's expansion, and that expansion."""
        type_ = instance.workspace.types[0]
        structure = self._defaults.resolve(instance.workspace, instance.own_defaults)
        soft: set[int] = set()
        if instance.own_defaults or self._inherits_defaults(type_):
            soft = _defaulted(structure, self._system.unfold(instance.workspace))
        return self._add(structure, None, [self._hard(type_), self.of_type(type_)], soft), structure

    def _inherits_defaults(self, type_: str) -> bool:
        return not self._hierarchy.ancestors[type_].isdisjoint(self._system.with_defaults)

    def _add_hard(self, type_: str) -> int:
        structure = self._system.unfold(self._system.constraints[type_])
        return self._add(
            structure, type_, map(self._hard, self._hierarchy.parents_of(type_)), set()
        )

    def _of_type(self, type_: str) -> int:
        """The row of what an entry of this type is if it says nothing itself."""
        if not self._inherits_defaults(type_):
            return self._hard(type_)
        constraint = self._system.constraints[type_]
        structure = self._defaults.resolve(constraint, None)
        inherited = [self._hard(type_), *map(self.of_type, self._hierarchy.parents_of(type_))]
        soft = _defaulted(structure, self._system.unfold(constraint))
        return self._add(structure, type_, inherited, soft)

    def _add(
        self, structure: Structure, owner: str | None, inherited: Iterable[int], soft: set[int]
    ) -> int:
        labels = list(map(str, structure.labels))
        sources = self._sources(structure, owner, inherited, soft)
        tags = self._tags(structure)
        rows = [0] * len(labels)
        for node in reversed(range(len(labels))):
            own = structure.arcs[node]
            arcs = tuple([(feature, rows[value]) for feature, value in own]) if own else ()
            row = _ExpandedNode(labels[node], sources[node], node in soft, tags.get(node, 0), arcs)
            rows[node] = self._rows.setdefault(row, len(self.nodes))
            if rows[node] == len(self.nodes):
                self.nodes.append(row)
                self._arcs.append(dict(arcs))
        return rows[0]

    def _sources(
        self, structure: Structure, owner: str | None, inherited: Iterable[int], soft: set[int]
    ) -> list[str | None]:
        """A value has the source that it has in a parent, or in the type of a node around it.

        A node's witnesses are its counterparts in all those structures, innermost first.
        """
        nodes, arcs_of = self.nodes, self._arcs
        sources = [owner] * len(structure.labels)
        witnesses: list[list[int]] = [[] for _ in structure.labels]
        witnesses[0] += inherited
        for node, label in enumerate(structure.labels):
            found = witnesses[node]
            for witness in found:
                known = nodes[witness]
                if known.label == label and known.is_default == (node in soft):
                    sources[node] = known.source
                    break
            if arcs := structure.arcs[node]:
                if node:
                    found.insert(0, self._hard(label))
                for witness in dict.fromkeys(found):
                    if theirs := arcs_of[witness]:
                        for feature, value in arcs:
                            if feature in theirs:
                                witnesses[value].append(theirs[feature])
        return sources

    def _tags(self, structure: Structure) -> dict[int, int]:
        paths = {0: 0}
        tags = {}
        for node, arcs in enumerate(structure.arcs):
            for feature, value in arcs:
                if value in paths:
                    tags[value] = paths[value]
                else:
                    paths[value] = self._paths[paths[node], feature] + 1
        return tags


def _defaulted(structure: Structure, hard: Structure) -> set[int]:
    """The nodes whose labels the hard structure does not have."""
    forest = Forest([structure, hard])
    pairs = forest.generalise(forest.roots).originals
    kept = {node for node, other in pairs if forest.labels[node] == forest.labels[other]}
    return set(range(len(structure.labels))) - kept


def _facets(lexicon: Lexicon, appropriate: Mapping[str, str]) -> dict[Path, list[str]]:
    """The paths by which words can be narrowed down, the most telling first.

    They are those at which an entry has a type that the feature does not imply, with those types.
    """
    counts: dict[Path, Counter[str]] = {}
    for shape, positions in lexicon.shapes.items():
        for path, label in zip(shape.paths(), shape.labels, strict=True):
            is_candidate = isinstance(label, str) and 0 < len(path) <= _LONGEST_PATH
            if is_candidate and label != appropriate[path[-1]]:
                if path not in counts:
                    counts[path] = Counter()
                counts[path][str(label)] += len(positions)
    total = len(lexicon.entries)
    ranked = sorted(counts, key=lambda path: (-_merit(path, counts[path], total), path))
    return {path: list(counts[path]) for path in ranked}


def _merit(path: Path, counts: Counter[str], total: int) -> float:
    """The entropy of the values, discounted for a long path."""
    shares = [size / total for size in (*counts.values(), total - counts.total()) if size]
    # Rounded, so that ties do not hang on the order of the sum.
    return round(-sum(share * log2(share) for share in shares) / sqrt(len(path)), 9)
