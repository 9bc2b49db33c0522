"""`induce(keep_rules=True)` writes a copy of a grammar that parses as the grammar does."""

import tempfile
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from tdl_support import write_files

import typeind
from typeind.induction.keeping.verification import differences

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
SCRIPT = """\
(defparameter *orth-path* '(stem))
(defparameter *start-symbol* '(root))
(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "base.tdl")
                               (lkb-pathname (this-directory) "words.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (this-directory) "lexicon.tdl"))
(read-tdl-grammar-file-aux (lkb-pathname (this-directory) "rules.tdl"))
(read-tdl-start-file-aux (lkb-pathname (this-directory) "roots.tdl"))
"""
TOP = """\
:begin :type.
:include "base".
:include "words".
:end :type.
:begin :instance :status lex-entry.
:include "lexicon".
:end :instance.
"""
BASE = """\
string := *top*. list := *top*. null := list.
cons := list & [ FIRST *top*, REST list ].
v := *top*. p := v. q := v.
; What words and phrases share.
sign := *top* & [ STEM list, F v, G v ].
word := sign.
phrase := sign & [ ARGS list ].
a-dtr := sign. b-dtr := sign. c-dtr := sign.
"""
DAUGHTERS = ("a-dtr", "b-dtr", "c-dtr")


def folder_of(folder, types, entries, rules=DAUGHTERS, **others):
    """`entries` has each word's type and values; each of the `rules` takes one such daughter."""
    files = {
        "script": SCRIPT,
        "base.tdl": BASE,
        "words.tdl": types,
        "lexicon.tdl": "".join(f'{w} := {t} & [ STEM < "{w}" > ].\n' for w, t in entries.items()),
        "rules.tdl": "".join(
            f"r{n} := phrase & [ ARGS < {daughter} > ].\n" for n, daughter in enumerate(rules)
        ),
        "roots.tdl": "root := phrase.\n",
    }
    return write_files(folder, files | others)


def parses(grammar, words):
    return [own.parses for own in typeind.parse(grammar, list(words), explain=False).sentences]


def kept(folder, **options):
    typeind.induce(folder, folder / "out", keep_rules=True, **options)
    return typeind.load_grammar(folder / "out")


def test_the_garden_grammar_keeps_its_parses(tmp_path):
    result = typeind.induce(GARDEN, tmp_path, keep_rules=True)
    old, new, in_memory = (
        [own.parses for own in typeind.parse(g, file=GARDEN / "sentences.txt").sentences]
        for g in (GARDEN, tmp_path, result)
    )
    assert old == new == in_memory
    assert any(old)
    assert set(result.files) == {"types.tdl", "lexicon.tdl"}
    assert (tmp_path / "rules.tdl").read_bytes() == (GARDEN / "rules.tdl").read_bytes()
    assert "mass-noun-lex" in typeind.load_grammar(tmp_path).types
    again = typeind.induce(GARDEN, tmp_path, keep_rules=True)
    assert again.files == result.files
    assert not again.changes.moved


@st.composite
def lexical_hierarchies(draw):
    random = draw(st.randoms(use_true_random=True))
    types, text, unused = ["word"], "", {"word": DAUGHTERS}
    for number in range(random.randint(2, 8)):
        free = unused[parent := random.choice(types)]
        parents = [parent, *random.sample(free, min(len(free), random.choice([0, 1, 1, 2])))]
        unused[f"t{number}"] = [own for own in free if own not in parents]
        text += f"t{number} := {' & '.join(parents)}{random.choice(['', ' & [ F p ]'])}.\n"
        types.append(f"t{number}")
    values = ["", " & [ G p ]", " & [ G q ]"]
    entries = {f"w{n}": random.choice(types) + random.choice(values) for n in range(8)}
    rules = [f"{own} & [ F {random.choice('vq')} ]" for own in random.sample(DAUGHTERS, 2)]
    return text, entries, [*rules, *random.sample([*types, *DAUGHTERS], 1)]


@settings(max_examples=40)
@given(lexical_hierarchies(), st.sampled_from(["maxent", "compact", "aoc", "lattice", "tree"]))
def test_random_words_fit_the_same_rules(hierarchy, method):
    with tempfile.TemporaryDirectory() as name:
        folder = folder_of(Path(name), *hierarchy)
        old, new = typeind.load_grammar(folder), kept(folder, method=method)
        assert parses(old, hierarchy[1]) == parses(new, hierarchy[1])
    for types in (*combinations(DAUGHTERS, 2), DAUGHTERS):
        if set(types) <= set(new.types):
            assert bool(old.hierarchy.glb(*types)) == bool(new.hierarchy.glb(*types))


def test_words_with_equal_values_stay_apart_where_rules_select_by_type(tmp_path):
    types = "plain := word. both := word & a-dtr & b-dtr. one := word & a-dtr."
    entries = {"x": "plain", "y": "both", "z": "one"}
    new = kept(folder_of(tmp_path, types, entries))
    assert parses(new, entries) == [0, 2, 1]
    assert not {"plain", "both", "one"} & set(new.types)


def test_a_word_that_fits_a_rule_through_a_subtype_keeps_its_type(tmp_path):
    entries = {"x": "noun", "y": "verb"}
    folder = folder_of(tmp_path, "noun := word. odd := noun & a-dtr. verb := word.", entries)
    result = typeind.induce(folder, keep_rules=True)
    assert parses(result, entries) == [1, 0]
    assert "x := noun &" in result.files["lexicon.tdl"]
    assert "1 entry is as it was" in result.warnings[-1].message


