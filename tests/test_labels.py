"""Choosing a type by a dictionary's label, for `add` and for a drafted mapping."""

import tomllib

import click
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import typeind
from typeind.cli.onto import run_onto
from typeind.core import toml_key, toml_string

TYPES = """
string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ].
gend := *top*. masc := gend. fem := gend. pform := *top*. by := pform.
pos := *top*. noun := pos & [ GEND gend ]. verb := pos. prep := pos. adv := pos.
rel := *top* & [ PRED string ].
phrase := *top* & [ HEAD pos ].
word := phrase & [ STEM list, COMPS list, KEYREL rel, PFORM pform ].
np := phrase & [ HEAD noun ].
noun-le := word & [ HEAD noun, COMPS < > ].
masc-le := noun-le & [ HEAD.GEND masc ].
fem-le := noun-le & [ HEAD.GEND fem ].
proper-le := noun-le.
v1-le := word & [ HEAD verb, COMPS < > ].
refl-intrans-le := word & [ HEAD verb, COMPS < > ].
v2-le := word & [ HEAD verb, COMPS < np > ].
p-le := word & [ HEAD prep, COMPS < np > ].
adverb-le := word & [ HEAD adv, COMPS < > ].
"""
WORDS = {
    "masc-le n": "tak tuk",
    "fem-le n": "mila",
    "proper-le n": "ana bo cy",
    "v1-le v": "sov",
    "refl-intrans-le v": "mys kup",
    "v2-le v": "vid",
    "p-le p": "by",
}


@pytest.fixture
def grammar(tmp_path):
    entries = [
        f'{w} := {key[:-2]} & [ STEM < "{w}" >, KEYREL.PRED "_{w}_{key[-1]}_rel"'
        + ", PFORM by" * (w == "by")
        + " ]."
        for key, words in WORDS.items()
        for w in words.split()
    ]
    (tmp_path / "g.tdl").write_text(
        f":begin :type.{TYPES}:end :type.\n:begin :instance :status lex-entry.\n"
        + "\n".join(entries)
        + "\n:end :instance.\n"
    )
    return tmp_path / "g.tdl"


@pytest.mark.parametrize("function", [typeind.add, typeind.induce_onto])
def test_a_label_gets_the_plain_type_of_its_kind(grammar, function):
    wanted = {
        "v1-le": ["vi", "v.i.", "intransitive", "Intransitive verb"],
        "v2-le": ["vt", "v. tr.", "Verb (transitive)"],
        "refl-intrans-le": ["v.refl"],
        "masc-le": ["n", "Noun", "common noun"],
        "fem-le": ["n fem"],
        "proper-le": ["PROPN", "n.prop"],
        "p-le": ["prep", "ADP"],
    }
    labels = [(label, type_) for type_, own in wanted.items() for label in own]
    rows = [{"word": f"w{n}", "pos": label} for n, (label, _) in enumerate(labels)]
    result = function([*rows, {"word": "x", "pos": "adj"}, {"word": "y", "pos": "vd"}], grammar)
    assert [entry.type for entry in result.entries] == [type_ for _, type_ in labels]
    assert all(entry.is_type_guessed for entry in result.entries)
    assert [misfit.word for misfit in result.misfits] == ["x", "y"]


@pytest.mark.parametrize("function", [typeind.add, typeind.induce_onto])
def test_nothing_is_taken_from_another_word_or_part_of_speech(grammar, function):
    rows = [{"word": "under", "pos": "prep"}, {"word": "fast", "pos": "adv"}]
    under, fast = function(rows, grammar).entries
    assert ([g.value for g in under.guesses], under.gaps) == (['"_under_p_rel"'], ("PFORM",))
    assert (fast.type, fast.guesses, fast.gaps) == ("adverb-le", (), ("KEYREL.PRED",))


def test_a_value_that_the_usual_type_excludes_chooses_another(grammar):
    rows = [{"word": "ko", "pos": "n", "gender": "m"}, {"word": "ka", "pos": "n", "gender": "f"}]
    result = typeind.induce_onto(rows, grammar)
    assert [entry.type for entry in result.entries] == ["masc-le", "fem-le"]
    assert not result.values
    assert ("gender=f", "fem") in [(guess.path, guess.value) for guess in result.guesses]


def test_guesses_and_words_without_a_type_are_shown_everywhere(grammar, tmp_path, capsys):
    (words := tmp_path / "w.sfm").write_text(
        "\\lx go\n\\ps vi\n\\ge walk\n\n\\lx zap\n\\ps ideo\n\\ge bang\n"
    )
    with pytest.raises(click.exceptions.Exit):
        run_onto([str(words)], str(grammar), str(out := tmp_path / "out"), as_json=False)
    shown, mapping = capsys.readouterr().out, (out / "mapping.toml").read_text()
    assert all(text in shown for text in ("Guess", "v1-le", "No type for zap"))
    assert '"ps=vi" = "v1-le"  # GUESS' in mapping
    assert '"ps=ideo" = ""  # NO TYPE' in mapping
    entries = (out / "new-lexicon.tdl").read_text()
    assert all(text in entries for text in ("; 'walk'", "; GUESS v1-le", "; NO TYPE fits 'zap'"))
    assert typeind.add(words, grammar).entries[0].gloss == "walk"


@settings(max_examples=50, deadline=None, derandomize=True)
@given(st.text(), st.text())
def test_toml_is_read_back(key, value):
    assert tomllib.loads(f"{toml_key(key)} = {toml_string(value)}") == {key: value}
