"""`explore`: checking counterexamples, saving, resuming, and the dialogue."""

import json
import pickle

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command
from typeind.errors import InputError, OutputError, UsageError


@pytest.fixture
def nouns(samples):
    return samples / "eight-nouns.csv"


@pytest.fixture
def file(tmp_path):
    return tmp_path / "answers.json"


def converse(source, file, typed, *words):
    words = ["explore", str(source), "--answers", str(file), *map(str, words)]
    result = CliRunner().invoke(command, words, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_accepting_everything_gives_the_aoc_poset(nouns, file, tmp_path):
    printed = converse(nouns, file, "y\n" * 99, "-o", tmp_path / "a.theory")
    assert printed.count("step 2") == 4
    assert "No question is left" in printed
    assert "gender:masc and gender:neut" not in printed
    assert len(typeind.concepts(tmp_path / "a.theory")) == 15


@pytest.mark.parametrize(
    ("more", "complaint"),
    [
        (['"sing dat":*'], "breaks the accepted rule 'true -> "),
        (['"sing nom":*, "plur dat":*_n'], 'no counterexample: it lacks "sing dat":\\*'),
        (['"sing nom":*, "plur dat":*_n, "sing dat":*, "sing acc":*'], "meets the conclusion"),
        (["masc", "fem"], "cannot have both gender:masc and gender:fem"),
        (["gender:mask"], "did you mean gender:masc"),
        (["sing gen:*"], "needs quotes"),
    ],
)
def test_a_false_counterexample_changes_nothing(nouns, file, more, complaint):
    exploration = typeind.explore(nouns, answers=file)
    exploration.accept()
    before = exploration.question, file.read_text()
    with pytest.raises(InputError, match=complaint):
        exploration.reject("Wort", more)
    assert (exploration.question, file.read_text()) == before


def test_stopping_after_each_answer_changes_nothing(samples, file):
    steady = typeind.explore(samples / "abcde.cxt")
    while question := steady.question:
        resumed = typeind.explore(samples / "abcde.cxt", answers=file)
        assert resumed.question == question
        for exploration in steady, resumed:
            if len(exploration.answers) % 3 == 1:
                exploration.reject(f"new{len(exploration.answers)}")
            else:
                exploration.accept()
    assert typeind.explore(samples / "abcde.cxt", answers=file).theory == steady.theory
    with pytest.raises(UsageError, match="no question left"):
        steady.accept()


def test_undo_and_skip(nouns, file):
    exploration = typeind.explore(nouns, answers=file)
    first = exploration.question
    for answer in exploration.accept, lambda: exploration.reject("Wort"):
        answer()
        exploration.undo()
        assert (exploration.question, exploration.answers) == (first, ())
    exploration.skip()
    assert exploration.question != first
    assert typeind.explore(nouns, answers=file).question == first


def test_the_dialogue_survives_mistakes_and_the_end_of_input(nouns, file):
    printed = converse(nouns, file, "u\nwhat\ny\nn\nHerz\nfem, masc\nn\nHerz\n?\nneut\n")
    assert "no answer to take back" in printed
    assert "Not taken: Herz cannot have both" in printed
    assert "Rules accepted: 1. Counterexamples: 1." in printed
    assert "gender:neut" in json.loads(file.read_text())["answers"][1]["facts"]
    state = json.loads(converse(nouns, file, "", "--json"))
    assert (state["answers"], state["question"]["step"]) == (2, 1)


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        ("noun,gender", ":1:1: this is not JSON"),
        pytest.param("[" * 100_000, "too deep", id="deep"),
        ("[]", "not a file of answers"),
        ('{"version": 2, "answers": []}', "version 2"),
        ('{"version": 1, "answers": [{"if": [1], "then": []}]}', "answer 1 needs"),
        ('{"version": 1, "answers": [{"if": ["fem"], "then": []}]}', "answer 1: .* of Farbe"),
    ],
)
def test_answers_that_do_not_fit_are_refused(nouns, file, content, complaint):
    file.write_text(content)
    with pytest.raises(InputError, match=complaint):
        typeind.explore(nouns, answers=file)


def test_two_explorations_do_not_overwrite_each_other(nouns, file):
    one, other = (typeind.explore(nouns, answers=file) for _ in range(2))
    one.accept()
    with pytest.raises(OutputError, match="has changed"):
        other.reject("Wort")
    assert typeind.explore(nouns, answers=file).answers == one.answers


def test_an_exploration_goes_on_after_pickling(samples):
    original = typeind.explore(typeind.induce(samples / "uther.avm"), method="horn")
    original.skip()
    original.accept()
    assert original.question
    copy = pickle.loads(pickle.dumps(original))
    while original.question:
        assert copy.question == original.question
        original.accept()
        copy.accept()
    assert (copy.question, copy.skipped, copy.theory) == (None, 1, original.theory)


def test_arguments_of_the_wrong_kind_are_refused(samples):
    exploration = typeind.explore(samples / "abcde.cxt")
    for wrong in (
        lambda: typeind.explore(samples / "abcde.cxt", answers=3),
        lambda: exploration.reject(3),
        lambda: exploration.reject("x", [3]),
        lambda: exploration.write(3),
    ):
        with pytest.raises(typeind.TypeindError):
            wrong()


def test_the_dialogue_speaks_of_flags(samples, tmp_path, monkeypatch):
    def refuse(self):
        raise typeind.UsageError("use `min_entries`")

    monkeypatch.setattr(typeind.Exploration, "accept", refuse)
    line = ["explore", str(samples / "abcde.cxt"), "--answers", str(tmp_path / "a.json")]
    assert (
        "Not taken: use --min-entries" in CliRunner().invoke(command, line, input="y\nq\n").output
    )
