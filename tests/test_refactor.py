"""Refactoring: what it changes, what it must leave alone, and that the meaning stays."""

import json
import os
import pickle
import shutil
import subprocess
import sys
from contextlib import contextmanager
from itertools import combinations
from pathlib import Path
from unittest.mock import patch

import pytest
from click.testing import CliRunner
from hypothesis import event, given, settings
from hypothesis import strategies as st
from maintenance_support import SCRIPT, assert_same_meaning, folder_of, random_grammars
from tdl_support import BASE, grammar

import typeind
from typeind.cli import typeind as command
from typeind.fca import mask_of, members
from typeind.induction import LinguisticUnit
from typeind.maintenance.verification import differences

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
SHARED = "F p, G q, H.X r"
MARKED = "G r, H.X q, I.X q, F p1"
SIBLINGS = "".join(
    f"{name}-trans-verb := sign &\n  [ {SHARED},\n    I.X {value}, L list ].\n"
    for name, value in (("plain", "p"), ("refl", "q"), ("idiom", "r"))
)
VERBS = "".join(
    f'{name} := {name}-trans-verb & [ STEM "s" ].\n' for name in ("plain", "refl", "idiom")
)
VERBS += 'other := sign & [ STEM "s" ].\n'


@contextmanager
def selected(**units):
    """Stands in for induction, which finds nothing in so few words: the entries of each unit."""

    def found(lexicon):
        ids = [entry.id for entry in lexicon.entries]
        masks = {stem: mask_of(map(ids.index, own)) for stem, own in units.items()}
        return [LinguisticUnit(stem.replace("_", "-"), mask) for stem, mask in masks.items()]

    with patch("typeind.maintenance.rewriting.linguistic_units", found):
        yield


@pytest.fixture
def transitives():
    with selected(transitive_verb=["plain", "refl", "idiom"]):
        yield


def contents(folder):
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def refactored(tmp_path, *texts, only=("types.tdl", "lexicon.tdl", "rules.tdl"), **others):
    source = folder_of(tmp_path / "in", *texts, **others)
    only = [name for name in only if (source / name).stat().st_size]
    result = typeind.refactor(source, tmp_path / "out", only=only)
    assert_same_meaning(source, tmp_path / "out")
    return result


def assert_patch_gives_the_copy(source, copy, scratch, tool):
    if not shutil.which(tool[0]):
        pytest.skip(f"{tool[0]} is not installed")
    shutil.copytree(source, scratch, copy_function=shutil.copyfile)
    with (copy / "refactor.patch").open("rb") as file:
        subprocess.run(tool, stdin=file, cwd=scratch, check=True, capture_output=True)
    written = contents(copy)
    del written["refactor.patch"], written[".typeind-checksums"]
    assert contents(scratch) == written


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("a & [ F p, G r ].", "a & [ G r ]."),
        ("a & [ G r, F v ].", "a & [ G r ]."),
        ("a &\n  [ F p ].", "a."),
        ("a & [ H n & [ X p,\n                 Y q ] ].", "a & [ H [ X p,\n             Y q ] ]."),
        ("a & [ H.X #1, I.X #1 & p ].", "a & [ I.X p ]."),
        ("a & [ H.X #1, I.X #1, G #1 ].", "a & [ H.X #1, G #1 ]."),
        ("a & [ L < p, [ X q ] > ].", "a & [ L < [ ], [ X q ] > ]."),
        ("a & [ L < p, ... >, D <! !>, G r ].", "a & [ G r ]."),
        ("a & [ L < *top*, q >, F p ].", "a & [ L < *top*, q > ]."),
        ("a & [ H[X v]&n2 ].", "a & [ H n2 ]."),
        ("a & [ F p, ; why\n G r ].", "a & [ ; why\n G r ]."),
        ("a & [ G r, #| x, y |# F p ; why\n ].", "a & [ G r #| x, y |#  ; why\n ]."),
        ('a & """A [ F p ].""" [ F p ].', 'a """A [ F p ].""" .'),
        ('a & [ STEM "a;b", F p, G r, ].', 'a & [ STEM "a;b", G r, ].'),
        ("a & [ F p /l p1, H n ].", "a & [ F p /l p1 ]."),
        ("a & [ F p, G r ], status: old.", "a & [ G r ], status: old."),
        ("a & [ L < p . < q > >, STEM 'it ].", "a & [ L < [ ] . < q > >, STEM 'it ]."),
        ("a & [ H n & [ X p ], G r ].", "a & [ H.X p, G r ]."),
        ("a & [ H [ X v,\n          Y q ] ].", "a & [ H.Y q ]."),
        ("a & [ H [ Y q ], F p ].", "a & [ H [ Y q ] ]."),
        ("a & [ H [ X v, ; why\n Y q ] ].", "a & [ H [ ; why\n Y q ] ]."),
        ("a & [ H [ Y q, ; why\n X v ] ].", "a & [ H.Y q ; why\n ]."),
        ("a & [ H [ X v, Y q, ] ].", "a & [ H [ Y q, ] ]."),
        ("a & [ H [\n X v,\n Y q\n ] ].", "a & [ H [\n Y q\n ] ]."),
        ("a & [ H [ X v, Y q &\n  v ], G r ].", "a & [ H.Y q, G r ]."),
        ("a & [ NEW v, F p ].", "a & [ NEW v ]."),
        ("a & [ H n2 & [ Z p ], F p ].", "a & [ H n2 & [ Z p ] ]."),
    ],
)
def test_implied_statements_are_cut_out_of_the_text(tmp_path, before, after):
    parent = "a := sign & [ F p, H.X #x, I.X #x, L < p, ... >, D <! !> ].\n"
    result = refactored(tmp_path, f"{parent}b := {before}\n")
    assert result.changed["types.tdl"].decode() == f"{parent}b := {after}\n"


