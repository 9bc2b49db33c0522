"""The LKB's and ACE's ways to load a grammar. The verdicts are those of the engines themselves."""

import json

import pytest
from click.testing import CliRunner
from tdl_support import entry_view, grammar, write_files

import typeind
from typeind.cli import typeind as command
from typeind.errors import InputError

TYPES = """\
string := *top*.
list := *top*.
null := list.
cons := list & [ FIRST *top*, REST list ].
num := *top*.
sg := num.
word := *top* & [ STEM list, NUM num, AGR num, NOTE string ].
flags := *top* & [ TRIGGER string ].
gtr := *top* & [ FLAGS flags, CONTEXT num ].
"""
DOG = 'dog := word & [ STEM < "dog" > ].\n'
LOAD_TYPES = '(read-tdl-type-files-aux (list (lkb-pathname (parent-directory) "types.tdl")))\n'
SCRIPT = LOAD_TYPES + '(read-tdl-lex-file-aux (lkb-pathname (parent-directory) "lexicon.tdl"))\n'
CONFIG = 'grammar-top := "../top.tdl".\north-path := STEM.\n'
ENTRIES = ':begin :instance :status lex-entry.\n:include "{}".\n:end :instance.\n'
FILES = {
    "types.tdl": TYPES,
    "lexicon.tdl": DOG,
    "lkb/script": SCRIPT,
    "ace/config.tdl": CONFIG,
    "top.tdl": ':begin :type.\n:include "types".\n:end :type.\n' + ENTRIES.format("lexicon"),
}
LKB, ACE = "lkb/script", "ace/config.tdl"


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path / "g", FILES)


def messages(problems):
    return [problem.message for problem in problems]


@pytest.mark.parametrize(
    "expression",
    [
        '(lkb-pathname (parent-directory "/lex") "lexicon.tdl")',
        '(lkb-pathname (parent-directory "lex") "lexicon.tdl")',
        '(lkb-pathname (parent-directory \'(:relative "lex")) "lexicon.tdl")',
        '(lkb-pathname (grandparent-directory "g/lex") "lexicon.tdl")',
        '(lkb-pathname (this-directory) "../lex/lexicon.tdl")',
        '(merge-pathnames "lex/lexicon.tdl" (parent-directory))',
        '(merge-pathnames (make-pathname :directory \'(:relative :up "lex") :name "lexicon"'
        ' :type "tdl") (make-pathname :directory (pathname-directory *load-truename*)))',
        '(concatenate \'string (namestring (parent-directory)) "lex/" "lexicon.tdl")',
        '(lkb-pathname words "lexicon.tdl")',
    ],
)
def test_the_lkbs_path_functions(folder, monkeypatch, expression):
    script = f'(let ((words (parent-directory "lex"))) (read-tdl-lex-file-aux {expression}))'
    write_files(folder, {LKB: LOAD_TYPES + script, "lex/lexicon.tdl": DOG.replace("dog", "cat")})
    monkeypatch.chdir(folder)
    for named in (folder / LKB, LKB):
        (entry,) = typeind.load_grammar(named).written.entries.values()
        assert entry.name == "cat"
    assert entry.source.name == "lex/lexicon.tdl"


@pytest.mark.parametrize(
    "expression",
    [
        '(lkb-pathname (my-folder) "../lexicon.tdl")',
        '(lkb-pathname *unset* "../lexicon.tdl")',
        '(list "../lexicon.tdl" (choose))',
    ],
)
def test_a_computed_file_is_not_guessed(folder, expression):
    write_files(folder, {LKB: f"{LOAD_TYPES}(read-tdl-lex-file-aux {expression})"})
    with pytest.raises(InputError, match="script:2:1: cannot tell"):
        typeind.check(folder / LKB)


def test_parameters_have_the_same_names_for_both_engines(folder):
    script = """(defparameter *start-symbol* '(Root frag) "The roots.")
        (setf *lex-rule-suffix* nil *maximal-lex-rule-applications* 7)
        (load-irregular-spellings (list (lkb-pathname (parent-directory) "irregs.tab")))"""
    config = """parsing-roots := Root ; the usual one
          frag.
        ortho-max-rules := 3.\northo-max-rules := 7.\nirregular-form-rule-suffix := .
        irregular-forms := ../irregs.tab.\n"""
    write_files(folder, {LKB: SCRIPT + script, ACE: CONFIG + config})
    for name in (LKB, ACE):
        written = typeind.tdl.read_grammar([folder / name])
        assert {key: own.words for key, own in written.parameters.items()} == {
            "roots": ("root", "frag"),
            "max-lexical-rules": ("7",),
            "rule-suffix": (),
            "irregular-forms": (str(folder / "irregs.tab"),),
        }


