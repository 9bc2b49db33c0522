"""The signature, the names and the verification of induced grammars."""

from random import Random

import pytest

import typeind
from typeind.errors import Source
from typeind.induction.inducer import Inducer
from typeind.induction.verification import verify
from typeind.tdl.avm_reader import read_avms


def lexicon(text):
    return read_avms(Source("words.avm", text))


def induce(text, **options):
    return typeind.induce(lexicon(text), **options)


def values(induction):
    return {row.feature: (row.type, row.value) for row in induction.appropriateness}


def parents(induction):
    return {type_.name: type_.parents for type_ in induction.types}


def test_what_all_entries_share_stands_on_the_top_type():
    result = induce("a := [ NUM sing ]. b := [ NUM sing ].")
    assert values(result)["NUM"] == ("lex-item", "sing")
    assert [type_.name for type_ in result.types if type_.kind == "lexical"] == ["lex-item"]
    assert parents(result)["sing"] == ("num",)


def test_features_with_the_same_atoms_share_a_sort_but_one_atom_merges_none():
    result = induce(
        "a := [ AUX +, INV -, G m, C nom ]. b := [ AUX -, G none, C none ]. c := [ C acc ]."
    )
    assert values(result)["AUX"][1] == values(result)["INV"][1] == "bool"
    assert set(parents(result)["none"]) == {"g", "c"}


def test_coreferent_features_share_a_sort():
    result = induce("a := [ LBL #1, LTOP #1 ].")
    assert values(result)["LBL"][1] == values(result)["LTOP"][1] != "*top*"


def test_a_label_introduces_what_only_it_has():
    result = induce("a := [ HEAD noun & [ AGR x, CASE y ] ]. b := [ HEAD det & [ AGR x ] ].")
    assert [values(result)[feature][0] for feature in ("AGR", "CASE")] == ["head", "noun"]


def test_a_sort_that_contains_itself_is_widened_short_of_the_top():
    assert values(induce("a := [ X [ V 1, NEXT [ V 2 ] ] ]."))["NEXT"][1].endswith("-min")


def test_a_feature_of_one_class_is_introduced_there():
    nouns = "".join(f"n{n} := [ POS noun, COUNT yes, GENDER g{n % 3} ]." for n in range(3))
    result = induce(nouns + "v1 := [ POS verb ]. v2 := [ POS verb ].")
    assert values(result)["GENDER"] == ("noun-lex", "gender")


def test_a_class_is_kept_for_the_sake_of_its_feature():
    result = induce("a := [ POS verb, FRAME x ]. b := [ POS verb, FRAME y ]. c := [ POS adverb ].")
    assert values(result)["FRAME"] == ("verb-lex", "frame")


def test_what_recurs_at_several_places_gets_a_value_type():
    np = "[ CAT np, CASE acc, BAR 2, WH - ]"
    result = induce("".join(f"w{n} := [ F{n} {np} ]." for n in range(4)))
    (name,) = (type_.name for type_ in result.types if type_.kind == "value")
    assert result.files["lexicon.tdl"].count(name) == 4
    assert "acc" not in result.files["lexicon.tdl"].replace(name, "")


def test_names_say_what_sets_a_type_apart(samples):
    assert {"sing-third-agr", "plur-third-agr", "np-lex", "vp-lex"} <= set(
        parents(typeind.induce(samples / "uther.avm", method="aoc"))
    )
    assert {"masc-lex", "gen-s-lex", "plur-n-lex", "gen-ns-masc-plur-n-lex"} <= set(
        parents(typeind.induce(samples / "eight-nouns.csv", method="aoc"))
    )


def test_of_two_spellings_the_commoner_keeps_its_name():
    result = induce("a := [ POS Noun ]. b := [ POS noun ]. c := [ POS noun ].")
    assert result.files["names.tsv"].splitlines()[1:] == ["value\tNoun_2\tNoun"]


def test_noise_gives_no_more_glbs_than_types():
    chance = Random(1)
    rows = (", ".join(f"F{f} {chance.choice('abc')}{f}" for f in range(10)) for _ in range(600))
    size = induce("".join(f"w{n} := [ {row} ]." for n, row in enumerate(rows))).after
    assert size.glbs <= size.types


@pytest.mark.parametrize(
    ("method", "lexical"),
    [("horn", 19), ("inheritance", 21), ("inheritance-exclusion", 21), ("observational", 8)],
)
def test_each_possible_element_of_a_theory_is_a_type(samples, method, lexical):
    """The top, which declares the features, is not counted."""
    result = typeind.induce(samples / "eight-nouns.csv", method=method)
    assert sum(type_.kind == "lexical" for type_ in result.types) == lexical


def test_a_tree_splits_in_the_given_order(samples):
    result = typeind.induce(samples / "eight-nouns.csv", order="gender")
    above = parents(result)
    assert {name for name in above if above[name] == ("lex-item",)} == {
        "masc-lex",
        "neut-lex",
        "fem-lex",
    }
    assert all(len(own) == 1 for own in above.values())


@pytest.mark.parametrize("method", ["compact", "maxent", "aoc", "lattice", "tree", "inheritance"])
def test_no_class_is_smaller_than_min_entries(samples, method):
    result = typeind.induce(samples / "english.avm", method=method, min_entries=10)
    assert min(type_.entries for type_ in result.types if type_.kind == "lexical") >= 10


def test_auto_takes_the_theory_that_fits(samples):
    methods = [typeind.induce(samples / "eight-nouns.csv", max_types=n).method for n in (30, 16, 8)]
    assert methods == ["horn", "aoc", "observational"]


def test_a_long_list_is_kept_and_a_longer_one_refused():
    assert induce(f"a := [ L < {', '.join(['x'] * 1200)} > ].").before.statements == 1201
    with pytest.raises(typeind.LimitError, match="2,000 steps"):
        induce(f"a := [ L < {', '.join(['x'] * 2100)} > ].")


def test_types_that_nest_too_deeply_are_refused():
    with pytest.raises(typeind.LimitError, match="nest more than 100"):
        induce("a := " + "[ A x, B " * 101 + "x" + " ]" * 101)
    with pytest.raises(typeind.LimitError, match="in each other"):
        induce("".join(f"w{n} := [ T{n}.F{n}.F{n + 1} [ ] ]." for n in range(900)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("N sg", "N pl"),
        ('"one"', '"two"'),
        ("#x", "[ ]"),
        ("N pl", "N pl, M sg"),
        ("N pl", "N pl, X #1, Y #1"),
        ("N pl", "N nothing"),
        ("b :=", "c :="),
    ],
)
def test_verification_catches_any_change(old, new):
    words = lexicon('a := [ S "one", N sg, M pl, X #1, Y #1 ]. b := [ N pl ].')
    files = dict(typeind.induce(words).files)
    verify(files, words, Inducer(words, None).signature)
    assert old in files["lexicon.tdl"]
    files["lexicon.tdl"] = files["lexicon.tdl"].replace(old, new)
    with pytest.raises(typeind.VerificationError):
        verify(files, words, Inducer(words, None).signature)
