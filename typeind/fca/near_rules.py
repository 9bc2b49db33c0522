"""Implications that nearly hold (after Luxenburger 1991)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from typeind.fca.bits import as_key, members
from typeind.fca.context import Context
from typeind.fca.logic import Implication
from typeind.fca.merged import Weigher
from typeind.fca.theories import inhabited_concepts


def near_rules(
    context: Context, weights: Sequence[int], confidence: float, min_weight: int = 0
) -> Iterator[Implication]:
    """The rules that have exceptions, yet hold of at least this share of their premise's weight.

    Each attribute is concluded only from the most general premises that will do: a narrower one
    would have no new exceptions. Attributes with the same exceptions share a rule.
    """
    order = inhabited_concepts(context, weights, min_weight)
    concepts = order.concepts
    weigh = Weigher(weights)
    sizes = [weigh(concept.extent) for concept in concepts]
    lowers: list[list[int]] = [[] for _ in concepts]
    for upper, lower in order.edges:
        lowers[upper].append(lower)
    concluded = [0] * len(concepts)
    for index, concept in enumerate(concepts):
        likely, reached, pending = 0, set(), [index]
        while pending:
            for lower in lowers[pending.pop()]:
                if lower not in reached and sizes[lower] / sizes[index] >= confidence:
                    reached.add(lower)
                    pending.append(lower)
                    likely |= concepts[lower].intent
        conclusions: dict[bytes, int] = {}
        for attribute in members(likely & ~concept.intent & ~concluded[index]):
            key = as_key(concept.extent & context.columns[attribute])
            conclusions[key] = conclusions.get(key, 0) | 1 << attribute
        yield from (Implication(concept.intent, (own,)) for own in conclusions.values())
        for lower in lowers[index]:
            concluded[lower] |= concluded[index] | likely
