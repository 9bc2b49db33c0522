"""A grammar as the tables that `script/grammar.js` reads."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache
from math import log2, sqrt
from pathlib import PurePath

from typeind.core import (
    Default,
    Definition,
    Description,
    Grammar,
    Instance,
    Lexicon,
    Path,
    Slot,
    Tag,
    Template,
    Term,
    grouped,
    is_glb,
    is_literal,
)
from typeind.errors import Source
from typeind.induction import Induction, ModelWords
from typeind.tdl import end_of, respellings_of
from typeind.views.browser.expansions import Expansions, Numbering

_LONGEST_PATH = 14
"""No longer path is offered as a facet. This bounds the page's size, and is a judgement."""
_DOCUMENTING_COMMENT = re.compile(
    r"""^;+[ \t]*<type val=["']([^"'\n]+)["']>((?:.*\n;(?![; \t]*<type ))+?)[; \t]*</type>""", re.M
)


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
        self._expansions = Expansions(grammar)
        self._descriptions = _DescriptionTable()
        self._commented = cache(_documenting_comments)
        self._files: Numbering[str] = Numbering()
        self._features = {feature: n for n, feature in enumerate(grammar.system.introducers)}
        self._labels: Numbering[str] = Numbering(grammar.hierarchy.rank)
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
        rules = list(self._rules())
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
            "rules": rules,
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
                row, structure = self._expansions.of_instance(instance)
                expanded[instance] = row, Template(structure)
        filled = tuple(expanded[instance][1].fill(definition) for definition, instance in sound)
        lexicon = Lexicon(filled, self._grammar.settings.orth, lemma=self._grammar.lemma)
        return lexicon, [
            [entry.id, lexicon.word(entry), expanded[instance][0], self._definition(definition)]
            for entry, (definition, instance) in zip(filled, sound, strict=True)
        ]

    def _rules(self) -> Iterator[object]:
        """Rules, roots and labels. A rule's affix is in the text of its definition."""
        written = self._grammar.written
        irregular = grouped(written.spelling.irregular_forms, lambda form: form.rule)
        for status, named in written.instances.items():
            for name, rule in named.items():
                if instance := self._grammar.instance_of(rule):
                    row, _ = self._expansions.of_instance(instance)
                    forms = [[own.stem, own.form] for own in irregular.get(name, ())]
                    label = written.instance_label(name, status)
                    yield [label, status or "instance", row, self._definition(rule), forms]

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
        label, is_default, tag, arcs = self._expansions.nodes[row]
        ordered = sorted((self._features[feature], value) for feature, value in arcs)
        head = [self._labels[label], int(is_default), tag]
        return head + [number for arc in ordered for number in arc]

    def _definition(self, definition: Definition) -> list[object]:
        parts = definition, *definition.addenda
        return [
            self._descriptions.add(definition.description),
            list(definition.strings),
            "\n".join(own.source.text[own.start : end_of(own)] for own in parts),
            self._files[definition.source.name],
            definition.place.line,
            *definition.docstrings,
            *self._docstring_in_comment(definition),
        ]

    def _docstring_in_comment(self, definition: Definition) -> list[str]:
        """Names in such comments get copied, so it is the last one before the definition."""
        named = self._commented(definition.source).get(definition.name.lower(), ())
        before = [comment for comment in named if comment.start() < definition.start]
        return [re.sub(r"\n;+", "\n", comment[2]) for comment in before[-1:]]


def _documenting_comments(source: Source) -> Mapping[str, list[re.Match[str]]]:
    """Before TDL had docstrings, grammars put the same fields in `; <type val="NAME">` comments."""
    return grouped(_DOCUMENTING_COMMENT.finditer(source.text), lambda comment: comment[1].lower())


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
