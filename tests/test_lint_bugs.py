"""Lint's likely bugs, and which findings it puts first, groups or leaves out."""

import json

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st
from tdl_support import write_files

import typeind
from typeind.cli import typeind as command
from typeind.maintenance.words import is_slip

TYPES = """string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ].
case := *top*. nominative := case. accusative := case. dative := case.
sign := *top* & [ STEM list, PRED string, CASE case, HEAD *top*, ARG1 *top* ].
word := sign. noun := word. verb := word. pronoun := noun & [ CASE dative ].
"""
NOUNS = ["heron", "marsh", "willow", "pike", "stream", "bank"]
SCRIPT = """(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "types.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (this-directory) "lexicon.tdl"))
(read-morph-file-aux (lkb-pathname (this-directory) "irules.tdl"))
"""


def entry(name, spelling=None, predicate=None, type_="noun"):
    stem, predicate = spelling or name, predicate or f"_{name}_n_rel"
    return f'{name} := {type_} & [ STEM < "{stem}" >, PRED "{predicate}" ].\n'


@pytest.fixture
def grammar(tmp_path):
    def write(types="", entries="", rules=""):
        lexicon = "".join(map(entry, NOUNS)) + entries
        files = {"types.tdl": TYPES + types, "lexicon.tdl": lexicon, "irules.tdl": rules}
        write_files(tmp_path, {**files, "script": SCRIPT})
        return tmp_path

    return write


def bugs(folder):
    return [own for own in typeind.lint(folder).findings if own.level == "bug"]


def run(*arguments):
    return CliRunner().invoke(command, ["lint", *map(str, arguments)]).stdout


@pytest.mark.parametrize(
    ("planted", "code", "fix"),
    [
        (entry("eel", " eel"), "odd-spelling", 'write "eel"'),
        (entry("trout", "truot"), "odd-spelling", 'write "trout"'),
        (entry("eel", "bank"), "odd-spelling", "spelling is probably wrong"),
        (entry("eel", "pike", "_pike_n_rel"), "odd-spelling", "spelling is probably wrong"),
        (entry("eel", None, "_eel_n"), "odd-predicate", '"_eel_n_rel"'),
        (entry("eel", None, "_eel_n_rle"), "odd-predicate", '"_eel_n_rel"'),
        (entry("eel", None, "eel_n_rel"), "odd-predicate", '"_eel_n_rel"'),
        (entry("eel", None, "_eel_v_rel"), "odd-predicate", '"_eel_n_rel"'),
        (entry("eel", None, "_eel_rel"), "odd-predicate", '"_eel_n_rel"'),
        (entry("eel", None, "_sea eel_n_rel"), "odd-predicate", '"_sea+eel_n_rel"'),
        (entry("eel", None, "_sea_eel_n_rel"), "odd-predicate", '"_sea+eel_n_rel"'),
        (entry("eel", None, "_bank_n_rel"), "odd-predicate", '"_eel_n_rel"'),
        (entry("trout", None, "_truot_n_rel"), "odd-predicate", '"_trout_n_rel"'),
        ('eel := noun & [ STEM < "eel" > ].', "odd-predicate", "give it one"),
        (entry("pike_2", "pike", "_pike_n_rel"), "duplicate-entry", "delete one"),
        (entry("pike_2", "pike", "_pike_n_rel", "pronoun"), "duplicate-entry", "delete one"),
        (entry("pike", None, "_pike_v_rel", "verb"), "redefined", "rename one"),
    ],
)
def test_a_planted_entry_is_the_only_bug(grammar, planted, code, fix):
    (found,) = bugs(grammar(entries=planted))
    assert (found.code, found.line) == (code, len(NOUNS) + 1)
    assert fix in found.fix


def test_variants_homonyms_and_synonyms_are_no_bugs(grammar):
    entries = [
        entry("bank_v1", "bank", "_bank_v_rel", "verb"),
        entry("harbor_n1_br", "harbour", "_harbor_n_rel"),
        entry("stream_n2", "streem", "_stream_n_rel"),
        entry("egret", None, "_heron_n_rel"),
        entry("cafe", "café"),
    ]
    assert bugs(grammar(entries="".join(entries))) == []


def test_glosses_are_a_pattern_of_their_own(tmp_path):
    glosses = {"kuna": "fish", "kula": "fish", "mato": "hare", "hara": "hare", "sipu": "reed"}
    lexicon = "".join(entry(name, None, gloss) for name, gloss in glosses.items())
    write_files(tmp_path, {"types.tdl": TYPES, "lexicon.tdl": lexicon})
    assert bugs(tmp_path) == []


def test_a_predicate_that_a_type_spells_otherwise(grammar):
    types = 'bare := sign & [ PRED "exist_q_rel" ].'
    (found,) = bugs(grammar(types, entry("some", None, "_exist_q_rel", "verb")))
    assert (found.name, found.related) == ("some", ("bare",))


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        ("a := noun &\n [ CAES dative ].", [("odd-feature", 6, "write CASE")]),
        ("a := noun & [ ARG2 dative, CAST list ].", []),
        ("a := noun & [ BASE dative ]. b := a & [ BASE dative ].", []),
        (
            "nom-rule := sign & [ CASE nominative ].\nacc-rule := sign &\n [ CASE nominative ].",
            [("odd-value", 7, "write accusative")],
        ),
        ("nom-rule := sign & [ CASE nominative ]. non-acc-rule := sign & [ CASE nominative ].", []),
        ("a := sign & [ HEAD #head ].", [("lone-tag", 5, "add the other end, or delete the tag")]),
        ("a := sign & [ HEAD #1, ARG1 #1 ]. a := sign & [ ARG1 #2, HEAD #2 ].", []),
    ],
)
def test_slips_in_types(grammar, types, expected):
    assert [(own.code, own.line, own.fix) for own in bugs(grammar(types))] == expected


