"""Choosing a format, and the readers of JSON, field lexicons, NLTK's grammars and PATR-II."""

import gzip
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command
from typeind.core import normalise
from typeind.errors import Source
from typeind.tdl.avm_reader import read_avms


def assert_entries(lexicon, *expected):
    """Each is a word and the rest of its AVM."""
    pairs = (text.partition(" ")[::2] for text in expected)
    avms = (f'{word} := [ STEM < "{word}" >, {rest} ].' for word, rest in pairs)
    assert list(lexicon.entries) == [read_avms(Source("", avm)).entries[0] for avm in avms]


def messages(lexicon):
    return "\n".join(warning.message for warning in lexicon.warnings)


@pytest.mark.parametrize(
    ("name", "format_"),
    [
        ("eight-nouns.xlsx", "xlsx"),
        ("pronouns.json", "json"),
        ("swahili.sfm", "toolbox"),
        ("spanish.lift", "lift"),
        ("agreement.fcfg", "fcfg"),
        ("verbs.patr", "patr"),
    ],
)
def test_samples_induce_and_come_gzipped_through_a_pipe(samples, name, format_):
    arguments = ["convert", "-", "--from", format_, "--to", "avm", "-o", "-"]
    piped = CliRunner().invoke(command, arguments, gzip.compress((samples / name).read_bytes()))
    assert piped.stdout_bytes == typeind.convert(samples / name, to="avm").content
    assert typeind.induce(samples / name).after.entries == piped.stdout.count(":=")


def test_the_format_overrides_the_ending(read):
    assert_entries(read("x.tdl", "word,F\na,x", format="CSV"), "a F x")
    assert_entries(read("x.txt", "\\lx a\n\\ps n"), "a PS n")


@pytest.mark.parametrize(
    ("name", "options", "cause"),
    [
        ("x.doc", {}, "name it with `format`"),
        ("x.csv", {"format": "doc"}, "there is no format 'doc'"),
        ("x.csv", {"sheet": "1"}, "`sheet` is for workbooks"),
        ("x.csv", {"min_count": 2}, "is for corpora"),
    ],
)
def test_options_that_do_not_fit(read, name, options, cause):
    with pytest.raises(typeind.UsageError, match=cause):
        read(name, "word,F\na,x", **options)


def test_a_table_loads_no_other_reader(samples):
    code = "import sys, typeind; typeind.read_lexicon(sys.argv[1]); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", code, samples / "eight-nouns.csv"])
    assert not {b"openpyxl", b"defusedxml", b"conllu"} & set(output.split())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.json", '[ {"word": "a", %s} ]'),
        ("x.json", '{"entries" : [{"none": null, "ID": "a", %s}]}'),
        ("x.json", '{"a": {%s}}'),
        ("x.jsonl", '\n{"id": "a", %s}\n'),
    ],
)
def test_nested_json(read, name, text):
    text %= '"agr": {"per": 3, "def": true}, "spr": ["det", {"f": "x"}], "gloss": "one", "g": ""'
    expected = 'a AGR [ PER 3, DEF true ], SPR < det, [ F x ] >, GLOSS "one"'
    assert_entries(read(name, text), expected)


def test_options_decide_between_strings_and_atoms(read):
    text = '[{"n": 1, "w": "a", "f": {"g": "x", "h": "y"}, "gloss": "z"}]'
    options = {"id_column": "w", "strings": ["f"], "atoms": ["gloss", "f.h"], "ignore": ["n"]}
    assert_entries(read("x.json", text, **options), 'a F [ G "x", H y ], GLOSS z')
    with pytest.raises(typeind.UsageError, match="has the path K"):
        read("x.json", text, ignore=["k"])


def test_mdf_has_an_entry_for_each_sense_and_subentry(read):
    lexicon = read(
        "x.db",
        "\\_sh v3.0\n\\lx run\n\\pd 1\n\\ps v\n\\sn 1\n\\ge go\n fast\n\\ge race\n\\sn 2\n"
        "\\ge lead\n\\ps n\n\\ge trip\n\\xe A run.\n\\ps\n\\se runner\n\\ps n\n\\lx\n\\ps v",
    )
    assert_entries(
        lexicon,
        'run PD 1, PS v, GE "go fast; race"',
        'run PD 1, PS v, GE "lead"',
        'run PD 1, PS n, GE "trip"',
        "runner PS n",
    )
    assert "left out: sn, xe, main-entry (`atoms`" in messages(lexicon)
    assert "no headword" in messages(lexicon)


def test_an_indented_marker_gets_a_warning(read):
    assert "\\ps is indented" in messages(read("x.db", "\\lx a\n\\ps n\n\\lx b\n \\ps v"))


def test_unknown_markers_classify_if_their_values_recur(read):
    text = "".join(f"\\w w{n}\n\\k k{n % 2}\n\\dt 1/Jun/90\n\\r r{n}\n" for n in range(4))
    # With no known marker for meanings, any other field may hold them.
    assert_entries(read("x.dic", text), *(f'w{n} K k{n % 2}, R "r{n}"' for n in range(4)))
    chosen = read("x.dic", text, atoms=["\\r"], ignore=["k"])
    assert_entries(chosen, "w0 R r0", "w1 R r1", "w2 R r2", "w3 R r3")
    with pytest.raises(typeind.UsageError, match="it has k, dt, r"):
        read("x.dic", text, strings=["q"])


