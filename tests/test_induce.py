"""`induce` on samples, on awkward lexicons and on hostile text."""

import csv
import re

import pytest
from oracle import Judge, assert_lossless, entries_of, respellings
from strategies import escaped, quoted

import typeind
from typeind.induction.inducer import METHODS

FILES = {"types.tdl", "lexicon.tdl", "script", "globals.lsp", "grammar.tdl", "names.tsv"}
FILES |= {"config.tdl", "quickcheck.ace", "flop.set"}
AWKWARD = {
    "nothing is known": "a := [ ].",
    "an empty list, but no other": "a := [ ]. b := [ HEAD x & [ N < >, SPR [ ], AGR sg ] ].",
    "an atom or a structure": "a := [ F x ]. b := [ F [ G y ] ]. c := [ F x & [ G y ] ].",
    "a label inside itself": "a := x & [ F x & [ F x ] ]. b := [ F y ].",
    "list features as others": "a := [ FIRST x, LAST y ]. b := [ F < x >, G <! y !> ].",
    "open and dotted lists": "a := [ F < x, ... >, G < ... > ]. b := [ F < x . #1 >, G #1 ].",
    "a shared string": 'a := [ F #1 & "x", G #1 ]. b := [ F #1 & "y", G #1 ]. c := [ F x ].',
    "names that Lisp misreads": "nil := [ 01 1, 1 01 ]. 01 := [ NIL nil ]. 1 := [ F 1e3 ].",
    "case pairs": "Kim := [ F sg ]. kim := [ F Sg ]. kim_2 := [ F SG ].",
    "atoms like built-in types": 'a := [ F NULL, G < >, H list, I string, J "x" ].',
}
HOSTILE = [
    '" ]. evil := *top* & [ F "',
    "\\",
    "x\nevil := *top*.",
    "#.(error 'evil)",
    "|# #| ; \t",
    "') (defparameter evil '(",
    '""" [bold]',
]


def induced(path, method="compact", **options):
    """The result, and the judge that has found it valid and lossless."""
    result = typeind.induce(path, method=method, **options)
    return result, assert_lossless(result.files, entries_of(typeind.read_lexicon(path)))


@pytest.fixture
def avm(tmp_path):
    def write(text):
        (tmp_path / "words.avm").write_text(text, encoding="utf-8")
        return tmp_path / "words.avm"

    return write


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("name", ["uther.avm", "six-words.csv", "eight-nouns.csv", "abcde.cxt"])
def test_samples_are_lossless(samples, name, method):
    result, judge = induced(samples / name, method)
    for_rules = {"rules.tdl", "roots.tdl", "user-fns.lsp", "tokeniser.rpp"}
    assert result.files.keys() - {"ace.tdl"} == (FILES | for_rules if result.rules else FILES)
    assert (result.after.types, result.after.entries) == (len(judge.types) + 1, len(judge.entries))


def test_the_english_sample_gets_shorter(samples):
    result, _ = induced(samples / "english.avm")
    assert result.after.statements < result.before.statements
    assert result.after.glbs <= result.after.types


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", AWKWARD)
def test_awkward_lexicons_are_lossless(avm, kind, method):
    _, judge = induced(avm(AWKWARD[kind]), method)
    assert len(judge.entries) == AWKWARD[kind].count(":=")


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("lexicon.tdl", "plur", "sing"),
        ("types.tdl", "sing := ", "sing := *top* & "),
        ("types.tdl", "sing := ", "sing := [ CAT np ] & "),
    ],
)
def test_the_judge_notices_damage(samples, name, right, wrong):
    files = dict(typeind.induce(samples / "uther.avm").files)
    files[name] = files[name].replace(right, wrong)
    with pytest.raises(AssertionError):
        assert_lossless(files, entries_of(typeind.read_lexicon(samples / "uther.avm")))


@pytest.mark.parametrize("method", METHODS)
def test_entries_and_subjects_share_the_type_with_cat_and_head(samples, method):
    _, judge = induced(samples / "uther.avm", method)
    sign = judge.introducers["CAT"]
    assert judge.introducers["HEAD"] == sign
    assert sign in judge.expand(judge.entries["uther"]).find().types
    assert sign in judge.constraint(judge.introducers["SUBJ"]).follow(["SUBJ"]).types


