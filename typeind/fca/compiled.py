"""Runs `descent` and `pseudo_intents` as machine code.

Importing this loads Numba, so small inputs never do.
"""

from __future__ import annotations

import operator
import struct
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from functools import cache, partial
from threading import Thread
from typing import Any, TypeVar

import numba
import numba.extending
import numpy as np
from numpy.typing import NDArray

from typeind.fca import descent, pseudo_intents
from typeind.fca.context import Context
from typeind.fca.descent import Descent
from typeind.fca.pseudo_intents import HornRule, WeightedRow
from typeind.fca.sets import transpose

# Numba's interface for extensions has no types.
_numba: Any = numba
_PAUSE_SECONDS = 0.1
_Result = TypeVar("_Result")


def descend_compiled(
    context: Context,
    digits: list[int],
    min_support: int,
    concepts: int,
    edges: int,
    on_count: Callable[[int], None],
) -> Descent:
    """Descend with room for so many concepts and edges. Room that stays unused takes no memory."""
    height, width = len(context.objects), len(context.attributes)
    table = _cut_into_words(_with_similar_rows_together(context, digits), height)
    all_objects = _cut_into_words([(1 << height) - 1], height)
    attributes = np.arange(width, dtype=np.uint32)
    blocks = np.arange(len(all_objects), dtype=np.uint32) * (width + len(digits))
    digit_columns = np.arange(width, width + len(digits), dtype=np.uint32)
    found = descent.room_for(concepts, edges, partial(np.zeros, dtype=np.uint32))
    arguments = table, attributes, blocks, all_objects, found, digit_columns, min_support
    _interruptibly(partial(_compiled_descent(), *arguments), lambda: on_count(int(found.totals[0])))
    return found


def search_compiled(
    rows: list[WeightedRow], attributes: list[int], everything: int, min_support: int, steps: int
) -> tuple[list[HornRule], bool]:
    """As `pseudo_intents.search`, for at least one row and one attribute."""
    # Each size is compiled once and cached, so there are few sizes.
    words = 1 << max((len(attributes) - 1) // 64, 1).bit_length()
    layout = struct.Struct(f"<{words}q")

    def cut(mask: int) -> tuple[int, ...]:
        return layout.unpack(mask.to_bytes(layout.size, "little"))

    def joined(pieces: tuple[int, ...]) -> int:
        return int.from_bytes(layout.pack(*pieces), "little")

    search = _compiled_search(words)
    sets = [(cut(row), weight) for row, weight in rows], list(map(cut, attributes)), cut(everything)
    found, is_complete = _interruptibly(lambda: search(*sets, min_support, steps))
    return [(joined(premise), joined(closure)) for premise, closure in found], is_complete


@cache
def _compiled_descent() -> Any:
    types = _numba.types
    # Unsigned indices spare every access the test for counting from the end.
    words, indices = types.int64[::1], types.uint32[::1]
    found = types.NamedUniTuple(indices, len(Descent._fields), Descent)
    return _compile(descent.descend, words, indices, indices, words, found, indices, types.int64)


def _with_similar_rows_together(context: Context, extra: list[int]) -> list[int]:
    """The columns with rows sorted by the commonest attributes, so that extents span few words."""
    columns = context.columns
    by_frequency = transpose(sorted(columns, key=int.bit_count), len(context.objects))
    objects = sorted(range(len(context.objects)), key=by_frequency.__getitem__)
    rows = transpose([*columns, *extra], len(objects)) if extra else context.rows
    return transpose([rows[index] for index in objects], len(columns) + len(extra))


def _cut_into_words(masks: Sequence[int], height: int) -> NDArray[np.int64]:
    """Every mask's first word, then every second one, and so on."""
    count = height // 64 + 1
    packed = b"".join([mask.to_bytes(8 * count, "little") for mask in masks])
    return np.frombuffer(packed, "<i8").reshape(-1, count).T.astype(np.int64, order="C").ravel()


@cache
def _compiled_search(words: int) -> Any:
    """The search, with each set as a tuple of so many words."""
    types = _numba.types
    set_ = types.UniTuple(types.int64, words)
    rows, sets = (types.List(item, True) for item in (types.Tuple((set_, types.int64)), set_))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", _numba.NumbaPendingDeprecationWarning)
        return _compile(pseudo_intents.search, rows, sets, set_, types.int64, types.int64)


def _compile(function: Callable[..., Any], *signature: Any) -> Any:
    try:
        return _numba.njit(signature, nogil=True, cache=True)(function)
    except (RuntimeError, OSError):  # The cache has no writable folder, or its disk is full.
        return _numba.njit(signature, nogil=True)(function)


def _interruptibly(
    work: Callable[[], _Result], meanwhile: Callable[[], None] = lambda: None
) -> _Result:
    """Machine code ignores Ctrl-C, so it gets a thread that does not hold up the exit.

    `meanwhile` is called a few times a second, in the caller's thread.
    """
    outcome: Future[_Result] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    # Windows cannot interrupt a wait without a timeout.
    while not wait([outcome], _PAUSE_SECONDS).done:
        meanwhile()
    return outcome.result()


@numba.extending.overload_method(numba.types.Integer, "bit_count")
def _bit_count(word: Any) -> Callable[[Any], int]:
    """Numba lacks this method of `int`."""

    def count(word: Any) -> int:
        total = 0
        while word:  # The compiler knows this loop as one instruction.
            word &= word - 1
            total += 1
        return total

    return count


def _define_wordwise(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
    """Teach Numba an operator on sets that are tuples of words."""

    def generate(context: Any, builder: Any, signature: Any, sets: Any) -> Any:
        words = [_numba.core.cgutils.unpack_tuple(builder, own) for own in sets]
        combined = list(map(getattr(builder, instruction), *words))
        return context.make_tuple(builder, signature.return_type, combined)

    def typed(_: Any, left: Any, right: Any) -> Any:
        return left(left, right), generate

    def apply(left: Any, right: Any) -> Any:
        return combine(left, right)

    def implementation(left: Any, right: Any) -> Any:
        is_set = isinstance(left, numba.types.UniTuple) and left.dtype == numba.types.int64
        return apply if is_set and left == right else None

    combine = _numba.extending.intrinsic(typed)
    _numba.extending.overload(symbol, jit_options={"forceinline": True})(implementation)


for _symbol, _instruction in (operator.and_, "and_"), (operator.or_, "or_"), (operator.xor, "xor"):
    _define_wordwise(_symbol, _instruction)
for _helper in (*descent.HELPERS, *pseudo_intents.HELPERS):
    _numba.extending.register_jitable(forceinline=True)(_helper)
