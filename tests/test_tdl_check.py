"""What TDL allows, and what is reported where it is broken."""

from random import Random

import pytest
from tdl_support import entry_view, grammar, view

from typeind.core import Hierarchy, find_glbs

# Types, entries, and the only error. The LKB refuses each of these.
LKB_ERRORS = [
    ("a := p1 & v.", "", "types:2:1: redundancy in 'a': its parent 'v' is also an ancestor of"),
    ("a := p.\na :+ p1.", "", "types:3:1: redundancy in 'a'"),
    (
        "a := v & [ J v ].\nb := n & [ J v ].",
        "",
        "types:3:1: the feature J is introduced at multiple types: 'a', 'b'",
    ),
    ("a := sign &\n [ H.J p ].", "", "types:3:6: 'a' uses the feature J, which no type introduces"),
    (
        "a := *top* & [ J [ X p, F p ] ].",
        "",
        "types:2:1: in 'a', at J: 'n' (from 'a') cannot have the feature F, which 'sign' intro",
    ),
    ("a := *top* & [ J a ].", "", "types:2:1: the type 'a' occurs in its own constraint: a > a"),
    ("a := *top* & [ J b ]. b := a.", "", "types:2:1: the type 'a' occurs in its own constraint"),
    ("a := *top* & [ J [ J v ] ].", "", "types:2:1: the type 'a' occurs in its own constraint"),
    (
        "a := *top* & [ J b ]. b := *top* & [ K a ].",
        "",
        "types:2:1: the type 'a' occurs in its own constraint: a > b > a",
    ),
    (
        "d := *top*. e := *top* & [ K d & a ].\na := *top* & [ J d & a ]. b := a & d. c := a & d.",
        "",
        "types:3:1: the type 'a' occurs in its own constraint: a > a&d > a",
    ),
    ("a := sing.", "", "types:2:6: 'a' uses the type 'sing', which is not defined"),
    ("a := sign & ; pp\n [ F pp ].", "", "types:3:6: 'a' uses the type 'pp', which is not defined"),
    ("", "e := sign.\nf := e.", "lexicon:2:6: 'f' uses 'e' as a type, but that is an entry"),
    ("", "e := sign & n.", "lexicon:1:1: in 'e': 'sign' and 'n' do not unify"),
    (
        "a := sign & [ F p & q ].",
        "",
        "types:2:1: in 'a', at F: 'p' (from 'a') and 'q' (from 'a') do not unify",
    ),
    (
        "a := sign & [ H.X p ]. b := a.\nc := b & [ H.X q ].",
        "",
        "types:3:1: in 'c', at H.X: 'p' (from 'a') and 'q' (from 'c') do not unify",
    ),
    (
        "a := sign & [ F p ]. b := sign & [ F q ].\nc := a & b.",
        "",
        "types:3:1: in 'c', at F: 'q' (from 'b') and 'p' (from 'a') do not unify",
    ),
    (
        "m := n & [ X p ].",
        "e := sign & [ H m & [ X q ] ].",
        "lexicon:1:1: in 'e', at H.X: 'p' (from 'm') and 'q' (from 'e') do not unify",
    ),
    (
        "name := string. a := sign & [ STEM name ].",
        'e := a & [ STEM "x" ].',
        "lexicon:1:1: in 'e', at STEM: 'name' (from 'a') and \"x\" (from 'e') do not unify",
    ),
    ("a := sign & [ L #1 & [ REST #1 ] ].", "", "types:2:1: in 'a': the structure is cyclic"),
    ("a := b. b := a.", "", "types:2:1: the hierarchy is cyclic: a < b < a"),
    ("a := [ J v ].", "", "types:2:1: the type 'a' has no parent"),
    ("*top* :+ [ J v ].", "", "types:2:1: '*top*' is the top type and can take only a docstring"),
    ("*top* := v.", "", "types:2:1: '*top*' is the top type and cannot be defined"),
    ("a :+ [ F p ].\na := sign.", "", "types:2:1: the addendum to 'a' comes before any definition"),
    ("", "e := sign.\ne :+ [ F p ].", "lexicon:2:1: 'e' is no type, so it cannot take an addendum"),
]
LKB_QUIRKS = [
    ("a := sign & [ ].", "ends in '& [ ]'"),
    ("a := sign & [ F #1 ].", "used only once (#1)"),
    ("a := sign & [ F #1, G #1, H.X /l #1 ].", "used only once (#1 in a default)"),
    ("a := sign & [ F p, ].", "a trailing comma"),
    ("a := sign & [ L < p, > ].", "a trailing comma"),
    ("a := sign & [ F p ], status: label.", "obsolete 'status:'"),
    ("a := p. A := q.", "'A' is defined again"),
    ("a := sign & [ F p & /l q ].", "the defaults of 'a' are inconsistent"),
    ('a := sign & "Old." [ F p ].', "docstring in plain quotes"),
    ('a := sign. a :+ "Old.".', "docstring in plain quotes"),
]


