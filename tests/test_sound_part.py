"""A faulty grammar gives the result for its sound part, and says what was left out."""

import json
import pickle
import shutil
from pathlib import Path
from random import Random

import pytest
from mutation import mutate
from tdl_support import BASE, write_files
from test_cli import run

import typeind

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
SCRIPT = """(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "types.tdl")
  (lkb-pathname (this-directory) "more.tdl")))
(read-tdl-lex-file-aux (list (lkb-pathname (this-directory) "lexicon.tdl")
  (lkb-pathname (this-directory) "verbs.tdl")))
"""
FILES = {
    "script": SCRIPT,
    "types.tdl": BASE + "noun := sign & [ F p ].\nname := noun & [ G q ].\nonly := v.\n",
    "more.tdl": "verb := sign & [ F q, G only ].\nnoun :+ [ H.X p ].\n",
    "lexicon.tdl": 'dog := noun & [ STEM "dog" ].\nkim := name & [ STEM "kim" ].\n',
    "verbs.tdl": 'run := verb & [ STEM "run" ].\nsit := verb & [ STEM "sit" ].\n',
}
VERBS, NOUNS = (("verb",), ("run", "sit")), (("noun", "name"), ("dog", "kim"))
FAULTS = {
    "syntax": ("more.tdl", "G only ]", "G only", VERBS),
    "undefined type": ("more.tdl", "F q", "F qq", VERBS),
    "clash": ("types.tdl", "F p ]", "F p & q ]", NOUNS),
    "undefined parent": ("more.tdl", "verb := sign", "verb := sing", VERBS),
    "short path": ("more.tdl", "F q,", "X q,", VERBS),
    "cycle": ("types.tdl", "noun := sign", "noun := name", NOUNS),
    "entry": ("lexicon.tdl", '"kim" ]', '"kim", G p ]', ((), ("kim",))),
    "bad bytes": ("verbs.tdl", '"sit"', '"s\udce9t"', ((), ("sit",))),
    "redundant parent": ("types.tdl", "name := noun", "name := sign & noun", ((), ())),
    "open comment": ("verbs.tdl", "sit :=", "#| sit :=", ((), ())),
    "missing entries": ("verbs.tdl", "", None, ((), ())),
    "missing types": ("more.tdl", "", None, ((), ("run", "sit"))),
}


def with_fault(folder, fault):
    file, old, new, _ = FAULTS[fault]
    files = {name: text for name, text in FILES.items() if name != file}
    if new is not None:
        files[file] = FILES[file].replace(old, new).encode(errors="surrogateescape")
    return write_files(folder / "faulty", files)


def go_on(left_out):
    assert left_out.errors


@pytest.mark.parametrize("fault", FAULTS)
def test_only_what_depends_on_an_error_is_left_out(tmp_path, fault):
    folder, told = with_fault(tmp_path, fault), []
    with pytest.raises(typeind.InputError) as raised:
        typeind.load_grammar(folder)
    part = typeind.load_grammar(folder, on_errors=told.append)
    assert told == [part.left_out] == [typeind.LeftOut(raised.value.problems, *FAULTS[fault][3])]
    assert pickle.loads(pickle.dumps(part)).left_out == part.left_out
    results = typeind.induce(part), typeind.lint(part), typeind.convert(part, to="avm")
    assert {result.left_out for result in results} == {part.left_out}
    with pytest.raises(typeind.InputError, match=raised.value.problems[0].message[:10]):
        typeind.refactor(part)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_loss_is_neither_a_difference_nor_a_finding(tmp_path, fault):
    faulty, sound = with_fault(tmp_path, fault), write_files(tmp_path / "sound", FILES)
    for pair in ((sound, faulty), (faulty, sound)):
        result = typeind.diff(*pair, on_errors=go_on)
        assert result.left_out and not result.differs
    before, after = (
        typeind.lint(own, select=["unused-type"], on_errors=go_on) for own in (sound, faulty)
    )
    assert {found.name for found in after.findings} <= {found.name for found in before.findings}


def test_a_rule_is_not_dead_because_its_words_are_faulty(tmp_path):
    folder = shutil.copytree(GARDEN, tmp_path / "g")
    types = (folder / "types.tdl").read_text()
    (folder / "types.tdl").write_text(types.replace("\ndet-lex := ", "\ndet-lex := oops & "))
    result = typeind.lint(folder, select=["dead-rule"], on_errors=go_on)
    assert result.left_out.entries and not result.findings


def test_a_real_change_beside_an_error_is_reported(tmp_path):
    faulty = with_fault(tmp_path, "syntax")
    (faulty / "lexicon.tdl").write_text('dog := noun & [ STEM "dog" ].')
    result = typeind.diff(write_files(tmp_path / "sound", FILES), faulty, on_errors=go_on)
    assert (result.entries.only_in_a, result.left_out.entries) == (("kim",), ("run", "sit"))


