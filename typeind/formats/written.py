"""What every writer returns."""

from __future__ import annotations

from typing import NamedTuple


class Written(NamedTuple):
    text: str | bytes
    notes: tuple[str, ...] = ()
    """What had to be changed or left out."""