def problems(types, lexicon=""):
    return grammar(types, lexicon).problems


@pytest.mark.parametrize(("types", "lexicon", "expected"), LKB_ERRORS)
def test_errors(types, lexicon, expected):
    (problem,) = problems(types, lexicon)
    assert (problem.severity, str(problem)[: len(expected)]) == ("error", expected)


@pytest.mark.parametrize(("types", "expected"), LKB_QUIRKS)
def test_what_has_one_meaning_only_warns(types, expected):
    (problem,) = problems(types)
    assert problem.severity == "warning"
    assert expected in problem.message


@pytest.mark.parametrize(
    ("types", "expected"),
    [
        ('*top* :+ """All.""". a := sign.', {"F": "v"}),
        ("A :< SIGN & [ f P ].", {"F": "p"}),
        ("a:=b.b:=[F p]&sign&sign.", {"F": "p"}),
        ("a := sign & [ H #| x |# . #| y |# X p ].", {"H.X": "p"}),
        ("a := sign & [ F p & r ].", {"F": "pr"}),
        ("a := sign & [ H.Z p ].", {"H": "n2"}),
        ('a := sign. a :+ [ F p ]. a :+ """More.""". a :+ [ F r ].', {"F": "pr"}),
        ("a := sign & [ F q ]. a := sign & [ F p ].", {"F": "p"}),
        ("a := sign & [ STEM 'Kim ].", {"STEM": '"Kim"'}),
        (r'a := sign & [ STEM "A\"; \\" ].', {"STEM": '"A"; \\"'}),
        ('a := sign & [ STEM "" ].', {"STEM": '""'}),
        ('b := sign & [ STEM ^[a"].*;$ ]. a := b & [ STEM "ax;" ].', {"STEM": '"ax;"'}),
        ("a := sign & [ L < > ].", {"L": "null"}),
        ("a := sign & [ L < ... > ].", {"L": "list"}),
        ("a := sign & [ L < p, ... > ].", {"L": "cons", "L.FIRST": "p", "L.REST": "list"}),
        ("a := sign & [ L < p . < q > > ].", {"L.REST.FIRST": "q", "L.REST.REST": "null"}),
        ("a := sign & [ D <! p !> ].", {"D.LIST.FIRST": "p", "D.LIST.REST": "=D.LAST"}),
        ('a := sign & """Like\nb := c & [ F "q" ].\n"""\n [ F p ].', {"F": "p"}),
        ('a := sign & "Old." [ STEM "x" ].', {"STEM": '"x"'}),
        ("qur’an+? := v. a := sign & [ F qur’an+? ].", {"F": "qur’an+?"}),
        (
            '%(letter-set (!a a;\\)"))\n%(wild-card (?b xy))\n'
            "a := %suffix (!a !as) (* \\;)\n sign & [ F p ].",
            {"F": "p"},
        ),
    ],
)
def test_notation(types, expected):
    (entry,) = grammar(types, "e := a.").lexicon.entries
    assert entry_view(entry).items() >= expected.items()


def test_a_unique_meet_brings_its_constraint():
    types = "a := n. b := n. c := a & b & [ X p ]."
    (entry,) = grammar(types, "n := sign & *top* & [ H a & b ].").lexicon.entries
    assert entry_view(entry).items() >= {"H": "c", "H.X": "p"}.items()


def test_long_list():
    expanded = grammar(f"a := sign & [ L < {', '.join(['p'] * 1200)} > ].").expand_type("a")
    assert view(expanded)["L" + ".REST" * 1200] == "null"


USES = (
    "\nb := a & [ J p ]. c := a & [ J q ]. d := sign & [ H n2 & m, I.J p ]."
    '\nf := sign & [ H a ]. g := sign & """Doc.""" [ STEM "g" ].'
)


