"""Sets of small integers, kept as the bits of one big integer (a *mask*), and families of them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Hashable, Iterable, Iterator, Sequence
from heapq import nsmallest
from itertools import compress, count
from typing import Generic, TypeVar

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")
_ONE = ord("1")
_SPARSE = 32
"""With fewer bits to a member, writing digits beats setting bits; measured."""
_FEW_MEMBERS = 32
"""Up to here, picking off bits beats scanning digits: a rough guess, which changes no result."""


_POOL = 48
"""How many sets each is compared with: a bound on effort, chosen by judgement."""


_Key = TypeVar("_Key", bound=Hashable)


def members(mask: int) -> list[int]:
    """The positions of the set bits, ascending.

    >>> members(0b10110)
    [1, 2, 4]
    """
    if mask < 0:
        raise ValueError("a mask cannot be negative")
    size = mask.bit_count()
    found = []
    if size <= _FEW_MEMBERS:
        # Each step copies the mask, which only a few members can afford.
        while mask:
            position = mask.bit_length() - 1
            found.append(position)
            mask ^= 1 << position
        return found[::-1]
    digits = f"{mask:b}"[::-1]
    if size * 8 > len(digits):
        return list(compress(count(), digits.encode().translate(_DIGIT_VALUES)))
    position = -1
    for _ in range(size):
        position = digits.find("1", position + 1)
        found.append(position)
    return found


def mask_of(indices: Iterable[int]) -> int:
    """The mask with just these bits set.

    >>> bin(mask_of([4, 1, 2]))
    '0b10110'
    """
    positions = list(indices)
    if not positions:
        return 0
    if min(positions) < 0:
        raise ValueError("a bit position cannot be negative")
    if (width := max(positions) + 1) < _SPARSE * len(positions):
        digits = bytearray(b"0" * width)
        for position in positions:
            digits[position] = _ONE
        return int(digits[::-1], 2)
    octets = bytearray(width // 8 + 1)
    for position in positions:
        octets[position >> 3] |= 1 << (position & 7)
    return int.from_bytes(octets, "little")


def as_key(mask: int) -> bytes:
    """The mask as a dictionary key. Integers hash badly here: single bits share 61 hashes."""
    return mask.to_bytes((mask.bit_length() + 7) // 8, "little")


def transpose(masks: Sequence[int], width: int) -> list[int]:
    """For each of `width` bit positions, the mask of the indices of the masks that have it.

    >>> [bin(column) for column in transpose([0b01, 0b11, 0b10], 2)]
    ['0b11', '0b110']
    """
    if masks and (min(masks) < 0 or max(masks).bit_length() > width):
        raise ValueError(f"a mask does not fit in {width} bits")
    stride = (width + 7) // 8
    length = stride * ((len(masks) + 7) // 8)
    # Plane k holds every eighth mask from the k-th, so the planes' n-th bytes form an 8 × 8 tile.
    planes = [
        int.from_bytes(
            b"".join([mask.to_bytes(stride, "little") for mask in masks[k::8]]), "little"
        )
        for k in range(8)
    ]
    # Flip all tiles at once by swapping ever smaller corners (Warren, Hacker's Delight, 7-3).
    for step, pattern in ((4, b"\x0f"), (2, b"\x33"), (1, b"\x55")):
        corner = int.from_bytes(pattern * length, "little")
        for k in range(8):
            if not k & step:
                difference = ((planes[k] >> step) ^ planes[k + step]) & corner
                planes[k] ^= difference << step
                planes[k + step] ^= difference
    flipped = [plane.to_bytes(length, "little") for plane in planes]
    return [int.from_bytes(flipped[bit & 7][bit >> 3 :: stride], "little") for bit in range(width)]


def in_most(among: int, masks: Iterable[int]) -> int:
    """Those members of `among` that the greatest number of the masks have.

    >>> bin(in_most(0b0111, [0b1011, 0b1110, 0b1101, 0b1110]))
    '0b110'
    """
    # All members are counted at once, with a mask for each binary digit of their counts. Adding
    # two masks at a time to a digit leaves half as many carries for the next.
    digits: list[int] = []
    terms = list(masks)
    while terms:
        digit = terms.pop() if len(terms) % 2 else 0
        carries = []
        for one, other in zip(terms[::2], terms[1::2], strict=True):
            either = one ^ other
            carries.append(one & other | digit & either)
            digit ^= either
        digits.append(digit)
        terms = carries
    for digit in reversed(digits):
        among = among & digit or among
    return among


def neighbour_meets(sets: Sequence[int], count: int) -> Iterator[int]:
    """What each set has in common with the `count` sets most like it."""
    return (sets[one] & sets[other] for one, other in neighbours(sets, count))


def neighbours(sets: Sequence[int], count: int) -> Iterator[tuple[int, int]]:
    """The position of each set, with those of the `count` sets most like it.

    Likeness is only measured against a small pool: the sets that share its rarest members.
    """
    columns = transpose(sets, max(sets, default=0).bit_length())
    distinct = sorted({as_key(c): c for c in columns if c & (c - 1)}.values(), key=int.bit_count)
    holders = [members(column) for column in distinct]
    for index, rarest_first in enumerate(transpose(distinct, len(sets))):
        pool: set[int] = set()
        while rarest_first and len(pool) < _POOL:
            lowest = rarest_first & -rarest_first
            rarest_first ^= lowest
            others = holders[lowest.bit_length() - 1]
            start = max(bisect_left(others, index) - _POOL // 2, 0)
            pool.update(others[start : start + _POOL])
        pool.discard(index)
        own = sets[index]
        for _, other in nsmallest(count, [((own ^ sets[o]).bit_count(), o) for o in pool]):
            yield index, other


class Partition(Generic[_Key]):
    """Disjoint sets (union-find). `find` gives the key that stands for its set."""

    def __init__(self) -> None:
        self._above: dict[_Key, _Key] = {}

    def find(self, key: _Key) -> _Key:
        while key in self._above:
            above = self._above[key]
            self._above[key] = self._above.get(above, above)
            key = above
        return key

    def unite(self, keys: Iterable[_Key]) -> None:
        first, *others = dict.fromkeys(map(self.find, keys))
        self._above.update(dict.fromkeys(others, first))


def upper_covers(extents: Sequence[int]) -> list[list[int]]:
    """For each of a family of distinct sets, the ascending indices of its minimal proper supersets.

    >>> upper_covers([0b111, 0b001, 0b011, 0b101])
    [[], [2, 3], [0], [0]]
    """
    sizes = [extent.bit_count() for extent in extents]
    original = sorted(range(len(extents)), key=sizes.__getitem__, reverse=True)
    sets = [extents[index] for index in original]
    holders = transpose(sets, max(sets, default=0).bit_length())
    covers: list[list[int]] = [[] for _ in sets]
    not_above: list[int] = []
    size = -1
    larger = 0
    for rank, (index, subset) in enumerate(zip(original, sets, strict=True)):
        if sizes[index] != size:
            size, larger = sizes[index], (1 << rank) - 1
        above = untried = larger
        found = covers[index]
        # The smallest untried set is either a cover, which rules out all above it, or lacks
        # a member, which rules out all others that lack it.
        while untried:
            smallest = untried.bit_length() - 1
            shared = subset & sets[smallest]
            if shared == subset:
                found.append(original[smallest])
                untried &= not_above[smallest]
            else:
                above &= holders[(subset ^ shared).bit_length() - 1]
                untried &= above
        found.sort()
        not_above.append(((1 << rank) - 1) ^ above)
    return covers
