"""The forms of a GRAMMAR, its settings and its encoding."""

import json
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner
from tdl_support import entry_view, write_files

import typeind
from typeind.cli import typeind as command
from typeind.errors import InputError, UsageError
from typeind.tdl import sharing_parses

TYPES = (
    "string := *top*. seq := *top*. end := seq. cell := seq & [ FIRST *top*, REST seq ].\n"
    "word := *top* & [ ORTH seq ].\n"
)
LEXICON = 'café := word & [ ORTH < "café" > ].\n'
LOAD_TYPES = """(lkb-load-lisp (this-directory) "globals.lsp")
(lkb-load-lisp (this-directory) "absent.lsp" t)
(read-tdl-type-files-aux (list (lkb-pathname (parent-directory) "types.tdl")))
"""
LOAD = '(read-tdl-lex-file-aux (lkb-pathname (parent-directory) "lexicon.tdl"))'
FAIL = '(read-tdl-lex-file-aux "absent.tdl")'
FILES = {
    "types.tdl": TYPES,
    "lexicon.tdl": LEXICON,
    "rules.tdl": "rule := word.",
    "lkb/script": LOAD_TYPES + LOAD,
    "lkb/globals.lsp": "(in-package :lkb) (defparameter *empty-list-type* 'END)\n"
    "(setf lkb::*orth-path* '(orth))",
    "ace/config.tdl": 'grammar-top := "../top.tdl".\n; null-type := x.\nnull-type := end.\n'
    "orth-path := ORTH.",
    "top.tdl": ':begin :type. :include "types".\n'
    ':begin :instance :status rule. :include "rules.tdl". :end :instance. :end :type.\n'
    ':begin :instance :status lex-entry. :include "lexicon". :end :instance.',
}
NULL = {"settings": {"null": "end"}}
CAFE = {"": "word", "ORTH": "cell", "ORTH.FIRST": '"café"', "ORTH.REST": "end"}


@pytest.fixture
def folder(tmp_path):
    return write_files(tmp_path, FILES)


def only_entry(paths, **options):
    (entry,) = typeind.load_grammar(paths, **options).lexicon.entries
    return entry_view(entry)


@pytest.mark.parametrize("name", ["", "lkb", "lkb/script", "ace", "ace/config.tdl"])
def test_forms_with_settings(folder, name):
    assert only_entry(folder / name) == CAFE
    assert typeind.load_grammar(folder / name).settings.orth == ("ORTH",)


@pytest.mark.parametrize("names", [["top.tdl"], ["lexicon.tdl", "rules.tdl", "types.tdl"]])
def test_forms_without_settings(folder, names):
    assert only_entry([folder / name for name in names], **NULL) == CAFE


@pytest.mark.parametrize("more", [[], ["top.tdl"]])
def test_folder_of_tdl_files(tmp_path, more):
    names = ["types.tdl", "lexicon.tdl", "rules.tdl", *more]
    assert only_entry(write_files(tmp_path, {n: FILES[n] for n in names}), **NULL) == CAFE


def test_usual_names_need_no_settings(tmp_path):
    types = "list := top. e-list := list. ne := list & [ HD top, TL list ]. w := top & [ L list ]."
    write_files(tmp_path, {"types.tdl": types, "lexicon.tdl": "e := w & [ L < w > ]."})
    assert only_entry(tmp_path).items() >= {"L.HD": "w", "L.TL": "e-list"}.items()


