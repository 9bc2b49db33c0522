"""The walk down through a concept lattice.

Each attribute cuts a *part* from a concept's extent: the objects that have it. The concept's lower
covers are the maximal ones among its proper parts (Bordat 1986).

If one attribute's part lies within another's, it does so in all lower concepts too, and gives no
new cover until the other has joined the intent. So a concept hands its attributes down as a
*forest*, with each under one that it implies, and a lower concept looks at little but the roots.

This module runs both as it is and compiled by Numba, so it keeps to the Python that Numba knows.
Sets of objects are cut into words: one unbounded word when interpreted, and words of 64 bits when
compiled. `table[block + attribute]` is one word of a column, where `block` is the word's number
times the number of columns.
"""

from __future__ import annotations

from collections.abc import Callable, MutableSequence, Sequence
from typing import Any, NamedTuple

# The (block, word) pairs of the words that are not zero.
Extent = list[tuple[int, int]]
# An attribute, and the positions in the forest of its first child and its next sibling, or 0.
Node = tuple[int, int, int]
# A part's size and shadow, its attribute, and that attribute's first child. The shadow is the union
# of the words. A subset's shadow is a subset too, which settles most comparisons.
Part = tuple[int, int, int, int]

# These trade memory for speed and change no result. They were chosen by judgement.
_MOST_BUCKETS = 1_048_573  # a prime
_BREADTH_FIRST_YIELD = 16
_BREADTH_FIRST_BYTES = 1 << 26


class Descent(NamedTuple):
    """What `descend` fills in.

    Concept 0 has all objects. Each other has those objects of the earlier `parents[concept]`
    that have the attribute `generators[concept]`.
    """

    totals: MutableSequence[int]
    """The numbers of concepts and of edges found so far."""
    uppers: MutableSequence[int]
    lowers: MutableSequence[int]
    """The two concepts of each edge."""
    parents: MutableSequence[int]
    generators: MutableSequence[int]
    sizes: MutableSequence[int]
    buckets: MutableSequence[int]
    next_in_bucket: MutableSequence[int]
    """A hash table of the concepts. The top is no one's lower cover, so 0 can mean none."""


def room_for(concepts: int, edges: int, zeros: Callable[[int], Any]) -> Descent:
    buckets = min(concepts, _MOST_BUCKETS) | 1
    return Descent(*map(zeros, (2, edges, edges, concepts, concepts, concepts, buckets, concepts)))


def descend(
    table: Sequence[int],
    attributes: Sequence[int],
    blocks: Sequence[int],
    all_objects: Sequence[int],
    found: Descent,
    digits: Sequence[int],
    min_support: int,
) -> None:
    """Fill in `found`. The first concept or edge that has no room is counted, and ends the walk.

    The columns `digits` spell in binary how many entries each object stands for. A concept with
    fewer than `min_support` entries is not entered.
    """
    totals, uppers, lowers, parents, generators, sizes, buckets, next_in_bucket = found
    totals[0] = concepts = 1
    top = [(blocks[number], all_objects[number]) for number in range(len(blocks))]
    no_node = (blocks[0], 0, 0)  # The first block is 0, and has the unsigned type of attributes.
    # The forests of all waiting concepts, which share subtrees. Each ends with its first root.
    forest = [no_node]
    for attribute in attributes:
        forest.append((attribute, 0, len(forest) - 1))
    # Each waiting concept has its parent's extent, and the end of its parent's forest.
    pending = [(0, top, len(forest))]
    # Space that each concept uses anew, since allocating would take longer than the work.
    words, stack = top[:], [0] * len(forest)
    parts = [(0, 0, attribute, 0) for attribute in attributes]
    covers = [(0, attribute, 0, 0) for attribute in attributes]
    # For each attribute, the last concept whose intent was seen to have it.
    seen_in = [-1] * len(attributes)
    edges = visits = oldest = held = 0
    while oldest < len(pending):
        end = pending[-1][2]
        # Where the lattice widens fast, breadth first meets the limit soonest. Depth first holds
        # less memory, and finds what it needs in the processor's cache.
        if visits * _BREADTH_FIRST_YIELD < concepts and held < _BREADTH_FIRST_BYTES:
            concept, extent, inherited = pending[oldest]
            oldest += 1
            held += 16 * len(extent) + 24 * len(attributes)
        else:
            concept, extent, inherited = pending.pop()
        visits += 1
        if concept:
            extent = meet(table, extent, generators[concept], words)
        ancestor = concept
        while ancestor:
            seen_in[generators[ancestor]] = concept
            ancestor = parents[ancestor]

        count, largest = cut(
            table, extent, forest, inherited - 1, digits, min_support, stack, parts
        )
        while len(forest) < end + count:
            forest.append(no_node)
        root = cover_count = 0
        while count:
            size, _, attribute, _ = parts[largest]
            count, largest, root = take_cover(
                table, extent, parts, count, largest, forest, end, root
            )
            end = root + 1
            bucket = fingerprint(table, extent, attribute) % len(buckets)
            covers[cover_count] = size, attribute, bucket, buckets[bucket]
            cover_count += 1

        for number in range(cover_count):
            size, attribute, bucket, lower = covers[number]
            # A superset of the same size is the same set.
            while lower and not (
                sizes[lower] == size
                and lies_below(
                    table, extent, attribute, lower, parents, generators, seen_in, concept
                )
            ):
                lower = next_in_bucket[lower]
            if not lower:
                lower = concepts
                totals[0] = concepts = concepts + 1
                if lower == len(parents):
                    return
                parents[lower], generators[lower], sizes[lower] = concept, attribute, size
                next_in_bucket[lower], buckets[bucket] = buckets[bucket], lower
                pending.append((lower, extent, end))
            totals[1] = edges + 1
            if edges == len(uppers):
                return
            uppers[edges], lowers[edges] = concept, lower
            edges += 1