@pytest.mark.parametrize(
    "line",
    [
        "diff G",
        "diff G G",
        "lint G",
        "add glorp,like:dog --to G -o OUT.tdl",
        "draw G -o OUT.html",
        "draw G --against G -o OUT.dot",
        "convert G -o OUT.csv",
        "induce G -o OUT",
        "induce WORDS --onto G -o OUT",
        "rules G",
        "concepts G",
        "evaluate G --method compact",
    ],
)
def test_each_command_gives_its_result_and_fails(tmp_path, line):
    write_files(tmp_path, {"words.avm": 'cat := [ STEM "cat", F p ].'})
    names = {"G": with_fault(tmp_path, "undefined type"), "WORDS": tmp_path / "words.avm"}
    words = [names.get(w) or w.replace("OUT", str(tmp_path / "out")) for w in line.split()]
    result = run(*words, "--json")
    left_out = json.loads(result.stdout)["left_out"]
    assert (result.exit_code, left_out["entries"]) == (1, ["run", "sit"])
    assert [error["line"] for error in left_out["errors"]] == [1]
    assert result.stderr.count("uses the type 'qq'") == 1
    assert "because of 1 error: 1 type (verb); 2 entries (run, sit)" in result.stderr
    assert any(tmp_path.glob("out*")) == ("OUT" in line)


def test_a_sheet_is_checked_against_the_sound_types(tmp_path):
    folder, sheet = with_fault(tmp_path, "undefined type"), tmp_path / "sheet.csv"
    typeind.convert(folder, sheet, compact=True, on_errors=go_on)
    back = typeind.convert(sheet, to="tdl", grammar=folder, on_errors=go_on)
    assert (back.entries, back.left_out.types) == (2, ("verb",))


def test_what_only_the_lkb_refuses_is_no_error_under_ace(tmp_path):
    top = (
        ':begin :type. :include "types". :include "more". :end :type.\n'
        ':begin :instance :status lex-entry. :include "lexicon". :end :instance.'
    )
    files = {"top.tdl": top, "config.tdl": 'grammar-top := "top.tdl".'}
    config = write_files(with_fault(tmp_path, "redundant parent"), files) / "config.tdl"
    assert typeind.add("glorp, like: kim", config).entries[0].type == "name"
    assert typeind.induce(config).after.entries == 2
    typeind.convert(config, tmp_path / "sheet.csv", compact=True)
    assert typeind.convert(tmp_path / "sheet.csv", to="tdl", grammar=config).entries == 2


def test_a_new_entry_does_not_take_the_id_of_a_faulty_one(tmp_path):
    folder = with_fault(tmp_path, "undefined type")
    added = typeind.add("run, like: dog", folder, on_errors=go_on)
    assert added.entries[0].id != "run"


def test_a_default_that_needs_a_faulty_type_is_not_just_ignored(tmp_path):
    types = "pq := p & q & [ BAD oops ]. soft := sign & [ F p & /l q ]."
    lexicon = 'x := sign & [ STEM "x", F p & /l q ]. y := soft. z := sign & [ STEM "z" ].'
    folder = write_files(tmp_path, {"types.tdl": BASE + types, "lexicon.tdl": lexicon})
    assert typeind.load_grammar(folder, on_errors=go_on).left_out.entries == ("x", "y")


def test_a_glb_does_not_turn_into_its_last_subtype(tmp_path):
    types = "a := v. b := v. ab1 := a & b & [ NO v, NO n ]. ab2 := a & b."
    lexicon = 'x := sign & [ STEM "x", F a & b ]. y := sign & [ STEM "y", F ab2 ].'
    folder = write_files(tmp_path, {"types.tdl": BASE + types, "lexicon.tdl": lexicon})
    assert typeind.load_grammar(folder, on_errors=go_on).left_out.entries == ("x",)


@pytest.mark.parametrize("seed", range(25))
def test_a_damaged_grammar_has_a_sound_part(tmp_path, seed):
    folder, random = shutil.copytree(GARDEN, tmp_path / "g"), Random(seed)
    file = random.choice(sorted(folder.glob("*.tdl")))
    file.write_bytes(mutate(file.read_bytes(), random))
    part = typeind.load_grammar(folder, on_errors=go_on)
    assert part.left_out.errors == typeind.check(folder).errors
    assert not part.system.broken & {*part.types} and all(part.instances)
    result = typeind.diff(GARDEN, folder, on_errors=go_on)
    assert {*part.left_out.entries}.isdisjoint(result.entries.only_in_a)
    assert typeind.lint(part).left_out == part.left_out


@pytest.mark.parametrize("script", [SCRIPT.replace("types.tdl", "gone.tdl"), "(", SCRIPT])
def test_a_folder_is_loaded_by_a_configuration_that_works(tmp_path, caplog, script):
    top = """:begin :type. :include "types". :include "more". :end :type.
    :begin :instance :status lex-entry. :include "lexicon". :end :instance."""
    files = {"script": script, "top.tdl": top, "config.tdl": 'grammar-top := "top.tdl".'}
    write_files(tmp_path, FILES | files)
    is_broken = script != SCRIPT
    assert len(typeind.load_grammar(tmp_path).entries) == (2 if is_broken else 4)
    assert (f"using {tmp_path / 'config.tdl'}" in caplog.text) == is_broken
    assert bool(typeind.check(tmp_path).errors) == is_broken


def test_a_lost_file_hides_no_difference_in_one_whose_name_it_ends_in(tmp_path):
    loads = (f'(read-tdl-type-file-aux "{name}.tdl")' for name in ("types", "more-types"))
    script = "\n".join(loads)
    for name, types in (("a", "a := *top*.\nb := a.\n"), ("b", "a := *top*.\n")):
        (tmp_path / name).mkdir()
        (tmp_path / name / "script").write_text(script)
        (tmp_path / name / "types.tdl").write_text(types)
    (tmp_path / "a/more-types.tdl").write_text("c := a.\n")
    result = typeind.diff(tmp_path / "a", tmp_path / "b", on_errors=lambda _: None)
    assert [type_.name for type_ in result.only_in_a] == ["b"]
