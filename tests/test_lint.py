"""Lint: each code finds what was planted, and not what only looks like it."""

import json
import pickle
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from maintenance_support import assert_same_meaning, folder_of, random_grammars

import typeind
from typeind.cli import typeind as command
from typeind.core import Hierarchy, count_glbs
from typeind.maintenance.costly_parents import glbs_saved


@pytest.fixture
def find(tmp_path):
    def findings(code, *texts, **others):
        found = typeind.lint(folder_of(tmp_path, *texts, **others), select=code).findings
        return [finding for finding in found if Path(finding.file).name != "base.tdl"]

    return findings


def test_implied_names_the_statement_and_its_source(find):
    types = "a := sign & [ F p, H #h, I #h, L < n, ... > ].\nb := a.\n"
    types += "c := b & [ F v, G q, H.X #x, I.X #x ].\nd := a & [ F p1, L < n, q > ].\n"
    (found,) = find("implied", types)
    assert (found.name, found.line, found.weight) == ("c", 3, 2)
    assert found.message == "'c' states F v and I.X = H.X, which follows from 'sign' and 'a'"


def test_same_types_are_found_however_they_are_worded(find):
    types = """
        a := sign & [ H n2 & [ Z p ], F #1, G #1 ].
        b := sign & [ G #x, F #x, H.Z p ].
        unshared := sign & [ H.Z p ].
        soft := sign & [ H.Z p, F /l p ].
        alias := a.
        class1 := sign. class2 := sign.
        selecting := sign & [ L < class1, class2 > ].
    """
    assert [(found.name, found.related) for found in find("same-type", types)] == [("b", ("a",))]


def test_types_with_long_lists_are_compared(find):
    body = f"sign & [ L < {', '.join('p' * 600)} > ]."
    assert [found.name for found in find("same-type", f"a := {body} b := {body}")] == ["b"]


def test_duplicate_entries_are_not_homographs(find):
    lexicon = """
        one := a & [ STEM "x", G q ].
        two := a & [ G q, F p, STEM "x" ].
        homograph := a & [ STEM "x", G r ].
        other := a & [ STEM "y", G q ].
    """
    (found,) = find("duplicate-entry", "a := sign & [ F p ].", lexicon)
    assert (found.name, found.related) == ("two", ("one",))


def test_types_that_anything_needs_are_not_unused(find):
    types = """
        lexical := sign. of-rule := sign. in-lisp := sign. in-other-file := sign.
        left := v. right := v. witness := left & right.
        inferred := n & [ W v ].
        in-default := v.
        user := lexical & [ F left, G right /l in-default, H.W p ].
        idle := sign & [ OWN v ]. idle-too := idle. commented := sign.
    """
    files = {"globals.lsp": "(setf *x* '(IN-LISP)) ; commented", "more.tdl": "x := in-other-file."}
    found = find("unused-type", types, "word := user.", "rule := of-rule.", **files)
    assert [(own.name, own.related) for own in found] == [
        ("idle", ("idle-too",)),
        ("commented", ()),
    ]


def test_a_constraint_is_repeated_only_if_all_have_it(find):
    types = "a := sign. b := a & [ F p, G q ]. c := a & [ F p, G r ]. d := sign."
    lexicon = "w := a & [ F p ]. x := d & [ F p ]. y := d & [ F p ]. z := d."
    (found,) = find("repeated", types, lexicon)
    assert (found.fix, found.weight) == ("move [ F p ] to 'a'", 2)
    assert sorted(found.related) == ["b", "c", "w"]


def test_an_entry_spells_out_the_subtype_that_says_most(find):
    types = "a := sign. b := a & [ F p ]. c := b & [ G q ]. d := c & [ H n2 ]."
    types += " soft := c & [ H.X r, I.X /l p ]."
    lexicon = "x := a & [ F p, G q, H.X r ]. y := a & [ G q ]."
    (found,) = find("spelled-out", types, lexicon)
    assert (found.name, found.related, found.weight) == ("x", ("c",), 2)


def test_a_costly_link_saves_what_is_promised(find, tmp_path):
    types = "a := v. b := v. c := v. x := a & b & c. y := a & b. y2 := a & b. z := b & c."
    found = find("costly-parent", types)
    assert sorted((own.name, *own.related) for own in found) == [
        ("x", "b"), ("x", "c"), ("z", "b"), ("z", "c"),
    ]  # fmt: skip
    before = typeind.check(tmp_path).glbs
    after = typeind.check(folder_of(tmp_path, types.replace("z := b & c", "z := b"))).glbs
    assert {own.weight for own in found} == {before - after}


def assert_unused_types_can_go(source, copy):
    found = typeind.lint(source, select="unused-type", library=True).findings
    unused = {name.lower() for own in found for name in (own.name, *own.related)}
    types = typeind.load_grammar(source).written.types
    shutil.copytree(source, copy, copy_function=shutil.copyfile)
    texts = {}
    parts = [part for name in unused for part in types[name]]
    for part in sorted(parts, key=lambda part: -part.start):
        text = texts.get(part.source.name, part.source.text)
        texts[part.source.name] = text[: part.start] + text[part.end :]
    for file, text in texts.items():
        (copy / Path(file).relative_to(source)).write_text(text, "utf-8")
    # Only types that a definition names can meet in a unification.
    named = set()
    for own in typeind.load_grammar(copy).lexicon.shapes:
        named.update(label for label in own.labels if label in types)
    assert_same_meaning(source, copy, sorted(named))
    return unused