def cut(
    table: Sequence[int],
    extent: Extent,
    forest: list[Node],
    node: int,
    digits: Sequence[int],
    min_support: int,
    stack: list[int],
    parts: list[Part],
) -> tuple[int, int]:
    """Fill in the proper parts that may be covers; return their number and where the largest is.

    They come from `node` and its siblings, and from the children of those that all objects have.
    """
    whole = 0
    for _, word in extent:
        whole += word.bit_count()
    count = largest = most = depth = 0
    needs_empty = not min_support
    while node or depth:
        if not node:
            depth -= 1
            node = stack[depth]
        attribute, child, node = forest[node]
        size = shadow = 0
        for block, word in extent:
            common = word & table[block + attribute]
            size += common.bit_count()
            shadow |= common
        if size == whole:
            if child:
                stack[depth] = child
                depth += 1
            continue
        if not size:
            # One attribute that no object has is enough to reach the bottom.
            if not needs_empty:
                continue
            needs_empty = False
        elif min_support and not is_supported(table, extent, attribute, digits, min_support):
            continue
        parts[count] = size, shadow, attribute, child
        if size > most:
            largest, most = count, size
        count += 1
    return count, largest


def is_supported(
    table: Sequence[int], extent: Extent, attribute: int, digits: Sequence[int], min_support: int
) -> bool:
    """Whether the objects of the attribute's part stand for enough entries."""
    support = 0
    for block, word in extent:
        common = word & table[block + attribute]
        if common:
            for digit in range(len(digits)):
                support += (common & table[block + digits[digit]]).bit_count() << digit
            if support >= min_support:
                return True
    return False


def take_cover(
    table: Sequence[int],
    extent: Extent,
    parts: list[Part],
    count: int,
    cover: int,
    forest: list[Node],
    end: int,
    sibling: int,
) -> tuple[int, int, int]:
    """Move the part at `cover` to the end of the forest, with its subsets as its children.

    Return how many parts are left, where the largest is, and where the cover's node is.
    """
    _, outline, attribute, child = parts[cover]
    is_one_word = len(extent) == 1
    kept = largest = most = 0
    for number in range(count):
        size, shadow, other, grandchild = part = parts[number]
        if number == cover:
            continue
        if shadow & outline == shadow and (is_one_word or implies(table, extent, other, attribute)):
            forest[end] = other, grandchild, child
            child = end
            end += 1
        else:
            parts[kept] = part
            if size > most:
                largest, most = kept, size
            kept += 1
    forest[end] = attribute, child, sibling
    return kept, largest, end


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
    seen_in: list[int],
    current: int,
) -> bool:
    """Whether the attribute's part of the `current` concept's extent lies within `concept`."""
    while concept:
        generator = generators[concept]
        is_plain = seen_in[generator] == current or generator == attribute
        if not (is_plain or implies(table, extent, attribute, generator)):
            return False
        concept = parents[concept]
    return True


def meet(table: Sequence[int], extent: Extent, attribute: int, words: Extent) -> Extent:
    """The attribute's part of the extent. `words` is space to work in."""
    count = 0
    for block, word in extent:
        common = word & table[block + attribute]
        words[count] = block, common
        count += common != 0
    return words[:count]


def fingerprint(table: Sequence[int], extent: Extent, attribute: int) -> int:
    """A hash of the attribute's part of the extent."""
    total = 0
    for block, word in extent:
        total += (word & table[block + attribute]) % _MOST_BUCKETS * (block + 1)
    return total


HELPERS = (cut, is_supported, take_cover, implies, lies_below, meet, fingerprint)
