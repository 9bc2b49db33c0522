"""Untyped feature structures: their files, their notation, and making them of typed ones.

The cells of tables use this notation too.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

from typeind.core import (
    FIRST,
    LIST,
    REST,
    Description,
    Entry,
    Grammar,
    Label,
    Layout,
    Lexicon,
    Mark,
    Path,
    Structure,
    Writer,
    conjuncts,
    describe,
    dotted,
    escape,
    feature_name,
    freeze,
    with_shared_shapes,
)
from typeind.errors import Source, UsageError
from typeind.formats.options import ReadOptions, Written
from typeind.formats.paths import existing_path, made_distinct
from typeind.tdl import read_avms

_LINE_BREAK = re.compile(r"(?<!\\)\n *")


class AvmNotation:
    """Features come in the order and the spelling that the input gave them."""

    def __init__(self, lexicon: Lexicon, writer: Writer | None = None) -> None:
        """A grammar's own `writer` makes this TDL."""
        self.rank = lexicon.feature_order
        spellings = lexicon.spellings.items()
        self.spelled = {feature: feature for feature in self.rank}
        self.spelled |= {f: text for f, text in spellings if feature_name(text) == f}
        escaped = {feature: escape(text) for feature, text in self.spelled.items()}
        self._writer = writer or Writer(
            spell_type=escape, spell_feature=lambda f: escaped.get(f, f)
        )
        self.lists = self._writer.lists

    def describe(self, shape: Structure) -> Description:
        return describe(shape, self.rank.__getitem__)

    def body(self, shape: Structure) -> Layout:
        """What follows `name :=`."""
        return self._writer.body(self.describe(shape))

    def value(self, description: Description) -> Layout:
        """A value in one line."""
        pieces, slots = self._writer.value(description)
        return Layout(tuple(_LINE_BREAK.sub(" ", piece) for piece in pieces), slots)


def read_avm(sources: Sequence[Source], options: ReadOptions) -> Lexicon:
    """Quotes say what is a string, unless the options say otherwise."""
    return reshaped(read_avms(*sources), options)


def reshaped(lexicon: Lexicon, options: ReadOptions) -> Lexicon:
    """A flat lexicon with `ignore`, `strings` and `atoms` applied to it."""
    if not (options.ignore or options.strings or options.atoms):
        return lexicon
    ignore, strings, atoms = (
        [existing_path(lexicon, text, name) for text in getattr(options, name)]
        for name in ("ignore", "strings", "atoms")
    )
    for path in sorted(set(strings) & set(atoms)):
        raise UsageError(f"{dotted(path)} cannot have both `strings` and `atoms`")

    @cache
    def reshape(
        shape: Structure, new_atoms: tuple[tuple[int, str], ...]
    ) -> tuple[Structure, list[int]]:
        labels: list[Label] = list(shape.labels)
        arcs = [dict(own) for own in shape.arcs]
        for node, atom in new_atoms:
            labels[node] = atom or None
        for node in _nodes(shape, strings):
            if isinstance(labels[node], str) and not arcs[node]:
                labels[node] = Mark.STRING
        for path in ignore:
            if (mother := shape.follow(path[:-1])) is not None:
                arcs[mother].pop(path[-1], None)
        return freeze(labels, arcs)

    atom_nodes = {shape: _nodes(shape, atoms) for shape in lexicon.shapes}
    entries = []
    for entry in lexicon.entries:
        texts = dict(zip(entry.shape.string_nodes, entry.strings, strict=True))
        new_atoms = tuple((node, texts[node]) for node in atom_nodes[entry.shape] if node in texts)
        shape, old = reshape(entry.shape, new_atoms)
        own = (texts.get(old[n], entry.shape.labels[old[n]]) for n in shape.string_nodes)
        entries.append(Entry(entry.id, shape, tuple(map(str, own))))
    has_lost_orth = lexicon.orth and any(lexicon.orth[: len(path)] == path for path in ignore)
    orth = None if has_lost_orth else lexicon.orth
    # The productions would no longer fit the words.
    return replace(lexicon, entries=with_shared_shapes(entries), orth=orth, phrase_structure=None)


