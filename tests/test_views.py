"""Scales, neighbourhoods and joint lattices."""

from functools import partial

import pytest
from hypothesis import given
from hypothesis import strategies as st

import typeind
from typeind.fca.context import Context
from typeind.fca.joints import Gap, join_attributes
from typeind.fca.scales import overview
from typeind.fca.sets import members

THESAURUS = Context(
    ("over", "above", "done", "north", "cat"),
    ("higher", "ended", "upward", "animal"),
    (0b0011, 0b0101, 0b0010, 0b0100, 0b1000),
)


def viewed(source, **choices):
    return typeind.viewed(source, typeind.View(**choices))


def extents(context):
    return {
        name: " ".join(context.objects[word] for word in members(column))
        for name, column in zip(context.attributes, context.columns, strict=True)
    }


@pytest.fixture
def nouns(samples):
    return samples / "eight-nouns.csv"


@pytest.fixture
def write(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def houses(samples):
    return partial(viewed, samples / "houses-english.cxt", join=samples / "houses-german.cxt")


def test_a_nominal_scale_keeps_one_feature(nouns):
    assert extents(viewed(nouns, scale="Gender").context) == {
        "GENDER:masc": "Herr Name Staat Onkel",
        "GENDER:neut": "Hemd Bett Ufer",
        "GENDER:fem": "Farbe",
    }


def test_a_scale_takes_the_paths_below_and_no_longer_names(write):
    lexicon = write("a := [ H [ N sg, P #1 ], HX y, S #1 ].", "words.avm")
    assert sorted(viewed(lexicon, scale="h").context.attributes) == ["H.N:sg", "S=H.P"]


def test_an_attribute_in_two_scales_counts_once(nouns):
    result = viewed(nouns, scale=["gender", "gender:fem"], nest="gender,sing dat")
    assert (len(result.context.attributes), result.inner) == (5, 2)


def test_an_ordinal_scale_orders_numbers_by_size(write):
    lexicon = write("word,n\na,10\nb,2\nc,\n")
    assert extents(viewed(lexicon, scale="n=ordinal").context) == {"N:≥2": "a b", "N:≥10": "a"}


def test_an_ordinal_scale_reads_numbers_as_prediction_does(write):
    lexicon = write("word;n\na;0,5\nb;0,25\n")
    found = extents(viewed(lexicon, scale="n=ordinal").context)
    assert found == {"N:≥0,25": "a b", "N:≥0,5": "a"}


def test_an_ordinal_scale_takes_a_list(nouns):
    found = extents(viewed(nouns, scale="gender=ordinal:masc, neut,FEM").context)
    assert found["GENDER:≥neut"] == "Hemd Farbe Bett Ufer"


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("scale.csv", ",common\nmasc,x\nfem,X\nneut,\n"),
        ("scale.csv", "Genders;\n\ngender;common\nmasc;1\nfem;1\nneut;0\n"),
        ("scale.cxt", "B\n\n3\n1\n\nmasc\nfem\nneut\ncommon\nX\nX\n.\n"),
    ],
)
def test_a_scale_from_a_file(nouns, write, name, text):
    context = viewed(nouns, scale=f"gender={write(text, name)}").context
    assert extents(context) == {"GENDER:common": "Herr Name Staat Farbe Onkel"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (",common\nmasc,x\nfem,x\n", "leaves out 'neut'"),
        (",common\nmasc,x\nfem,maybe\n", r"3:5: a cell of a scale holds 'x' or nothing"),
        (",common\nmasc,x\nmasc,\n", "3:1: 'masc' has a row already"),
        (",common\n,x\nfem,x\n", "2:1: this row has no value"),
        (",common\nmasc,x,x\n", "this column has no attribute"),
        ("", "a scale has a header"),
    ],
)
def test_bad_scale_files(nouns, write, text, message):
    with pytest.raises(typeind.InputError, match=message):
        viewed(nouns, scale=f"gender={write(text)}")


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"scale": "gendr"}, "did you mean 'GENDER'"),
        ({"scale": ""}, "is no attribute"),
        ({"scale": "gender=ordinal"}, "are not numbers"),
        ({"scale": "gender=ordinal:masc,fem"}, "leaves out 'neut'"),
        ({"scale": "gender=ordinal:masc,masc"}, "each value once"),
        ({"near": "Heer"}, "did you mean 'Herr'"),
        ({"nest": "gender"}, "`nest` goes with `scale`"),
        ({"wide": True}, "`wide` goes with `near`"),
        ({"via": "x.csv"}, "`via` goes with `join`"),
        ({"join": THESAURUS}, "no attribute in common"),
    ],
)
def test_wrong_views(nouns, choices, message):
    with pytest.raises(typeind.UsageError, match=message):
        viewed(nouns, **choices)


