"""Toolbox, MDF, PC-PATR and LIFT: each word keeps its spelling, part of speech and meanings."""

import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st
from test_formats import assert_entries, messages

import typeind
from typeind.core import FieldRole, FieldUse, Reading
from typeind.errors import Source
from typeind.formats.lift import read_lift
from typeind.formats.options import ReadOptions
from typeind.formats.toolbox import read_toolbox


def sfm(fields):
    """`lx a, ps n` as a database."""
    return "".join(f"\\{field}\n" for field in fields.split(", "))


def toolbox(fields, *uses, **options):
    reading = options.pop("reading", Reading(tuple(FieldUse(f, FieldRole(r)) for f, r in uses)))
    return read_toolbox(Source("x.sfm", sfm(fields)), ReadOptions(reading=reading, **options))


def senses(lexicon):
    return [
        " ".join([lexicon.word(e), e.structure.get("PS") or "-", *e.strings[:-1]]) for e in lexicon
    ]


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ("sn 1, ps v, ge x, se b, ps v, ge y, sn 2, ps n, ge z", "a v x, a n z, b v y"),
        ("ps v, sn 1, ge x, se b, ps v, ge y, ps n, sn 2, ge z", "a v x, a n z, b v y"),
        ("ps v, sn 1, ge x, se b, ps n, sn 1, ge y, sn 2, ge z", "a v x, b n y, b n z"),
        ("sn a, ps v, ge x, se b, ge y, sn b, ge z", "a v x, a v z, b - y"),
        ("ge x, ps n, ge y, ps v", "a n x, a v y"),
        ("ge x, ge w, ps n, de v, ge y, ps v, de z", "a n v x; w, a v z y"),
        ("sn 1, ge x, ps v, sn 2, ge y, ps n", "a v x, a n y"),
        ("ps v, sn 1, ge x, sn 2, ps n, ge y", "a v x, a n y"),
        ("sn 1, ps v, ge x, sn 2, ge y", "a v x, a v y"),
        ("ps n, ge x, sn 2, ge y", "a n x, a n y"),
        ("ge x, sn 2, ps n, ge y", "a - x, a n y"),
        ("ps n, ge x, sn 1, de y, sn 2, de z", "a n y x, a n z x"),
        ("ps n, ps v, ge x", "a n x, a v x"),
        ("ps n, ge, ps v, ge x", "a n, a v x"),
        ("ps n, sn, ge x, ps, sn, ge, dt 01/Jan/2020", "a n x"),
        ("ps n, ge x, lx b, ps v, de y, lx c, ps v, re z", "a n x, b v y, c v z"),
    ],
)
def test_mdf_senses_go_to_their_word_and_part_of_speech(fields, expected):
    assert senses(toolbox(f"lx a, {fields}")) == expected.split(", ")


@given(
    order=st.sampled_from(["ps sn ge", "sn ps ge", "sn ge ps", "ge ps", "ps ge"]),
    words=st.lists(st.lists(st.sampled_from("nv"), min_size=1, max_size=3), min_size=1, max_size=4),
    data=st.data(),
)
def test_mdf_reads_back_in_any_order_of_fields(order, words, data):
    fields, expected = [], []
    for number, parts in enumerate(words):
        fields.append(f"{data.draw(st.sampled_from(['lx', 'se'])) if number else 'lx'} w{number}")
        for sense, part in enumerate(parts, 1):
            values = {"ps": part, "sn": sense, "ge": f"g{number}.{sense}"}
            fields += [f"{marker} {values[marker]}" for marker in order.split()]
            expected.append(f"w{number} {part} {values['ge']}")
    assert senses(toolbox(", ".join(fields))) == expected


def test_no_break_spaces_stay_within_a_word():
    assert senses(toolbox("lx\xa0a\u202fb\xa0, ps n, ge x\xa0!\n\t y")) == ["a\u202fb n x\xa0! y"]


RECORDS = "lx a, lc ka, ps n, ge x, nt old, mp p, mp q, uid 7, lx b, ps v, de y, mp p, uid 8"


def test_the_reading_has_every_field_and_gives_the_same_lexicon():
    lexicon = toolbox(RECORDS, strings=("nt",))
    assert {use.field: (use.role, use.example) for use in lexicon.reading.fields} == {
        "lx": ("word", "a"),
        "lc": ("left out", "ka"),
        "ps": ("class", "n"),
        "ge": ("meaning", "x"),
        "nt": ("text", "old"),
        "mp": ("set", "p"),
        "uid": ("left out", "7"),
        "de": ("meaning", "y"),
    }
    again = toolbox(RECORDS, reading=lexicon.reading)
    assert (again.entries, again.reading) == (lexicon.entries, lexicon.reading)


