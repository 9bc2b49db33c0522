"""Untyped feature structures: their files and their notation.

The cells of tables use this notation too.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from typeind.core import (
    FIRST,
    LIST,
    REST,
    SPELLING_NAMES,
    Description,
    Entry,
    Label,
    Layout,
    Lexicon,
    Mark,
    Path,
    Structure,
    Writer,
    describe,
    dotted,
    escape,
    feature_name,
    freeze,
    holder_of,
    with_shared_shapes,
    word_slots,
)
from typeind.errors import Problem, Source, UsageError
from typeind.formats.options import ReadOptions, Written
from typeind.formats.paths import check_apart, existing_path, made_distinct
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
    check_apart(strings, atoms)
    return _reshaped(lexicon, ignore, strings, atoms)


def _reshaped(
    lexicon: Lexicon, ignore: list[Path], strings: list[Path], atoms: list[Path]
) -> Lexicon:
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


def with_quoted_spellings(lexicon: Lexicon) -> Lexicon:
    """Textbooks write `PHON < Kim >`, but an engine looks up only strings."""
    has_strings = any(word_slots(shape, lexicon.orthography) for shape in lexicon.shapes)
    if has_strings or lexicon.is_typed or lexicon.phrase_structure:
        return lexicon
    usual = [(feature,) for feature in SPELLING_NAMES if feature in lexicon.feature_order]
    for path in [holder_of(lexicon.orth)] if lexicon.orth else usual:
        labels = {shape.labels[node] for shape in lexicon.shapes for node in _nodes(shape, [path])}
        atoms = sum(isinstance(label, str) for label in labels)
        # `STEM strong` and `WORD +` recur, and spell nothing.
        if atoms > (0 if lexicon.orth else len(lexicon) / 2):
            note = Problem(f"the atoms at {dotted(path)} are taken for spellings", severity="note")
            quoted = _reshaped(lexicon, [], [path], [])
            return replace(quoted, warnings=(*lexicon.warnings, note))
    return lexicon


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