def test_nothing_is_induced_if_every_entry_must_stay(tmp_path):
    new = kept(folder_of(tmp_path, "odd := word & a-dtr.", {"x": "word"}))
    assert parses(new, "x") == [1]


def test_all_loaders_read_the_one_file_of_types(tmp_path):
    folder = folder_of(tmp_path, "noun := word & a-dtr.", {"x": "noun"}, **{"top.tdl": TOP})
    result = typeind.induce(folder, folder / "out", keep_rules=True)
    out = folder / "out"
    assert [problem.severity for problem in result.warnings] == ["note"]
    assert not (out / "base.tdl").exists()
    assert not (out / "words.tdl").exists()
    assert "; What words and phrases share.\nsign :=" in (out / "types.tdl").read_text()
    assert typeind.load_grammar(out / "top.tdl").types == typeind.load_grammar(out).types


def test_an_entry_that_another_loader_takes_as_generic_stays(tmp_path):
    top = TOP.replace("lex-entry", "generic-lex-entry")
    folder = folder_of(tmp_path, "noun := word & a-dtr.", {"x": "noun"}, **{"top.tdl": top})
    result = typeind.induce(folder, keep_rules=True)
    assert [problem.severity for problem in result.warnings] == ["note"]
    assert result.grammar.written.entries["x"].parents == ["noun"]


def test_an_addendum_that_a_later_definition_undid_stays_undone(tmp_path):
    types = "phrase :+ [ G q ]. phrase := sign & [ ARGS list, G p ]. noun := word & a-dtr."
    assert parses(kept(folder_of(tmp_path, types, {"x": "noun"})), "x") == [1]


def test_types_that_code_names_stay_but_not_those_of_a_backup(tmp_path):
    others = {"fns.lsp": "(defun f (x) (eq x 'noun)) ; verb", "old.tdl": "y := verb."}
    types = "noun := word. verb := word."
    new = kept(folder_of(tmp_path, types, {"x": "noun", "y": "verb"}, **others))
    assert "noun" in new.types
    assert "verb" not in new.types


def test_ids_docstrings_and_features_of_lexical_types_survive(tmp_path):
    lexicon = (
        '; first\r\ntype := noun & [ STEM < "x" >, CLASS p ] """a \\\\ word""".\r\n'
        'y := verb & [ STEM < "y" > ].\r\ny := noun & [ STEM < "y" > ].\r\n'
    )
    types = "noun := word & a-dtr & [ CLASS v ]. verb := word."
    new = kept(folder_of(tmp_path, types, {}, **{"lexicon.tdl": lexicon}))
    assert new.lexicon["type"].structure["CLASS"] == "p"
    assert new.written.entries["type"].docstrings == ("a \\ word",)
    assert parses(new, "xy") == [1, 1]


@pytest.mark.parametrize(
    ("types", "difference"),
    [
        ("noun := word. verb := word & b-dtr.", "no longer unify"),
        ("noun := word & a-dtr & b-dtr. verb := word & b-dtr.", "now unify"),
        ("noun := word & b-dtr. verb := word & a-dtr.", "'x' unifies with other types"),
        ("noun := word & a-dtr & [ F p ]. verb := word & b-dtr.", "'x' expands differently"),
    ],
)
def test_verification_finds_a_wrong_copy(tmp_path, types, difference):
    old, new = (
        typeind.load_grammar(folder_of(tmp_path / name, own, {"x": "noun", "y": "verb"}))
        for name, own in [("a", "noun := word & a-dtr. verb := word & b-dtr."), ("b", types)]
    )
    assert difference in next(differences(old, new, forgotten={"noun", "verb"}))


@pytest.mark.parametrize("name", ["english-verbs.unimorph.tsv", "german-forms.csv"])
def test_a_grammar_from_paradigms_keeps_its_word_forms(tmp_path, samples, name):
    typeind.induce(samples / name, tmp_path / "a")
    typeind.induce(tmp_path / "a", tmp_path / "b", keep_rules=True)
    forms = list(typeind.word_forms(tmp_path / "a"))
    assert forms
    assert list(typeind.word_forms(tmp_path / "b")) == forms


def test_a_note_says_when_rules_are_left_out(tmp_path, samples):
    def has_note(source):
        return any("`keep_rules`" in own.message for own in typeind.induce(source).warnings)

    typeind.induce(samples / "eight-nouns.csv", tmp_path)
    assert has_note(GARDEN)
    assert not has_note(tmp_path)
    assert not has_note(tmp_path / "config.tdl")


def test_what_cannot_be_kept_is_refused(tmp_path, samples):
    with pytest.raises(typeind.UsageError, match="takes a grammar"):
        typeind.induce(samples / "eight-nouns.csv", keep_rules=True)
    folder = folder_of(tmp_path, "noun := word.", {"x": "noun", "y": "nuon"})
    with pytest.raises(typeind.InputError, match="no rules are kept"):
        typeind.induce(folder, keep_rules=True, on_errors=lambda left_out: None)


@pytest.mark.parametrize("name", ["abui", "textbook", "yue"])
def test_real_grammars_lose_their_lexical_types(corpus, name):
    old = typeind.load_grammar(corpus / "grammars" / name)
    new = typeind.induce(old, keep_rules=True).grammar
    assert [e.structure.arcs for e in old.entries] == [e.structure.arcs for e in new.entries]
    assert set(old.types) - set(new.types)