def test_rules_and_addenda_lose_implied_statements(tmp_path):
    types = "a := sign & [ F p ].\na :+ [ F v, G r ].\na :+ [ G r ].\n"
    result = refactored(tmp_path, types, "", "r := %suffix (* s) a & [ F p, H n2 ].\n")
    assert dict(result.changed) == {
        "rules.tdl": b"r := %suffix (* s) a & [ H n2 ].\n",
        "types.tdl": types.replace("F v, ", "").encode(),
    }


def test_half_an_append_is_not_removed(tmp_path):
    half = "a := sign & [ D.LIST #l, E.LIST #l ].\n"
    whole = "a & [ D [ LIST #l, LAST #end ], E [ LIST #l, LAST #m ], L #m, K #end ]"
    types = f"top := sign & [ E diff-list, K list ].\n{half.replace('sign', 'top')}b := {whole}.\n"
    result = refactored(tmp_path, f"{types}c := b & [ D.LIST #l, E.LIST #l ].\n")
    assert result.changed["types.tdl"].decode() == f"{types}c := b.\n"


def test_a_comment_keeps_a_definition_as_it_is(tmp_path):
    lexicon = (
        'a := sign & [ STEM "a", F v ]. ; typeind: ignore implied\nb := sign & [ STEM "b"%s ].'
    )
    result = refactored(tmp_path, "", lexicon % ", F v")
    assert result.changed["lexicon.tdl"].decode() == lexicon % ""


def test_a_new_type_stands_above_the_comment_on_its_first_subtype(tmp_path, transitives):
    result = refactored(tmp_path, f";;; Verbs\n\n; The plain one.\n{SIBLINGS}", VERBS)
    assert result.changed["types.tdl"].decode() == (
        ";;; Verbs\n\ntransitive-verb := sign &\n  [ F p,\n    G q,\n    H.X r ].\n\n"
        "; The plain one.\n"
        + SIBLINGS.replace("sign", "transitive-verb")
        .replace(f"{SHARED},\n    ", "")
        .replace(", L list", "")
    )
    assert [(step.id, step.file, step.line, step.saving) for step in result.steps[:2]] == [
        ("new:transitive-verb", "types.tdl", 4, 5),
        ("implied:plain-trans-verb", "types.tdl", 4, 1),
    ]


def test_no_type_is_added_for_what_is_merely_repeated(tmp_path):
    assert not refactored(tmp_path, SIBLINGS).new_types


def test_induction_finds_the_mass_nouns(corpus):
    found = typeind.refactor(corpus / "grammars" / "textbook", steps="new").new_types
    (mass,) = (new for new in found if new.name == "mass-noun-lxm")
    assert (mass.parents, "furniture_n1" in mass.members) == (("cn-lxm",), True)


