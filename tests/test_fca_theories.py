"""Theories, their universes and exploration, against brute force and the paper's Table 1."""

from functools import reduce
from itertools import combinations
from operator import and_, or_
from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import typeind
from typeind.errors import LimitError, Source
from typeind.fca.context import Context
from typeind.fca.logic import Implication
from typeind.fca.methods import ORDER_METHODS, order_of
from typeind.fca.sets import mask_of, members
from typeind.fca.theories import Effort, canonical_basis, near_rules, theory_of
from typeind.fca.universe import _is_surely_larger, canonical_universe
from typeind.formats.theory_reader import read_theory


def context_of(rows, width):
    objects = tuple(f"g{index}" for index in range(len(rows)))
    return Context(objects, tuple(f"m{index}" for index in range(width)), tuple(rows))


@st.composite
def contexts(draw):
    width = draw(st.integers(1, 6))
    return context_of(draw(st.lists(st.integers(0, 2**width - 1), min_size=1, max_size=8)), width)


@st.composite
def weighted(draw):
    context = draw(contexts())
    size = len(context.rows)
    weights = draw(st.lists(st.integers(1, 5), min_size=size, max_size=size))
    return context, weights, draw(st.integers(0, 8))


def weight(extent, weights):
    return sum(weights[g] for g in members(extent))


def closed_under(family, *operations):
    family = set(family)
    while new := {op(a, b) for op in operations for a in family for b in family} - family:
        family |= new
    return family


def table_1(context, method):
    """As in the paper's counts, a union is of at least one set."""
    rows, everything = set(context.rows), 2 ** len(context.attributes) - 1
    subsets = {x for x in range(everything + 1) if any(x & row == x for row in rows)}
    attribute_intents = {context.intent_mask(column) for column in context.columns}
    return {
        "observational": rows,
        "aoc": rows | (attribute_intents & subsets),
        "horn": closed_under(rows, and_),
        "lattice": closed_under(rows | {everything}, and_),
        "inheritance": closed_under(rows | {everything}, and_, or_),
        "inheritance-exclusion": closed_under(
            rows, and_, lambda a, b: a | b if a | b in subsets else a
        ),
        "exclusion": subsets,
    }[method]


def universe_of_text(text, context):
    theory = read_theory(Source("theory", text))
    numbers = [context.attributes.index(fact.attribute) for fact in theory.facts]
    rules = [rule for statement in theory.statements for rule in statement.conditionals]
    found = canonical_universe(rules, len(numbers))
    return {mask_of(numbers[m] for m in members(element)) for element in found}


def covers(family):
    below = {(a, b) for a in family for b in family if a != b and a & b == a}
    return {
        (a, b) for a, b in below if not any((a, c) in below and (c, b) in below for c in family)
    }


ORDERS = ["observational", "aoc", "horn", "lattice", "inheritance", "inheritance-exclusion"]


@pytest.mark.parametrize("method", [*ORDERS, "exclusion"])
@given(contexts())
def test_the_universe_of_the_induced_theory_is_the_closure(method, context):
    expected = table_1(context, method)
    rules = [rule.conditional() for rule in theory_of(context, method)]
    assert set(canonical_universe(rules, len(context.attributes))) == expected
    printed = str(typeind.rules(context, method=method, complete=True))
    assert universe_of_text(printed, context) == expected


@pytest.mark.parametrize("method", ORDERS)
@given(weighted())
def test_an_order_is_the_frequent_part_of_the_closure(method, case):
    context, weights, least = case
    family = table_1(context, method)
    if method == "aoc":
        family |= {context.intent_mask(column) for column in context.columns}
    family = {x for x in family if weight(context.extent_mask(x), weights) >= least}
    order = order_of(context, method, weights=weights, min_weight=least)
    intents = order.intent_masks
    assert sorted(intents) == sorted(family)
    assert order.extent_masks == list(map(context.extent_mask, intents))
    assert {(intents[upper], intents[lower]) for upper, lower in order.edges} == covers(family)
    assert all(upper < lower for upper, lower in order.edges)


@given(weighted())
def test_compiled_and_interpreted_pruning_agree(case):
    context, weights, least = case
    expected = order_of(context, "lattice", weights=weights, min_weight=least)
    with patch("typeind.fca.lattices._SMALL_CONCEPTS", 0):
        found = order_of(context, "lattice", weights=weights, min_weight=least)
    assert (found.concepts, found.edges) == (expected.concepts, expected.edges)


