"""Sources that are no files: dicts, DataFrames, and what was loaded before."""

import pickle
import shutil
from pathlib import Path

import pandas as pd
import pytest

import typeind
from typeind import InputError, OutputError, UsageError, convert, read_lexicon

GARDEN = Path(__file__).parent.parent / "grammars/garden"
ROWS = [
    {"word": "dog", "agr.num": "sg", "agr": {"per": 3.0}, "spr": ["det"], "x": float("nan")},
    {"word": "dogs", "agr.num": "pl", "spr": (), "x": None},
]


@pytest.fixture(scope="module")
def garden():
    return typeind.load_grammar(GARDEN)


@pytest.mark.parametrize("source", [ROWS, iter(ROWS)], ids=["list", "iterator"])
def test_dicts(source):
    assert [entry.structure for entry in read_lexicon(source)] == [
        typeind.parse_avm('[ STEM < "dog" >, AGR [ NUM sg, PER 3 ], SPR < det > ]'),
        typeind.parse_avm('[ STEM < "dogs" >, AGR.NUM pl, SPR < > ]'),
    ]


def test_dicts_obey_the_options():
    dog = read_lexicon(ROWS, id_column="agr.num", ignore=["spr"], strings="word")["sg"]
    assert "SPR" not in dog.structure and "dog" in dog.strings
    assert read_lexicon({"dog": {"cat": "n"}})["dog"].structure["CAT"] == "n"
    assert typeind.induce(ROWS).after.entries == 2


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ([ROWS[0], {"word": "a", "f": {1}}], "<dicts>:2: expected a text"),
        ([ROWS[0], "dog"], "<dicts>:2: expected an object"),
        ([{"word": "a", "f.g": "x", "f": {"g": "y"}}], "F.G is both"),
        ({}, "no entries"),
        (3, "but got int"),
        (pd.DataFrame({"w": ["a"], "f": [["x"]]}), "<DataFrame>:2:2: a cell holds several"),
        (pd.DataFrame(), "the table is empty"),
    ],
)
def test_bad_sources(source, cause):
    with pytest.raises((InputError, UsageError), match=cause):
        read_lexicon(source)


@pytest.mark.parametrize("name", ["eight-nouns.csv", "german-forms.csv"])
@pytest.mark.parametrize("index", [None, 0])
def test_a_frame_is_read_as_its_file_is(samples, name, index):
    frame = pd.read_csv(samples / name, index_col=index)
    for options in ({}, {"ignore": ["gender"]}, {"format": "csv"}):
        expected = read_lexicon(samples / name, **options)
        assert read_lexicon(frame, **options).entries == expected.entries


def test_gaps_numbers_and_levels_of_headers():
    frame = pd.DataFrame({("w", ""): ["a", "b"], ("agr", "per"): [3, None], ("f", ""): [pd.NA, 1]})
    expected = [{"w": "a", "agr.per": "3"}, {"w": "b", "f": "1"}]
    assert read_lexicon(frame).entries == read_lexicon(expected).entries


@pytest.mark.parametrize(
    "options", [{"ignore": ["gender"]}, {"strings": ["gender"]}, {"atoms": ["stem"]}]
)
def test_a_loaded_lexicon_obeys_options_as_an_avm_file_does(samples, tmp_path, options):
    lexicon = read_lexicon(samples / "eight-nouns.csv")
    convert(lexicon, tmp_path / "x.avm")
    changed = read_lexicon(lexicon, **options).entries
    assert lexicon.entries != changed == read_lexicon(tmp_path / "x.avm", **options).entries
    assert typeind.induce(lexicon, **options).after.entries == 8


@pytest.mark.parametrize(
    "options",
    [{"encoding": "cp1252"}, {"sheet": "1"}, {"format": "avm"}, {"settings": {"null": "nil"}}],
)
def test_options_about_files_are_refused(garden, options):
    for source in (ROWS, pd.DataFrame(ROWS), read_lexicon(ROWS), garden, garden.lexicon):
        with pytest.raises(UsageError, match=f"`{next(iter(options))}`"):
            read_lexicon(source, **options)


def test_options_that_cannot_be_obeyed(samples, garden):
    for source, options in [
        (garden, {"ignore": ["HEAD"]}),
        (garden.lexicon, {"strings": ["HEAD"]}),
        (read_lexicon(ROWS), {"id_column": "spr"}),
        (read_lexicon(ROWS), {"strings": ["agr"]}),
        (samples / "eight-nouns.csv", {"settings": {"null": "nil"}}),
    ]:
        with pytest.raises(UsageError, match=f"`{next(iter(options))}`"):
            read_lexicon(source, **options)


@pytest.mark.parametrize(
    "options",
    [
        *({"to": to} for to in ("avm", "csv", "json", "jsonl", "cxt")),
        {"to": "csv", "compact": True},
    ],
)
def test_a_typed_lexicon_converts_as_its_grammar_does(garden, options):
    assert convert(garden.lexicon, **options) == convert(garden, **options)
    part = convert(garden.lexicon[:2], **options)
    assert part.entries == 2 and garden.lexicon[-1].id.encode() not in part.content.split(b",")
    assert len(part.content) < len(convert(garden, **options).content) / 4
    assert pickle.loads(pickle.dumps(part)) == part


def test_the_files_of_a_typed_lexicon_are_inputs(tmp_path):
    shutil.copytree(GARDEN, tmp_path / "g")
    lexicon = typeind.load_grammar(tmp_path / "g").lexicon
    with pytest.raises(OutputError, match="is an input"):
        convert(lexicon[:2], tmp_path / "g/lexicon.tdl", to="avm")


def test_word_forms_of_loaded_objects(samples, tmp_path):
    induction = typeind.induce(samples / "german-forms.csv", tmp_path)
    grammar, expected = typeind.load_grammar(tmp_path), typeind.word_forms(tmp_path)
    assert typeind.word_forms(induction) == typeind.word_forms(grammar) == expected
    assert typeind.word_forms(grammar.lexicon[:2]) == expected[:2]
    assert pickle.loads(pickle.dumps(expected)) == expected
    with pytest.raises(UsageError, match="give the result of `induce`"):
        typeind.word_forms(induction.grammar)
