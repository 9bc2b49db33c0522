"""The complete theory of a context in each class of rules (Osswald & Petersen 2002, 3.1, 4.2)."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from typeind.errors import LimitError, UsageError
from typeind.fca.clarified import Clarified, Weigher, weighted_rows
from typeind.fca.context import Context
from typeind.fca.inheritance import exclusions
from typeind.fca.lattices import MAX_CONCEPTS, lattice
from typeind.fca.logic import Implication
from typeind.fca.order import ConceptOrder
from typeind.fca.pseudo_intents import HornRule, WeightedRow, search
from typeind.fca.sets import as_key, mask_of, members, transpose, upper_covers

RULE_METHODS = (
    "horn",
    "inheritance",
    "exclusion",
    "inheritance-exclusion",
    "lattice",
    "aoc",
    "observational",
    "disjunctive",
)
_MAX_COMPILED_ATTRIBUTES = 2_048
_SMALL_STEPS = 5_000_000
_SMALL_ROWS = 2_000
"""Within these, the search is over sooner than Numba is loaded. Chosen by judgement."""


class Effort(NamedTuple):
    """The work after which a search for rules is given up. A step tests one row or one rule."""

    interpreted_steps: int
    compiled_word_steps: int
    concepts: int
    """The most that rules are read off, one by one."""


# These take about half a second, five seconds and a minute on a table of 300 random columns.
GLANCE = Effort(3_000_000, 0, 5_000)
BRIEF = Effort(10_000_000, 2_000_000_000, 100_000)
PATIENT = Effort(30_000_000, 40_000_000_000, 100_000)


def theory_of(
    context: Context,
    method: str,
    weights: Sequence[int] | None = None,
    min_weight: int = 0,
    effort: Effort = PATIENT,
) -> list[Implication]:
    """The rules of a class whose premises' objects weigh at least `min_weight`.

    The two classes that are named for exclusions keep those in any case. `disjunctive` is what
    `aoc` adds to `horn`.

    >>> theory_of(Context(("he", "they"), ("sing", "plur"), (0b01, 0b10)), "disjunctive")
    [Implication(premise=0, alternatives=(1, 2))]
    """
    if method not in RULE_METHODS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(RULE_METHODS)}")
    rules: list[Implication] = []
    if method.startswith("inheritance"):
        rules += _inheritance(Clarified(context, weights), min_weight, "exclusion" in method)
    if method.endswith("exclusion"):
        rules += _exclusions(context, inherits=method != "exclusion")
    if method in ("aoc", "observational", "disjunctive"):
        order = _inhabited_concepts(context, weights, min_weight, effort)
        rules += _disjunctions(order, with_attribute_concepts=method == "observational")
    if method in ("horn", "lattice", "aoc", "observational"):
        for premise, closure in canonical_basis(context, weights, min_weight, effort):
            is_false = method != "lattice" and not context.extent_mask(premise)
            rules.append(Implication(premise, () if is_false else (closure ^ premise,)))
        # No pseudo-intent says that nothing has all attributes, if the rules leave that open.
        everything = (1 << len(context.attributes)) - 1
        is_open = all(rule.alternatives for rule in rules) and everything not in context.rows
        if is_open and method != "lattice" and min_weight <= 0:
            rules.append(Implication(everything, ()))
    return rules


def shortened(context: Context, premise: int) -> int:
    """A part of the premise with the same objects, from which no attribute can be left out."""
    columns = context.columns
    # Common attributes are dropped first, since the rare ones tend to imply them.
    attributes = sorted(members(premise), key=lambda m: (columns[m].bit_count(), m))
    objects = (1 << len(context.objects)) - 1
    extents = [objects]
    for attribute in attributes:
        extents.append(extents[-1] & columns[attribute])
    extent = extents.pop()
    for attribute in reversed(attributes):
        if extents.pop() & objects == extent:
            premise ^= 1 << attribute
        else:
            objects &= columns[attribute]
    return premise


# After Luxenburger 1991.
def near_rules(
    context: Context,
    weights: Sequence[int],
    confidence: float,
    min_weight: int = 0,
    effort: Effort = PATIENT,
) -> Iterator[Implication]:
    """The rules that have exceptions, yet hold of at least this share of their premise's weight.

    Each attribute is concluded only from the most general premises that will do: a narrower one
    would have no new exceptions. Attributes with the same exceptions share a rule.
    """
    order = _inhabited_concepts(context, weights, min_weight, effort)
    extents, intents, lowers = order.extent_masks, order.intent_masks, order.child_indices
    weigh = Weigher(weights)
    sizes = list(map(weigh, extents))
    concluded = [0] * len(order)
    for index, (extent, intent) in enumerate(zip(extents, intents, strict=True)):
        likely, reached, pending = 0, set(), [index]
        while pending:
            for lower in lowers[pending.pop()]:
                if lower not in reached and sizes[lower] / sizes[index] >= confidence:
                    reached.add(lower)
                    pending.append(lower)
                    likely |= intents[lower]
        conclusions: dict[bytes, int] = {}
        for attribute in members(likely & ~intent & ~concluded[index]):
            key = as_key(extent & context.columns[attribute])
            conclusions[key] = conclusions.get(key, 0) | 1 << attribute
        yield from (Implication(intent, (own,)) for own in conclusions.values())
        for lower in lowers[index]:
            concluded[lower] |= concluded[index] | likely


def canonical_basis(
    context: Context,
    weights: Sequence[int] | None = None,
    min_weight: int = 0,
    effort: Effort = PATIENT,
) -> list[HornRule]:
    """Each pseudo-intent whose objects weigh at least `min_weight`, with its closure.

    This is the basis of Guigues & Duquenne (1986). Raises `LimitError` if the search is too long.

    >>> context = Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101))
    >>> canonical_basis(context)
    [(0, 1)]
    """
    distinct = weighted_rows(context, weights)
    if sum(weight for _, weight in distinct) < min_weight:
        return []
    row_weights = [weight for _, weight in distinct]
    columns = transpose([row for row, _ in distinct], len(context.attributes))
    # No rule with enough support names an attribute that has too little.
    weigh = Weigher(row_weights)
    kept = [m for m, column in enumerate(columns) if weigh(column) >= min_weight]
    rows = transpose([columns[m] for m in kept], len(distinct))
    # With rare attributes first, the nodes that have many candidates have few rows.
    rare_first = sorted(range(len(kept)), key=lambda bit: columns[kept[bit]].bit_count())
    found = _search(
        list(zip(rows, row_weights, strict=True)),
        [1 << bit for bit in rare_first],
        (1 << len(kept)) - 1,
        max(min_weight, 0),
        effort,
    )
    if len(kept) == len(columns):
        return sorted(found)

    def widened(mask: int) -> int:
        return mask_of(kept[bit] for bit in members(mask))

    return sorted((widened(premise), widened(closure)) for premise, closure in found)


def conjectures(
    context: Context, weights: Sequence[int], method: str
) -> Iterator[tuple[int, Implication]]:
    """Each rule of the class `horn`, `aoc` or `observational`, with its step.

    This is attribute exploration (Ganter 1984) in the two steps of Osswald & Petersen (section 5).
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
        order = _inhabited_concepts(context)
        for rule in _disjunctions(order, with_attribute_concepts=method == "observational"):
            yield 2, rule


