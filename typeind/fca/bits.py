"""Sets of small integers, kept as the bits of one big integer."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import compress, count

_DIGIT_VALUES = bytes.maketrans(b"01", b"\0\1")
_FEW_MEMBERS = 32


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
    octets = bytearray(max(positions) // 8 + 1)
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
