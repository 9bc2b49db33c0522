"""Value types must not keep apart what a rule could unify without them."""

from __future__ import annotations

from itertools import combinations

from typeind.core import Path, facts_of, grouped
from typeind.induction.types.draft import Draft


def blocks_unification(draft: Draft) -> bool:
    """Is there a value type that a word or phrase would have to be, or two that could meet?

    `third-agr` and `sg-agr` have no common subtype, and so do not unify though their values do.
    `third-sg-agr` and `third-pl-agr` are harmless.
    """
    ancestors, types = draft.hierarchy.ancestors, draft.values.parents.keys()
    if any(ancestors[type_] & draft.signature.bases[0] for type_ in types):
        return True
    atoms: dict[str, dict[Path, str]] = {
        type_: {
            path: value
            for above in ancestors[type_] & types
            for path, value in facts_of(draft.description(above))
            if isinstance(value, str) and value not in types and draft.signature.is_value(value)
        }
        for type_ in types
    }
    return any(
        not draft.hierarchy.meets[one, other]
        and all(atoms[other].get(path, atom) == atom for path, atom in atoms[one].items())
        for of_sort in grouped(types, lambda type_: frozenset(ancestors[type_] - types)).values()
        for one, other in combinations(of_sort, 2)
    )
