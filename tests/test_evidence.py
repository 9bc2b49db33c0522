"""Sentences as evidence for `diff` and `refactor`."""

import json
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli.terminal import command_named
from typeind.comparison import report_of
from typeind.tdl import GrammarCopier

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
SUITE = ["ada sleeps", "she sleeps", "*ada watches she", "*her sleeps", "ada watches her"]


def edited(folder, file, change):
    shutil.copytree(GARDEN, folder)
    (folder / file).write_text(change((folder / file).read_text()))
    return folder


@pytest.fixture
def swapped(tmp_path):
    """The garden grammar, in which `she` is accusative."""
    return edited(tmp_path / "b", "lexicon.tdl", _accusative_she)


def _accusative_she(text):
    before, rest = text.split("\nshe :=")
    return f"{before}\nshe :={rest.replace('CASE nom', 'CASE acc', 1)}"


def summary(evidence):
    return [(own.sentence, own.before, own.after, own.verdict) for own in evidence.changes]


def test_a_change_is_a_loss_or_a_gain_by_its_star(swapped):
    result = typeind.diff(GARDEN, swapped, sentences=SUITE)
    losses = [("she sleeps", 1, 0, "loss"), ("ada watches she", 0, 1, "loss")]
    assert summary(result.sentences) == losses
    miss = result.sentences.changes[0].miss
    assert miss.path.endswith("CASE")
    assert set(miss.values) == {"nom", "acc"}
    section = report_of(result).sections[0]
    assert section.findings[0].headline == "she sleeps: 1 → 0 parses (loss)"
    assert section.findings[0].reason == miss.message
    back = typeind.diff(swapped, GARDEN, sentences=SUITE).sentences
    assert summary(back) == [("she sleeps", 0, 1, "gain"), ("ada watches she", 1, 0, "gain")]


def test_a_second_entry_is_more_ambiguity(tmp_path):
    more = '\nsleep2 := intransitive-lex & [ STEM < "sleep" > ].\n'
    twice = edited(tmp_path / "b", "lexicon.tdl", lambda text: text + more)
    evidence = typeind.diff(GARDEN, twice, sentences=["ada sleeps"]).sentences
    assert summary(evidence) == [("ada sleeps", 1, 2, "ambiguity")]


def test_a_sentence_that_is_given_up_is_never_equal(tmp_path):
    loop = "\nloop := sign & [ CAT #cat, ARGS < [ CAT #cat ] > ].\n"
    endless = edited(tmp_path / "b", "rules.tdl", lambda text: text + loop)
    result = typeind.diff(endless, endless, sentences=["ada sleeps"])
    assert summary(result.sentences) == [("ada sleeps", None, None, "unknown")]
    assert result.differs
    kept = typeind.refactor(endless, sentences=["ada sleeps"])
    assert summary(kept.sentences) == summary(result.sentences)


def test_a_grammar_that_was_loaded_without_rules_gets_them():
    bare = typeind.load_grammar(GARDEN, with_rules=False)
    assert typeind.diff(bare, bare, sentences=SUITE).sentences.parsed_before == 3


def test_sentences_need_two_grammars_and_a_root():
    with pytest.raises(typeind.UsageError, match="two grammars"):
        typeind.diff(GARDEN, sentences=SUITE)
    rootless = typeind.induce([{"word": "a", "x": "1"}, {"word": "b", "x": "2"}])
    with pytest.raises(typeind.InputError, match="root"):
        typeind.diff(rootless, rootless, sentences=["a"])


def test_the_command_reports_in_json(swapped):
    words = [GARDEN, swapped, "--sentences", GARDEN / "sentences.txt", "--json"]
    data = json.loads(CliRunner().invoke(command_named("diff"), list(map(str, words))).stdout)
    (change,) = data["sentences"]["changes"]
    assert (change["sentence"], change["before"], change["after"]) == ("she watches them", 1, 0)


def test_refactoring_keeps_every_parse():
    evidence = typeind.refactor(GARDEN, sentences=GARDEN / "sentences.txt").sentences
    assert (evidence.tried, evidence.parsed_after, evidence.changes) == (13, 13, ())


def test_a_refactoring_that_changes_a_parse_writes_nothing(swapped, tmp_path, monkeypatch):
    monkeypatch.setattr(GrammarCopier, "verified", lambda *_: (typeind.load_grammar(swapped), []))
    with pytest.raises(typeind.VerificationError, match=r"sentences.txt:5.*1 → 0 parses"):
        typeind.refactor(GARDEN, tmp_path / "out", sentences=GARDEN / "sentences.txt")
    assert not (tmp_path / "out").exists()