def test_a_name_in_the_settings_is_not_taken(tmp_path, transitives):
    lisp = {"user-fns.lsp": "(eq type 'transitive-verb)"}
    assert not refactored(tmp_path, SIBLINGS, VERBS, **lisp).new_types


def test_no_type_is_added_that_fits_other_words_too(tmp_path, transitives):
    lexicon = f'{VERBS}stray := sign & [ STEM "s", {SHARED} ].\n'
    assert not refactored(tmp_path, SIBLINGS, lexicon).new_types


def test_no_twin_of_a_type_is_added(tmp_path, transitives):
    assert not refactored(tmp_path, f"{SIBLINGS}unused := sign & [ {SHARED} ].", VERBS).new_types


@pytest.mark.parametrize("case", ["two-files", "twin-types"])
def test_grammars_without_words_get_no_types(corpus, case):
    assert not typeind.refactor(corpus / "cases" / "loading" / case).new_types


def test_a_linking_moves_whole_or_not_at_all(tmp_path, transitives):
    linked = SIBLINGS.replace("L list", "H.Y #y, I.Y #y")
    (new,) = refactored(tmp_path / "whole", linked, VERBS).new_types
    assert "H.Y = I.Y" in new.statements
    wider = linked.replace("I.X q", "I.X #x, H.Z #x")
    (new,) = refactored(tmp_path / "part", wider, VERBS).new_types
    assert new.statements == ("F p", "G q", "H.X r")


def test_no_new_type_becomes_the_glb_of_old_ones(tmp_path, transitives):
    types = "a := sign. b := sign.\n" + SIBLINGS.replace("sign", "a & b")
    lexicon = f'{VERBS}one := a & [ STEM "s" ]. two := b & [ STEM "s" ].'
    assert not refactored(tmp_path / "glb", types, lexicon).new_types
    (new,) = refactored(tmp_path / "below", f"{types}e := a & b.\n", lexicon).new_types
    assert (new.parents, len(new.members)) == (("a", "b"), 3)
    written = (tmp_path / "below" / "out" / "types.tdl").read_text()
    assert "refl-trans-verb := transitive-verb &\n  [ I.X q ]." in written


def test_entries_get_a_type_unless_a_rule_could_narrow_theirs(tmp_path):
    types = "n_c_le := sign. ; nouns\nspecial := n_c_le.\nv_le := sign.\n"
    lexicon = "".join(f'{word} := n_c_le & [ STEM "{word}", {SHARED} ].\n' for word in "abc")
    lexicon += 'd := n_c_le & [ STEM "d" ]. e := v_le & [ STEM "e" ].'
    with selected(mass_noun="abc"):
        result = refactored(tmp_path / "free", types, lexicon)
        rule = "r := sign & [ L < special > ]."
        assert not refactored(tmp_path / "bound", types, lexicon, rule).changed
    assert 'b := mass_noun_le & [ STEM "b" ].' in result.changed["lexicon.tdl"].decode()
    assert "; nouns\n\nmass_noun_le := n_c_le" in result.changed["types.tdl"].decode()


def test_leaf_types_get_no_supertype_whichever_loader_is_named(tmp_path, transitives):
    top = ':begin :type.\n:include "base".\n:include "types".\n:end :type.\n'
    top += ':begin :instance :status lex-entry.\n:include "lexicon".\n:end :instance.\n'
    script = SCRIPT.replace("read-tdl-type-files-aux", "read-cached-leaf-types-if-available")
    source = folder_of(tmp_path, SIBLINGS, VERBS, script=script, **{"top.tdl": top})
    assert not typeind.refactor(source / "top.tdl").new_types
    (source / "script").write_text(SCRIPT)
    assert typeind.refactor(source / "top.tdl").new_types


def test_steps_are_taken_singly(tmp_path):
    source = folder_of(tmp_path, SIBLINGS)
    result = typeind.refactor(source, steps="implied:refl-trans-verb")
    assert result.changed["types.tdl"].decode() == SIBLINGS.replace("q, L list", "q")
    others = typeind.refactor(source, skip="implied:refl-trans-verb")
    assert [step.line for step in others.steps] == [1, 7]
    with pytest.raises(typeind.UsageError, match="did you mean 'implied:refl-trans-verb'"):
        typeind.refactor(source, steps="implied:refl-trans")