@pytest.mark.parametrize("method", ["aoc", "lattice"])
@pytest.mark.parametrize("number", ["sing", "plur"])
def test_each_agreement_bundle_has_a_type(samples, method, number):
    _, judge = induced(samples / "uther.avm", method)
    bundles = [judge.constraint(name) for name in judge.types]
    assert any(
        "third" in bundle.follow(["PERS"]).types and number in bundle.follow(["NUM"]).types
        for bundle in bundles
    )


def test_a_feature_allows_a_sort_above_its_values(samples):
    _, judge = induced(samples / "uther.avm")
    for feature, values in (("NUM", {"sing", "plur"}), ("PERS", {"third"})):
        sort = judge.constraint(judge.introducers[feature]).follow([feature]).types
        assert sort != {"*top*"} and not sort & values
        assert all(sort < judge.ancestors[value] for value in values)


def test_spr_is_an_empty_or_a_one_item_list(samples):
    _, judge = induced(samples / "six-words.csv")
    these, dog = (judge.expand(judge.entries[n]).follow(["SYN", "SPR"]) for n in ("these", "dog"))
    assert "null" in these.types
    assert "det" in dog.follow(["FIRST"]).types and "null" in dog.follow(["REST"]).types


def test_each_lexical_type_stands_under_its_count_and_examples(samples):
    result = typeind.induce(samples / "six-words.csv")
    for type_ in result.types:
        above = result.files["types.tdl"].split(f"\n{type_.name} :=")[0].splitlines()[-1]
        if type_.kind == "lexical":
            assert above.startswith(f"; {type_.entries} entr") and type_.examples[0] in above


def test_legal_names_keep_their_spelling(avm):
    _, judge = induced(avm("Größe := [ HEAD sign, F 3sg ]. head := [ HEAD head, F + ]."))
    assert judge.originals == {}


def test_the_orthography_is_found_given_or_missed(avm):
    path = avm('a := [ FORM < "x" >, F y ].')
    assert any("`orth`" in warning.message for warning in typeind.induce(path).warnings)
    assert "*orth-path* '(form)" in typeind.induce(path, orth="FORM").files["globals.lsp"]
    found = typeind.induce(avm('a := [ PHON < "x" > ].'))
    assert "*orth-path* '(phon)" in found.files["globals.lsp"] and not found.warnings


@pytest.mark.parametrize("text", HOSTILE)
def test_hostile_text_stays_text(avm, text):
    name, string = escaped(text), quoted(text.replace("\n", " "))
    path = avm(f"{name} := [ {name} < {string} >, F {name} ]. b := [ {name} < {string} >, F x ].")
    result, judge = induced(path)
    assert len(judge.entries) == 2
    assert sorted(respellings(result.files["names.tsv"]).values()) == [text] * 3
    plain = typeind.induce(avm('a := [ STEM < "a" > ].')).files
    assert all(result.files[fixed] == plain[fixed] for fixed in ("script", "grammar.tdl"))
    for line in set(result.files["globals.lsp"].split("\n")) - set(
        plain["globals.lsp"].split("\n")
    ):
        assert re.fullmatch(r"\(defparameter \*orth-path\* '\([\w+*?@-]+\)\)", line)


def test_hostile_cells_stay_text(tmp_path):
    path = tmp_path / "words.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        lines = {text: text.replace("\n", " ") for text in HOSTILE}
        rows = [(f"word {line}", text, line) for text, line in lines.items()]
        csv.writer(file).writerows([("word", "class", "gloss"), *rows])
    _, judge = induced(path)
    assert len(judge.entries) == len(HOSTILE)


def test_the_folder_holds_the_files_of_the_result(samples, tmp_path):
    result = typeind.induce(samples / "uther.avm", tmp_path)
    written = {name: (tmp_path / name).read_text(encoding="utf-8") for name in {*FILES, "ace.tdl"}}
    assert written == result.files
    assert list(Judge(written).entries) == ["uther", "knights", "sleeps", "sleep"]


@pytest.mark.parametrize(("feature", "options"), [("PHON", {}), ("LAUT", {"orth": "LAUT"})])
def test_a_spelling_without_quotes_is_a_string(tmp_path, feature, options):
    text = f"Kim -> [{feature}: <Kim>, POS: n]  ny -> [{feature}: <New, York>, POS: n]"
    (tmp_path / "words.avm").write_text(text)
    lexicon = typeind.induce(tmp_path / "words.avm", **options).grammar.lexicon
    assert [lexicon.word(entry) for entry in lexicon] == ["Kim", "New York"]