def test_ample_has_comments_and_sets_of_properties(read):
    text = "\\w a\n\\a a\n\\c V | old\n\\mp vt strong\n\\w b\n\\c V\n\\mp vi"
    lexicon = read("x.dic", text, ignore=["a", "c-comment"])
    assert_entries(lexicon, "a C V, MP [ VT +, STRONG + ]", "b C V, MP.VI +")


LIFT = """<?xml version="1.0" encoding="ISO-8859-1"?>
<lift><entry dateDeleted="2020-01-01"/><entry>
<lexical-unit><form lang="x"><text>né</text></form></lexical-unit>
<trait name="morph-type" value="stem"/>
<sense><grammatical-info value="N"><trait name="infl" value="{Agr}[agr:[num:sg] gen:m]"/>
</grammatical-info><trait name="semantic-domain-ddp4" value="1 Sky"/>
<subsense><gloss lang="en"><text>a <span>b</span></text></gloss></subsense></sense>
</entry></lift>"""


def test_lift_has_an_entry_for_each_sense(read):
    lexicon = read("x.lift", LIFT.encode("latin-1"))
    grammar = "né MORPH-TYPE stem, POS N, INFL [ AGR.NUM sg, GEN m ]"
    assert_entries(lexicon, grammar, f'{grammar}, GLOSS_EN "a b"')
    assert "left out: semantic-domain-ddp4" in messages(lexicon)
    assert "deleted are left out: 1" in messages(lexicon)


def test_fcfg_notation(read):
    text = (
        "S -> V 'x' # no entry\nV[+AUX, CAT='v', A=?a, B=?a, L=[p, 2], T={q, p},] \\\n"
        " -> 'a'\nS[SEM=<\\x.(f(x) -> g(x))>]/NP -> \"b\""
    )
    assert_entries(
        read("x.fcfg", text),
        "a *TYPE* V, AUX +, CAT v, A #1, B #1, L < p, 2 >, T < p, q >",
        r'b *TYPE* S, SEM "\\x.(f(x) -> g(x))", SLASH.*TYPE* NP',
    )


def test_the_names_of_variables_do_not_count(corpus):
    mine, ours, own, lent = typeind.read_lexicon(corpus / "cases/variable-names.fcfg").entries
    assert mine.shape == ours.shape == own.shape != lent.shape


@pytest.mark.parametrize("name", ["feat0", "feat1", "german", "gluesemantics", "np"])
def test_fcfg_has_the_values_that_nltk_reads(corpus, name):
    nltk = pytest.importorskip("nltk")
    path = corpus / f"lexicons/fcfg/{name}.fcfg"

    def values(structure, path=()):
        for feature, value in structure.items():
            own = (*path, "CAT" if feature == nltk.featstruct.TYPE else feature.upper())
            if isinstance(value, dict):
                yield from values(value, own)
            elif isinstance(value, str | int):
                yield own, "-+"[value] if isinstance(value, bool) else str(value)

    productions = nltk.grammar.FeatureGrammar.fromstring(path.read_text()).productions()
    expected = [(p.rhs()[0], dict(values(p.lhs()))) for p in productions if p.is_lexical()]
    found = [
        (name, {p: v for p, v in zip(s.paths(), s.labels, strict=True) if isinstance(v, str)})
        for name, s, _ in typeind.read_lexicon(path).entries
    ]
    assert found == expected


@pytest.mark.parametrize(
    "line",
    [
        "N[लिंग=m, வேற்றுமை='x', +ka\u0331l, -3sg, a/b=c, a#b=d] -> 'w'",
        r"""N[A='a\tb', B="\u00e9\\", C=r'\n', D='\d', E='it\'s', F='''a'b'''] -> 'w'""",
        r"""N[A=b] -> 'a\\b' | '\' | "\n" | 'x\' 'y'""",
    ],
)
@pytest.mark.filterwarnings("ignore:invalid escape")
def test_fcfg_has_the_names_and_backslashes_of_nltk(read, line):
    nltk = pytest.importorskip("nltk")
    productions = nltk.grammar.FeatureGrammar.fromstring(line).productions()
    lexicon = read("x.fcfg", line)
    assert [lexicon.word(entry) for entry in lexicon] == [" ".join(p.rhs()) for p in productions]
    for entry, production in zip(lexicon, productions, strict=True):
        for feature, value in production.lhs().items():
            if feature != nltk.featstruct.TYPE:
                expected = "-+"[value] if isinstance(value, bool) else value
                assert entry.structure[normalise(feature)] == expected