def _inhabited_concepts(
    context: Context,
    weights: Sequence[int] | None = None,
    min_weight: int = 0,
    effort: Effort = PATIENT,
) -> ConceptOrder:
    try:
        return lattice(context, effort.concepts, weights, max(min_weight, 1))
    except LimitError as error:
        raise LimitError(f"{error}; leave out rare ones with `min_entries`") from None


def _disjunctions(order: ConceptOrder, *, with_attribute_concepts: bool) -> Iterator[Implication]:
    """For each concept that is no object's: what has its intent belongs to a concept below it.

    Given the Horn rules, one new attribute of each lower cover says all of that cover.
    """
    context = order.context
    kept = {as_key(row) for row in context.rows}
    everything = (1 << len(context.attributes)) - 1
    for index, (extent, intent) in enumerate(
        zip(order.extent_masks, order.intent_masks, strict=True)
    ):
        if as_key(intent) in kept:
            continue
        if with_attribute_concepts or not order.own_attribute_masks[index]:
            # The order may lack rare covers, so they are found here: the largest parts first.
            parts = [
                (part, m)
                for m in members(everything ^ intent)
                if (part := extent & context.columns[m])
            ]
            covers: dict[int, int] = {}
            for part, attribute in sorted(parts, key=lambda pair: -pair[0].bit_count()):
                if all(part & cover != part for cover in covers.values()):
                    covers[attribute] = part
            yield Implication(intent, tuple(1 << m for m in sorted(covers)))


def _inheritance(clarified: Clarified, min_weight: int, excludes: bool) -> Iterator[Implication]:
    """The covers among the attributes, and a ring through each set of equivalent ones."""
    table, original = clarified.context, clarified.representatives
    above = upper_covers(table.columns)
    for m, column in enumerate(table.columns):
        if not clarified.is_frequent(column, min_weight):
            continue
        twins = [1 << twin for twin in members(clarified.twins[m])]
        if column == clarified.all_objects:
            yield from (Implication(0, (twin,)) for twin in twins)
            continue
        if len(twins) > 1:
            ring = zip(twins, [*twins[1:], twins[0]], strict=True)
            yield from (Implication(twin, (following,)) for twin, following in ring)
        for upper in above[m] if column or not excludes else ():
            if table.columns[upper] != clarified.all_objects:
                yield Implication(twins[0], (1 << original[upper],))


def _exclusions(context: Context, *, inherits: bool) -> list[Implication]:
    table, original = context, list(range(len(context.attributes)))
    if inherits:
        table, original = context.clarified()
    # An attribute that nothing has implies all others, so the search would not come to it.
    found = [1 << m for m, column in enumerate(table.columns) if not column]
    try:
        found += exclusions(table, MAX_CONCEPTS, inherits=inherits)
    except LimitError as error:
        raise LimitError(f"{error}; use `method='horn'` or inheritance") from None
    premises = dict.fromkeys(mask_of(original[m] for m in members(own)) for own in found)
    return [Implication(premise, ()) for premise in premises]


def _search(
    rows: list[WeightedRow], attributes: list[int], everything: int, least: int, effort: Effort
) -> list[HornRule]:
    fits = 0 < len(attributes) <= _MAX_COMPILED_ATTRIBUTES
    can_compile = bool(rows and effort.compiled_word_steps) and fits
    is_complete = False
    if len(rows) <= _SMALL_ROWS or not can_compile:
        steps = _SMALL_STEPS if can_compile else effort.interpreted_steps
        found, is_complete = search(rows, attributes, everything, least, steps)
    if can_compile and not is_complete:
        from typeind.fca.compiled import search_compiled

        steps = effort.compiled_word_steps // max(len(attributes) // 64, 4)
        found, is_complete = search_compiled(rows, attributes, everything, least, steps)
    if not is_complete:
        raise LimitError(
            f"the search for Horn rules was given up after {len(found):,} rules; "
            "ask for well supported ones with `min_entries`, or use `method='inheritance'`"
        )
    return found
