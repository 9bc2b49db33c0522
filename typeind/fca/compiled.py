"""Runs the descent as machine code. Importing this loads Numba, so small inputs never do."""

from __future__ import annotations

from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import njit, types
from numba.extending import overload, register_jitable
from numpy.typing import NDArray

from typeind.fca import descent
from typeind.fca.bits import transpose
from typeind.fca.context import Context
from typeind.fca.descent import Walk
from typeind.fca.interruption import interruptibly


@overload(descent.count_bits)
def _count_bits(word: Any) -> Callable[[Any], int]:
    def count(word: Any) -> int:
        total = 0
        while word:  # The compiler knows this loop as one instruction.
            word &= word - 1
            total += 1
        return total

    return count


def _compile() -> Callable[..., tuple[int, int]]:
    for helper in descent.HELPERS:
        register_jitable(forceinline=True)(helper)
    # Unsigned indices spare every access the test for counting from the end.
    words, indices = types.int64[::1], types.uint32[::1]
    walk = types.NamedUniTuple(indices, len(Walk._fields), Walk)  # type: ignore[no-untyped-call]
    signature = (words, indices, indices, words, walk, indices, types.int64)
    try:
        return njit(signature, nogil=True, cache=True)(descent.descend)
    except (RuntimeError, OSError):  # The cache has no writable folder, or its disk is full.
        return njit(signature, nogil=True)(descent.descend)


_descend = _compile()


def descend_compiled(
    context: Context, digits: list[int], min_support: int, concepts: int, edges: int
) -> tuple[int, int, Walk]:
    """Descend with room for so many concepts and edges. Room that stays unused takes no memory."""
    height, width = len(context.objects), len(context.attributes)
    table = _cut_into_words(_with_similar_rows_together(context, digits), height)
    all_objects = _cut_into_words([(1 << height) - 1], height)
    attributes = np.arange(width, dtype=np.uint32)
    blocks = np.arange(len(all_objects), dtype=np.uint32) * (width + len(digits))
    digit_columns = np.arange(width, width + len(digits), dtype=np.uint32)
    buffers: list[Any] = [np.empty(room, np.uint32) for room in (edges, edges, concepts, concepts)]
    arguments = (table, attributes, blocks, all_objects, Walk(*buffers), digit_columns, min_support)
    size, edge_count = interruptibly(lambda: _descend(*arguments))
    used = zip(buffers, (edge_count, edge_count, size, size), strict=True)
    return size, edge_count, Walk(*(array("I", buffer[:n].tobytes()) for buffer, n in used))


def _with_similar_rows_together(context: Context, extra: list[int]) -> list[int]:
    """The columns with rows sorted by the commonest attributes, so that extents span few words."""
    columns = context.columns
    by_frequency = transpose(sorted(columns, key=int.bit_count), len(context.objects))
    objects = sorted(range(len(context.objects)), key=by_frequency.__getitem__)
    rows = transpose([*columns, *extra], len(objects)) if extra else context.rows
    return transpose([rows[index] for index in objects], len(columns) + len(extra))


def _cut_into_words(masks: Sequence[int], height: int) -> NDArray[np.int64]:
    """Every mask's first word, then every second one, and so on. No mask's sum overflows."""
    octets = (63 - height.bit_length()) // 8
    count = height // (8 * octets) + 1
    packed = b"".join([mask.to_bytes(count * octets, "little") for mask in masks])
    words = np.zeros((count, len(masks), 8), np.uint8)
    words[..., :octets] = np.frombuffer(packed, np.uint8).reshape(-1, count, octets).swapaxes(0, 1)
    return words.view("<i8").astype(np.int64, copy=False).ravel()
