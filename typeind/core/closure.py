"""Count the glb types that a loader must add."""

from __future__ import annotations

from typeind.core.hierarchy import Hierarchy

GLB_LIMIT = 100_000
"""Counting stops here; the LKB gives up far sooner."""


def count_glbs(hierarchy: Hierarchy, limit: int = GLB_LIMIT) -> int:
    """The number of glb types, or `limit` if there are at least that many."""
    found = find_glbs(hierarchy, limit)
    return limit if found is None else len(found)


def find_glbs(hierarchy: Hierarchy, limit: int = GLB_LIMIT) -> set[int] | None:
    """Each glb type as the junctions below it, or None if there are `limit` or more.

    A glb is what lies below each of several unordered types. It is found under the last of them,
    by intersecting what that type shares with each earlier one.
    """
    below = hierarchy.junctions_below
    types = [type_ for type_ in hierarchy.parents if below[type_]]
    above: dict[str, int] = {}
    for bit, type_ in enumerate(types):
        above[type_] = 1 << bit
        for parent in hierarchy.parents[type_]:
            above[type_] |= above[parent]
    overlapping = above.copy()
    for type_ in reversed(types):
        for parent in hierarchy.parents[type_]:
            overlapping[parent] |= overlapping[type_]

    masks = [below[type_] for type_ in types]
    junctions = {below[type_] for type_ in hierarchy.junctions}
    found = junctions.copy()
    written = len(found)
    for bit, type_ in enumerate(types):
        earlier = f"{overlapping[type_] & ~above[type_] & ((1 << bit) - 1):b}"[::-1]
        shared = set()
        other = -1
        while (other := earlier.find("1", other + 1)) >= 0:
            shared.add(masks[bit] & masks[other])
        closed: set[int] = set()
        for mask in sorted(shared, key=int.bit_count, reverse=True):
            if mask not in closed:
                closed |= {mask, *[mask & known for known in closed]}
                if len(closed) > limit + written:
                    return None
        found |= closed
        found.discard(0)
        if len(found) - written >= limit:
            return None
    return found - junctions
