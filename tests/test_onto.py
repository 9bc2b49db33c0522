"""Inducing types for a sheet of words onto an existing grammar."""

import csv
import json
import pickle
import shutil
from itertools import product
from pathlib import Path

import pytest
from tdl_support import entry_view

import typeind
from typeind.cli.onto import run_onto
from typeind.errors import InputError, OutputError
from typeind.extension.onto.extending import induce_onto

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
SHEET = "word,pos,size\nant,noun,s\nfly,noun,s\nelk,noun,l\nyak,noun,l\nhum,verb,\n"
MAPPING = """version = 1
[types]
"*" = "count-noun-lex"
"pos=verb" = "intransitive-lex"
[paths]
size = "CAT.HEAD.SIZE"
"""


@pytest.fixture
def onto(tmp_path):
    def onto(sheet=SHEET, mapping=None, grammar=GARDEN):
        (tmp_path / "sheet.csv").write_text(sheet)
        if mapping:
            (tmp_path / "my.toml").write_text(mapping)
        file = mapping and tmp_path / "my.toml"
        return induce_onto(tmp_path / "sheet.csv", grammar, tmp_path / "out", mapping=file)

    return onto


def installed(result, tmp_path, grammar=GARDEN, types="types.tdl"):
    """The entries of a copy of the grammar that has the new files' text, loaded afresh."""
    copy = shutil.copytree(grammar, tmp_path / "copy", copy_function=shutil.copyfile)
    for new, old in (("new-types.tdl", types), ("new-lexicon.tdl", "lexicon.tdl")):
        with (copy / old).open("a", encoding="utf-8") as file:
            file.write("\n" + result.files[new])
    return {e.id: entry_view(e) for e in typeind.load_grammar(copy).lexicon.entries}


def test_the_sample_goes_onto_the_garden_with_a_drafted_mapping(samples, tmp_path):
    sheet = samples / "garden-words.csv"
    result = induce_onto(sheet, GARDEN, tmp_path / "out")
    entries = installed(result, tmp_path)
    assert entries["wasp"][""] == "animate-count-noun-lex"
    assert entries["mulch"]["CAT.HEAD.ANIMACY"] == "inanimate"
    assert (entries["lift"][""], entries["hum"][""]) == ("transitive-lex", "intransitive-lex")
    assert entries["under_p"]["CAT.HEAD.PFORM"] == "under"
    again = induce_onto(sheet, GARDEN, mapping=tmp_path / "out" / "mapping.toml")
    assert [entry.tdl for entry in again.entries] == [entry.tdl for entry in result.entries]
    assert again.types == result.types
    assert all(entry.is_type_guessed for entry in result.entries)
    assert not any(entry.is_type_guessed for entry in again.entries)
    assert not again.guesses


def test_values_are_renamed_and_one_word_is_no_class(onto, tmp_path):
    result = onto(SHEET + "cat,noun,m\n", MAPPING + '[values.size]\ns = "small"\n')
    assert [(new.feature, new.type, new.value) for new in result.features] == [
        ("SIZE", "noun", "size")
    ]
    assert {type_.name for type_ in result.types} <= {
        "small-count-noun-lex",
        "size-l-count-noun-lex",
        "l-count-noun-lex",
    }
    entries = installed(result, tmp_path)
    assert [entries[word]["CAT.HEAD.SIZE"] for word in ("ant", "elk", "cat")] == ["small", "l", "m"]
    assert entries["cat"][""] == "count-noun-lex"
    assert "mapping.toml" not in result.files


def test_crossing_columns_lose_nothing(onto, tmp_path):
    rows = list(product(["s", "l"], ["red", "noun", "Red"], ["yes", "no"], "abcdef"))
    sheet = "word,pos,size,look,tame\n" + "".join(
        f"w{n},noun,{','.join(r[:3])}\n" for n, r in enumerate(rows)
    )
    result = onto(sheet, MAPPING + 'look = "CAT.HEAD.OUTSIDE.LOOK"\ntame = "TAME"\n')
    entries, names = installed(result, tmp_path), {"noun": "noun-look", "Red": "red-look"}
    for n, (size, look, tame, _) in enumerate(rows):
        found = [entries[f"w{n}"][p] for p in ("CAT.HEAD.SIZE", "CAT.HEAD.OUTSIDE.LOOK", "TAME")]
        assert found == [size, names.get(look, look), tame]
    assert {new.feature: new.value for new in result.features}["TAME"] == "bool"
    assert result.types


def test_new_features_take_lists_and_share_their_values(onto, tmp_path):
    sheet = "word,pos,size,sg,pl\nant,noun,<acc>,a,i\nelk,noun,< >,i,a\nyak,noun,<nom>,a,u\n"
    result = onto(sheet, MAPPING + 'sg = "SG"\npl = "PL"\n')
    assert {new.feature: new.value for new in result.features}["SIZE"] == "list"
    assert [value.parent for value in result.values] == ["*top*", *["sg-value"] * 3]
    assert installed(result, tmp_path)["ant"]["CAT.HEAD.SIZE.FIRST"] == "acc"