def test_a_configuration_is_tdl(folder):
    files = {
        ACE: ':include "shared/settings".\n#| a #| b |#\north-path := NOTE.\n|#\n'
        ':begin :type.\n:include "../extra".\nown := pl.\n:end :type.\n'
        ':begin :instance.\nqc_unif_set := *top* & [ NUM.NUM "0" ].\n:end :instance.\n',
        "ace/shared/settings.tdl": CONFIG.replace("../", "../../"),
        "extra.tdl": "pl := num.\n",
    }
    loaded = typeind.load_grammar(write_files(folder, files) / ACE)
    assert loaded.settings.orth == ("STEM",)
    assert loaded.hierarchy.parents["own"] == ["pl"]
    assert not {"grammar-top", "orth-path"} & set(loaded.types)


@pytest.mark.parametrize(
    ("addition", "expected"),
    [
        (':include "config".', "includes itself"),
        (':include "absent".', "cannot read"),
        ("list-type := list\nnull-type := null.", "'list-type' has no final '.'"),
        (":begin :type.", "has no ':end'"),
    ],
)
def test_faulty_configurations(folder, addition, expected):
    (error,) = typeind.check(write_files(folder, {ACE: CONFIG + addition}) / ACE).errors
    assert expected in error.message
    assert error.place.line == 3


@pytest.mark.parametrize(
    ("types", "entries", "refuser"),
    [
        ("dual := num & sg.", "", LKB),
        ("", "dog :+ [ NUM sg ].", LKB),
        ("#| a #| b |# c |#", "", LKB),
        ("#| a #| b |#", "", ACE),
        ("noun := word & [ NUM /l sg ].", "", ACE),
    ],
)
def test_one_engine_refuses_and_the_other_warns(folder, types, entries, refuser):
    write_files(folder, {"types.tdl": TYPES + types, "lexicon.tdl": DOG + entries})
    assert typeind.check(folder / refuser).errors
    other = typeind.check(folder / ({LKB, ACE} - {refuser}).pop())
    assert (len(other.errors), len(other.warnings)) == (0, 1)
    assert ("LKB" if refuser == LKB else "ACE") in other.warnings[0].message


@pytest.mark.parametrize(
    ("addition", "expected"),
    [
        ("; #| old", "ACE starts a block comment"),
        ("a := num. b := num.", "ACE cannot read two definitions"),
        ("a := word & [ NOTE 'x ].", "LKB-FOS cannot read a string after"),
    ],
)
def test_what_an_engine_misreads(folder, addition, expected):
    write_files(folder, {"types.tdl": TYPES + addition})
    (warning,) = typeind.check(folder / ACE).warnings
    assert (warning.message[: len(expected)], warning.place.line) == (expected, 10)


def test_an_entrys_addendum_has_its_own_strings_and_tags(folder):
    lexicon = """dog := word & [ STEM < "dog" . #a >, STEM.REST #a & null ].
        dog :+ [ NOTE "pet", NUM #a & sg, AGR #a ]."""
    (entry,) = typeind.load_grammar(write_files(folder, {"lexicon.tdl": lexicon}) / ACE).entries
    view = entry_view(entry)
    assert (view["STEM.FIRST"], view["NOTE"], view["STEM.REST"]) == ('"dog"', '"pet"', "null")
    assert (view["AGR"], view["NUM"]) == ("sg", "=AGR")


