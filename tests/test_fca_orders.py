import os
import pickle
import random
import subprocess
import sys
from contextlib import nullcontext
from unittest.mock import patch

import concepts
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from typeind.errors import InputError, LimitError, UnknownNameError, UsageError
from typeind.fca.context import Context
from typeind.fca.lattices import aoc_poset, lattice
from typeind.fca.sets import mask_of, members, transpose, upper_covers


def context_of(rows, width):
    objects = tuple(f"g{index}" for index in range(len(rows)))
    return Context(objects, tuple(f"m{index}" for index in range(width)), tuple(rows))


def contranominal(size):
    """The context whose lattice is the power set."""
    return context_of([(1 << size) - 1 - (1 << index) for index in range(size)], size)


@st.composite
def contexts(draw, least=0):
    width = draw(st.integers(least, 7))
    rows = st.lists(st.integers(0, (1 << width) - 1), min_size=least, max_size=9)
    return context_of(draw(rows), width)


def compiled():
    return patch("typeind.fca.lattices._SMALL_CONCEPTS", 0)


def breadth_first():
    """As in a lattice that widens fast, for the first few concepts."""
    return patch.multiple("typeind.fca.descent", _BREADTH_FIRST_YIELD=0, _BREADTH_FIRST_BYTES=600)


every_way = pytest.mark.parametrize("mode", [nullcontext, compiled, breadth_first])


def naive_upper_covers(sets):
    above = [{j for j, big in enumerate(sets) if small & big == small != big} for small in sets]
    return [sorted(uppers.difference(*(above[j] for j in uppers))) for uppers in above]


def check_order(order, extents):
    """The order has just these extents, and all else follows from the definitions."""
    context = order.context
    ranked = sorted(extents, key=lambda extent: (-extent.bit_count(), extent))
    assert order.extent_masks == ranked
    assert order.intent_masks == list(map(context.intent_mask, ranked))
    covers = naive_upper_covers(ranked)
    edges = sorted((upper, lower) for lower, uppers in enumerate(covers) for upper in uppers)
    assert list(order.edges) == edges
    assert (len(order), order.edge_count) == (len(ranked), len(edges))
    for index, extent in enumerate(ranked):
        objects = [g for g, row in enumerate(context.rows) if row == order.intent_masks[index]]
        attributes = [m for m, column in enumerate(context.columns) if column == extent]
        assert members(order.own_object_masks[index]) == objects
        assert members(order.own_attribute_masks[index]) == attributes


@given(contexts(), st.data())
def test_derivation_follows_the_definition(context, data):
    extent = data.draw(st.integers(0, (1 << len(context.objects)) - 1))
    intent = data.draw(st.integers(0, (1 << len(context.attributes)) - 1))
    rows = context.rows
    assert members(context.extent_mask(intent)) == [
        g for g, row in enumerate(rows) if row & intent == intent
    ]
    assert members(context.intent_mask(extent)) == [
        m for m in range(len(context.attributes)) if all(rows[g] >> m & 1 for g in members(extent))
    ]


@pytest.mark.parametrize("rows", [(), (1, 1), (2,), (-1,)])
def test_rows_must_fit_the_context(rows):
    with pytest.raises(InputError):
        Context(("g",), ("m",), rows)


def test_clarifying_keeps_the_first_of_equal_rows_and_columns():
    merged, attributes = context_of([0b011, 0b011, 0b100], 3).clarified()
    assert merged == Context(("g0", "g2"), ("m0", "m2"), (0b01, 0b10))
    assert attributes == [0, 2]


@given(st.lists(st.integers(0, 255), unique=True, max_size=60))
def test_upper_covers_are_the_minimal_supersets(sets):
    assert upper_covers(sets) == naive_upper_covers(sets)


@every_way
@given(context=contexts())
@example(context=context_of([], 0))
@example(context=context_of([], 3))
@example(context=context_of([0, 0], 0))
def test_lattice_has_every_closed_set(mode, context):
    with mode():
        order = lattice(context)
    check_order(order, set(map(context.extent_mask, range(1 << len(context.attributes)))))


@given(contexts())
@example(context_of([], 0))
@example(context_of([], 3))
@example(context_of([0, 0], 0))
def test_aoc_poset_has_attribute_and_object_concepts(context):
    check_order(aoc_poset(context), {*context.columns, *map(context.extent_mask, context.rows)})


@given(contexts(least=1))
def test_lattice_agrees_with_the_concepts_package(context):
    cells = [[bool(row >> m & 1) for m in range(len(context.attributes))] for row in context.rows]
    theirs = concepts.Context(context.objects, context.attributes, cells).lattice
    order = lattice(context)
    extents = [mask_of(map(context.objects.index, concept.extent)) for concept in theirs]
    assert sorted(extents) == sorted(order.extent_masks)
    assert {(order.extent_masks[u], order.extent_masks[v]) for u, v in order.edges} == {
        (extents[upper.index], extents[lower.index])
        for lower in theirs
        for upper in lower.upper_neighbors
    }


@pytest.mark.parametrize("height", [63, 64, 65, 127, 128, 400])
def test_compiled_lattice_is_the_same_across_word_boundaries(height):
    context = context_of(random.Random(height).sample(range(1 << 10), height), 10)
    interpreted = lattice(context)
    with compiled():
        order = lattice(context)
    assert (order.concepts, order.edges) == (interpreted.concepts, interpreted.edges)


