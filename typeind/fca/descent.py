"""The walk down through a concept lattice.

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
# The objects of an extent that have an attribute: their weight, the attribute, and the block and
# value of their first word.
Candidate = tuple[int, int, int, int]

_PRIME = 1_000_000_007
# These three trade memory for speed and change no result. They were chosen by judgement.
_MAX_BUCKETS = 1 << 20
_SLOTS = 8191
_BREADTH_FIRST_BYTES = 1 << 25


class Descent(NamedTuple):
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
    found: Descent,
    digits: Sequence[int],
    min_support: int,
) -> tuple[int, int]:
    """Fill in `found` and count concepts and edges, stopping at the first that has no room there.

    The columns `digits` spell in binary how many entries each object stands for. A concept with
    fewer than `min_support` entries is not entered.
    """
    uppers, lowers, parents, generators = found
    weights = [0]
    # A hash table of the concepts found. The top is no one's lower cover, so 0 can mean none.
    buckets = [0] * (min(len(parents), _MAX_BUCKETS) | 1)
    next_in_bucket = [0]
    edges = 0
    top = [(blocks[number], all_objects[number]) for number in range(len(blocks))]
    # Each waiting concept has its parent's extent, and the attributes that split that extent.
    pending = [(0, top, list(all_attributes))]
    slots = [0] * _SLOTS
    oldest = held = 0
    while oldest < len(pending):
        # Breadth first meets new concepts soonest, and so the limit, but it holds on to memory.
        if held < _BREADTH_FIRST_BYTES:
            concept, extent, attributes = pending[oldest]
            oldest += 1
            held += 256 + 16 * len(extent) + 4 * len(attributes)
        else:
            concept, extent, attributes = pending.pop()
        if concept:
            extent = meet(table, extent, generators[concept])
        candidates = splitting(table, extent, attributes, slots)
        if min_support:
            candidates = [
                candidate
                for candidate in candidates
                if is_supported(table, extent, candidate[1], digits, min_support)
            ]
        attributes = [candidate[1] for candidate in candidates]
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
                pending.append((lower, extent, attributes))
            if edges == len(uppers):
                return len(weights), edges + 1
            uppers[edges], lowers[edges] = concept, lower
            edges += 1
    return len(weights), edges


def splitting(
    table: Sequence[int], extent: Extent, attributes: list[int], slots: list[int]
) -> list[Candidate]:
    """The proper subsets that the attributes cut from the extent, most repeats left out.

    `slots` remembers where a weight last stood. It is only a hint, so it is never cleared.
    """
    whole = 0
    for _, word in extent:
        whole += word
    candidates: list[Candidate] = []
    for attribute in attributes:
        weight = 0
        for block, word in extent:
            weight += word & table[block + attribute]
        if weight == whole:
            continue
        twin = slots[weight % _SLOTS]
        if (
            twin < len(candidates)
            and candidates[twin][0] == weight
            and implies(table, extent, attribute, candidates[twin][1])
        ):
            continue
        slots[weight % _SLOTS] = len(candidates)
        block, word = first_word(table, extent, attribute)
        candidates.append((weight, attribute, block, word))
    return candidates


def is_supported(
    table: Sequence[int], extent: Extent, attribute: int, digits: Sequence[int], min_support: int
) -> bool:
    """Whether the objects of the extent that have the attribute stand for enough entries."""
    support = 0
    for block, word in extent:
        common = word & table[block + attribute]
        if common:
            for digit in range(len(digits)):
                support += count_bits(common & table[block + digits[digit]]) << digit
            if support >= min_support:
                return True
    return False


def count_bits(word: int) -> int:
    """Numba lacks this method, so the compiled form brings its own."""
    return word.bit_count()


def take_maximal(
    table: Sequence[int], extent: Extent, candidates: list[Candidate]
) -> tuple[int, int]:
    """Remove the heaviest candidate and all its subsets; return its weight and attribute."""
    weight, attribute, _, _ = candidates[0]
    for candidate in candidates:
        if candidate[0] > weight:
            weight, attribute, _, _ = candidate
    kept = 0
    for candidate in candidates:
        _, other, block, word = candidate
        # The first word settles most cases.
        if word & ~table[block + attribute] or not implies(table, extent, other, attribute):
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


def first_word(table: Sequence[int], extent: Extent, attribute: int) -> tuple[int, int]:
    """The first pair of `meet(table, extent, attribute)`, or a zero word if it has none."""
    for block, word in extent:
        if word & table[block + attribute]:
            return block, word & table[block + attribute]
    return extent[0][0], 0


def fingerprint(table: Sequence[int], extent: Extent, attribute: int) -> int:
    """A hash of `meet(table, extent, attribute)`."""
    total = 0
    for block, word in extent:
        total += (word & table[block + attribute]) % _PRIME * (block + 1) % _PRIME
    return total


HELPERS = (
    splitting,
    is_supported,
    take_maximal,
    implies,
    lies_below,
    meet,
    first_word,
    fingerprint,
)