def test_a_folder_is_checked_by_each_configuration(folder):
    files = {
        LKB: SCRIPT + "(defparameter *deleted-daughter-features* '(args))",
        ACE: CONFIG + "deleted-daughters := ARGS DTR.\n",
        "ace/config-big.tdl": ':include "config".\n' + ENTRIES.format("../wrong"),
        "ace/settings.tdl": "orth-path := STEM.",
        "top.tdl": FILES["top.tdl"] + ENTRIES.format("more"),
        "more.tdl": DOG.replace("dog", "cat"),
        "wrong.tdl": "rat := wrod.",
    }
    result = typeind.check(write_files(folder, files))
    names = [str(folder / name) for name in (LKB, ACE, "ace/config-big.tdl")]
    assert {name: own.entries for name, own in result.configurations.items()} == dict(
        zip(names, (1, 2, 3), strict=True)
    )
    (error,) = result.errors
    assert error.message.endswith(f"not defined (loaded by {names[2]})")
    entries, daughters = messages(result.warnings)
    assert entries == "ACE loads one entry from this file that the LKB does not: 'cat'"
    assert daughters.endswith("only ACE has dtr")


def test_a_broken_script_does_not_hide_the_other_configuration(folder):
    result = typeind.check(write_files(folder, {LKB: "(progn"}))
    assert (result.entries, len(result.errors)) == (1, 1)


def test_a_grammar_one_folder_down(folder):
    write_files(folder.parent, {"docs/notes.txt": ""})
    assert typeind.check(folder.parent) == typeind.check(folder)
    assert len(typeind.load_grammar(folder.parent).entries) == 1
    write_files(folder.parent / "h", FILES)
    with pytest.raises(InputError, match="several grammars"):
        typeind.check(folder.parent)


def test_strict_fails_on_a_warning(folder):
    def status(*flags):
        return CliRunner().invoke(command, ["check", str(folder), *flags]).exit_code

    assert status("--strict") == 0
    write_files(folder, {"lexicon.tdl": DOG + DOG})
    assert (status(), status("--strict")) == (0, 1)


def test_a_capped_count_of_glbs_says_so(folder, monkeypatch):
    monkeypatch.setattr("typeind.core.hierarchy.find_glbs", lambda *_: None)
    assert "glbs: at least 100,000," in CliRunner().invoke(command, ["check", str(folder)]).stdout
    data = json.loads(CliRunner().invoke(command, ["check", str(folder), "--json"]).stdout)
    assert data["are_glbs_exact"] is False


@pytest.mark.parametrize("name", [LKB, ACE])
def test_trigger_rules(folder, name):
    files = {
        LKB: SCRIPT + '(mt:read-transfer-rules (list "../trigger.mtr") "x" :task :trigger)',
        ACE: CONFIG + 'generation-trigger-rules := "../trigger.mtr".\n',
    }
    assert not typeind.check(write_files(folder, files) / name).errors
    rules = """a := gtr & [ FLAGS.TRIGGER "Dog" ].
        b := gtr & [ FLAGS [ TRIGGER "dogg" ] ].
        c := gtr & [ CONTEXT word ]."""
    result = typeind.check(write_files(folder, {"trigger.mtr": rules}) / name)
    assert [error.place.line for error in result.errors] == [3]
    assert messages(result.warnings) == [
        "'b' triggers nothing: 'dogg' is no entry; did you mean 'dog'?"
    ]


@pytest.mark.parametrize(
    ("types", "lexicon", "path"),
    [
        ("odd := sign & [ X p ].", "", "H.X"),
        ("", "e := sign & [ Y p ].", "H.Y"),
        ("outer := *top* & [ S sign ].", "e := outer & [ S.Z p ].", "S.H.Z"),
    ],
)
def test_a_short_path_gets_a_hint(types, lexicon, path):
    (problem,) = grammar(types, lexicon).problems
    assert problem.message.endswith(f"did you mean {path}?")


def test_a_hint_never_makes_a_type_its_own_ancestor():
    (problem,) = grammar("noun-lex1 := noun-lex.\nnoun-lex2 := noun-lex1.").problems
    assert problem.message.endswith("'noun-lex', which is not defined")


def test_each_faulty_operator_is_reported():
    problems = grammar("a := v [ X p ].\nb : = a.\nc = b.\nd := c.\ne =: d.").problems
    assert [problem.place.line for problem in problems] == [2, 3, 4, 6]
    assert problems[1].message == "expected ':=' after 'b', but found ': ='"


def test_a_docstring_may_quote_a_rule_in_any_place():
    loaded = grammar('a := """\nS -> NP VP\n""" v """\nb := c.\n""" """more""".')
    assert not loaded.problems
    assert len(loaded.written.types["a"][0].docstrings) == 3