def test_a_known_word_is_not_added_again(onto):
    result = onto(SHEET + "bee,noun,\n", MAPPING)
    assert [found.id for found in result.duplicates] == ["bee"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("version = 1", "version = 2", "my.toml:1:1: a mapping must say 'version = 1'"),
        ("[paths]", "[paths", "my.toml:5:7: the mapping is not TOML"),
        ("count-noun", "cont-noun", "my.toml:3:8: .*did you mean 'count-noun-lex'"),
        ('size = "CAT.HEAD.SIZE"', "", "my.toml:5:1: nothing is said of the column 'size'"),
        ('"*"', '"pos=adj"', "no line of .types. fits 'ant'"),
        ("CAT.HEAD.SIZE", "CAT.HED.CASE", "my.toml:6:9: CASE belongs to 'noun'"),
        ("CAT.HEAD.SIZE", "CAT.HEAD.AUX", "'count-noun-lex' cannot have the path CAT.HEAD.AUX"),
        ("CAT.HEAD.SIZE", "INFLECTED", r"sheet.csv:3:1: 'fly' does not fit 'count-noun-lex'"),
        ('"*" =', '"size=s" = "name-lex"\n"pos=noun" =', "both fit 'ant'"),
    ],
)
def test_a_bad_mapping_is_placed_and_nothing_is_written(onto, tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        onto(SHEET, MAPPING.replace(old, new))
    assert not (tmp_path / "out").exists()


def test_a_draft_that_needs_help_is_written_alone_and_edits_are_kept(onto, tmp_path):
    with pytest.raises(InputError, match="name one of the grammar's lexical types for 'zap'"):
        onto("word,pos\nzap,ideo\n")
    (draft,) = (tmp_path / "out").glob("[a-z]*")
    draft.write_text(draft.read_text().replace('= ""', '= "adj-lex"'))
    with pytest.raises(OutputError, match="edited"):
        onto("word,pos\nzap,ideo\n")
    result = induce_onto(tmp_path / "sheet.csv", GARDEN, draft.parent, mapping=draft)
    assert result.entries[-1].type == "adj-lex"


def test_the_report(samples, tmp_path, capsys):
    sheet = [str(samples / "garden-words.csv")]
    run_onto(sheet, str(GARDEN), str(tmp_path), as_json=False)
    assert "New features: ANIMACY on noun" in capsys.readouterr().out
    run_onto(sheet, str(GARDEN), str(tmp_path), as_json=True)
    assert len(json.loads(capsys.readouterr().out)["entries"]) == 20


def test_fifty_words_go_onto_abui(corpus, onto, tmp_path):
    nouns = [f"no{n},noun,,{('masc', 'fem')[n % 2]},thing{n}" for n in range(30)]
    verbs = [f"ve{n},verb,{('transitive', 'intransitive')[n % 2]},,do{n}" for n in range(20)]
    abui = corpus / "grammars" / "abui"
    result = onto("\n".join(["word,pos,valence,gender,gloss", *nouns, *verbs]), grammar=abui)
    assert 'gender = "SYNSEM.LOCAL.CONT.HOOK.INDEX.PNG.GEND"' in result.files["mapping.toml"]
    entries = installed(result, tmp_path, abui, "abui.tdl")
    assert [entries[word][""] for word in ("no1", "ve0", "ve1")] == [
        "fem-alienable-noun-lex",
        "trans-verb-lex",
        "intr-verb-lex",
    ]
    assert '"_thing1_n_rel"' in entries["no1"].values()


def test_loaded_objects_extend_as_their_files_do(samples):
    sheet = samples / "garden-words.csv"
    result = induce_onto(sheet, GARDEN)
    assert induce_onto(typeind.read_lexicon(sheet), typeind.load_grammar(GARDEN)) == result
    assert induce_onto(sheet, typeind.read_lexicon(GARDEN)) == result
    assert pickle.loads(pickle.dumps(result)) == result
    with pytest.raises(typeind.UsageError, match="name of a file"):
        induce_onto(sheet, GARDEN, mapping={"version": 1})


def test_an_induction_extends_as_its_folder_does(samples, tmp_path):
    induction = typeind.induce(samples / "eight-nouns.csv", tmp_path / "out")
    (tmp_path / "new.csv").write_text("word,size\nWal,big\nElch,big\nFloh,small\n")
    result = induce_onto(tmp_path / "new.csv", induction)
    assert len(result.entries) == 3
    assert result == induce_onto(tmp_path / "new.csv", tmp_path / "out")


def test_words_may_be_dicts_or_a_data_frame(onto):
    rows, wanted = list(csv.DictReader(SHEET.splitlines())), onto().files
    assert induce_onto(rows, GARDEN).files == wanted
    assert induce_onto(pytest.importorskip("pandas").DataFrame(rows), GARDEN).files == wanted
