"""Renaming: every file that names a type or feature changes, and nothing else does."""

import json
import re

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from maintenance_support import SCRIPT, folder_of, random_grammars

import typeind
from typeind.cli import typeind as command

# In these texts `@num` stands for the type and `@NUM` or `@@num` for the feature.
TYPES = """\
@num := v. ; num NUM
sg := @num.
@num :+ \"\"\"A num.\"\"\".
agr := sign & [ @NUM @num & #num, F #num, L < @num, sign & [ G sg ] . list >, STEM "num" ].
soft := agr & [ @@num /l sg, D <! @num, agr & [ F v, @NUM sg ] !> ].
"""
FILES = {
    "types.tdl": TYPES,
    "lexicon.tdl": 'num := agr & [ STEM "num", L.REST.REST.FIRST.@NUM @num ].\n',
    "rules.tdl": "num := %suffix (* num) agr & [ @NUM sg ].\n",
    "trigger.mtr": 'num := rule & [ CONTEXT.RELS <! [ ARG0.@NUM @num ] !>, TRIGGER "num" ].\n',
    "variant.tdl": "@num := v.\nsg := @num.\n",
    "irregs.tab": '"\nmice NUM mouse\n"\n',
    "choices": "num=sg",
    "ace/other.tdl": "deleted-daughters := ARGS\n  @NUM.\nsemarg-type := @num.\n; num\n",
    "ace/qc.tdl": "QC_SIZE(1)\nPUSH(@NUM) REC(0) POP\n",
    "pet/pet.set": 'label-path := "L.FIRST.@NUM".\ntrue-type := @num.\nstart-symbols := $num.\n',
    "lkb/globals.lsp": """\
(defparameter *label-path* '(l first @@num) "The num of it.")
(setf *value-feats* `(,(vsym "@NUM")))
(defparameter *label-template-type* '@num)
(defun size (x) (num (value-at x '(L FIRST @NUM))))
""",
    "semi.vpm": "@num <> num\n\nF.@NUM : NUM\n  @num >> num ; num\n  * <> *\n",
    "core.smi": "properties:\n  num.\nroles:\n  @NUM : x.\n"
    "predicates:\n  @num : @NUM x { NUM num }.\n",
}


def spelled(text, type_="num", feature="NUM"):
    return text.replace("@@num", feature.lower()).replace("@num", type_).replace("@NUM", feature)


@pytest.fixture
def source(tmp_path):
    return folder_of(tmp_path / "in", "", **{name: spelled(text) for name, text in FILES.items()})


@pytest.mark.parametrize(
    "names", [{"num": "number"}, {"NUM": "NUMBER"}, {"num": "größe", "NUM": "N"}]
)
def test_every_file_follows_and_namesakes_stay(source, tmp_path, names):
    result = typeind.refactor(source, tmp_path / "out", rename=names)
    assert not result.warnings
    for name, text in FILES.items():
        wanted = spelled(text, names.get("num", "num"), names.get("NUM", "NUM"))
        assert (tmp_path / "out" / name).read_text(encoding="utf-8") == wanted, name


def test_a_name_of_unclear_meaning_is_left_with_a_warning(source):
    (source / "user-fns.lsp").write_text("(defun f (x)\n  (eq x 'sg))")
    result = typeind.refactor(source, rename={"sg": "singular"})
    assert "user-fns.lsp" not in result.changed
    assert [(own.place.line, own.place.column) for own in result.warnings] == [(2, 10)]


def test_the_path_of_spellings_can_be_renamed(tmp_path):
    script = f"(defparameter *orth-path* '(stem))\n{SCRIPT}"
    folder_of(tmp_path, "", 'a := sign & [ STEM "a" ].', script=script)
    assert b"'(orth)" in typeind.refactor(tmp_path, rename={"STEM": "ORTH"}).changed["script"]


@pytest.mark.parametrize(
    ("names", "complaint"),
    [
        ({"sg": "AGR"}, "a type 'AGR' already"),
        ({"sg": "one", "num": "one"}, "a type 'one' already"),
        ({"NUM": "f"}, "a feature 'f' already"),
        ({"sg": "rule"}, r"in use already, at .*trigger.mtr:1"),
        ({"sg": "a b"}, "not a name"),
        ({"sg": ""}, "not a name"),
        ({"agrr": "b"}, "did you mean 'agr'"),
        ({"FIRST": "HD"}, "the engines know"),
        ({"null": "e-list"}, "the engines know"),
        ({"sg": 3}, "takes a new name"),
    ],
)
def test_a_bad_name_is_refused(source, names, complaint):
    with pytest.raises(typeind.UsageError, match=complaint):
        typeind.refactor(source, rename=names)


def test_a_name_must_fit_the_encoding(tmp_path):
    folder_of(tmp_path, "; coding: latin-1\nsg := v.")
    with pytest.raises(typeind.InputError, match="encoding has no 'ед'"):
        typeind.refactor(tmp_path, rename={"sg": "ед"})


def test_the_command_lists_the_files(source):
    def run(*arguments):
        return CliRunner().invoke(command, ["refactor", str(source), *arguments])

    steps = json.loads(run("--rename", "sg=singular", "--json").stdout)["steps"]
    assert [(step["file"], step["line"]) for step in steps] == [
        ("rules.tdl", 1),
        ("types.tdl", 2),
        ("variant.tdl", 2),
    ]
    assert (
        run("--rename", "sg").exit_code == run("--rename", "sg=a", "--step", "new").exit_code == 2
    )


@settings(max_examples=20)
@given(random_grammars(), st.sampled_from(["p", "n", "t0", "t1", "sign", "F", "H", "X", "D"]))
def test_a_rename_is_the_replacement_of_a_word(tmp_path_factory, texts, old):
    source = folder_of(tmp_path_factory.mktemp("random"), *texts)
    new = "OTHER" if old.isupper() else "other"
    changed = typeind.refactor(source, rename={old: new}).changed
    for path in source.glob("*.tdl"):
        wanted = re.sub(rf"(?<![#\w]){old}\b", new, path.read_text())
        assert changed.get(path.name, path.read_bytes()).decode() == wanted


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_is_not_loaded_may_have_a_byte_order_mark(tmp_path, encoding):
    (folder := tmp_path / "grammar").mkdir()
    (folder / "script").write_text('(read-tdl-type-files-aux (list "types.tdl"))')
    (folder / "types.tdl").write_text("num := *top*.\n")
    (folder / "draft.tdl").write_text("sg := num.\n", encoding=encoding)
    typeind.refactor(folder, tmp_path / "copy", rename={"num": "number"})
    assert (tmp_path / "copy/draft.tdl").read_bytes() == "sg := number.\n".encode(encoding)
