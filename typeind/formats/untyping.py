"""A grammar's expanded entries as a flat lexicon, which has no types."""

from __future__ import annotations

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from functools import cache

from typeind.core import Entry, Grammar, Label, Lexicon, Mark, Structure, conjuncts


def flat_lexemes(lexicon: Lexicon, grammar: Grammar) -> Lexicon:
    """The entries of an inflecting grammar, without what they hold only for its rules."""
    changes = [f for f in grammar.system.introducers if re.search(r"-CHANGE(-\d+)*$", f)]
    return replace(untyped(lexicon, grammar, atomic=changes), lemma=lexicon.lemma)


def constant_atoms(grammar: Grammar) -> set[str]:
    """Where all entries have one atom, an induced grammar makes that the appropriate value."""
    hierarchy = grammar.hierarchy
    written = filter(hierarchy.__contains__, grammar.system.appropriate.values())
    return {t for t in written if not hierarchy.children[t] and len(hierarchy.ancestors[t]) > 2}


def head_atoms(lexicon: Lexicon, grammar: Grammar) -> dict[str, str]:
    """The type at `HEAD` is the part of speech, so it stays even where it has features."""
    types = {
        label
        for shape in lexicon.shapes
        for label, arcs in zip(shape.labels, shape.arcs, strict=True)
        if arcs and isinstance(label, str)
    }
    says_nothing = grammar.system.appropriate.get("HEAD")
    return {type_: _as_atom(type_) for type_ in types if type_ != says_nothing}


def untyped(
    lexicon: Lexicon,
    grammar: Grammar,
    heads: Mapping[str, str] | None = None,
    atomic: Collection[str] = (),
    constants: Collection[str] = (),
) -> Lexicon:
    """Keep strings, empty lists, sharing, and the types that say more than their feature does.

    The type of a node with features is dropped, and so is that of a list which may go on.
    But at `HEAD`, a type that is one of `heads` gives way to the atom that stands for it there.
    The values of `atomic` features keep their types, and lose their own features.
    The `constants` stay even where they are the appropriate value.
    """
    settings, ancestors = grammar.settings, grammar.hierarchy.ancestors
    appropriate = {f: None if t in constants else t for f, t in grammar.system.appropriate.items()}
    # Untyped lists have fixed features: `HD` becomes `FIRST`, unless that is used otherwise.
    usual = settings.list_features.items()
    renamed = {own: fixed for fixed, own in usual if fixed not in (*lexicon.spellings, own)}

    @cache
    def value_of(type_: Label) -> Label:
        if not isinstance(type_, str):
            return type_
        if settings.null in ancestors[type_]:
            return Mark.NULL
        return None if settings.list in ancestors[type_] else _as_atom(type_)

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
        pruned, old_nodes = shape.with_features(renamed).pruned(labels)
        return pruned, [shape.string_nodes.index(old_nodes[n]) for n in pruned.string_nodes]

    stripped = {shape: strip(shape) for shape in lexicon.shapes}
    entries = [
        Entry(entry.id, shape, tuple([str(entry.strings[slot]) for slot in slots]))
        for entry in lexicon.entries
        for shape, slots in [stripped[entry.shape]]
    ]
    orth = lexicon.orth and tuple(renamed.get(feature, feature) for feature in lexicon.orth)
    return Lexicon(tuple(entries), orth, lexicon.spellings, lexicon.warnings)


def _as_atom(type_: str) -> str:
    """A glb type is named by its supertypes."""
    return "_and_".join(conjuncts(type_))
