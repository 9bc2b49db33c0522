"""The limits of docs/limits.md, and inputs that would take a careless reader hours."""

import io
import json
import zipfile
from unittest.mock import patch

import pytest
from tdl_support import write_files

import typeind
from typeind import InputError, LimitError
from typeind.fca import universe

RUN = 300_000
WRITTEN = ("avm", "csv", "xlsx", "json", "jsonl", "cxt")
LOAD = '(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "{}")))'


@pytest.fixture
def file(tmp_path):
    return lambda name, text: write_files(tmp_path, {name: text}) / name


def with_list(length):
    return f"a := [ L < {', '.join('x' * length)} > ]."


@pytest.mark.parametrize("format_", WRITTEN)
def test_a_list_of_1200_items_is_written(file, format_):
    assert typeind.convert(file("x.avm", with_list(1200)), to=format_).entries == 1


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("list.avm", with_list(2001)),
        ("nested.avm", f"a := {'[ F ' * 2001} x {']' * 2001}."),
        ("header.csv", f"w,{'.'.join('f' * 2001)}\na,x"),
    ],
    ids=lambda text: text[:10],
)
def test_too_long_a_path(file, name, text):
    with pytest.raises(LimitError, match="more than 2,000 steps"):
        typeind.convert(file(name, text), to="csv")


def test_shared_nodes_are_not_followed_along_every_path(file):
    value = "".join(f"[ L #{n}, R #{n} & " for n in range(40)) + "z" + " ]" * 40
    path = file("x.avm", f"a := [ X x, D {value} ]. b := [ X y, D {value} ].")
    assert [typeind.convert(path, to=format_).entries for format_ in WRITTEN] == [2] * len(WRITTEN)
    assert len(typeind.induce(path).grammar.lexicon.entries) == 2


def test_a_type_that_doubles_at_each_level(file, monkeypatch):
    monkeypatch.setattr("typeind.core.unification.NODE_LIMIT", 1000)
    types = "".join(f"t{n + 1} := *top* & [ L{n} t{n}, R{n} t{n} ].\n" for n in range(40))
    grammar = typeind.load_grammar(file("types.tdl", f"t0 := *top*.\n{types}"))
    with pytest.raises(LimitError, match="more than 1,000 nodes"):
        grammar.expand_type("t40")


@pytest.mark.parametrize(("files", "cause"), [(3, "includes itself"), (60, "more than 50 deep")])
def test_includes(tmp_path, files, cause):
    write_files(tmp_path, {f"{n}.tdl": f':include "{(n + 1) % files}".' for n in range(files)})
    with pytest.raises(InputError, match=cause):
        typeind.load_grammar(tmp_path / "0.tdl")


def test_script_variables_that_double(file):
    doubling = "".join(f"(setf v{n + 1} (list v{n} v{n}))" for n in range(40))
    with pytest.raises(LimitError, match="uses variables"):
        typeind.check(file("script", f"(setf v0 nil) {doubling} (read-tdl-type-files-aux v40)"))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("top.tdl", f':include "{"a." * 200}b".'),
        ("script", f'(load "{"a" * 400}")'),
        ("script", LOAD.format("a\0b")),
    ],
    ids=["include", "load", "zero"],
)
def test_names_that_no_file_can_have(file, name, text):
    with pytest.raises(InputError):
        typeind.load_grammar(file(name, text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("carets.tdl", "a := b & " + "^" * RUN),
        ("comments.tdl", "a := b. " + "#| " * RUN),
        ("quotes.tdl", 'a := b & "' + '\\"' * (RUN // 3)),
        ("spaces.tdl", "a := b" + " " * RUN + "c"),
        ("lines.tdl", "\n" * RUN + "a := ."),
        ("config.tdl", 'grammar-top := "x".\north-path := A' + "\t" * RUN + "B."),
        ("equals.avm", "a := [ " + "= " * RUN),
        ("accents.csv", "w,f\na," + "\u0301\u0323" * RUN),
    ],
    ids=lambda text: text[:12] if len(text) < 20 else "",
)
def test_long_runs_are_refused(file, name, text):
    with pytest.raises(InputError):
        typeind.read_lexicon(file(name, text))


def test_one_long_row_among_many_short_ones(file):
    with pytest.raises(LimitError, match="stray cell"):
        typeind.read_lexicon(file("x.csv", "w,f\n" + "a,x\n" * 10_000 + "," * 10_000))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b"<worksheet", b'<!DOCTYPE w [<!ENTITY a "aaaa">]><worksheet', "DOCTYPE"),
        (b"</sheetData>", b'<row r="99999"><c r="XFD1"><v>1</v></c></row></sheetData>', "stray"),
        (b"</worksheet>", b"<a>" * 200, "nests deeper"),
        (b"</sheetData>", b'<row r="1048577"/></sheetData>', "more rows"),
    ],
    ids=["entities", "span", "depth", "rows"],
)
def test_small_workbooks_that_would_fill_memory(samples, tmp_path, old, new, cause):
    written = io.BytesIO(typeind.convert(samples / "eight-nouns.csv", to="xlsx").content)
    with zipfile.ZipFile(written) as parts, zipfile.ZipFile(tmp_path / "x.xlsx", "w") as edited:
        for name in parts.namelist():
            edited.writestr(name, parts.read(name).replace(old, new))
    with pytest.raises(InputError, match=cause):
        typeind.read_lexicon(tmp_path / "x.xlsx")


def test_entities_in_lift(file):
    with pytest.raises(InputError, match="does not define entities"):
        typeind.read_lexicon(file("x.lift", '<!DOCTYPE lift [<!ENTITY a "aa">]><lift>&a;</lift>'))


def test_half_a_character(file):
    path = file("x.csv", f"w,f\na,{json.dumps(chr(0xD800))}")
    with pytest.raises(InputError, match="half of a character"):
        typeind.read_lexicon(path, encoding="unicode_escape")


def test_a_vast_universe_is_refused_without_listing_it(file):
    systems = "".join(f"system s{n} {{ a{n}, b{n}, c{n} }}\n" for n in range(40))
    with (
        patch("typeind.fca.universe._element", wraps=universe._element) as listed,
        pytest.raises(LimitError, match="more than 50,000 combinations"),
    ):
        typeind.concepts(file("x.theory", systems))
    assert listed.call_count < 2000