@pytest.mark.parametrize(
    "lisp",
    [
        f"#+:psql {FAIL} #-(or :psql :clim) {LOAD}",
        f"#| {FAIL} |# (progn {LOAD}) ; {FAIL}",
        f"(defun later () {FAIL}) {LOAD}",
        f"(if (and (find :psql *features*) *lexdb-params*) {FAIL} {LOAD})",
        f"(if (or *unknown* (member :lkb *features*)) {LOAD} {FAIL})",
        f'(if (probe-file "absent.tdl") {FAIL} {LOAD})',
        f"(setf *small* t) (unless *small* {FAIL}) (when (not nil) {LOAD})",
        f"(if (and (boundp '*lexdb-params*) *lexdb-params*) {FAIL} {LOAD})",
        f"(if *unknown* (load-lexdb-from-script) {LOAD})",
        '(read-cached-lex-if-available (list (lkb-pathname (parent-directory) "lexicon.tdl")))',
    ],
)
def test_scripts_are_read_as_data(folder, lisp):
    assert only_entry(write_files(folder, {"lkb/script": LOAD_TYPES + lisp})) == CAFE


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("", "loads no TDL files"),
        ("\n(progn (a)", "script:2:1: this parenthesis is never closed"),
        ("(read-tdl-lex-file-aux (choose))", "script:1:1: cannot tell without running Lisp"),
        ('(read-type-files-aux "types")', "path notation"),
    ],
)
def test_unusable_scripts(folder, script, expected):
    with pytest.raises(InputError, match=expected):
        typeind.check(write_files(folder, {"lkb/script": script}) / "lkb/script")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (':include "absent". a := from-there.', "1:1: cannot read"),
        (':include "top".', "includes itself"),
        (":include top.", "1:1: expected ':include \"FILE\".'"),
        (":begin :type. a := *top*.", "1:1: this ':begin' has no ':end'"),
        ("a := *top*. :end :type.", "1:13: this ':end' has no ':begin'"),
        (":begin :type.\n:end :instance.", "2:1: this ':end' does not match"),
        ("; c\na = *top*.\nb := a.", "2:1: expected a definition"),
        ("a := *top*.\n#| b := a.", "2:1: this comment is never closed"),
        (":begin :instance :status rule.\nr := x.\n:end :instance.", "2:6: 'r' uses the type 'x'"),
    ],
)
def test_faulty_top_files(tmp_path, text, expected):
    (error,) = typeind.check(write_files(tmp_path, {"top.tdl": text}) / "top.tdl").errors
    assert expected in str(error)


@pytest.mark.parametrize(
    ("lexicon", "expected"),
    [
        ("\ufeff" + LEXICON, "a byte-order mark"),
        (':include "rules".', "':include'"),
        ("e := word & [ ORTH < ^a$ > ].", "a ^pattern$"),
    ],
)
def test_what_a_script_cannot_load(folder, lexicon, expected):
    result = typeind.check(write_files(folder, {"lexicon.tdl": lexicon}) / "lkb/script")
    assert result.entries == 1
    assert [error for error in result.errors if "no spelling" not in error.message] == []
    assert [warning.message for warning in result.warnings] == [f"the LKB cannot read {expected}"]


@pytest.mark.parametrize(
    ("first_line", "encoding", "option"),
    [
        ("; a comment\r", "utf-8", None),
        ("", "latin-1", "latin-1"),
        (";;; -*- Mode: tdl; Coding: latin-1; -*-\r\n", "latin-1", "utf-8"),
        ("; -*- coding: iso-latin-1-unix -*-\n", "latin-1", None),
        ("; coding: euc-japan\n", "euc-jp", None),
    ],
)
def test_encodings(folder, first_line, encoding, option):
    write_files(folder, {"lexicon.tdl": (first_line + LEXICON).encode(encoding)})
    assert only_entry(folder, encoding=option) == CAFE


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("name", ["lkb/script", "ace/config.tdl"])
def test_a_byte_order_mark_decides(tmp_path, encoding, name):
    write_files(tmp_path, {n: f"\ufeff{text}".encode(encoding) for n, text in FILES.items()})
    assert typeind.check(tmp_path / name).errors == ()
    assert only_entry(tmp_path / name, encoding="latin-1") == CAFE


def test_half_a_character_of_utf16_has_a_place(folder):
    write_files(folder, {"lexicon.tdl": LEXICON.encode("utf-16") + b"x"})
    (error,) = typeind.check(folder).errors
    assert (error.place.line, "is not valid utf-16" in error.message) == (2, True)


def test_an_unknown_coding_is_the_files_fault(folder):
    write_files(folder, {"lexicon.tdl": "; coding: klingon"})
    (error,) = typeind.check(folder / "lkb/script").errors
    assert error.message.endswith("lexicon.tdl: unknown encoding: klingon")


def test_strings_are_not_composed(folder):
    write_files(folder, {"lexicon.tdl": 'e := word & [ ORTH < "e\u0301" > ].'})
    assert only_entry(folder)["ORTH.FIRST"] == '"e\u0301"'


