import pytest
from tdl_support import entry_view

import typeind
from typeind.errors import InputError, Source, UsageError
from typeind.tdl.avm_reader import read_avms


def read(text):
    return read_avms(Source("x.avm", text))


def errors(text):
    with pytest.raises(InputError) as raised:
        read(text)
    return [str(problem) for problem in raised.value.problems]


@pytest.fixture
def read_file(tmp_path):
    def read_with(content, **options):
        path = tmp_path / "x.avm"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return typeind.read_lexicon(path, **options)

    return read_with


@pytest.mark.parametrize(
    "text",
    [
        "w := [ A #1 & [ B x ], C.D #1 ].",
        "w:=[a#t&[b x],c[d#T]]",
        "w -> [A: [1][B: x], C|D: [1]]",
        "w → [A: [1], A: [B: x], C: [D: [1]]]",
        "w = [A = #1 & [B = x], C = [D = #1]]",
        '; w := [ A y ].\nw := """doc""" [ A #| y |# #1, A.B x, ; "\n C.D #1, ].',
    ],
)
def test_notations_agree(text):
    (entry,) = read(text).entries
    assert (entry.id, entry_view(entry)) == ("w", {"A.B": "x", "C.D": "=A"})


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("[ ]", {}),
        ("#lone", {}),
        ("< >", {"A": "< >"}),
        ("< ... >", {"A": "< ... >"}),
        ("⟨x⟩", {"A.FIRST": "x", "A.REST": "< >"}),
        ("< x, ... >", {"A.FIRST": "x", "A.REST": "< ... >"}),
        ("< x . y >", {"A.FIRST": "x", "A.REST": "y"}),
        ("<! !>", {"A.LIST": "=A.LAST"}),
        ("<! x !>", {"A.LIST.FIRST": "x", "A.LIST.REST": "=A.LAST"}),
        ("noun & [ B x ]", {"A": "noun", "A.B": "x"}),
        (r'"a \" ; := b"', {"A": '"a " ; := b"'}),
        ('"two\nlines"', {"A": '"two\nlines"'}),
        ("'Kim", {"A": '"Kim"'}),
        (r"1\.5", {"A": "1.5"}),
    ],
)
def test_values(value, expected):
    assert entry_view(read(f"w := [ A {value} ].").entries[0]) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "1:1: the file has no entries"),
        ("; only this\n", "1:1: the file has no entries"),
        ("\n [ A x ]", "2:2: expected an entry such as"),
        ("a := [ A x\n  B y ].", "2:3: in 'a': expected '&', ',' or ']', but found 'B'"),
        ("a := [ A ].", "1:10: in 'a': expected a value, but found ']'"),
        ("a := [ A 'x' ].", "1:10: in 'a': \"'\" cannot stand here"),
        ("a := [ A x ].\nb [ A y ].", "2:1: expected a new definition"),
        ("a := [ A x ].\n:= [ A y ].", "2:1: an id must stand before ':='"),
        ('a := [ A "x ].\nb := [ A "y" ].', "1:10: in 'a': this string is never closed"),
        ("a := [ A x ]. #| b", "1:15: this comment is never closed"),
        ("\n a := [ A.B x, A [ B y ] ].", "2:2: in 'a': A.B is both 'y' and 'x'"),
        ('a := [ A "x" & "x" ].\nb := [ A "x" & "y" ].', '2:1: in \'b\': A is both "x" and "y"'),
        ("a := [ A < x > & < > ].", "1:1: in 'a': A is < > but has features"),
        ("a := [ A #1 & [ B #1 ] ].", "1:1: in 'a': the structure is cyclic: the value of A"),
        ('a := "x".', "1:1: in 'a': an entry must be a feature structure"),
        ("a := [ A x ].\na := [ A y ].", "2:1: duplicate id 'a': it is first used at x.avm:1:1"),
    ],
)
def test_an_error_has_its_place_and_cause(text, expected):
    (error,) = errors(text)
    assert error.startswith(f"x.avm:{expected}")


def test_no_error_hides_another():
    text = 'a -> [A: "x]\nb -> [A: "y"]\nc -> [A: y"]\nd -> [A: x, A: y]\ne -> #|'
    assert [error.split(":")[1] for error in errors(text)] == ["1", "3", "4", "5"]


def test_errors_stop_at_a_hundred():
    assert len(errors("a := [ A ].\n" * 300)) == 100


@pytest.mark.parametrize(
    ("text", "expected"),
    [("a := [ A x, B X ].", "differ only in letter case"), ("a := [ A “x” ].", "straight quotes")],
)
def test_doubtful_atoms_get_a_warning(text, expected):
    (warning,) = read(text).warnings
    assert expected in warning.message


def test_entries_that_differ_in_strings_share_a_shape():
    first, second = read('a := [ S "x", A y ]. b := [ A y, S "z" ].').entries
    assert first.shape is second.shape
    assert (first.strings, second.strings) == (("x",), ("z",))


def test_long_list():
    words = tuple(f"w{number}" for number in range(1200))
    items = ", ".join(f'"{word}"' for word in words)
    assert read(f"a := [ STEM < {items} > ].").entries[0].strings == words


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_as_editors_save_it(read_file, encoding, line_end):
    (entry,) = read_file(f'; c{line_end}é := [ A "é" ].{line_end}'.encode(encoding)).entries
    assert (entry.id, entry.strings) == ("é", ("é",))


@pytest.mark.parametrize(
    ("options", "changed"),
    [
        ({"ignore": ["b"]}, {"B.C": None}),
        ({"strings": ["B|C"]}, {"B.C": '"y"'}),
        ({"strings": ["L"]}, {"L.FIRST": '"z"'}),
        ({"atoms": ["A"]}, {"A": "x"}),
        ({"atoms": ["S"]}, {"S.FIRST": "w"}),
    ],
)
def test_options(read_file, options, changed):
    text = 'a := [ A "x", B.C y, L < z >, S < "w" > ].'
    expected = entry_view(read_file(text).entries[0]) | changed
    found = entry_view(read_file(text, **options).entries[0])
    assert found == {path: value for path, value in expected.items() if value}


def test_orth(read_file):
    assert read_file('a := [ A.B "x" ].', orth="a.b").orth == ("A", "B")


@pytest.mark.parametrize("option", ["ignore", "strings", "atoms", "orth"])
def test_an_option_must_name_a_path(read_file, option):
    with pytest.raises(UsageError, match=f"`{option}='B'`: no entry has this path"):
        read_file("a := [ A x ].", **{option: "B"})


def test_contradictory_options(read_file):
    with pytest.raises(UsageError, match="both `strings` and `atoms`"):
        read_file("a := [ A x ].", strings="A", atoms="a")
