"""Which paths hold strings, in formats where quotes do not say so."""

from __future__ import annotations

import re
from collections.abc import Sequence

from typeind.core import FIRST, REST, Path
from typeind.errors import Place, Problem
from typeind.formats.headers import STEM

_FEWEST_VALUES = 20
_DISTINCT_PERCENT = 90

# These mark prose wherever they open or close a name: `gloss_en`, `English gloss`.
_PROSE = re.compile(r"GLOSS(ES)?|(DEFINITION|TRANSLATION|EXAMPLE|COMMENT|NOTE|REMARK)S?")
# These only count at the end: `phon class` is no string.
_LAST_WORD = re.compile(r"PRED|CARG|MEANING|LEMMA|ORTH|ORTHOGRAPHY|SPELLING|PHON|IPA")


def without_list_steps(path: Path) -> Path:
    """The path of the list that `path` leads into, or else `path`."""
    while len(path) > 1 and path[-1] in (FIRST, REST):
        path = path[:-1]
    return path


def is_named_as_string(path: Path) -> bool:
    """Whether the name of a path says that it holds strings.

    >>> is_named_as_string(("SEM", "PRED")), is_named_as_string(("PRED TYPE",))
    (True, False)
    """
    words = re.findall(r"[^\W\d_]+", without_list_steps(path)[-1]) or [""]
    return bool(
        _PROSE.fullmatch(words[0]) or _PROSE.fullmatch(words[-1]) or _LAST_WORD.fullmatch(words[-1])
    )


def are_mostly_distinct(values: int, distinct: int) -> bool:
    """Whether the values of a path are too many and too varied to classify anything."""
    return values >= _FEWEST_VALUES and 100 * distinct >= _DISTINCT_PERCENT * values


def holds_strings(path: Path, values: Sequence[str], has_own_stem: bool) -> bool:
    """Whether these values of a path, or of the list at it, are strings."""
    if not path:
        return False
    is_named = (has_own_stem and path == STEM) or is_named_as_string(path)
    return is_named or are_mostly_distinct(len(values), len(set(values)))


def note_strings(names: Sequence[str], file: Place) -> list[Problem]:
    """Say which paths are taken as strings without the user's word."""
    listed = ", ".join(f"'{name}'" for name in names)
    note = f"taken as strings, which stay on their entries: {listed} (`atoms` overrides this)"
    return [Problem(note, file, "note")] if names else []
