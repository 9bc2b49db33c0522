"""Runs the search for pseudo-intents as machine code, with each set as a tuple of words."""

from __future__ import annotations

import operator
import struct
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numba.extending

from typeind.fca import pseudo_intents
from typeind.fca.interruption import interruptibly
from typeind.fca.pseudo_intents import Row, Rule

# Numba's interface for extensions has no types.
_numba: Any = numba


def _define_wordwise(symbol: Callable[[Any, Any], Any], instruction: str) -> None:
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
for _helper in pseudo_intents.HELPERS:
    _numba.extending.register_jitable(forceinline=True)(_helper)


@cache
def _compiled(words: int) -> Any:
    types = _numba.types
    set_ = types.UniTuple(types.int64, words)
    rows, sets = (types.List(item, True) for item in (types.Tuple((set_, types.int64)), set_))
    signature = (rows, sets, set_, types.int64, types.int64)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", _numba.NumbaPendingDeprecationWarning)
        try:
            return _numba.njit(signature, nogil=True, cache=True)(pseudo_intents.search)
        except (RuntimeError, OSError):  # The cache has no writable folder, or its disk is full.
            return _numba.njit(signature, nogil=True)(pseudo_intents.search)


def search_compiled(
    rows: list[Row], attributes: list[int], everything: int, min_support: int, steps: int
) -> tuple[list[Rule], bool]:
    """As `pseudo_intents.search`, for at least one row and one attribute."""
    # Each size is compiled once and cached, so there are few sizes.
    words = 1 << max((len(attributes) - 1) // 64, 1).bit_length()
    layout = struct.Struct(f"<{words}q")

    def cut(mask: int) -> tuple[int, ...]:
        return layout.unpack(mask.to_bytes(layout.size, "little"))

    def joined(pieces: tuple[int, ...]) -> int:
        return int.from_bytes(layout.pack(*pieces), "little")

    search = _compiled(words)
    sets = [(cut(row), weight) for row, weight in rows], list(map(cut, attributes)), cut(everything)
    found, is_complete = interruptibly(lambda: search(*sets, min_support, steps))
    return [(joined(premise), joined(closure)) for premise, closure in found], is_complete
