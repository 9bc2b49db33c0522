"""Attribute exploration (Ganter 1984) in the two steps of Osswald & Petersen 2002, section 5."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from typeind.fca.bits import members
from typeind.fca.context import Context
from typeind.fca.logic import Implication
from typeind.fca.merged import Weigher
from typeind.fca.theories import disjunctions, inhabited_concepts, theory_of


class Knowledge:
    """The accepted rules, and sets of `rivals`: attributes of which nothing has two."""

    def __init__(self, rivals: Sequence[int] = ()) -> None:
        self.rivals = rivals
        self.rules: list[Implication] = []

    def clash(self, attributes: int) -> int:
        """Rivals among the attributes, if any."""
        shared = (attributes & group for group in self.rivals)
        return next((own for own in shared if own.bit_count() > 1), 0)

    def closure(self, attributes: int) -> int | None:
        """The attributes with what follows from them, or None if nothing can have them."""
        before = None
        while attributes != before:
            before = attributes
            for premise, alternatives in self.rules:
                if premise & attributes == premise and len(alternatives) < 2:
                    if not alternatives:
                        return None
                    attributes |= alternatives[0]
        return None if self.clash(attributes) else attributes

    def unsettled(self, rule: Implication) -> Implication | None:
        """What is left to ask of a rule, with all that follows from its premise moved there."""
        known = self.closure(rule.premise)
        if known is None or not rule.is_broken_by(known):
            return None
        left = Implication(known, tuple(option & ~known for option in rule.alternatives))
        is_answered = any(
            accepted.is_broken_by(known)
            and not sum(accepted.alternatives) & ~sum(left.alternatives)
            for accepted in self.rules
        )
        return None if is_answered else left

    def essential(self, premise: int) -> int:
        """A part of a closed premise from which the rest follows."""
        kept = premise
        for attribute in reversed(members(premise)):
            if self.closure(kept ^ 1 << attribute) == premise:
                kept ^= 1 << attribute
        return kept


def conjectures(
    context: Context, weights: Sequence[int], method: str
) -> Iterator[tuple[int, Implication]]:
    """Each rule of the class `horn`, `aoc` or `observational`, with its step.

    A premise comes after its subsets, so no accepted rule turns out to be needless, and the better
    supported of two comes first.
    """
    weigh = Weigher(weights)
    rules = theory_of(context, "horn")
    rules.sort(
        key=lambda rule: (-weigh(context.extent_mask(rule.premise)), rule.premise.bit_count())
    )
    yield from ((1, rule) for rule in rules)
    if method != "horn":
        order = inhabited_concepts(context)
        for rule in disjunctions(order, with_attribute_concepts=method == "observational"):
            yield 2, rule