@pytest.mark.parametrize(
    "faulty",
    [
        "a := n2 & mm & [ J v ].",
        "a := n2 m & [ J v ].",
        "a := n2 & m [ J v ].",
        "a := n2 & m & [ J v .",
        "a := n2 & m & [ J vv ].",
        "a := n2 & m & [ J v ]",
        "a = n2 & m & [ J v ].",
        "a n2 & m & [ J v ].",
        "a) := n2 & m & [ J v ].",
        "a := [ J v ].",
        'a := n2 & m & [ J v, K "x ].',
        'a := n2 & m & [ J v, K x" ].',
        'a := n2 & m & """As b, but [ J v ].',
        "a := n2 & m & b & [ J v ].",
    ],
)
def test_one_cause_gives_one_error_and_hides_no_other(faulty):
    found = problems(f"m := n. {faulty}{USES}", "e := sign & [ F p & q ].")
    assert [(problem.place.file, problem.place.line) for problem in found] == [
        ("lexicon", 1),
        ("types", 2),
    ]


def test_a_syntax_error_after_the_parents_hides_no_clash_between_them():
    assert len(problems("a := p & [ J ].\nb := sign & [ F p & q ].")) == 2


def test_an_undefined_name_is_reported_once_with_a_guess():
    (problem,) = problems("", "e := signn. f := signn.")
    assert problem.message.endswith("did you mean 'sign'?")


def test_each_entry_with_a_clash_is_reported():
    lexicon = "\n".join(f'{word} := a & [ STEM "{word}" ].' for word in "wxy")
    found = problems('a := sign & [ STEM "x" ].', lexicon)
    assert [problem.place.line for problem in found] == [1, 3]


# Types, an entry, and where its expansion in the LKB differs from that of `sign`.
@pytest.mark.parametrize(
    ("types", "entry", "expected"),
    [
        ("a := sign & [ F /l p ].", "a", {"F": "p"}),
        ("a := sign & /l [ F p ].", "a", {"F": "p"}),
        ("a := sign. a :+ [ F v /l p ].", "a", {"F": "p"}),
        ("a := sign & [ F /x p ].", "a", {}),
        ("a := sign & [ F /l p ].", "a & [ F q ]", {"F": "q"}),
        ("a := sign & [ F /l p ].", "a & [ F r ]", {"F": "pr"}),
        ("a := sign & [ F /l p ].", "a & [ F /l q ]", {"F": "q"}),
        ("a := sign & [ F /l p ]. b := a & [ F /l q ].", "b", {"F": "q"}),
        ("a := sign & [ F /l p1 ]. b := a & [ F /l p ].", "b", {"F": "p1"}),
        ("a := sign & [ F /l p ]. b := a & [ F /l q ]. c := b & [ F /l r ].", "c", {"F": "pr"}),
        ("a := sign & [ F /l p1 ]. b := sign & [ F /l p2 ]. c := a & b.", "c", {"F": "p"}),
        ("a := sign & [ F /l p ]. b := sign & [ F /l q ]. c := b. d := a & c.", "d", {}),
        ("m := n & [ X /l p ]. a := sign & [ H m ].", "a", {"H": "m"}),
        ("a := sign & [ F /l #1, G /l #1 ].", "a & [ F p ]", {"F": "p", "G": "=F"}),
        ("a := sign & [ F /l #1, G /l #1 ].", "a & [ F p, G q ]", {"F": "p", "G": "q"}),
        ("a := sign & [ F /l p, G /l q ]. b := a & [ F #1, G #1 ].", "b", {"G": "=F"}),
        ("a := sign & [ H /l [ X p, Y q ] ].", "a & [ H.X q ]", {"H.X": "q", "H.Y": "q"}),
        (
            "a := sign & [ H /l #1, I /l #1 ].",
            "a & [ H.X p, I.X q ]",
            {"H.X": "p", "I.X": "q", "I.Y": "=H.Y"},
        ),
        ("a := sign & [ F p & /l q, G /l p ].", "a", {"F": "p"}),
    ],
)
def test_defaults(types, entry, expected):
    plain, found = map(entry_view, grammar(types, f"s := sign. e := {entry}.").lexicon.entries)
    assert {path: value for path, value in found.items() - plain.items() if path} == expected


@pytest.mark.parametrize("seed", range(10))
def test_glbs_are_the_same_with_the_index_for_large_hierarchies(seed, monkeypatch):
    random, upper = Random(seed), [f"u{n}" for n in range(9)]
    lower = {f"l{n}": random.sample(upper, random.randint(2, 5)) for n in range(20)}
    hierarchy = Hierarchy({"top": [], **{name: ["top"] for name in upper}, **lower})
    plain = find_glbs(hierarchy)
    monkeypatch.setattr("typeind.core.hierarchy._MANY_OVERLAPS", 0)
    assert plain
    assert find_glbs(hierarchy) == plain
    assert find_glbs(hierarchy, len(plain)) is None
