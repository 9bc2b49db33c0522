"""Induce one signature for the words and the productions."""

from __future__ import annotations

from dataclasses import replace

from typeind.core import (
    FIRST,
    REST,
    Entry,
    Label,
    Mark,
    PackedLexicon,
    Production,
    Structure,
    freeze,
    is_quoted,
)
from typeind.induction.productions.compilation import NO_SLASH, CompiledProductions
from typeind.induction.signature.induced import induce_signature
from typeind.induction.signature.signature import Signature
from typeind.tdl import DELETED_DAUGHTERS, Namespace, TdlNames

SYMBOLS = "%SYMBOLS"
"""No feature of the input has this name."""


def signature_with_rules(compiled: CompiledProductions, packed: PackedLexicon) -> Signature:
    """Each production counts as a further entry, which has its symbols in a list.

    The features that only rules have are added to the order of `packed`.
    """
    of_signs = [*packed.orth_holder[:1], compiled.given.category, *filter(None, [compiled.slash])]
    shapes = (_as_entry(own, of_signs) for own in (compiled.start, *compiled.productions))
    words = [packed.lexicon.entries[position] for own in packed.entries for position in own]
    both = PackedLexicon(replace(packed.lexicon, entries=(*words, *(Entry("", s) for s in shapes))))
    for feature in both.feature_order:
        packed.feature_order.setdefault(feature, len(packed.feature_order))
    both.feature_order = dict(packed.feature_order)
    del packed.feature_order[SYMBOLS]
    signature = induce_signature(both, for_rules=True)
    features = signature.spelling.features
    del features[SYMBOLS], signature.lexical_features[SYMBOLS]
    # The engines delete these features from each phrase.
    free = Namespace(features.values())
    features |= {f: free.claim_like(f, "-") for f in DELETED_DAUGHTERS if f in features}
    return replace(
        signature,
        spelling=replace(signature.spelling, ids=TdlNames.of(packed).ids),
        holders={},
        node_types=signature.node_types[: len(packed.forest.arcs)],
        bases=signature.bases[: len(packed.shapes)],
        required=signature.required[: len(packed.shapes)],
    )


def _as_entry(production: Production, of_signs: list[str]) -> Structure:
    """Its root and its symbols have the features `of_signs`, which puts them all in one sort."""
    structure = production.structure
    labels: list[Label] = [
        Mark.STRING if is_quoted(own) else None if own == NO_SLASH else own
        for own in structure.labels
    ]
    arcs = list(map(dict, structure.arcs))

    def add(own: dict[str, int], label: Label = None) -> int:
        labels.append(label)
        arcs.append(own)
        return len(arcs) - 1

    cell = add({}, Mark.NULL)
    for symbol in arcs[0].values():
        cell = add({FIRST: symbol, REST: cell})
    root = add({SYMBOLS: cell})
    for node in (root, *arcs[0].values()):
        arcs[node] |= {feature: add({}) for feature in of_signs if feature not in arcs[node]}
    return freeze(labels, arcs, root)[0]