@every_way
@pytest.mark.parametrize("seed", range(4))
def test_attributes_that_imply_each_other_in_places_give_every_cover(mode, seed):
    draw = random.Random(seed)
    columns = [draw.getrandbits(150) for _ in range(4)]
    while len(columns) < 12:
        one, other, noise = *draw.sample(columns, 2), draw.getrandbits(150)
        columns.append(draw.choice([one & noise, one | other & noise, one & ~other]))
    context = context_of(transpose(columns, 150), 12)
    with mode():
        order = lattice(context)
    check_order(order, set(map(context.extent_mask, range(1 << 12))))


def test_equal_shadows_do_not_merge_concepts():
    # Single objects at the same place in different words have the same shadow.
    with compiled():
        order = lattice(context_of([1 << index for index in range(300)], 300))
    assert (len(order), order.edge_count) == (302, 600)


def test_equal_hashes_do_not_merge_concepts():
    with patch("typeind.fca.descent.fingerprint", lambda *_: 0):
        assert len(lattice(contranominal(6))) == 64


def test_a_lattice_that_outgrows_the_interpreter_is_completed():
    order = lattice(contranominal(13))
    assert (len(order), order.edge_count) == (2**13, 13 * 2**12)


@every_way
@pytest.mark.parametrize("limit", [0, 3, 31])
def test_one_concept_past_the_limit_is_refused(mode, limit):
    with mode():
        assert len(lattice(contranominal(5), limit=32)) == 32
        with pytest.raises(LimitError, match=f"more than {limit} concepts"):
            lattice(contranominal(5), limit=limit)


def test_an_astronomical_lattice_is_refused():
    with pytest.raises(LimitError, match="more than 10,000 concepts"):
        lattice(contranominal(200), limit=10_000)


def test_one_edge_past_the_limit_is_refused():
    with compiled(), patch("typeind.fca.lattices.MAX_EDGES", 32):
        assert lattice(contranominal(4), limit=10**30).edge_count == 32
    refusal = pytest.raises(LimitError, match="more than 31 edges")
    with compiled(), patch("typeind.fca.lattices.MAX_EDGES", 31), refusal:
        lattice(contranominal(4))


def test_concepts_too_large_to_list_are_still_counted():
    order = lattice(contranominal(4))
    with patch("typeind.fca.order.MAX_LISTED_BITS", 100):
        assert len(order) == 16
        with pytest.raises(LimitError, match="can be counted"):
            _ = order.concepts


@pytest.mark.parametrize("method", [lattice, aoc_poset])
def test_orders_can_be_pickled(method):
    order = method(contranominal(3))
    assert pickle.loads(pickle.dumps(order)).concepts == order.concepts
    assert pickle.loads(pickle.dumps(order)) == order != method(contranominal(2))


PRONOUNS = {"he": ["third", "sing"], "she": ["third", "sing"], "they": ["third", "plur"]}


def test_a_context_is_made_from_names_and_answers_in_names():
    context = Context.from_names(PRONOUNS)
    assert context == Context(tuple(PRONOUNS), ("third", "sing", "plur"), (0b011, 0b011, 0b101))
    assert context.intension(["he", "they"]) == ("third",)
    assert context.extension("sing") == ("he", "she")
    assert context.extension([]) == context.objects
    with pytest.raises(UnknownNameError, match="'thy' is no object; did you mean 'they'"):
        context.intension(["thy"])
    with pytest.raises(UnknownNameError, match="'dual' is no attribute"):
        context.extension(["dual"])
    with pytest.raises(UsageError, match="by their names"):
        context.extension(0b100)


@pytest.mark.parametrize("wrong", [["he"], {"he": 3}, {1: ["sing"]}])
def test_only_names_make_a_context(wrong):
    with pytest.raises(UsageError):
        Context.from_names(wrong)


def test_concepts_give_names():
    order = lattice(Context.from_names(PRONOUNS))
    top, singular, plural, bottom = order
    assert (singular.extent, singular.intent) == (("he", "she"), ("third", "sing"))
    assert (singular.own_objects, singular.own_attributes) == (("he", "she"), ("sing",))
    assert top.children == bottom.parents == order[1:3] == (singular, plural)
    assert order[-1] is bottom and len({*order, *lattice(order.context)}) == 4
    assert repr(singular) == "<Concept {he, she} with [third, sing]>"
    assert "g5 and 2 more}" in repr(lattice(contranominal(8))[0])


def test_graph_carries_the_reduced_labels():
    context = Context(("he", "she", "they"), ("third", "sing", "plur"), (0b011, 0b011, 0b101))
    graph = aoc_poset(context).to_networkx()
    assert list(graph.edges) == [(0, 1), (0, 2)]
    assert graph.nodes[1] == {
        "concept": aoc_poset(context)[1],
        "objects": ("he", "she"),
        "attributes": ("sing",),
    }


def power_set_in_new_process(size, **environment):
    """The number of concepts, and the heavy modules that finding them loaded."""
    program = f"""
import sys
from typeind.fca.context import Context
from typeind.fca.lattices import lattice
print(len(lattice(Context(("g",) * {size}, ("m",) * {size}, {contranominal(size).rows}))))
print(*sorted(sys.modules.keys() & {{"networkx", "numba", "numpy"}}))
"""
    run = subprocess.run(
        [sys.executable, "-c", program],
        env=os.environ | environment,
        capture_output=True,
        text=True,
    )
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout.split()


def test_a_few_thousand_concepts_load_nothing_heavy():
    assert power_set_in_new_process(12) == ["4096"]


def test_a_large_lattice_needs_no_folder_for_the_cache(tmp_path):
    (tmp_path / "file").touch()
    found = power_set_in_new_process(
        13,
        NUMBA_CACHE_LOCATOR_CLASSES="UserProvidedCacheLocator",
        NUMBA_CACHE_DIR=str(tmp_path / "file" / "cache"),
    )
    assert found == ["8192", "numba", "numpy"]
