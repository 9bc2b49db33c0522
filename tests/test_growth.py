"""What selection does differently on many shapes."""

import random
import re
import runpy
from pathlib import Path

import pytest

import typeind
from typeind.core import options
from typeind.induction import Candidates, Inducer, gather
from typeind.induction.selection import compact, model
from typeind.induction.selection.costs import ChosenClasses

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
    concepts = [classes.candidate(context.extent(meet), meet) for meet in meets]
    # Without its first row, a concept mostly keeps its intent.
    others = [classes.candidate(c.extent & (c.extent - 1)) for c in concepts if c.rows[1:]]
    for one in concepts + others:
        for other in concepts + others:
            assert one.holds(other) == set(one.rows).issuperset(other.rows)


@pytest.mark.parametrize(
    ("choices", "expected"),
    [
        ({}, r"Stating shapes: 100 of 120"),
        ({"model": model.shipped_model()}, r"Judging concepts: 20 of \d+"),
        ({"defaults": True}, r"Choosing classes, round 3 of 3, weighed: 20 of \d+"),
        ({"method": "compact"}, r"Choosing classes, round 1 of 3, left to decide: \d+"),
    ],
)
def test_long_steps_say_how_far_they_are(table, monkeypatch, choices, expected):
    for module in (options, compact):
        monkeypatch.setattr(module, "ITEMS_PER_REPORT", 20)
    steps = []
    typeind.induce(table, progress=steps.append, **choices)
    assert any(re.fullmatch(expected, step) for step in steps)
