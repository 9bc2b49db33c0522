"""Words that the grammar has already, their homonyms, and what is made of glosses."""

import pytest
from tdl_support import grammar

import typeind

TYPES = """
head := *top*. noun := head. verb := head.
case := *top*. acc := case. dat := case.
rel := *top* & [ PRED string ].
named := rel & [ CARG string ].
word := *top* & [ ORTH list, KEY rel, HEAD head, OBJ case ].
noun-lex := word & [ HEAD noun ].
name-lex := word & [ HEAD noun, KEY named & [ PRED "named_rel" ] ].
verb-lex := word & [ HEAD verb ].
acc-verb-lex := verb-lex & [ OBJ acc ].
dat-verb-lex := verb-lex & [ OBJ dat ].
"""
VERBS = {"lat": "see", "olvas": "read", "ir": "write"}
NOUNS = {"haz": "house", "ar": "price", "to": "lake"}
MAPPING = """version = 1
gloss = "gloss"
[types]
"pos=n" = "noun-lex"
"pos=v" = "acc-verb-lex"
[paths]
size = "HEAD.SIZE"
"""


def entry(word, type_, feature, text):
    return f'{word} := {type_} & [ ORTH < "{word}" >, KEY.{feature} "{text}" ].\n'


def hungarian(verb="_{}_v_rel", name="Vienna"):
    lexicon = [entry(w, "acc-verb-lex", "PRED", verb.format(g)) for w, g in VERBS.items()]
    lexicon += [entry(w, "noun-lex", "PRED", f"_{g}_n_rel") for w, g in NOUNS.items()]
    lexicon += [entry("segit", "dat-verb-lex", "PRED", verb.format("help"))]
    return grammar(TYPES, "".join([*lexicon, entry("Becs", "name-lex", "CARG", name)]))


def onto(tmp_path, rows):
    (tmp_path / "sheet.csv").write_text("word,pos,gloss,size\n" + rows)
    (tmp_path / "my.toml").write_text(MAPPING)
    options = {"mapping": tmp_path / "my.toml", "strings": ["gloss"]}
    return typeind.induce_onto(tmp_path / "sheet.csv", hungarian(), **options)


def test_what_a_row_says_beyond_the_old_entry_is_reported(tmp_path):
    result = onto(tmp_path, "haz,n,house,big\nto,n,lake,\nir,v,to write down,\nhegy,n,hill,big\n")
    assert [(twin.id, twin.beyond) for twin in result.duplicates] == [
        ("haz", ("HEAD.SIZE big",)),
        ("to", ()),
        ("ir", ("the gloss 'to write down'",)),
    ]
    assert [new.id for new in result.entries] == ["hegy"] and not result.types
    assert ";   HEAD.SIZE big" in result.files["new-lexicon.tdl"]
    assert any("haz, ir" in warning.message for warning in result.warnings)


def test_homonyms_are_added(tmp_path):
    result = onto(tmp_path, "ar,n,flood,big\nar,n,cost; price,\nhaz,v,house,\n")
    assert [new.id for new in result.entries] == ["ar_2", "haz_2"]
    assert [twin.id for twin in result.duplicates] == ["ar"]
    assert result.warnings[-1].message.endswith("spelling and type: ar_2")


@pytest.mark.parametrize(
    ("row", "is_known"),
    [
        ({"pos": "v", "gloss": "help"}, True),
        ({"pos": "v"}, True),
        ({"pos": "v", "gloss": "ferry"}, False),
        ({"pos": "n", "gloss": "help"}, False),
        ({"like": "lat", "gloss": "help"}, False),
        ({"obj": "acc", "gloss": "help"}, False),
    ],
)
def test_a_guess_does_not_make_a_word_new(row, is_known):
    result = typeind.add([{"word": "segit", **row}], hungarian())
    assert (len(result.duplicates), len(result.entries)) == (is_known, not is_known)


def test_a_new_column_does_not_double_a_word_of_an_induced_grammar():
    rows = [{"word": w, "pos": p} for p, own in (("n", NOUNS), ("v", VERBS)) for w in own]
    result = typeind.add([{"word": "haz", "pos": "n", "size": "big"}], typeind.induce(rows))
    assert not result.entries and result.duplicates[0].beyond == ("SIZE big",)


@pytest.mark.parametrize(
    ("habits", "like", "gloss", "text"),
    [
        ({}, "lat", "to sit down", "_sit+down_v_rel"),
        ({}, "lat", "(to) sit, stay", "_sit_v_rel"),
        ({}, "haz", "a teacher (school)", "_teacher_n_rel"),
        ({}, "haz", "to do list", "_to+do+list_n_rel"),
        ({"verb": "_{}.up_v_rel"}, "haz", "the left hand", "_left.hand_n_rel"),
        ({"verb": "_to {}_v_rel"}, "lat", "to sit down", "_to sit down_v_rel"),
        ({}, "Becs", "The Hague", "The Hague"),
        ({}, "Becs", "", "Wug"),
        ({"name": "vienna"}, "Becs", "Rome", "rome"),
        ({"name": "Becs"}, "Becs", "Rome", "Wug"),
    ],
)
def test_predicates_and_names_follow_their_sisters(habits, like, gloss, text):
    (new,) = typeind.add(
        [{"word": "Wug", "like": like, "gloss": gloss}], hungarian(**habits)
    ).entries
    assert f' "{text}" ]' in new.tdl


RESTATING = """
x := *top*. y := *top*.
word := *top* & [ STEM list, A *top*, B *top*, C *top*, D *top* ].
a-lex := word & [ A x ].
ab-lex := word & [ A x, B x ].
c-lex := word & [ C x ].
"""


@pytest.mark.parametrize(
    ("leaf", "row", "parents"),
    [
        ("ab-lex", {"a": "x", "b": "x"}, None),
        ("ab-lex", {"a": "x", "b": "x", "d": "y"}, None),
        ("twice-lex", {"a": "x", "b": "x"}, None),
        ("twice-lex", {"a": "x", "b": "x", "d": "y"}, None),
        ("ab-lex", {"a": "x", "b": "x", "c": "x"}, {"ab-lex", "c-lex"}),
    ],
)
def test_no_leaf_is_declared_that_says_nothing_new(tmp_path, leaf, row, parents):
    typeind.induce([{"word": w, "a": a} for w, a in ("px", "qy")], tmp_path)
    twice = "twice-lex := a-lex & ab-lex.\n" * (leaf == "twice-lex")
    (tmp_path / "types.tdl").write_text(
        "string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ]."
        + RESTATING
        + twice
    )
    (tmp_path / "lexicon.tdl").write_text(
        f'p := {leaf} & [ STEM < "p" > ]. q := c-lex & [ STEM < "q" > ].'
    )
    result = typeind.add([{"word": "r", **row}], tmp_path)
    assert [set(new.parents) for new in result.types] == [parents] * bool(parents)
    assert parents or result.entries[0].type == leaf
