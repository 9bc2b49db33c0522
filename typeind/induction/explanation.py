"""Say why a type exists."""

from __future__ import annotations

from dataclasses import dataclass

from typeind.core import (
    Description,
    Fact,
    Label,
    Mark,
    Tag,
    Writer,
    count_statements,
    nest,
    terms_of,
)
from typeind.fca import members
from typeind.induction.selection.context import Population
from typeind.induction.types.draft import Draft


@dataclass(frozen=True)
class Explanation:
    name: str
    entries: int
    examples: tuple[str, ...]
    tdl: str
    reasons: tuple[str, ...]
    subtypes: tuple[str, ...]
    constraints: str | None
    """For a lexical type, the few constraints that pick out its entries, as a names file wants."""


def reasons_for(type_: str, draft: Draft) -> list[str]:
    features = draft.ontology.spelling.features
    introduced = [features[f] for f, holder in draft.introducers.items() if holder == type_]
    reasons = [draft.reasons[type_]] if type_ in draft.reasons else []
    reasons += [f"it introduces {', '.join(introduced)}"] * bool(introduced)
    if type_ not in draft.shapes and type_ not in draft.values.parents:
        if draft.ontology.is_given:
            return ["it is one of the grammar's own value types", *reasons]
        if draft.ontology.is_value(type_):
            return ["it is a value in the input", *reasons]
        values = [*(draft.description(t) for t in set(draft.introducers.values()))]
        held = (term for own in values for term in own if isinstance(term, tuple))
        taking = sorted({features[feature] for feature, value in held if type_ in value})
        sort = f"it is the sort of the values of {', '.join(taking)}" if taking else "it is a sort"
        return [sort, *reasons]

    uses = sum(term == type_ for t in draft.parents for term in terms_of(draft.description(t)))
    subtypes = sum(type_ in parents for parents in draft.parents.values())
    direct = sum(
        weight * ((home == type_) + sum(term == type_ for term in terms_of(stated)))
        for home, stated, weight in zip(
            draft.homes, draft.entries, draft.packed.weights, strict=True
        )
    )
    if own := count_statements(draft.description(type_)) - len(introduced):
        places = subtypes + direct + uses
        reasons.append(
            f"it makes {own:,} statement{'s' * (own > 1)} once instead of in {places:,} places"
        )
    return reasons


def defining_constraints(shapes: list[int], population: Population, writer: Writer) -> str:
    """Greedily, the stated facts that leave the fewest other entries."""
    extent = population.rows_of(set(shapes))
    facts, columns = population.facts, population.columns
    usable = [fact for fact in members(population.intent(extent)) if facts[fact].value is not None]
    chosen: list[Fact[Label]] = []
    others = population.everyone & ~extent
    while others and usable:
        best = min(usable, key=lambda f: ((others & columns[f]).bit_count(), len(facts[f].path)))
        if others & columns[best] == others:
            break
        chosen.append(facts[best])
        others &= columns[best]
    description: Description = []
    for number, (path, value) in enumerate(chosen):
        if isinstance(value, tuple):
            description += nest(path, [Tag(f"!{number}")]) + nest(value, [Tag(f"!{number}")])
        elif isinstance(value, Mark):
            description += nest(path, [writer.lists.null])
        elif value:
            description += nest(path, list(value.split("&")))
    return " ".join(writer.body(description).fill(()).removesuffix(".").split())
