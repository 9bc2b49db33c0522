"""What users stored with the first release still opens, and means the same."""

import json
import shutil

import pytest

import typeind


@pytest.fixture
def stored(corpus):
    return corpus / "stored"


@pytest.fixture
def garden(samples):
    return samples.parent / "grammars/garden"


def test_every_stored_file_has_a_test(stored):
    assert sorted(path.name for path in stored.iterdir()) == [
        *("answers.json", "entries.csv", "mapping.toml", "model.json", "names.toml"),
        *("paradigms", "paradigms.json"),
    ]


def test_the_names_file(stored, samples):
    result = typeind.induce(samples / "eight-nouns.csv", names=stored / "names.toml")
    grammar = result.grammar
    classes = {type_: {e.id for e in grammar.entries_below(type_)} for type_ in grammar.types}

    def having(text):
        nouns = typeind.read_lexicon(samples / "eight-nouns.csv")
        return {entry.id for entry in nouns.filter(typeind.parse_avm(text))}

    assert classes["weak-noun-lex"] == {"Herr", "Name"}
    assert having("[ GENDER masc ]") in classes.values()
    assert having(r"[ PLUR\ NOM *_n ]") not in [set(), *classes.values()]


def test_the_model(stored, garden):
    result = typeind.induce(garden, model=stored / "model.json")
    reasons = [reason for type_ in result.types for reason in result.explain(type_.name).reasons]
    assert any("the model gives it a probability" in reason for reason in reasons)


def test_the_mapping(stored, samples, garden):
    words = samples / "garden-words.csv"
    result = typeind.induce_onto(words, garden, mapping=stored / "mapping.toml")
    assert len(result.entries) + len(result.duplicates) == len(typeind.read_lexicon(words))
    assert "ANIMACY" in [new.feature for new in result.features]


def test_the_answers(stored, samples, tmp_path):
    copy = shutil.copyfile(stored / "answers.json", tmp_path / "answers.json")
    rule, example = typeind.explore(samples / "abcde.cxt", answers=copy).answers
    assert (str(rule), example.id, example.facts) == ("c -> a", "x8", ("a", "d"))


def test_the_entry_sheet(stored, garden, tmp_path):
    copy = shutil.copytree(garden, tmp_path / "garden")
    typeind.convert(stored / "entries.csv", copy / "lexicon.tdl", grammar=garden, force=True)
    assert typeind.read_lexicon(copy).entries == typeind.read_lexicon(garden).entries


def test_the_induced_folder(stored):
    assert typeind.check(stored / "paradigms").errors == ()
    forms = json.loads(json.dumps(typeind.word_forms(stored / "paradigms")))
    assert forms == json.loads((stored / "paradigms.json").read_text(encoding="utf-8"))


def test_the_induced_folder_can_be_induced_again(stored, samples, tmp_path):
    copy = tmp_path / "paradigms"
    copy.mkdir()
    for file in (stored / "paradigms").iterdir():
        shutil.copyfile(file, copy / file.name)
    result = typeind.induce(samples / "eight-nouns.csv", copy)
    assert (copy / "lexicon.tdl").read_text(encoding="utf-8") == result.files["lexicon.tdl"]


def test_classes_that_survive_keep_the_names_of_the_first_release(stored, samples, tmp_path):
    shutil.copytree(stored / "paradigms", tmp_path / "copy", copy_function=shutil.copyfile)
    (tmp_path / "copy").chmod(0o755)
    result = typeind.induce(samples / "german-forms.csv", tmp_path / "copy")
    assert "Tag := masc-plur-nom-e-lex" in result.files["lexicon.tdl"]
    assert "masc-plur-nom-e-lex" in result.changes.kept
