"""The limit on the length of paths."""

from __future__ import annotations

from typeind.avm.lexicon import Lexicon
from typeind.avm.structure import Structure
from typeind.errors import LimitError

PATH_LIMIT = 2_000
"""The longest path, list items included. Facts name their whole path, so cost is quadratic."""


def check_depth(lexicon: Lexicon) -> None:
    """Raises `LimitError` if an entry has too long a path."""
    for shape, positions in lexicon.shapes.items():
        if len(shape.arcs) > PATH_LIMIT and _depth(shape) > PATH_LIMIT:
            raise LimitError(
                f"'{lexicon.entries[positions[0]].id}' has a list or a path of more than "
                f"{PATH_LIMIT:,} steps"
            )


def _depth(shape: Structure) -> int:
    depths = [0] * len(shape.arcs)
    for mother, _, daughter in shape.all_arcs():
        depths[daughter] = max(depths[daughter], depths[mother] + 1)
    return max(depths)
