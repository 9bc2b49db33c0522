"""A tenth of a real lexicon is taken out and added again."""

import runpy
from pathlib import Path

import pytest


@pytest.fixture(scope="module")
def benchmark():
    return runpy.run_path(str(Path(__file__).parent.parent / "benchmarks" / "add_accuracy.py"))


@pytest.mark.parametrize("grammar", ["indra/indonesian-pet.tdl", "erg2007/english.tdl"])
def test_entries_come_back_identical(benchmark, corpus, tmp_path, grammar):
    assert benchmark["entries"](corpus / "grammars" / grammar, 0, tmp_path) >= 0.95


def test_guessed_paradigms_beat_the_commonest(benchmark, corpus, tmp_path):
    guessed, commonest = benchmark["paradigms"](corpus / "tables/german-nouns.csv", 0, tmp_path)
    assert guessed > 2 * commonest
