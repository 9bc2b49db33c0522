"""The shortcuts of selection, against the definitions that they stand for."""

import random
from functools import reduce
from operator import and_, or_

import pytest

import typeind
from typeind.fca import mask_of, members
from typeind.induction import Candidates, Inducer, gather


@pytest.fixture(scope="module")
def candidates(samples):
    typed = typeind.load_grammar(samples.parent / "grammars" / "garden").lexicon
    return Candidates(Inducer(typed).context)


def test_an_extent_has_the_rows_with_all_the_facts(candidates):
    context, chance = candidates.context, random.Random(0)
    for _ in range(200):
        facts = reduce(and_, chance.sample(context.rows, chance.randint(1, 3)))
        facts |= 1 << chance.randrange(len(context.facts)) if chance.random() < 0.3 else 0
        having = (n for n, row in enumerate(context.rows) if row & facts == facts)
        assert context.extent(facts) == mask_of(having)


def test_intents_and_unions_are_those_of_the_rows(candidates):
    rows = candidates.context.rows
    for extent, intent, union in zip(
        candidates.extents, candidates.intents, candidates.unions(rows), strict=True
    ):
        own = [rows[row] for row in members(extent)]
        assert (intent, union) == (reduce(and_, own), reduce(or_, own))


def test_evidence_counts_what_is_left_and_what_crosses(candidates):
    stated, extents = candidates.context.stated, candidates.extents
    for extent, intent, found in zip(
        extents[1:], candidates.intents[1:], gather(candidates), strict=True
    ):
        left = [(stated[row] & ~intent).bit_count() for row in members(extent)]
        assert found["left_per_row"] == sum(left) / len(left)
        overlapping = [other for other in extents if other & extent]
        crossing = [other for other in overlapping if other & extent not in (other, extent)]
        assert found["crossing"] == len(crossing) / len(overlapping)