def check_values_named(lexicon: Lexicon, options: ReadOptions) -> None:
    """Raises `UsageError` if `strings` or `atoms` names a path that has no values to change."""
    for name in ("strings", "atoms"):
        for path in (existing_path(lexicon, text, name) for text in getattr(options, name)):
            if all(shape.arcs[node] for shape in lexicon.shapes for node in _nodes(shape, [path])):
                raise UsageError(f"`{name}`: {dotted(path)} has features; name the paths below it")


def write_avm(lexicon: Lexicon) -> Written:
    """An AVM file has each id once, so later homographs get a number."""
    notation = AvmNotation(lexicon)
    layouts = {shape: notation.body(shape) for shape in lexicon.shapes}
    ids = made_distinct([entry.id for entry in lexicon.entries], "_")
    named = list(zip(ids, lexicon.entries, strict=True))
    text = "\n".join(
        [f"{escape(name)} :={layouts[e.shape].fill(e.strings)}\n" for name, e in named]
    )
    if numbered := [name for name, entry in named if name != entry.id]:
        note = f"homographs get numbered ids, such as '{numbered[0]}' ({len(numbered):,} in all)"
        return Written(text, (note,))
    return Written(text)


def flat_lexemes(lexicon: Lexicon, grammar: Grammar) -> Lexicon:
    """The entries of an inflecting grammar, without what they hold only for its rules."""
    changes = [f for f in grammar.system.introducers if re.search(r"-CHANGE(-\d+)*$", f)]
    return replace(untyped(lexicon, grammar, atomic=changes), lemma=lexicon.lemma)


def untyped(
    lexicon: Lexicon,
    grammar: Grammar,
    heads: Mapping[str, str] | None = None,
    atomic: Collection[str] = (),
) -> Lexicon:
    """Keep strings, empty lists, sharing, and the types that say more than their feature does.

    The type of a node with features is dropped, and so is that of a list which may go on.
    But at `HEAD`, a type that is one of `heads` gives way to the atom that stands for it there.
    The values of `atomic` features keep their types, and lose their own features.
    """
    settings, ancestors = grammar.settings, grammar.hierarchy.ancestors
    appropriate = grammar.system.appropriate
    # Untyped lists have fixed features: `HD` becomes `FIRST`, unless that is used otherwise.
    usual = settings.list_features.items()
    renamed = {own: fixed for fixed, own in usual if fixed not in (*lexicon.spellings, own)}

    @cache
    def value_of(type_: Label) -> Label:
        if not isinstance(type_, str):
            return type_
        if settings.null in ancestors[type_]:
            return Mark.NULL
        return None if settings.list in ancestors[type_] else "_and_".join(conjuncts(type_))

    def strip(shape: Structure) -> tuple[Structure, list[int]]:
        types, arcs = shape.labels, shape.arcs
        labels = [None if own else value_of(type_) for type_, own in zip(types, arcs, strict=True)]
        for own in filter(None, arcs):
            for feature, value in own:
                if isinstance(labels[value], str) and types[value] == appropriate[feature]:
                    labels[value] = None
                elif heads and feature == "HEAD":
                    labels[value] = heads.get(str(types[value]), labels[value])
        for feature, value in arcs[0]:
            if feature in atomic and arcs[value]:
                labels[value] = None if types[value] == appropriate[feature] else types[value]
                for _, inner in arcs[value]:
                    labels[inner] = None
        if renamed:
            arcs = tuple(tuple((renamed.get(f, f), value) for f, value in own) for own in arcs)
        pruned, old_nodes = Structure(types, arcs).pruned(labels)
        return pruned, [shape.string_nodes.index(old_nodes[n]) for n in pruned.string_nodes]

    stripped = {shape: strip(shape) for shape in lexicon.shapes}
    entries = [
        Entry(entry.id, shape, tuple([str(entry.strings[slot]) for slot in slots]))
        for entry in lexicon.entries
        for shape, slots in [stripped[entry.shape]]
    ]
    orth = lexicon.orth and tuple(renamed.get(feature, feature) for feature in lexicon.orth)
    return Lexicon(tuple(entries), orth, lexicon.spellings, lexicon.warnings)


def _nodes(shape: Structure, paths: list[Path]) -> list[int]:
    """The values at the paths and, where they are lists, their items."""
    nodes = [node for path in paths if (node := shape.follow(path)) is not None]
    seen = set(nodes)
    for node in nodes:
        for feature, value in shape.arcs[node]:
            if feature in (FIRST, REST, LIST) and value not in seen:
                seen.add(value)
                nodes.append(value)
    return nodes