@settings(max_examples=15)
@given(random_grammars())
def test_all_unused_types_can_go_at_once(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("random")
    assert "sign" not in assert_unused_types_can_go(
        folder_of(folder / "in", *texts), folder / "out"
    )


def test_the_unused_types_of_the_matrix_can_go(corpus, tmp_path):
    unused = assert_unused_types_can_go(corpus / "grammars" / "abui", tmp_path / "out")
    assert "ditransitive-lex-item" in unused


@pytest.mark.parametrize("with_rules", [True, False])
def test_a_loaded_grammar_is_linted_like_its_files(tmp_path, with_rules):
    types = "größe := sign & [ F v ]. of-rule := sign. in-lisp := sign.".encode("latin-1")
    folder_of(tmp_path, types, "", "rule := of-rule.", **{"user-fns.lsp": "'in-lisp"})
    grammar = typeind.load_grammar(tmp_path, with_rules=with_rules, encoding="latin-1")
    expected = typeind.lint(tmp_path, encoding="latin-1")
    assert typeind.lint(grammar) == typeind.lint(grammar.lexicon) == expected
    assert pickle.loads(pickle.dumps(expected)) == expected
    unused = {own.name for own in expected.findings if own.code == "unused-type"}
    assert unused & {"größe", "of-rule", "in-lisp"} == {"größe"}


def test_a_loaded_grammar_finds_its_folder_from_elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(folder_of(tmp_path / "in", "in-lisp := sign.", **{"a.lsp": "'in-lisp"}))
    grammar = typeind.load_grammar(".")
    monkeypatch.chdir(Path(__file__).parent)
    assert typeind.lint(grammar) == typeind.lint(tmp_path / "in")


def test_an_induction_is_linted_in_memory(tmp_path, samples):
    induction = typeind.induce(samples / "english.avm", tmp_path, method="aoc")
    for only in ((), "types.tdl"):
        found, expected = (typeind.lint(own, only=only) for own in (induction, tmp_path))
        assert found.counts == expected.counts
        assert [own.message for own in found.findings] == [own.message for own in expected.findings]
    with pytest.raises(typeind.UsageError, match="name of a file"):
        typeind.lint(induction, only=3)


def test_a_grammar_in_utf16(find):
    (found,) = find("implied", "a := sign.\r\ngröße := a & [ F v ].".encode("utf-16"))
    assert (found.name, found.line) == ("größe", 2)


def test_the_report_is_short_ranked_and_selectable(tmp_path):
    types = "".join(f"t{number} := sign & [ F v ].\n" for number in range(20))
    source = folder_of(tmp_path, types + "worst := sign & [ F v, G v ].\n")

    def run(*arguments):
        return CliRunner().invoke(command, ["lint", str(source), "--only", "types.tdl", *arguments])

    assert (run().exit_code, "only minor findings" in run().stdout) == (0, True)
    assert run("--select", "unused-type").stdout.count("fix:") == 15
    assert run("--all", "--select", "implied").stdout.count("fix:") == 21
    report = json.loads(run("--json", "--ignore", "same-type,unused-type,repeated").stdout)
    assert (report["findings"][0]["name"], report["findings"][0]["line"]) == ("worst", 21)
    assert "same-type" not in report["counts"]
    assert run("--exit-code").exit_code == 1
    assert run("--exit-code", "--select", "duplicate-entry").exit_code == 0
    assert run("--select", "typo").exit_code == 2


@pytest.mark.parametrize("sample", ["german-forms.csv", "english-verbs.unimorph.tsv"])
def test_the_frame_for_paradigms_needs_no_tidying_but_additions_do(tmp_path, sample):
    typeind.induce(Path(__file__).parents[1] / "samples" / sample, tmp_path)
    assert typeind.lint(tmp_path).findings == ()
    with (tmp_path / "types.tdl").open("a") as types:
        types.write("\nstray := *top*.\n")
    assert [own.name for own in typeind.lint(tmp_path).findings] == ["stray"]


@settings(max_examples=100)
@given(st.randoms(use_true_random=True))
def test_the_cost_of_a_link_is_that_of_counting_all_glbs_again(random):
    parents, above = {"top": []}, {"top": set()}
    for name in (f"t{number}" for number in range(random.randint(5, 25))):
        chosen = random.sample(list(parents), min(random.choice([1, 1, 2, 3]), len(parents)))
        parents[name] = [p for p in chosen if not any(p in above[other] for other in chosen)]
        above[name] = set(chosen).union(*(above[parent] for parent in chosen))
    hierarchy = Hierarchy(parents)
    for name in hierarchy.junctions:
        for parent in parents[name]:
            without = Hierarchy(parents | {name: [p for p in parents[name] if p != parent]})
            saved = count_glbs(hierarchy) - count_glbs(without)
            assert glbs_saved(hierarchy, name, parent) == saved
