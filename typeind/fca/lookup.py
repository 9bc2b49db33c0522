"""Finding the objects and attributes that a user names."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

_MOST_LISTED = 12


class Names:
    """Looks names up as they are spelled, and failing that in any case."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._folded: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            self._folded.setdefault(name.casefold(), []).append(position)

    def find(self, name: str) -> list[int]:
        name = unicodedata.normalize("NFC", name)
        found = self._folded.get(name.casefold(), [])
        return [position for position in found if self.names[position] == name] or found


def not_found(name: str, what: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and what may have been meant.

    >>> not_found("rivr", "word", ["river", "lake"])
    "'rivr' is no word; did you mean 'river'?"
    """
    folded = {other.casefold(): other for other in known}
    message = f"'{name}' is no {what}"
    if close := get_close_matches(name.casefold(), folded, 1):
        return f"{message}; did you mean '{folded[close[0]]}'?"
    if 0 < len(folded) <= _MOST_LISTED:
        return f"{message}; there are: {', '.join(folded.values())}"
    return message
