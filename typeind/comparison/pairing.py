"""The types of two grammars that have been found to correspond."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable

from typeind.comparison.alignment import pair_by_key
from typeind.comparison.side import Side


class Pairing:
    """One to one."""

    def __init__(self, a: Side, b: Side) -> None:
        self.a, self.b = a, b
        self.partners: dict[Side, dict[str, str]] = {a: {}, b: {}}

    def other(self, side: Side) -> Side:
        return self.b if side is self.a else self.a

    def add(self, pairs: Iterable[tuple[str, str]]) -> bool:
        """Take each pair whose types are both still free. Was there any?"""
        forward, backward = self.partners[self.a], self.partners[self.b]
        before = len(forward)
        for one, other in pairs:
            if one not in forward and other not in backward:
                forward[one], backward[other] = other, one
        return len(forward) > before

    def add_by_key(
        self, key: Callable[[Side, str], Hashable | None], *, unique: bool = True
    ) -> bool:
        """Pair free types that have equal keys, other than None."""
        left, right = (
            [(t, found) for t in self.free(side) if (found := key(side, t)) is not None]
            for side in (self.a, self.b)
        )
        return self.add(pair_by_key(left, right, unique=unique).items())

    def free(self, side: Side) -> list[str]:
        return [type_ for type_ in side.hierarchy.parents if type_ not in self.partners[side]]

    def namesakes(self) -> list[tuple[str, str]]:
        """The free types that are called the same."""
        in_b = {self.b.name(type_): type_ for type_ in self.free(self.b)}
        return [(t, in_b[self.a.name(t)]) for t in self.free(self.a) if self.a.name(t) in in_b]

    def name_in_a(self, side: Side, type_: str) -> str | None:
        """None for a free type."""
        partner = self.partners[side].get(type_)
        return type_ if partner and side is self.a else partner