def test_rules_are_duplicates_only_with_the_same_affix(grammar):
    affixes = {"a": "s", "b": "en", "c": "s"}
    rules = "".join(f"{name} :=\n%suffix (* {own})\nverb.\n" for name, own in affixes.items())
    (found,) = typeind.lint(grammar(rules=rules), select="duplicate-rule").findings
    assert (found.name, found.related) == ("c", ("a",))


@given(st.text("abc", max_size=4), st.text("abc", max_size=4))
def test_a_slip_is_one_edit(one, other):
    cuts = [(one[:place], one[place:]) for place in range(len(one) + 1)]
    edits = {a + new + b[skip:] for a, b in cuts for new in ("", *"abc") for skip in (0, 1)}
    edits |= {a + b[:2][::-1] + b[2:] for a, b in cuts}
    assert is_slip(one, other) == (other in edits - {one})


def test_bugs_come_first_and_one_cause_is_shown_once(grammar):
    spaced = "".join(entry(f"eel{n}", None, f"_sea eel{n}_n_rel") for n in range(20))
    folder = grammar("a := noun & [ CAES dative ].", spaced)
    found = typeind.lint(folder)
    assert [(own[0].code, len(own)) for own in found.by_cause[:2]] == [
        ("odd-feature", 1),
        ("odd-predicate", 20),
    ]
    report = run(folder)
    assert (report.count("fix:"), report.count("likewise:")) == (2, 1)
    assert run(folder, "--all").count("fix:") == len(found.findings)


def test_a_comment_dismisses_one_finding(grammar):
    types = "; typeind: ignore odd-feature\na := noun &\n [ CAES dative, HEAD #1 ].\n"
    found = bugs(grammar(types + "b := noun & [ HAED dative ]."))
    assert [(own.name, own.code) for own in found] == [("b", "odd-feature"), ("a", "lone-tag")]


def test_what_the_customization_system_repeats_is_minor(grammar):
    types = "a := sign.\n" + "".join(f"b{n} := a & [ CASE dative ].\n" for n in range(5))
    for header, level in (("", "advice"), ("; based on Matrix customization system\n", "minor")):
        (found,) = typeind.lint(grammar(header + types), select="repeated").findings
        assert found.level == level


def test_what_every_entry_says_for_itself_is_not_moved(tmp_path):
    lexicon = "".join(f'{own} := noun & [ STEM < "{own}" >, CASE dative ].' for own in NOUNS)
    others = "".join(f'{own}_v := verb & [ STEM < "{own}" > ].' for own in NOUNS[:4])
    for said, level in (("", "advice"), (", CASE accusative", "minor")):
        entries = lexicon + others.replace(" ].", f"{said} ].")
        write_files(tmp_path, {"types.tdl": TYPES, "lexicon.tdl": entries})
        found = typeind.lint(tmp_path, select="repeated").findings
        assert {own.level for own in found} == {level}


def test_twins_that_a_bug_explains_are_reported_once(grammar):
    types = "nom-a := word & [ CASE nominative ]. acc-a := word & [ CASE nominative ]."
    found = typeind.lint(grammar("; customization system\n" + types), ignore="unused-type")
    assert [own.code for own in found.findings if own.level != "minor"] == ["odd-value"]


def test_the_matrix_is_left_out_unless_asked_for(corpus):
    abui = corpus / "grammars" / "abui"

    def files(*arguments):
        report = json.loads(run(abui, "--json", "--select", "unused-type", *arguments))
        return {own["file"].rpartition("/")[2] for own in report["findings"]}

    assert files() == {"abui.tdl"}
    assert files("--only", "matrix.tdl") == {"matrix.tdl"}
    assert files("--library") >= {"abui.tdl", "matrix.tdl"}
    assert "left out the Grammar Matrix's own files" in run(abui, "--select", "lone-tag")


@pytest.mark.parametrize(
    ("case", "expected"),
    [
        ("broken/sound", []),
        ("broken/mistyped-feature", [("odd-feature", "mass-lex", 26)]),
        ("broken/predicate", [("odd-predicate", "now_and_then", 6)]),
        ("loading/stem-typo", [("odd-spelling", "she", 2)]),
    ],
)
def test_the_cases_of_the_corpus(corpus, case, expected):
    assert [(own.code, own.name, own.line) for own in bugs(corpus / "cases" / case)] == expected


def test_the_redefinitions_of_one_file_are_one_cause(grammar):
    folder = grammar(entries="".join(entry(name, type_="verb") for name in NOUNS))
    causes = typeind.lint(folder, select=["redefined"]).by_cause
    assert list(map(len, causes)) == [len(NOUNS)]
