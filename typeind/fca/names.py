"""Finding objects and attributes by name, and saying what an unknown name may have meant."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches

from typeind.errors import UnknownNameError, UsageError
from typeind.fca.sets import mask_of

_MOST_LISTED = 12


class Names:
    """Looks names up as they are spelled, and failing that in any case."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = names
        self._folded: dict[str, list[int]] = {}
        for position, name in enumerate(names):
            folded = unicodedata.normalize("NFC", name).casefold()
            self._folded.setdefault(folded, []).append(position)

    def find(self, name: str) -> list[int]:
        name = unicodedata.normalize("NFC", name)
        found = self._folded.get(name.casefold(), [])
        return [position for position in found if self.names[position] == name] or found

    def mask(self, names: Iterable[str], what: str) -> int:
        """The positions of all that bear one of the names. Raises `UnknownNameError`."""
        positions = []
        for name in as_names(names, f"{what}s"):
            if not (found := self.find(name)):
                raise UnknownNameError(not_found(name, what, self.names))
            positions += found
        return mask_of(positions)


def as_names(given: Iterable[str], what: str) -> tuple[str, ...]:
    """One text is one name, not a row of letters. Raises `UsageError` for what are no names."""
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    names = tuple(given) if is_many else (given,)
    texts = tuple(name for name in names if isinstance(name, str))
    if len(texts) < len(names):
        raise UsageError(f"{what} are given by their names, as a text or a list of texts")
    return texts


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
