"""Learn the types that many grammars have in common, such as those of the Grammar Matrix."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from typeind.comparison.references import ReferenceGrammar
from typeind.induction import FamiliarType

# Chosen by cross-validation on the training grammars; docs/figures.md has the method.
_LEAST_GRAMMARS = 3
_MOST_FACTS = 6
_LEAST_CHANCE = 0.55
_LEAST_GAIN = 0.2
_EXCEPTIONS = 0.1
"""The share of a type's grammars in which one of its facts may fail."""


def familiar_types(references: Sequence[ReferenceGrammar]) -> Iterator[FamiliarType]:
    """Each type that several of the grammars name alike, if its facts usually pick out a class."""
    uses: dict[tuple[str, bool], list[tuple[ReferenceGrammar, int]]] = {}
    for reference in references:
        for type_, extent in reference.rows_of_types.items():
            uses.setdefault((type_, not reference.is_flat), []).append((reference, extent))
    seen = set()
    for (name, is_typed), own in uses.items():
        facts = _defining_facts(own) if len(own) >= _LEAST_GRAMMARS else ()
        if facts and (facts, is_typed) not in seen:
            seen.add((facts, is_typed))
            familiar = FamiliarType(name, is_typed, facts, 0)
            picked = [(r, familiar.extent_in(r.inducer.context)) for r in references]
            right = [extent in r.written for r, extent in picked if extent]
            # Two more cases that count against it keep a rare type from looking sure.
            if (chance := round(sum(right) / (len(right) + 2), 2)) >= _LEAST_CHANCE:
                yield familiar._replace(chance=chance)


def _defining_facts(uses: list[tuple[ReferenceGrammar, int]]) -> tuple[str, ...]:
    """Greedily, the facts that best pick out a type's rows in each of its grammars."""
    columns = [reference.inducer.context.columns_by_name for reference, _ in uses]
    wanted = [extent for _, extent in uses]
    holding: Counter[str] = Counter()
    failing: Counter[str] = Counter()
    for own, extent in zip(columns, wanted, strict=True):
        for name, column in own.items():
            (holding if column & extent == extent else failing)[name] += 1
    usable = sorted(
        name
        for name, count in holding.items()
        if 2 * count >= len(uses) and failing[name] <= _EXCEPTIONS * len(uses)
    )
    chosen: list[str] = []
    found = [reference.inducer.context.everyone for reference, _ in uses]

    def narrowed(name: str) -> list[int]:
        return [extent & own.get(name, -1) for extent, own in zip(found, columns, strict=True)]

    def fit(extents: list[int]) -> float:
        pairs = zip(extents, wanted, strict=True)
        return sum((a == b) + (a & b).bit_count() / (a | b).bit_count() for a, b in pairs)

    while usable and len(chosen) < _MOST_FACTS:
        best = max(usable, key=lambda name: fit(narrowed(name)))
        if fit(narrowed(best)) <= fit(found) + _LEAST_GAIN:
            break
        found = narrowed(best)
        chosen.append(best)
    return tuple(sorted(chosen))
