"""What lint reports."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from typeind.core import Definition


@dataclass(frozen=True)
class Finding:
    code: str
    file: str
    line: int
    name: str
    """The type, entry or rule that is defined there."""
    message: str
    fix: str
    weight: int
    """The statements that the fix saves, or for `costly-parent` the glbs."""
    related: tuple[str, ...] = ()
    """The other types or entries that it is about."""


def finding(
    code: str,
    definition: Definition,
    message: str,
    fix: str,
    weight: int,
    related: Sequence[str] = (),
) -> Finding:
    place = definition.place
    return Finding(code, place.file, place.line, definition.name, message, fix, weight, (*related,))


def listed(items: Sequence[object], most: int = 3) -> str:
    """
    >>> listed("ab"), listed("abcde")
    ('a and b', 'a, b, c and 2 more')
    """
    words = list(map(str, items[:most]))
    *others, last = [*words, f"{len(items) - most:,} more"] if len(items) > most else words
    return f"{', '.join(others)} and {last}" if others else last


def quoted(names: Sequence[str]) -> str:
    return listed([f"'{name}'" for name in names])