def test_the_user_overrules_the_roles_and_the_options_overrule_both():
    uses = [("lc", "word"), ("uid", "id"), ("mp", "class"), ("ps", "text"), ("ge", "text")]
    lexicon = toolbox(RECORDS, *uses, ignore=("ge",))
    assert [(entry.id, lexicon.word(entry)) for entry in lexicon] == [("7", "ka"), ("8", "b")]
    assert lexicon[0].structure == typeind.parse_avm(
        r'[ STEM < "ka" >, LX "a", PS "n", MP p\ +\ q ]'
    )


@pytest.mark.parametrize(
    ("uses", "cause"),
    [
        ([("lx", "text")], "no field of x.sfm is the word"),
        ([("lx", "word"), ("lc", "word")], "cannot both be the word"),
        ([("lc", "form")], "cannot be a form"),
    ],
)
def test_roles_that_do_not_fit(uses, cause):
    with pytest.raises(typeind.UsageError, match=cause):
        toolbox(RECORDS, *uses)


@pytest.mark.parametrize("name", ["x.sfm", "x.txt"])
def test_convert_keeps_every_marker(tmp_path, name):
    (tmp_path / name).write_text(sfm("lx a, ps n, ge x, nt old, so me, se b, ps v, dt 1/2/03"))
    typeind.convert(tmp_path / name, tmp_path / "x.csv", ignore=["so"])
    expected = ['a PS n, GE "x", NT "old"', 'b PS v, MAIN-ENTRY "a", DT "1/2/03"']
    assert_entries(typeind.read_lexicon(tmp_path / "x.csv"), *expected)


def test_a_saved_reading_is_that_of_the_other_commands(read, tmp_path):
    lexicon = read("x.sfm", sfm(RECORDS))
    typeind.convert(tmp_path / "x.sfm", tmp_path / "x.toml")
    assert read("x.sfm", sfm(RECORDS), reading=tmp_path / "x.toml").entries == lexicon.entries


PCPATR = r"""; Animals
\w goat
\c N ; a noun
\g goat; kid
\w deer
\c N
\f sg/pl
\w bleats
\c V
\f <agr num> = sg ; not plural
   <vform> = fin <pred> = <lex> Passive
"""


def test_pcpatr_has_equations_and_the_templates_of_its_grammar(read, tmp_path):
    (tmp_path / "animals.grm").write_text(
        "| Grammar\nParameter Start symbol is S\nLet N be <agr num> = !sg\n"
        "Let sg/pl be [agr: [num: {sg pl}]]\nRule {clause} S -> N V\n <N agr> = <V agr>\n"
    )
    lexicon = read("x.lex", PCPATR)
    assert_entries(
        lexicon,
        'goat C N, G "goat; kid", AGR.NUM sg',
        "deer C N, AGR.NUM sg",
        "deer C N, AGR.NUM pl",
        'bleats C V, AGR.NUM sg, VFORM fin, PRED #1 & "bleats", LEX #1, F.PASSIVE +',
    )
    assert "with 'Let': Passive" in messages(lexicon)
    assert "stands before" not in messages(lexicon)
    assert read("x.lex", PCPATR, ignore=["agr"])["goat"].structure.get("AGR") is None
    assert read("x.lex", PCPATR, strings=["f"])["deer"].strings == ("sg/pl", "deer")
    (tmp_path / "plants.grm").write_text("")
    with pytest.raises(typeind.UsageError, match=r"animals\.grm or plants\.grm"):
        read("x.lex", PCPATR)


def forms(tag, **texts):
    own = (f'<form lang="{k.replace("_", "-")}"><text>{v}</text></form>' for k, v in texts.items())
    return f"<{tag}>{''.join(own)}</{tag.split()[0]}>"


def entry(pos="N", more="", attributes="", **spellings):
    sense = f'<sense><grammatical-info value="{pos}"/>{more}</sense>'
    return f"<entry {attributes}>{forms('lexical-unit', **spellings)}{sense}</entry>\n"


def lift(*entries):
    return f"<lift>\n{''.join(entries)}</lift>"


def words(lexicon):
    return [lexicon.word(own) for own in lexicon]