def test_both_widths_of_a_neighbourhood():
    narrow = {"higher": "over above", "ended": "over done"}
    assert extents(viewed(THESAURUS, near="over").context) == narrow
    assert extents(viewed(THESAURUS, near="over", wide=True).context) == narrow | {
        "upward": "above"
    }


def test_a_word_without_attributes_is_its_own_neighbourhood():
    context = viewed(Context(("a", "b"), ("x",), (0, 1)), near="a").context
    assert (context.objects, context.attributes) == (("a",), ())


def test_gaps_come_with_the_nearest_words(houses, samples):
    gaps = houses(via=samples / "houses-attributes.csv").gaps
    flats = ("residential / Wohnen", "large / groß")
    assert gaps == (
        Gap("B", ("block of flats",), flats, broader=("Wohnhaus", "Hochhaus")),
        Gap("A", ("Wohnhaus",), flats[:1], ("building",), ("house", "block of flats")),
        Gap("A", ("Hochhaus",), flats[1:], ("building",), ("block of flats",)),
    )


def test_columns_are_told_by_what_they_name(houses, write):
    table = write("note,German,English\nsize,klein,small\nto do,,\n,,large\n")
    assert houses(via=table).context.attributes == ("small / klein", "large")


def test_a_table_of_translations(houses, write):
    result = houses(via=write("building\tGebäude\nfactory\tFabrik\nhouse\tWohnhaus\n"))
    assert extents(result.context)["Wohnen"] == "house / Wohnhaus Einfamilienhaus"
    assert [gap.words[0] for gap in result.gaps if gap.missing_in == "B"] == [
        "block of flats",
        "office",
    ]


def test_attributes_correspond_by_name_without_a_table(write):
    result = viewed(write("w,num\nwe,pl\n", "a.csv"), join=write("w,num\nwe,pl\nI,sg\n"))
    assert extents(result.context) == {"NUM:pl": "we we (B)"}
    assert [gap.words for gap in result.gaps] == [("I",)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("small,klein\nlarge,grosz\n", "2:7: 'grosz' is no attribute of the second lexicon"),
        ("small,klein\ngroß,large\n", "2:1: 'groß' is no attribute of the first lexicon"),
        ("small\nlarge\n", "has two columns"),
        ("a,b\n", "names no attribute and no word"),
    ],
)
def test_bad_correspondences(houses, write, text, message):
    with pytest.raises(typeind.InputError, match=message):
        houses(via=write(text))


@given(*[st.lists(st.integers(0, 15), max_size=6, unique=True)] * 2)
def test_gaps_are_the_rows_of_one_side_only(rows_a, rows_b):
    a = Context(tuple(f"a{row}" for row in rows_a), tuple("wxyz"), tuple(rows_a))
    b = Context(tuple(f"b{row}" for row in rows_b), tuple("wxyz"), tuple(rows_b))
    gaps = join_attributes(a, b, [(bit, bit) for bit in range(4)]).gaps
    assert {int(gap.words[0][1:]) for gap in gaps} == set(rows_a) ^ set(rows_b)
    for gap in gaps:
        row = int(gap.words[0][1:])
        above = [r for r in (rows_a if gap.missing_in == "A" else rows_b) if r & row == r]
        nearest = {r for r in above if not any(r != s and r & s == r for s in above)}
        assert {int(word[1:]) for word in gap.broader} == nearest


def test_bodies_of_water(corpus, write):
    english, german = (corpus / f"contexts/bodiesofwater_{name}.cxt" for name in ("en", "de"))
    table = write("running,fliessend\nstagnant,stehend\nnatural,natuerlich\nmaritime,\n")
    (gap,) = viewed(english, join=german, via=table).gaps
    assert (gap.words, gap.broader) == (("lagoon", "sea"), ("See", "Tuempel"))


def test_an_overview_passes_over_what_nearly_all_have():
    rows = (0b000, *[0b011] * 12, *[0b101] * 7)
    context = Context(tuple(map(str, range(20))), ("word", "noun", "verb"), rows)
    assert overview(context, lambda part: len(part.attributes) <= 2).attributes == ("noun", "verb")
