"""What a mistyped name, or a path that is too short, may have been meant to be."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from heapq import heappop, heappush

from typeind.core.description import Part
from typeind.core.hierarchy import Hierarchy
from typeind.core.labels import Path, is_literal

_LONGEST_PATH = 4
"""Enough for SYNSEM.LOCAL.CAT.VAL. Chosen by judgement."""


def did_you_mean(name: str, known: Iterable[str], least_likeness: float = 0.6) -> str:
    """The end of a message about an unknown name; empty if no known one is close."""
    close = get_close_matches(name, list(known), 1, least_likeness)
    return f"; did you mean '{close[0]}'?" if close else ""


def path_between(
    start: str,
    goal: str,
    hierarchy: Hierarchy,
    introducers: Mapping[str, str],
    parts: Mapping[str, Sequence[Part]],
) -> Path | None:
    """The shortest path from a node of one type to a node that can have another.

    It goes by the values that features are declared with, so it serves where types fail to expand.
    Of equally short paths, that which narrows the fewest types on its way is taken.
    """
    if is_literal(start):
        return None
    values = {
        feature: value
        for feature, introducer in introducers.items()
        for part in parts.get(introducer, ())
        for term in part.description
        if isinstance(term, tuple) and term[0] == feature
        for value in term[1]
        if isinstance(value, str) and value in hierarchy.parents
    }
    # A value as general as a supertype of the start, such as the top type, says nothing.
    seen = set(hierarchy.ancestors[start]) - {start}
    queue: list[tuple[int, int, Path, str]] = [(0, 0, (), start)]
    while queue:
        length, narrowed, path, type_ = heappop(queue)
        if type_ in seen:
            continue
        seen.add(type_)
        if path and hierarchy.meets[type_, goal]:
            return path
        for feature, value in values.items() if length < _LONGEST_PATH else ():
            is_own = introducers[feature] in hierarchy.ancestors[type_]
            if is_own or (path and hierarchy.meets[type_, introducers[feature]]):
                heappush(queue, (length + 1, narrowed + (not is_own), (*path, feature), value))
    return None
