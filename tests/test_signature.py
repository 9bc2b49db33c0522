"""What the induced signature says, and how types.tdl is laid out."""

import re
from random import Random

import pytest

import typeind
from typeind.core import Part, Slot, literal
from typeind.errors import Source
from typeind.induction.inducer import Inducer
from typeind.induction.rendering import GrammarFiles
from typeind.induction.selection.options import SelectionOptions
from typeind.tdl.avm_reader import read_avms


def lexicon(text):
    return read_avms(Source("words.avm", text))


def induce(text):
    return typeind.induce(lexicon(text))


def features(text):
    return {row.feature: (row.type, row.value) for row in induce(text).appropriateness}


def draft_of(words):
    return Inducer(words).draft_by("compact", SelectionOptions())[1]


@pytest.mark.parametrize(
    "wrapped",
    [
        "<! {item} !>",
        "[ LIST < {item} > ]",
        "[ LIST #{tag} & < {item} >, APPEND.APPEND-RESULT #{tag} ]",
        "[ LIST < {item} >, APPEND < [ LIST < {item} > ] > ]",
        "[ FIRST {item}, REST < >, FROM x ]",
    ],
)
def test_lists_keep_their_items_apart_whatever_wraps_them(wrapped):
    items = {"RELS": "[ ARG0 #i ]", "QUE": "#i & [ PNG third ]", "SLASH": "[ CAT np ]"}
    lists = ", ".join(f"{f} {wrapped.format(item=item, tag=f)}" for f, item in items.items())
    result = induce(f"a := [ INDEX #i, {lists} ].")
    found = {row.feature: (row.type, row.value) for row in result.appropriateness}
    assert [found[f][0] for f in ("ARG0", "PNG", "CAT")] == ["relation", "index", "slash-item"]
    assert found["SLASH"][1] == ("list" if "FROM" in wrapped else "diff-list")
    assert {t.parents for t in result.types if t.name in ("relation", "index")} == {("*top*",)}


def test_features_of_both_kinds_of_list_on_one_node_are_ordinary():
    assert features("a := [ NAME [ REST < >, LAST < > ] ].")["LAST"][0] == "name"


def test_a_feature_that_only_some_nodes_have_makes_no_subsort():
    found = features("a := [ CAT [ POSTHEAD + ] ]. b := [ CAT [ MC - ] ].")
    assert found["POSTHEAD"][0] == found["MC"][0] == found["CAT"][1] == "cat"


def test_kinds_of_index_and_relation_have_their_usual_names():
    found = features(
        'a := [ INDEX.PNG x, KEYREL [ PRED "a", CARG "A" ] ].'
        'b := [ INDEX.SF y, KEYREL [ PRED "b", RSTR z ] ]. c := [ INDEX.E w ].'
    )
    assert [found[f][0] for f in ("PNG", "SF", "E", "PRED", "CARG", "RSTR")] == [
        *("ref-ind", "event", "event"),
        *("relation", "named-relation", "quant-relation"),
    ]


def test_a_sort_has_the_features_and_its_parent_the_atoms():
    found = features("a := [ AGR none ]. b := [ AGR.NUM sg ].")
    assert (found["AGR"][1], found["NUM"][0]) == ("agr-value", "agr")


def test_three_valued_features_share_one_sort():
    found = features("a := [ LIGHT +, MC na-or--, FC na ]. b := [ LIGHT -, MC na ].")
    assert {found[f][1] for f in ("LIGHT", "MC", "FC")} == {"luk"}


def test_patterns_are_one_sort_and_force_no_glb():
    rows = zip("abcde", "abxyz", strict=True)
    result = induce("".join(f"w{a} := [ SG *_{a}, PL *_{b} ]." for a, b in rows))
    assert {row.value for row in result.appropriateness} == {"pattern"}
    assert result.after.glbs == 0


def test_a_cycle_is_broken_at_its_deepest_feature():
    found = features("a := [ SYNSEM.LOCAL.VAL.KCMP.LOCAL.CAT np ].")
    assert [found[f][1] for f in ("LOCAL", "VAL", "KCMP")] == ["local", "val", "synsem-min"]


def test_the_order_of_entries_changes_nothing_in_the_signature():
    chance = Random(1)
    atoms = ["x", "X", "y", "z", "+", "-"]
    rows = [
        f"w{n} := [ HEAD {chance.choice(['noun', 'verb', 'det'])} & [ {chance.choice('ABC')} "
        f"{chance.choice(atoms)} ], {chance.choice('DE')} {chance.choice(atoms)} ]."
        for n in range(12)
    ]
    seen = set()
    for _ in range(5):
        chance.shuffle(rows)
        words = typeind.Lexicon(lexicon("".join(rows)).entries)
        text = typeind.induce(words).files["types.tdl"]
        seen.add(text.partition(";;; Value types")[0].partition(";;; Lexical types")[0])
    assert len(seen) == 1


def test_the_file_reads_from_the_top(samples):
    text = typeind.induce(samples / "english.avm").files["types.tdl"]
    names = re.findall(r"^(\S+) :=", text, re.M)
    landmarks = ["sign", "head", "agr", "val", "sem", "num", "list"]
    assert names[0] == "sign"
    assert [name for name in names if name in landmarks] == landmarks
    assert "\n\n; The value of NUM.\nnum := *top*.\npl := num.\nsg := num.\n\n" in text
    assert "entries" not in text.partition(";;; Lexical types")[0]


def test_a_long_list_of_atoms_stands_last():
    text = induce("".join(f"w{n} := [ RELN r{n}, NUM sg ]." for n in range(21))).files["types.tdl"]
    before, after = text.split(";;; Long lists of atoms\n")
    assert "sg := num." in before
    assert set(re.findall(r"^(\S+) :=", after, re.M)) == {"reln", *(f"r{n}" for n in range(21))}


def test_a_heading_stands_where_it_changes(samples):
    draft = draft_of(typeind.read_lexicon(samples / "english.avm"))
    lexical = [type_ for type_ in draft.parents if type_ in draft.shapes]
    draft.headings = dict(zip(lexical, ["", "Nouns", "Nouns", "Verbs: valence"], strict=False))
    text = GrammarFiles(draft, False).files["types.tdl"].partition(";;; Lexical types\n")[2]
    marks = [heading or "type" for heading in re.findall(r"^;;; (.*)|^\S+ :=", text, re.M)]
    assert marks == ["type", "Nouns", "type", "type", "Verbs: valence", "type"]


def test_a_lexical_type_may_hold_strings():
    draft = draft_of(lexicon('a := [ PRED "x", CARG "y" ]. b := [ PRED "z" ].'))
    description = [("PRED", [Slot(0)]), ("CARG", ["string"])]
    draft.parts[draft.homes[0]] = [Part(description, [literal('say "Hi"')])]
    text = GrammarFiles(draft, False).files["types.tdl"]
    assert '[ PRED "say \\"Hi\\"",\n    CARG string ].' in text
