"""The parent links without which a loader would add far fewer glb types."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from typeind.core import Hierarchy, count_glbs, find_glbs
from typeind.maintenance.linting.findings import Finding, finding
from typeind.maintenance.linting.survey import Survey

_MOST_LINKS = 30
"""Each link takes a closure of its own, so only the likeliest are counted."""


def costly_parents(survey: Survey) -> Iterator[Finding]:
    hierarchy, total = survey.hierarchy, survey.grammar.glbs
    for name, parent in _suspects(hierarchy):
        others = [other for other in hierarchy.parents[name] if other != parent]
        saved = total - count_glbs(Hierarchy({**hierarchy.parents, name: others}))
        if saved > 0:
            definition = next(part for part in survey.types[name] if parent in part.parents)
            parent = survey.spelled(parent)
            message = f"the link from '{definition.name}' to '{parent}' costs "
            message += f"{saved:,} of the {total:,} glbs"
            fix = f"unless it must stay below '{parent}', state what it needs of that type instead"
            yield finding("costly-parent", definition, message, fix, saved, [parent])


def _suspects(hierarchy: Hierarchy) -> list[tuple[str, str]]:
    """A glb is blamed on the links that alone put one of its few subtypes below it."""
    blame: Counter[tuple[str, str]] = Counter()
    for glb in sorted(find_glbs(hierarchy) or ()):
        subtypes = hierarchy.greatest_junctions(glb)
        above = frozenset.intersection(*map(hierarchy.ancestors.__getitem__, subtypes))
        for name in subtypes:
            parents = hierarchy.parents[name]
            for parent in parents:
                rest = (hierarchy.ancestors[other] for other in parents if other != parent)
                if above.difference(*rest):
                    blame[name, parent] += max(120 // (len(subtypes) - 1), 1)
    return [link for link, _ in blame.most_common(_MOST_LINKS)]
