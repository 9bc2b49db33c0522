"""What selection does differently on many shapes."""

import random
import re
import runpy
from functools import reduce
from operator import or_
from pathlib import Path

import pytest

import typeind
from typeind.core import watching_loops
from typeind.induction import Candidates, Inducer, gather
from typeind.induction.selection import model
from typeind.induction.selection.costs import ChosenClasses, GlbEstimate

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("noisy")
    runpy.run_path(str(ROOT / "benchmarks" / "inputs.py"))["noisy_table"](120, ROOT, folder)
    return typeind.read_lexicon(folder / "table.csv")


def test_the_benchmarks_table_has_the_shapes_asked_for(table):
    assert len(table.shapes) == 120


def test_concepts_are_judged_alike_singly_and_at_once(monkeypatch):
    context = Inducer(typeind.read_lexicon(ROOT / "samples" / "english.avm")).context
    evidence = gather(Candidates(context))
    singly = model.shipped_model().probabilities(evidence)
    monkeypatch.setattr(model, "_WORTH_LOADING_NUMPY", 0)
    monkeypatch.setattr(model, "_BATCH", 30)
    assert model.shipped_model().probabilities(evidence) == singly
    assert len(set(singly)) > 10


def test_a_class_holds_just_those_whose_rows_it_has(table):
    context, chance = Inducer(table).context, random.Random(0)
    classes = ChosenClasses(context)
    meets = [chance.choice(context.rows) & chance.choice(context.rows) for _ in range(40)]
    concepts = [classes.candidate(context.extent(meet), is_concept=True) for meet in meets]
    # Without its first row, a concept mostly keeps its intent.
    others = [classes.candidate(c.extent & (c.extent - 1)) for c in concepts if c.rows[1:]]
    for one in concepts + others:
        for other in concepts + others:
            assert one.holds(other) == set(one.rows).issuperset(other.rows)


@pytest.mark.parametrize("seed", range(4))
def test_a_class_saves_what_a_count_of_all_statements_shows(table, seed):
    context, chance = Inducer(table).context, random.Random(seed)
    classes = ChosenClasses(context)

    def statements():
        total = 0
        for own in classes.chosen:
            above = [c for c in classes.chosen if set(c.rows) > set(own.rows)]
            total += sum(not any(set(c.rows) > set(d.rows) for d in above) for c in above)
            inherited = reduce(or_, (c.intent for c in above), 0)
            total += (own.intent & context.stated[own.rows[0]] & ~inherited).bit_count()
        for row, (stated, weight) in enumerate(zip(context.stated, context.weights, strict=True)):
            holding = (c for c in classes.chosen if row in c.rows)
            total += weight * min((stated & ~c.intent).bit_count() for c in holding)
        return total

    meets = [chance.choice(context.rows) & chance.choice(context.rows) for _ in range(20)]
    extents = [context.extent(meet) for meet in meets]
    pool = [classes.candidate(extent, is_concept=True) for extent in extents]
    pool += [classes.candidate(e & (e - 1)) for e in extents[:5] if e & (e - 1)]
    pool = [own for own in pool if own not in classes.mandatory and own not in classes.introducing]
    for candidate in chance.choices(pool, k=60):
        before = statements()
        if candidate in classes.chosen:
            expected = before + classes.worth(candidate)
            classes.remove(candidate)
        else:
            expected = before - classes.saving(candidate)
            classes.add(candidate)
        assert statements() == expected


@pytest.mark.parametrize("seed", range(8))
def test_a_class_pays_for_each_new_intersection_inside_it(table, seed):
    context = Inducer(table).context
    large = sorted({column for column in context.columns if 20 < column.bit_count() < 120})
    last, *others = random.Random(seed).sample(large, 7)

    def intersections(extents):
        found = {context.everyone}
        for extent in extents:
            found |= {extent & own for own in found}
        return {own for own in found if own.bit_count() > 1}

    classes = ChosenClasses(context)
    glbs = GlbEstimate(classes, price=2)
    for candidate in map(classes.candidate, others):
        assert glbs.admit(candidate, 1_000)
        classes.add(candidate)
    new = intersections([*others, last]) - intersections(others) - {last}
    assert not glbs.admit(classes.candidate(last), 2 * len(new) - 1)
    assert glbs.admit(classes.candidate(last), 2 * len(new))


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, r"0 of 120 shapes stated"),
        ({"model": model.shipped_model()}, r"0 of [\d,]+ concepts judged"),
        ({"defaults": True}, r"0 of [\d,]+ concepts weighed"),
        ({"defaults": True}, r"0 of [\d,]+ prototypes reconsidered"),
        ({"model": model.shipped_model()}, r"0 concepts found"),
    ],
)
def test_long_steps_say_how_far_they_are(table, choices, expected):
    counts = []
    with watching_loops(counts.append):
        typeind.induce(table, **choices)
    assert any(re.fullmatch(expected, count) for count in counts)