def test_lift_has_its_words_in_one_writing_system(tmp_path):
    path = tmp_path / "x.lift"
    path.write_text(lift(entry(x_fonipa="ʃu", x="shu"), entry(x="cho", x_fonipa="tʃo")), "utf-8")
    lexicon = read_lift(path, ReadOptions())
    assert (words(lexicon), lexicon.reading.writing_system) == (["shu", "cho"], "x")
    assert read_lift(path, ReadOptions(reading=lexicon.reading)) == lexicon
    assert words(read_lift(path, ReadOptions(reading=Reading((), "x-fonipa")))) == ["ʃu", "tʃo"]
    with pytest.raises(typeind.UsageError, match=r"it has 'x' \(2\), 'x-fonipa' \(2\)"):
        read_lift(path, ReadOptions(reading=Reading((), "y")))


def test_a_word_in_another_writing_system_is_marked_and_many_are_an_error(read):
    lexicon = read("x.lift", lift(entry(y="a"), entry(x="b"), entry(x="c")))
    assert_entries(lexicon, 'a POS N, WRITING-SYSTEM "y"', "b POS N", "c POS N")
    with pytest.raises(typeind.InputError, match=r"'y' \(2\), 'x' \(2\); name one in `reading`"):
        read("x.lift", lift(entry(y="a"), entry(y="d"), entry(x="b"), entry(x="c")))


def test_lift_keeps_definitions_beside_glosses(read):
    meanings = ['<gloss lang="en"><text>p</text></gloss>', forms("definition", en="q")]
    lexicon = read("x.lift", lift(*(entry(more=own, x="a") for own in meanings)))
    assert_entries(lexicon, 'a POS N, GLOSS_EN "p"', 'a POS N, DEFINITION_EN "q"')


def test_an_entry_that_stands_twice_gets_a_warning(read):
    lexicon = read("x.lift", lift(*(entry(attributes=f'guid="{n}"', x="a") for n in (1, 2, 1))))
    (warning,) = (own for own in lexicon.warnings if own.severity == "warning")
    assert "'a' stands twice, here and in line 2" in warning.message
    assert warning.place.line == 4


def test_convert_keeps_what_is_nested_in_lift(tmp_path):
    inner = forms("translation", en="t") + forms('note type="ref"', en="n")
    more = (
        f'<example source="s"><form lang="x"><text>e</text></form>{inner}</example>'
        '<relation type="syn" ref="b"><trait name="kind" value="k"/></relation>'
    )
    (tmp_path / "x.lift").write_text(lift(entry(more=more, attributes='order="2"', x="a", y="b")))
    typeind.convert(tmp_path / "x.lift", tmp_path / "x.avm")
    assert_entries(
        typeind.read_lexicon(tmp_path / "x.avm"),
        'a POS N, LEXICAL-UNIT_Y "b", ENTRY-ORDER "2", EXAMPLE_X "e", EXAMPLE-SOURCE "s", '
        'TRANSLATION_EN "t", EXAMPLE-NOTE-REF_EN "n", RELATION-SYN "b", RELATION-SYN-KIND "k"',
    )


@pytest.mark.parametrize("name", ["x/x.lift", "x", "x.zip"])
def test_the_ranges_give_the_tree_of_parts_of_speech(tmp_path, name):
    tree = {"Vt": "V", "Vd": "Vt", "Pron": "Pro-form", "A": "B", "B": "A"}
    elements = "".join(f'<range-element id="{k}" parent="{v}"/>' for k, v in tree.items())
    files = {
        "x/x.lift": lift(*(entry(pos, x="a") for pos in ("V", "Vt", "Vd", "Pron", "A"))),
        "x/x.lift-ranges": f'<lift-ranges><range id="grammatical-info">{elements}</range>'
        "</lift-ranges>",
        "x/._x.lift": "macOS",
    }
    (tmp_path / "x").mkdir()
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        for file, text in files.items():
            (tmp_path / file).write_text(text)
            archive.writestr(file, text)
    lexicon = typeind.read_lexicon(tmp_path / name)
    verbs = ["a POS V", "a POS V, SUBPOS Vt", "a POS V, SUBPOS Vt, SUBPOS-2 Vd"]
    assert_entries(lexicon, *verbs, "a POS Pron", "a POS A")


@pytest.mark.parametrize(
    ("names", "cause"),
    [(["x.fwdata"], "no .lift file"), (["a.lift", "b.lift"], "both a.lift and b.lift")],
)
def test_a_zip_needs_one_lift_file(tmp_path, names, cause):
    with zipfile.ZipFile(tmp_path / "x.zip", "w") as archive:
        for name in names:
            archive.writestr(name, "<lift/>")
    with pytest.raises(typeind.InputError, match=cause):
        typeind.read_lexicon(tmp_path / "x.zip")