def test_patr_has_disjunctions_and_defaults(read):
    text = """
        Let N be <num> = !sg <case> = {nom acc}
        Let pl be [num: pl]
        Word a: N.  Word b: N pl <case> = acc.  Word c: {[pl] [N case: nom num: du]}.
    """
    expected = ["a NUM sg, CASE nom", "a NUM sg, CASE acc", "b NUM pl, CASE acc"]
    assert_entries(read("x.patr", text), *expected, "c NUM pl", "c NUM du, CASE nom")


def test_patr_names_may_have_commas_and_be_signs(read):
    text = r"Let 3,pl be [f: {+ -},g: x]  Word a: - 3,pl - <f> = {- b\:c}."
    assert_entries(read("x.patr", text), "a F +, G x", "a F -, G x", "a F -", r"a F b\:c")


def test_patr_templates_keep_their_tags_apart(read):
    text = """
        Word a: Both [c: $1 d: $1 [e: y]] <word> = rule.
        Rule S -> NP VP: <VP subj> = <NP>.
        Let Both be Shared <f> = <b>
        Let Shared be [a: $1 b: $1]  ; no dot is needed
        word b: - <a> = x - <a> = "y".
    """
    expected = "a A #1, B #1, F #1, C #2, D #2 & [ E y ], WORD rule"
    assert_entries(read("x.patr", text), expected, "b A x", "b A y")


@pytest.mark.parametrize(
    ("name", "text", "place", "cause"),
    [
        ("x.json", '[{"id": "a", "f": 1},\n {"f": 2}]', "2:2", "expected one text under 'id'"),
        ("x.json", '{"a": {"f": 1},\n"b": {"f": 1, "F": 2}}', "2:1", "occurs twice"),
        ("x.json", '{"id": "a"}\n{"id": "b"}', "2:1", "`format='jsonl'`"),
        ("x.json", "[1]", "1:2", "expected an object"),
        ("x.json", "3", "1:1", "expected an array"),
        ("x.json", '[{"id": "a", "f": {"@list": 1}}]', "1:2", "empty or open"),
        ("x.json", '[{"id": "a", "@tag": "1", "f": {"@tag": "1"}}]', "1:2", "cyclic"),
        ("x.json", f'[{{"id": "a", "f": {[0] * 2001}}}]', "1:2", "over 2,000 items"),
        ("x.db", "no markers", "1:1", "expected fields"),
        ("x.db", b"\\lx a\n\\ge caf\xe9", "2:8", "`encoding`"),
        ("x.lift", "<lift>\n<entry></lift>", "2:10", "mismatched tag"),
        ("x.lift", "<html/>", "1:1", "expected <lift>"),
        ("x.lift", '<!DOCTYPE l [<!ENTITY a "b">]><lift>&a;</lift>', "1:1", "entities"),
        ("x.fcfg", "N -> 'a'\nN[F=x -> 'b'", "2:7", "expected ','"),
        ("x.fcfg", "N[F->(1)] -> 'a'", "1:6", "not defined"),
        ("x.fcfg", "N[F=x, F=y] -> 'a'", "1:16", "F is both"),
        ("x.fcfg", "S -> NP VP", "1:1", "no lexical production"),
        ("x.fcfg", f"N{'[F=' * 2000}x{']' * 2000} -> 'a'", "1:1", "too deeply"),
        ("x.patr", "Word a: Verb.", "1:9", "no 'Let Verb be'"),
        ("x.patr", "Let A be B.\nLet B be A.\nWord a: A.", "2:10", "contains itself"),
        ("x.patr", "Word a: <f> => x.", "1:14", "expected '!'"),
        ("x.patr", "Word a:" + " <f> = {x y}" * 10, "1:9", "more than 1,000 alternatives"),
        ("x.fcfg", r"N[F='\x'] -> 'a'", "1:5", "begins no escape"),
        ("x.lex", "\\w a\n\\c N\n\\w b\n\\c N\n\\f <f> =", "3:1", "in the \\f of this word"),
        ("x.patr", "Word a: <f> = x <g> = y <f> = <g>.", "1:6", "is both"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_bad_input_is_placed(read, name, text, place, cause):
    with pytest.raises(typeind.InputError, match=f"{name}:{place}: .*{re.escape(cause)}"):
        read(name, text)


@pytest.mark.parametrize(
    ("name", "entries", "classes"),
    [
        ("toolbox/tepehua-roots.dic", 1998, {893, 671, 151}),
        ("toolbox/tepehua-suffixes.dic", 37, {2}),
        ("lift/FlexLiftExport.lift", 189, {25, 11}),
        ("fcfg/chat80.fcfg", 35, {17, 6}),
    ],
)
def test_real_lexicons_give_their_parts_of_speech(corpus, name, entries, classes):
    encoding = "latin-1" if name.endswith(".dic") else None
    result = typeind.induce(corpus / "lexicons" / name, encoding=encoding)
    assert result.after.entries == entries
    assert classes <= {type_.entries for type_ in result.types if type_.kind == "lexical"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [('[{"id": "a", "f": "x"},\n]', "no comma may follow"), ("// nouns\n[]", "has no comments")],
)
def test_a_slip_in_json_is_named(read, text, cause):
    with pytest.raises(typeind.InputError, match=cause):
        read("x.json", text)
