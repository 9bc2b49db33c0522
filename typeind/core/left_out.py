"""The record of what a faulty grammar lost, so that the rest of it could be used."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from typeind.errors import Problem


@dataclass(frozen=True)
class LeftOut:
    """A grammar's errors, and the definitions that have them or depend on those that do.

    It is false if there was no error. What stands in an unreadable file has no name here.
    """

    errors: tuple[Problem, ...] = ()
    types: tuple[str, ...] = ()
    entries: tuple[str, ...] = ()
    rules: tuple[str, ...] = ()
    """With roots, labels and all other instances."""

    def __bool__(self) -> bool:
        return any(vars(self).values())

    def __or__(self, other: LeftOut) -> LeftOut:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        return LeftOut(*(tuple(dict.fromkeys(ours + theirs)) for ours, theirs in pairs))


NOTHING_LEFT_OUT = LeftOut()
OnErrors = Callable[[LeftOut], object]
