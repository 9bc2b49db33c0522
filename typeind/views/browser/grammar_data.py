"""A grammar as the tables that `script/grammar.js` reads."""

from __future__ import annotations

from pathlib import PurePath

from typeind.core import (
    Definition,
    Grammar,
    Instance,
    Lexicon,
    Template,
    is_glb,
    is_literal,
    word_of,
)
from typeind.tdl import tokens_of
from typeind.views.browser.descriptions import Descriptions
from typeind.views.browser.expansions import Expansions, Numbering
from typeind.views.browser.facets import facets


def grammar_data(grammar: Grammar) -> dict[str, object]:
    grammar.raise_errors()
    return _Tables(grammar).data()


class _Tables:
    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._expansions = Expansions(grammar)
        self._descriptions = Descriptions()
        self._files: Numbering[str] = Numbering()
        self._features = {feature: n for n, feature in enumerate(grammar.system.introducers)}
        self._labels: Numbering[str] = Numbering(grammar.hierarchy.rank)
        """Written types, then glb types and strings as they turn up."""

    def data(self) -> dict[str, object]:
        grammar, system, labels = self._grammar, self._grammar.system, self._labels
        lexicon, entries = self._entries()
        paths = [
            [[self._features[feature] for feature in path], [labels[type_] for type_ in types]]
            for path, types in facets(lexicon, system.appropriate).items()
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
            "lists": vars(grammar.settings.lists),
        }

    def _entries(self) -> tuple[Lexicon, list[object]]:
        expanded: dict[Instance, tuple[int, Template]] = {}
        sound = list(self._grammar.sound_entries())
        for _, instance in sound:
            if instance not in expanded:
                row, structure = self._expansions.of_entry(instance)
                expanded[instance] = row, Template(structure)
        filled = tuple(expanded[instance][1].fill(definition) for definition, instance in sound)
        lexicon = Lexicon(filled, self._grammar.settings.orth)
        orth = lexicon.orthography
        return lexicon, [
            [entry.id, word_of(entry, orth), expanded[instance][0], self._definition(definition)]
            for entry, (definition, instance) in zip(filled, sound, strict=True)
        ]

    def _label(self, label: str) -> object:
        """A string as it is kept in structures, or a type."""
        if is_literal(label):
            return label
        hierarchy = self._grammar.hierarchy
        type_: dict[str, object] = {
            "name": label,
            "parents": [self._labels[parent] for parent in self._expansions.parents(label)],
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
