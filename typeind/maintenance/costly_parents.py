"""The check for parent links that make a loader add many glb types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import and_, or_

from typeind.core import GLB_LIMIT, Hierarchy, find_glbs, reached
from typeind.fca import members
from typeind.maintenance.findings import Finding, GrammarIndex, finding

_MOST_LINKS = 30
"""Each link takes a count of glbs, so only the likeliest are tried. Chosen by judgement."""
_MOST_GLBS = 2_500
"""With n times as many, an nth of the glbs and of the links is looked at. Chosen by judgement."""
_BLAME = 120
"""What a glb's subtypes share out; it divides by 1 to 6, so that most shares are exact."""


def costly_parents(index: GrammarIndex) -> Iterator[Finding]:
    """The parent links without which a loader would add far fewer glb types."""
    hierarchy, total = index.hierarchy, index.grammar.glbs
    for name, parent in _likeliest_links(hierarchy):
        frame, features = index.inflection, index.grammar.system.features_of(name)
        if name in frame.types or not frame.features.isdisjoint(features):
            continue  # Inflection classes and stem changes are meant to cross each other.
        if (saved := glbs_saved(hierarchy, name, parent)) > 0:
            definition = next(part for part in index.types[name] if parent in part.parents)
            parent = index.spelled(parent)
            message = f"the link from '{definition.name}' to '{parent}' costs "
            message += f"{saved:,} of the {total:,} glbs"
            fix = f"unless it must stay below '{parent}', state what it needs of that type instead"
            yield finding("costly-parent", definition, message, fix, saved, [parent], level="minor")


def glbs_saved(hierarchy: Hierarchy, name: str, parent: str) -> int:
    """Only the glbs below the supertypes that `name` loses can change, so only they are counted."""
    ancestors, below = hierarchy.ancestors, hierarchy.junctions_below
    others = [other for other in hierarchy.parents[name] if other != parent]
    lost = [below[type_] for type_ in ancestors[parent] - reached(others, hierarchy.parents)]
    # Only types with several parents, and those above them, have a part in glbs.
    junctions = (hierarchy.junctions[bit] for bit in members(reduce(or_, lost, 0)))
    involved = reached([name, *junctions], hierarchy.parents)
    before = {type_: own for type_, own in hierarchy.parents.items() if type_ in involved}

    def count(part: Hierarchy) -> int:
        if (glbs := find_glbs(part)) is None:
            return GLB_LIMIT
        supertypes = (part.common_ancestors(part.greatest_junctions(glb)) for glb in glbs)
        in_whole = (reduce(and_, map(below.__getitem__, own)) for own in supertypes)
        return sum(any(glb & mask == glb for mask in lost) for glb in in_whole)

    return count(Hierarchy(before)) - count(Hierarchy({**before, name: others}))


def _likeliest_links(hierarchy: Hierarchy) -> list[tuple[str, str]]:
    """A glb is blamed on the links that alone put one of its few subtypes below it."""
    blame: Counter[tuple[str, str]] = Counter()
    glbs = sorted(find_glbs(hierarchy) or ())
    thinning = 1 + len(glbs) // _MOST_GLBS
    for glb in glbs[::thinning]:
        subtypes = hierarchy.greatest_junctions(glb)
        above = hierarchy.common_ancestors(subtypes)
        for name in subtypes:
            parents = hierarchy.parents[name]
            for parent in parents:
                rest = (hierarchy.ancestors[other] for other in parents if other != parent)
                if above.difference(*rest):
                    blame[name, parent] += max(_BLAME // (len(subtypes) - 1), 1)
    return [link for link, _ in blame.most_common(max(_MOST_LINKS // thinning, 1))]