def test_a_loaded_grammar_stands_for_its_files(folder):
    grammar = typeind.load_grammar(folder)
    assert typeind.load_grammar(grammar) is typeind.load_grammar(grammar.lexicon) is grammar
    result = typeind.check(grammar)
    assert result == typeind.check(folder / "lkb/script") == pickle.loads(pickle.dumps(result))


def test_rules_that_were_left_out_are_read_when_needed(folder):
    grammar = typeind.load_grammar(folder / "top.tdl", with_rules=False, **NULL)
    assert typeind.load_grammar(grammar, with_rules=False) is grammar
    assert list(typeind.load_grammar(grammar).written.instances["rule"]) == ["rule"]
    write_files(folder, {"rules.tdl": "rule := wrod."})
    assert "wrod" in typeind.check(pickle.loads(pickle.dumps(grammar))).errors[0].message
    write_files(folder, {"lexicon.tdl": "other := word."})
    with pytest.raises(InputError, match="has changed since"):
        typeind.check(grammar)


@pytest.mark.parametrize("name", ["load_grammar", "check", "lint", "refactor"])
def test_wrong_arguments(folder, samples, name):
    function, grammar = getattr(typeind, name), typeind.load_grammar(folder)
    for options in ({"encoding": "latin-1"}, NULL):
        with pytest.raises(UsageError, match="loaded already"):
            function(grammar, **options)
    for settings in ("null", {"null": 1}):
        with pytest.raises(UsageError, match="`settings`"):
            function(folder, settings=settings)
    for wrong in (3, None, "-", typeind.read_lexicon(samples / "uther.avm")):
        with pytest.raises(UsageError):
            function(wrong)


def test_a_script_names_the_encoding(folder):
    script = "(grammar-encoding 'iso-8859-1)" + FILES["lkb/script"]
    write_files(folder, {"lexicon.tdl": LEXICON.encode("latin-1"), "lkb/script": script})
    assert only_entry(folder) == CAFE


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16-le"])
def test_an_encoding_is_never_guessed(folder, encoding):
    (error,) = typeind.check(write_files(folder, {"lexicon.tdl": LEXICON.encode(encoding)})).errors
    assert (error.place.line, error.message[:24]) == (1, "the file is not in utf-8")


def test_bytes_in_comments_do_no_harm(folder):
    assert only_entry(write_files(folder, {"types.tdl": b"; \xe9\n" + TYPES.encode()})) == CAFE


@pytest.mark.parametrize("options", [{"encoding": "klingon"}, {"settings": {"klingon": "x"}}])
def test_wrong_options(folder, options):
    with pytest.raises(UsageError, match="klingon"):
        typeind.check(folder, **options)


@pytest.mark.parametrize(
    ("files", "expected"), [({}, "holds no grammar"), ({"a.tdl": "; c"}, "has no definitions")]
)
def test_nothing_to_load(tmp_path, files, expected):
    with pytest.raises(InputError, match=expected):
        typeind.check(write_files(tmp_path, files))


def test_command(folder):
    result = CliRunner().invoke(command, ["check", str(folder / "top.tdl"), "--set", "null=end"])
    assert result.exit_code == 0
    assert result.stdout == "types: 6, glbs: 0, entries: 1, errors: 0, warnings: 0\n"


def test_command_with_errors(folder):
    write_files(folder, {"lexicon.tdl": "e := wrod."})
    result = CliRunner().invoke(command, ["check", str(folder), "--json"])
    (error,) = json.loads(result.stdout)["errors"]
    assert (result.exit_code, error["line"], error["column"]) == (1, 1, 6)
    assert "    e := wrod.\n         ^\n" in result.stderr


def test_versions_of_a_grammar_share_their_parses_only_on_request(tmp_path: Path) -> None:
    (tmp_path / "types.tdl").write_text("a := *top* & [ F *top* ].")

    def body() -> object:
        return typeind.load_grammar(tmp_path / "types.tdl").written.types["a"][0].description

    with sharing_parses():
        shared = body()
        assert body() is shared
    assert body() == shared
    assert body() is not shared
