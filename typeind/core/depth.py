"""The limits on the length of paths."""

from __future__ import annotations

from typeind.core.lexicon import Lexicon
from typeind.core.structure import REST, Structure
from typeind.errors import LimitError

PATH_LIMIT = 2_000
"""The longest path, list items included. Facts name their whole path, so cost is quadratic."""
NESTING_LIMIT = 100
"""The most steps in a path that do not just go along a list."""

_ALONG_A_LIST = (REST, "TL")


def check_depth(lexicon: Lexicon) -> None:
    """Raises `LimitError` if an entry has too long a path."""
    for shape, positions in lexicon.shapes.items():
        size, name = len(shape.arcs), lexicon.entries[positions[0]].id
        if size > PATH_LIMIT and _depth(shape, ()) > PATH_LIMIT:
            raise LimitError(f"'{name}' has a list or a path of more than {PATH_LIMIT:,} steps")
        if size > NESTING_LIMIT and _depth(shape, _ALONG_A_LIST) > NESTING_LIMIT:
            raise LimitError(f"the values of '{name}' nest more than {NESTING_LIMIT} deep")


def _depth(shape: Structure, free: tuple[str, ...]) -> int:
    depths = [0] * len(shape.arcs)
    for mother, arcs in enumerate(shape.arcs):
        for feature, daughter in arcs:
            depth = depths[mother] + (feature not in free)
            if depth > depths[daughter]:
                depths[daughter] = depth
    return max(depths)