@pytest.mark.parametrize("small_rows", [100, 0], ids=["interpreted", "compiled"])
@settings(max_examples=300)
@given(weighted())
def test_the_basis_is_the_pseudo_intents(small_rows, case):
    context, weights, least = case
    pseudo = {}
    for x in range(2 ** len(context.attributes)):
        closure = context.intent_mask(context.extent_mask(x))
        if closure != x and all(c & x == c for p, c in pseudo.items() if p & x == p):
            pseudo[x] = closure
    expected = [
        (p, c) for p, c in pseudo.items() if weight(context.extent_mask(p), weights) >= least
    ]
    with patch("typeind.fca.theories._SMALL_ROWS", small_rows):
        assert canonical_basis(context, weights, least) == expected


@given(weighted(), st.sampled_from([0.5, 0.75, 0.9]))
def test_near_rules_miss_no_exception(case, confidence):
    context, weights, _ = case

    def is_near(premise, conclusion):
        whole, part = (
            weight(context.extent_mask(x), weights) for x in (premise, premise | conclusion)
        )
        return part < whole and part / whole >= confidence

    found = list(near_rules(context, weights, confidence))
    assert all(is_near(premise, conclusion) for premise, (conclusion,) in found)
    for premise in table_1(context, "horn"):
        for bit in (1 << m for m in range(len(context.attributes))):
            if is_near(premise, bit):
                assert any(p & premise == p and c & bit for p, (c,) in found)


@given(contexts(), st.integers(0, 2))
def test_a_tree_is_a_tree_of_concepts(context, fixed):
    width = len(context.attributes)
    features = [range(start, min(start + 2, width)) for start in range(0, width, 2)]
    order = order_of(context, "tree", features=features, fixed_order=min(fixed, len(features)))
    assert sorted(lower for _, lower in order.edges) == list(range(1, len(order)))
    assert all(context.intension(c.extent) == c.intent for c in order)
    homes = [g for index in range(len(order)) for g in members(order.own_object_masks[index])]
    assert sorted(homes) == list(range(len(context.rows)))


@pytest.mark.parametrize("method", ["horn", "aoc", "observational"])
@settings(max_examples=60)
@given(contexts(), st.integers(0, 3))
def test_exploration_ends_with_the_hidden_theory(method, hidden, known):
    def mask(facts):
        return mask_of(map(hidden.attributes.index, facts))

    start = context_of(hidden.rows[:known], len(hidden.attributes))
    exploration = typeind.explore(start, method=method)
    steps = []
    while question := exploration.question:
        steps.append(question.step)
        rule = Implication(
            mask(question.rule.premise), tuple(map(mask, question.rule.alternatives))
        )
        if broken := [row for row in hidden.rows if rule.is_broken_by(row)]:
            exploration.reject("new", [hidden.attributes[m] for m in members(broken[0])])
        else:
            exploration.accept()
    assert steps == sorted(steps)
    assert universe_of_text(exploration.theory, hidden) == table_1(hidden, method)


@pytest.mark.parametrize("method", ["inheritance", "inheritance-exclusion", "horn", "lattice"])
def test_an_explosion_says_what_to_use(method):
    context = context_of([2**30 - 1 - (1 << m) for m in range(30)], 30)
    with pytest.raises(LimitError, match=r"more than 500 concepts; use `method=.*`min_entries`"):
        order_of(context, method, limit=500)
    assert len(order_of(context, method, limit=500, min_weight=28)) == 1 + 30 + 435


@pytest.mark.parametrize("method", ORDER_METHODS)
@pytest.mark.parametrize(("rows", "width"), [([], 0), ([], 2), ([0, 0], 0)])
def test_empty_contexts_have_at_most_one_concept(method, rows, width):
    assert len(order_of(context_of(rows, width), method)) <= 1


def test_a_search_that_is_too_long_is_given_up():
    rows = [reduce(or_, (1 << m for m in own)) for own in combinations(range(10), 5)]
    with (
        patch.multiple("typeind.fca.theories", _SMALL_STEPS=9),
        pytest.raises(LimitError, match="`min_entries`"),
    ):
        canonical_basis(context_of(rows, 10), effort=Effort(9, 99, 9))


@given(contexts(), st.sampled_from(["horn", "aoc", "inheritance"]))
def test_no_universe_within_the_limit_is_refused_early(context, method):
    rules = [rule.conditional() for rule in theory_of(context, method)]
    assert not _is_surely_larger(rules, len(context.attributes), len(table_1(context, method)))
