"""`add` and `induce_onto` with sentences."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli.terminal import command_named

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"


@pytest.fixture(scope="module")
def garden():
    return typeind.load_grammar(GARDEN)


def types(result):
    return {entry.word: entry.type for entry in result.entries}


def test_the_forms_of_one_stem_are_one_word(garden):
    result = typeind.add(None, garden, sentences=["the wug sleeps", "those wugs sleep"])
    assert types(result) == {"wug": "count-noun-lex"}
    assert [change.verdict for change in result.sentences.changes] == ["gain", "gain"]
    assert "; GUESS count-noun-lex: parses 2 of 2 sentences" in result.tdl


def test_a_starred_sentence_rules_the_commoner_type_out(garden):
    assert types(typeind.add(None, garden, sentences=["thon sleeps"])) == {"thon": "name-lex"}
    (entry,) = typeind.add(None, garden, sentences=["thon sleeps", "*ada watches thon"]).entries
    assert entry.type == "pronoun-lex"
    assert "CASE nom" in entry.tdl
    assert "1 of 1 starred" in entry.rivals[0].evidence


def test_two_unknown_words_in_one_sentence_are_both_learned(garden):
    result = typeind.add(None, garden, sentences=["every wug zibs"])
    assert types(result) == {"wug": "count-noun-lex", "zib": "intransitive-lex"}
    assert result.sentences.parsed_after == 1


def test_without_evidence_nothing_is_written(garden):
    result = typeind.add(None, garden, sentences=["*ada qux", "the the zib the", "xa xb xc xd"])
    assert not result.entries
    assert [misfit.word for misfit in result.misfits] == ["zib", "xa", "xb", "xc", "xd"]
    assert "too many" in result.misfits[1].clashes[0]


def test_capitals_stay_unless_they_only_begin_a_sentence(garden):
    result = typeind.add(None, garden, sentences=["Wugs sleep", "ada watches Zoe"])
    assert {entry.word.rstrip("s") for entry in result.entries} == {"wug", "Zoe"}


def test_sentences_decide_for_words_without_a_type(garden):
    words = [{"word": "glorp"}, {"word": "sea gull"}, {"word": "wug", "like": "rose"}]
    sentences = ["ada glorps every wug", "those sea gulls sleep", "ada zibs"]
    result = typeind.add(words, garden, sentences=sentences)
    assert types(result) == {
        "glorp": "transitive-lex",
        "sea gull": "count-noun-lex",
        "wug": "count-noun-lex",
    }
    assert types(typeind.add(words, garden))["glorp"] != "transitive-lex"
    assert result.sentences.parsed_after == 2


def test_a_word_that_makes_a_starred_sentence_parse_is_a_loss(garden):
    result = typeind.add("her, like: she", garden, sentences=["*her sleeps", "she sleeps"])
    assert list(map(str, result.sentences.changes)) == ["*her sleeps: 0 → 1 parse (loss)"]


@pytest.mark.parametrize("word", ["snail", "prune", "green", "must", "them", "honey"])
def test_a_word_that_is_taken_out_gets_its_type_back(garden, word):
    kept = {id_: own for id_, own in garden.written.entries.items() if id_ != word}
    rest = typeind.Grammar(replace(garden.written, entries=kept))
    (entry,) = typeind.add(None, rest, sentences=GARDEN / "sentences.txt").entries
    assert entry.word == word
    proposed = [own.type for own in (entry, *entry.rivals)]
    assert garden.written.entries[word].parents[0] in proposed[:3]


def test_there_must_be_something_to_add(garden):
    with pytest.raises(typeind.UsageError, match="nothing to add"):
        typeind.add(None, garden)


def test_the_commands_report_the_sentences(tmp_path):
    suite, words = tmp_path / "suite.txt", tmp_path / "words.csv"
    suite.write_text("every wug sleeps\n")
    words.write_text("word,pos\nwug,count noun\n")

    def run(name, *given):
        given = [*given, "--sentences", suite]
        return CliRunner().invoke(command_named(name), list(map(str, given)))

    shown = run("add", "--to", GARDEN, "-o", tmp_path / "new.tdl").stdout
    assert "every wug sleeps: 0 → 1 parse (gain)" in shown
    data = json.loads(run("induce", words, "--onto", GARDEN, "-o", tmp_path / "o", "--json").stdout)
    assert data["sentences"]["changes"][0]["verdict"] == "gain"
    assert isinstance(run("add", "--to", GARDEN, "-o", suite).exception, typeind.OutputError)
    assert "goes with --onto" in run("induce", words, "-o", tmp_path / "p").stderr
