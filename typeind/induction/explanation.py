"""Say why a type exists."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from typeind.core import (
    Fact,
    Grammar,
    Label,
    Mark,
    Writer,
    count_statements,
    describe_facts,
    terms_of,
)
from typeind.errors import UnknownNameError
from typeind.fca import members
from typeind.induction.inducer import Inducer
from typeind.induction.inflection.models import ModelWords
from typeind.induction.rendering import GrammarFiles
from typeind.induction.result import Explanation
from typeind.induction.selection.context import WeightedContext
from typeind.induction.types.draft import Draft


@dataclass(frozen=True)
class Explainer:
    """Keeps the steps of an induction, to explain a type when it is asked to."""

    inducer: Inducer
    draft: Draft
    written: GrammarFiles
    grammar: Grammar
    files: Mapping[str, str]

    def __call__(self, name: str) -> Explanation:
        draft, written = self.draft, self.written
        types = {type_.name.lower(): type_ for type_ in written.types}
        if (type_ := types.get(str(name).lower())) is None:
            close = ", ".join(get_close_matches(str(name).lower(), types))
            hint = f"; did you mean {close}?" * bool(close)
            raise UnknownNameError(f"there is no type '{name}'{hint}")
        key = next(key for key, spelled in written.names.items() if spelled == type_.name)
        constraints = None
        if key in draft.shapes:
            atoms = draft.signature.spelling.atoms
            writer = replace(written.writer, spell_type=lambda atom: atoms.get(atom, atom))
            constraints = _defining_constraints(
                draft.shapes[key], self.inducer.full_context, writer
            )
        subtypes = tuple(other.name for other in written.types if type_.name in other.parents)
        reasons = tuple(_reasons_for(key, draft))
        models = ModelWords.of(self.grammar, self)
        model = models.model(type_.name.lower()) if models else None
        table = models.table(model) if models and model is not None else None
        return Explanation(
            type_.name,
            type_.entries,
            type_.examples,
            type_.tdl,
            reasons,
            subtypes,
            constraints,
            table,
        )


def _reasons_for(type_: str, draft: Draft) -> list[str]:
    features = draft.signature.spelling.features
    introduced = [features[f] for f, holder in draft.introducers.items() if holder == type_]
    reasons = [draft.reasons[type_]] if type_ in draft.reasons else []
    reasons += [f"it introduces {', '.join(introduced)}"] * bool(introduced)
    if type_ not in draft.shapes and type_ not in draft.values.parents:
        if draft.signature.is_given:
            return ["it is one of the grammar's own value types", *reasons]
        if draft.signature.is_value(type_):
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


def _defining_constraints(shapes: list[int], context: WeightedContext, writer: Writer) -> str:
    """Greedily, the stated facts that leave the fewest other entries."""
    extent = context.rows_of(set(shapes))
    facts, columns = context.facts, context.columns
    usable = [fact for fact in members(context.intent(extent)) if facts[fact].value is not None]
    chosen: list[Fact[Label]] = []
    others = context.everyone & ~extent
    while others and usable:
        best = min(usable, key=lambda f: ((others & columns[f]).bit_count(), len(facts[f].path)))
        if others & columns[best] == others:
            break
        chosen.append(facts[best])
        others &= columns[best]
    null = writer.lists.null
    description = describe_facts(Fact(p, null if v is Mark.NULL else v) for p, v in chosen)
    return " ".join(writer.body(description).fill(()).removesuffix(".").split())
