"""What keeps a flat lexicon from having starter rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from typeind.core import ARGS, FIRST, REST, Hierarchy, Path, dotted, grouped
from typeind.errors import listed
from typeind.induction.signature.signature import Signature
from typeind.induction.signature.sorts import CONS
from typeind.induction.syntax.categories import fillers_of, how_to_write_items, unfilled_items
from typeind.induction.syntax.geometry import MODIFIES, SignGeometry

HOW_TO_SPELL = 'name its path with `orth`, or give each entry one, as in STEM < "dog" >'


def obstacle(geometry: SignGeometry, signature: Signature) -> str | None:
    if not geometry.has_valence:
        return "the lexicon has no valence lists, such as SUBJ, COMPS or SUBCAT"
    if geometry.selected is None and geometry.bare_items == unfilled_items(geometry):
        lack = (
            "name no entry's head" if geometry.bare_items else "have no feature that an entry has"
        )
        return f"the items of the valence lists {lack}; {how_to_write_items(geometry)}"
    if not signature.settings.orth:
        return f"the entries have no spelling; {HOW_TO_SPELL}"
    if signature.introducers.get(FIRST) != CONS:
        return f"the lexicon has {FIRST} or {REST} on values that are no lists"
    if not _may_list_daughters(geometry, signature):
        return f"the lexicon has its own use for {ARGS}, where rules keep their daughters"
    if apart := next(_kept_apart(geometry, signature), None):
        return f"the lexicon's sorts keep apart what rules need together: {apart}"
    return None


def _may_list_daughters(geometry: SignGeometry, signature: Signature) -> bool:
    """Is ARGS unused, or a list that entries have, as in an expanded grammar?"""
    if ARGS not in geometry.features_at(()):
        return ARGS not in signature.introducers
    lists = (signature.settings.list, signature.settings.top)
    if ARGS in signature.lexical_features:
        return signature.lexical_features[ARGS] in lists
    (declared,) = signature.parts[signature.introducers[ARGS]]
    return any((ARGS, [sort]) in declared.description for sort in lists)


def _kept_apart(geometry: SignGeometry, signature: Signature) -> Iterator[str]:
    """The features that rules would mention at one node, though no sort has them all."""
    hierarchy, introducers = Hierarchy(signature.parents), signature.introducers
    of_entries = hierarchy.common_ancestors(frozenset().union(*signature.bases))
    for paths, atoms in _signs_in_rules(geometry):
        steps = dict.fromkeys((path[:n], path[n]) for path in paths for n in range(len(path)))
        for mother, own in grouped(steps, lambda step: step[0]).items():
            features = [feature for _, feature in own if feature in introducers]
            labels = [atom for path, atom in atoms if path == mother]
            sorts = [introducers[feature] for feature in features]
            sorts += [signature.spelling.atoms[atom].lower() for atom in labels]
            if not mother and not of_entries.issuperset(sorts):
                lacking = [f for f in features if introducers[f] not in of_entries]
                yield f"no entry can have {listed(lacking)}"
            elif not hierarchy.glb(*sorts):
                yield f"no value of {dotted(mother)} can have {listed([*labels, *features])}"


def _signs_in_rules(
    geometry: SignGeometry,
) -> Iterator[tuple[Iterable[Path], Sequence[tuple[Path, str]]]]:
    """The paths and the atoms of the root, and of each head that a rule may name."""
    common = [*geometry.valence.values(), geometry.selected or (), geometry.head_path or ()]
    of_clauses = list(geometry.finite_verb())
    yield [*common, *(path for path, _ in of_clauses)], of_clauses
    for item in geometry.bare_items if geometry.selected is None else ():
        for filler in fillers_of(item, geometry):
            yield common, [(geometry.head_path or (), filler.head)]
    for role, source in geometry.sources.items():
        for head in geometry.heads(source):
            paths = [*common, geometry.paths[role]]
            if role == MODIFIES and geometry.has_posthead(head):
                paths.append(geometry.posthead or ())
            yield paths, [(geometry.head_path or (), head)] if head else []
