"""A theory's canonical universe as a context."""

from __future__ import annotations

from typeind.core import Fact, Label
from typeind.errors import InputError, LimitError, Place, Problem
from typeind.fca import Context, canonical_universe, contradiction, members, shortened
from typeind.formats.numbering import made_distinct
from typeind.formats.theory.theory import Theory


def universe_of(theory: Theory) -> Context:
    """Each combination of facts that the theory allows, named after those that imply the rest."""
    owners = [statement for statement in theory.statements for _ in statement.conditionals]
    rules = [rule for statement in theory.statements for rule in statement.conditionals]
    try:
        rows = tuple(canonical_universe(rules, len(theory.facts)))
    except LimitError as error:
        advice = "add exclusions such as 'a and b -> false', or group facts into systems"
        raise LimitError(f"{error}; {advice}", Place(theory.file)) from None
    if not rows:
        places = dict.fromkeys(owners[n].place for n in contradiction(rules, len(theory.facts)))
        cause = "nothing can meet " + ("all of these rules" if len(places) > 1 else "this rule")
        raise InputError([Problem(cause, place) for place in places])
    attributes = tuple(fact.attribute for fact in theory.facts)
    unnamed = Context(("",) * len(rows), attributes, rows)
    words = [_word(fact, theory) for fact in theory.facts]
    names = ["-".join(words[m] for m in members(shortened(unnamed, row))) or "any" for row in rows]
    return Context(tuple(made_distinct(names, "_")), attributes, rows)


def _word(fact: Fact[Label], theory: Theory) -> str:
    is_telling = isinstance(fact.value, str) and fact.value.isalpha()
    is_unique = sum(other.value == fact.value for other in theory.facts) == 1
    return str(fact.value) if is_telling and is_unique else fact.attribute
