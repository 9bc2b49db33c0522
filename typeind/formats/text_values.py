"""Which values are text, to stay on their entries, where no quotes say so."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.core import Path
from typeind.formats.headers import names_class
from typeind.formats.paths import STEM, is_named_as_string

# So many values, nearly all distinct, make no classes. Under a header such as `pos` it takes more,
# since a few words may well each have their own. All were chosen by judgement, not fitted.
_FEWEST_VALUES, _FEWEST_IF_NAMED_AS_CLASS = 8, 20
_DISTINCT_PERCENT = 90


def are_mostly_distinct(header: str, values: int, distinct: int) -> bool:
    """Whether the values under a header are too many and too varied to classify anything."""
    if 100 * distinct < _DISTINCT_PERCENT * values:
        return False
    return values >= (_FEWEST_IF_NAMED_AS_CLASS if names_class(header) else _FEWEST_VALUES)


def holds_strings(path: Path, values: Sequence[str], has_own_stem: bool) -> bool:
    """Whether these values of a path, or of the list at it, are strings."""
    if not path:
        return False
    is_named = (has_own_stem and path == STEM) or is_named_as_string(path)
    return is_named or are_mostly_distinct(path[-1], len(values), len(set(values)))
