"""The depth-first walk through a concept lattice.

A concept's lower covers are the maximal sets among extent ∩ column (Bordat 1986).

This module runs both as it is and compiled by Numba, so it keeps to the Python that Numba knows.
Sets of objects are cut into words: one unbounded word when interpreted, and when compiled, words
so short that a set's sum fits in 63 bits. That sum, its *weight*, does the work of its size: a
proper subset weighs less. `table[block + attribute]` is one word of a column, where `block` is
the word's number times the number of attributes.
"""

from __future__ import annotations

from collections.abc import MutableSequence, Sequence
from typing import NamedTuple

# The (block, word) pairs of the words that are not zero.
Extent = list[tuple[int, int]]

_PRIME = 1_000_000_007
_MAX_BUCKETS = 1 << 20


class Walk(NamedTuple):
    """What `descend` fills in: a pair of concepts for each edge, and how each concept arose.

    Concept 0 has all objects. Each other has those objects of the earlier `parents[concept]`
    that have the attribute `generators[concept]`.
    """

    uppers: MutableSequence[int]
    lowers: MutableSequence[int]
    parents: MutableSequence[int]
    generators: MutableSequence[int]


def descend(
    table: Sequence[int],
    all_attributes: Sequence[int],
    blocks: Sequence[int],
    all_objects: Sequence[int],
    walk: Walk,
) -> tuple[int, int]:
    """Fill in `walk` and count concepts and edges, stopping at the first that has no room there."""
    uppers, lowers, parents, generators = walk
    weights = [0]
    # A hash table of the concepts found. The top is no one's lower cover, so 0 can mean none.
    buckets = [0] * (min(len(parents), _MAX_BUCKETS) | 1)
    next_in_bucket = [0]
    edges = 0
    top = [(blocks[number], all_objects[number]) for number in range(len(blocks))]
    pending = [(0, top, list(all_attributes))]
    while pending:
        concept, extent, attributes = pending.pop()
        candidates = splitting(table, extent, attributes)
        attributes = [attribute for _, attribute in candidates]
        while candidates:
            weight, attribute = take_maximal(table, extent, candidates)
            bucket = fingerprint(table, extent, attribute) % len(buckets)
            lower = buckets[bucket]
            # A superset of the same weight is the same set.
            while lower and not (
                weights[lower] == weight
                and lies_below(table, extent, attribute, lower, parents, generators)
            ):
                lower = next_in_bucket[lower]
            if not lower:
                lower = len(weights)
                if lower == len(parents):
                    return lower + 1, edges
                weights.append(weight)
                next_in_bucket.append(buckets[bucket])
                buckets[bucket] = lower
                parents[lower], generators[lower] = concept, attribute
                pending.append((lower, meet(table, extent, attribute), attributes))
            if edges == len(uppers):
                return len(weights), edges + 1
            uppers[edges], lowers[edges] = concept, lower
            edges += 1
    return len(weights), edges


def splitting(table: Sequence[int], extent: Extent, attributes: list[int]) -> list[tuple[int, int]]:
    """The attributes that lead further down, each after the weight of the objects that have it."""
    whole = 0
    for _, word in extent:
        whole += word
    candidates = []
    reaches_bottom = False
    for attribute in attributes:
        weight = 0
        for block, word in extent:
            weight += word & table[block + attribute]
        # Of the attributes that no object has, one is enough.
        if weight == whole or (reaches_bottom and not weight):
            continue
        reaches_bottom |= not weight
        candidates.append((weight, attribute))
    return candidates


def take_maximal(
    table: Sequence[int], extent: Extent, candidates: list[tuple[int, int]]
) -> tuple[int, int]:
    """Remove and return the heaviest candidate, and drop all whose objects it has too."""
    weight, attribute = max(candidates)
    kept = 0
    for candidate in candidates:
        if not implies(table, extent, candidate[1], attribute):
            candidates[kept] = candidate
            kept += 1
    del candidates[kept:]
    return weight, attribute


def implies(table: Sequence[int], extent: Extent, premise: int, conclusion: int) -> bool:
    """Whether all objects of the extent that have one attribute have the other."""
    for block, word in extent:
        if word & table[block + premise] & ~table[block + conclusion]:
            return False
    return True


def lies_below(
    table: Sequence[int],
    extent: Extent,
    attribute: int,
    concept: int,
    parents: Sequence[int],
    generators: Sequence[int],
) -> bool:
    """Whether all objects of the extent that have the attribute belong to the concept."""
    while concept:
        if not implies(table, extent, attribute, generators[concept]):
            return False
        concept = parents[concept]
    return True


def meet(table: Sequence[int], extent: Extent, attribute: int) -> Extent:
    """The objects of the extent that have the attribute."""
    return [
        (block, word & table[block + attribute])
        for block, word in extent
        if word & table[block + attribute]
    ]


def fingerprint(table: Sequence[int], extent: Extent, attribute: int) -> int:
    """A hash of `meet(table, extent, attribute)`."""
    total = 0
    for block, word in extent:
        total += (word & table[block + attribute]) % _PRIME * (block + 1) % _PRIME
    return total


HELPERS = (splitting, take_maximal, implies, lies_below, meet, fingerprint)