def test_a_loader_that_sees_other_files_is_warned_of(tmp_path):
    top = ':begin :type.\n:include "base".\n:include "types".\n:include "more".\n:end :type.\n'
    files = {"top.tdl": top, "more.tdl": "a :+ [ F p ].\n"}
    source = folder_of(tmp_path, "a := sign.\nb := a & [ F p ].\n", **files)
    (warning,) = typeind.refactor(source / "top.tdl").warnings
    assert (warning.place.file, "'b' expands differently" in warning.message) == ("script", True)


@pytest.mark.parametrize("tool", [["git", "apply"], ["patch", "-p1", "--binary"]])
@pytest.mark.parametrize(
    ("start", "encoding", "line_end"),
    [
        ("\ufeff", "utf-8", "\r\n"),
        ("; coding: latin-1\n", "latin-1", "\n"),
        ("", "utf-8", "\r"),
        ("\ufeff", "utf-16-le", "\r\n"),
        ("\ufeff", "utf-16-be", "\n"),
    ],
)
def test_bytes_stay_and_the_patch_applies(tmp_path, tool, start, encoding, line_end):
    def encoded(text):
        return (start + text).replace("\n", line_end).encode(encoding)

    text = f"{SIBLINGS}; größe\n" + "\n" * 9 + "z := sign & [ F v ]."
    plain = refactored(tmp_path / "plain", text).changed["types.tdl"].decode()
    result = refactored(tmp_path, encoded(text), **{"doc/notes.bin": b"\xff\r\n"})
    assert result.changed["types.tdl"] == encoded(plain)
    assert_patch_gives_the_copy(tmp_path / "in", tmp_path / "out", tmp_path / "patched", tool)


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (("c := a & b", "c := a"), "other supertypes"),
        (("[ F p ]", "[ F p1 ]"), "'a' expands differently"),
        ((", I #h", ", I n"), "'b' expands differently"),
        (("c := a & b. d := a & b", "m := a & b & [ G q ]. c := m. d := m"), "glb above"),
        (("/l p2", "/l p1"), "defaults of 'w'"),
    ],
)
def test_verification_notices_a_change_of_meaning(change, complaint):
    types = "a := sign & [ F p ]. b := sign & [ H #h, I #h ]. c := a & b. d := a & b."
    types += " e := sign & [ F /l p2 ]."
    old, new = (grammar(text, "w := e.") for text in (types, types.replace(*change)))
    assert not list(differences(old, old))
    assert complaint in next(differences(old, new))


@settings(max_examples=25)
@given(random_grammars(), st.randoms(use_true_random=True))
def test_any_steps_keep_the_meaning_and_comments_of_a_grammar_in_several_files(
    tmp_path_factory, texts, random
):
    folder = tmp_path_factory.mktemp("random")
    types = [f"{text}.\n" for text in texts[0].split(".\n")[:-1]]
    cut = random.randint(0, len(types))
    names = sorted({text.split()[0] for text in types})
    words = {f"w{name}{n}": name for name in names[-5:] for n in range(random.randint(1, 3))}
    lexicon = texts[1] + "".join(
        f'{word} := {name} & [ STEM "s"{f", {MARKED}" * (word[-1] != "2")} ].\n'
        for word, name in words.items()
    )
    base = {"base.tdl": BASE + "".join(types[:cut])}
    source = folder_of(folder / "in", "".join(types[cut:]), lexicon, texts[2], **base)
    loaded = typeind.load_grammar(source)
    ids = list(loaded.written.entries)
    masks = [one | other for one, other in combinations(loaded.extents.values(), 2)]
    units = {f"u{mask}": [ids[n] for n in members(mask)] for mask in masks}
    units |= {f"of{name}": [f"w{name}0", f"w{name}1"] for name in names if f"w{name}1" in words}
    with selected(**units):
        found = typeind.refactor(source, min_saving=1).steps
        skip = [step.id for step in found if random.random() < 0.3]
        result = typeind.refactor(source, folder / "out", skip=skip, min_saving=1)
    assert_same_meaning(source, folder / "out")
    before, after = (b"".join(contents(folder / name).values()) for name in ("in", "out"))
    assert after.replace(result.patch, b"").count(b"; a remark") == before.count(b"; a remark")
    saved = sum(
        getattr(result.before, name) - getattr(result.after, name)
        for name in ("type_statements", "entry_statements", "rule_statements")
    )
    assert saved == sum(step.saving for step in result.steps)
    event(f"new types: {len(result.new_types)}")
    assert len({(new.parents, new.statements) for new in result.new_types}) == len(result.new_types)


