"""A grammar's expanded entries without their types."""

from __future__ import annotations

from dataclasses import replace
from functools import cache

from typeind.core import FIRST, LAST, LIST, REST, Entry, Grammar, Label, Lexicon, Mark, Structure


def untyped(lexicon: Lexicon, grammar: Grammar) -> Lexicon:
    """Keep strings, empty lists, sharing, and the types that say more than their feature does.

    The type of a node with features is dropped, and so is that of a list which may go on.
    """
    settings, ancestors = grammar.settings, grammar.hierarchy.ancestors
    appropriate = grammar.system.appropriate
    renamed = _list_features(grammar, lexicon)

    @cache
    def value_of(type_: Label) -> Label:
        if not isinstance(type_, str):
            return type_
        if settings.null in ancestors[type_]:
            return Mark.NULL
        return None if settings.list in ancestors[type_] else type_.replace("&", "_and_")

    def strip(shape: Structure) -> tuple[Structure, list[int]]:
        types, arcs = shape.labels, shape.arcs
        labels = [None if own else value_of(type_) for type_, own in zip(types, arcs, strict=True)]
        for own in filter(None, arcs):
            for feature, value in own:
                if isinstance(labels[value], str) and types[value] == appropriate[feature]:
                    labels[value] = None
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
    return replace(lexicon, entries=tuple(entries), orth=orth)


def _list_features(grammar: Grammar, lexicon: Lexicon) -> dict[str, str]:
    """Untyped lists have fixed features: `HD` becomes `FIRST`, unless that is used otherwise."""
    settings = grammar.settings
    usual = {settings.first: FIRST, settings.rest: REST, settings.items: LIST, settings.last: LAST}
    return {
        own: fixed
        for own, fixed in usual.items()
        if fixed not in lexicon.spellings and own != fixed
    }
