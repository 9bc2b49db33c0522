"""Telling equal names apart."""

from __future__ import annotations

from collections.abc import Iterable, Sequence


def made_distinct(names: Sequence[str], separator: str, taken: Iterable[str] = ()) -> list[str]:
    """The first use of a name keeps it; later ones get a number that no other name has.

    >>> made_distinct(["bank", "bank", "bank_2"], "_")
    ['bank', 'bank_3', 'bank_2']
    """
    reserved = set(names)
    last_number = dict.fromkeys(taken, 1)
    distinct = []
    for name in names:
        number = last_number.get(name, 0) + 1
        while number > 1 and f"{name}{separator}{number}" in reserved:
            number += 1
        last_number[name] = number
        distinct.append(f"{name}{separator}{number}" if number > 1 else name)
    return distinct