def test_the_command_keeps_inputs_and_earlier_copies_apart(tmp_path):
    source = folder_of(tmp_path, SIBLINGS, **{".git/config": ""})
    original = contents(source)

    def run(*arguments):
        return CliRunner().invoke(command, ["refactor", str(source), *map(str, arguments)])

    refused = run("-o", source)
    assert (refused.exit_code, contents(source)) == (1, original)
    assert "--force" in refused.stderr
    assert run("-o", source / "one", "--only", "absent.tdl").exit_code == 2
    assert "trans-verb" in run("-o", source / "one").stdout
    assert json.loads(run("-o", source / "two", "--json").stdout)["changed"] == ["types.tdl"]
    assert contents(source / "two") == contents(source / "one")
    assert not (source / "two" / ".git").exists()


@pytest.mark.parametrize("with_rules", [True, False])
def test_a_loaded_grammar_is_refactored_like_its_files(tmp_path, with_rules):
    folder_of(tmp_path, f"{SIBLINGS}größe := v.".encode("latin-1"), "", "r := sign & [ F v ].")
    loaded = typeind.load_grammar(tmp_path, with_rules=with_rules, encoding="latin-1")
    result = typeind.refactor(loaded)
    assert result == typeind.refactor(tmp_path, encoding="latin-1")
    assert pickle.loads(pickle.dumps(result)) == result
    assert {"rules.tdl", "types.tdl"} <= result.changed.keys()
    (tmp_path / "types.tdl").write_text(SIBLINGS)
    with pytest.raises(typeind.InputError, match="has changed since"):
        typeind.refactor(loaded)


def test_wrong_calls_are_refused(samples):
    with pytest.raises(typeind.UsageError, match="no files to edit"):
        typeind.refactor(typeind.induce(samples / "uther.avm"))
    for options in ({"output": 3}, {"only": 3}, {"min_saving": 0}):
        with pytest.raises(typeind.UsageError):
            typeind.refactor(GARDEN, **options)


def test_a_grammar_with_errors_is_refused(tmp_path):
    with pytest.raises(typeind.InputError, match=r"(?s)absent.*nothing is refactored"):
        typeind.refactor(folder_of(tmp_path / "in", "a := absent."), tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_missing_file_of_rules_is_only_a_warning(tmp_path):
    (folder_of(tmp_path, SIBLINGS) / "rules.tdl").unlink()
    for result in (typeind.refactor(tmp_path), typeind.lint(tmp_path)):
        assert ["rules.tdl is missing" in own.message for own in result.warnings] == [True]


def test_output_does_not_depend_on_the_hash_seed(tmp_path):
    for seed in "12":
        call = [sys.executable, "-m", "typeind", "refactor", GARDEN, "-o", tmp_path / seed]
        subprocess.run(call, env=os.environ | {"PYTHONHASHSEED": seed}, check=True)
    assert contents(tmp_path / "1") == contents(tmp_path / "2")
    assert_same_meaning(GARDEN, tmp_path / "1")


def test_textbook_keeps_its_meaning(corpus, tmp_path):
    source = corpus / "grammars" / "textbook"
    assert typeind.refactor(source, tmp_path / "out").new_types
    assert_same_meaning(source, tmp_path / "out")
    assert_patch_gives_the_copy(source, tmp_path / "out", tmp_path / "patched", ["git", "apply"])


def test_the_matrix_changes_only_on_request(corpus):
    abui = corpus / "grammars" / "abui"
    assert list(typeind.refactor(abui, skip="new").changed) == ["abui.tdl"]
    assert list(typeind.refactor(abui, skip="new", only="matrix.tdl").changed) == ["matrix.tdl"]
    with pytest.raises(typeind.UsageError, match="the Grammar Matrix uses 'SPR'"):
        typeind.refactor(abui, rename={"SPR": "SPECIFIER"})
    assert "matrix.tdl" in typeind.refactor(abui, rename={"SPR": "SPECIFIER"}, library=True).changed
