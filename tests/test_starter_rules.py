"""Starter rules, tried by parsing with them."""

import re
from itertools import permutations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import typeind
from typeind.induction.syntax.phrases import PhraseTypes

SAMPLES = Path(__file__).parents[1] / "samples"
ENGLISH = SAMPLES / "english.avm"


def signs(sign, item):
    """A small language, in the geometry that the two functions give."""
    subject, object_, dative = (item(f"noun & [ CASE {case} ]") for case in ("nom", "acc", "dat"))
    words = {
        "she": sign("noun & [ CASE nom ]"),
        "him": sign("noun & [ CASE acc ]"),
        "dog": sign("noun", spr=[item("det")]),
        "the": sign("det"),
        "old": sign("adj", mod=item("noun", spr="< [ ] >")),
        "sleeps": sign("verb", subj=[subject]),
        "sees": sign("verb", subj=[subject], comps=[object_]),
        "them": sign("noun & [ CASE dat ]"),
        "gives": sign("verb", subj=[subject], comps=[dative, object_]),
        "bets": sign("verb", subj=[subject], comps=[dative, object_, item("prep")]),
        "relies": sign("verb", subj=[subject], comps=[item("prep")]),
        "on": sign("prep", comps=[object_]),
    }
    return "".join(f'{word} := [ STEM < "{word}" >, {own} ].\n' for word, own in words.items())


def listed(items):
    return f"< {', '.join(items)} >" if items else "< >"


def with_synsems():
    def sign(head, subj=(), spr=(), comps=(), mod=None):
        valence = f"SUBJ {listed(subj)}, SPR {listed(spr)}, COMPS {listed(comps)}"
        modifies = listed([mod] if mod else [])
        return f"SYNSEM.LOCAL.CAT [ HEAD {head} & [ MOD {modifies} ], VAL [ {valence} ] ]"

    def item(head, spr="< >"):
        return f"[ LOCAL.CAT [ HEAD {head}, VAL.SPR {spr} ] ]"

    return signs(sign, item)


def flat_without_subj():
    """Only the adjective mentions MOD, and no item mentions COMPS."""

    def sign(head, subj=(), spr=(), comps=(), mod=None):
        own = f"HEAD {head}, SPR {listed([*subj, *spr])}, COMPS {listed(comps)}"
        return own + (f", MOD < {mod} >" if mod else "")

    return signs(sign, lambda head, spr="< >": f"[ HEAD {head}, SPR {spr} ]")


def with_subcat():
    def sign(head, subj=(), spr=(), comps=(), mod=None):
        own = f"HEAD {head}, SUBCAT {listed([*subj, *spr, *comps])}"
        return f"{own}, MOD {listed([mod] if mod else [])}"

    return signs(sign, lambda head, spr="< >": f"[ HEAD {head}, SUBCAT {spr} ]")


def with_argument_structure():
    def sign(head, subj=(), spr=(), comps=(), mod=None):
        outer = "< [ ] >" if subj or spr else "< >"
        own = f"ARG-ST {listed([*subj, *spr, *comps])}"
        return f"{own}, SYN [ HEAD {head}, SPR {outer}, MOD {listed([mod] if mod else [])} ]"

    return signs(sign, lambda head, spr="< >": f"[ SYN [ HEAD {head}, SPR {spr}, COMPS < > ] ]")


GEOMETRIES = [with_synsems, flat_without_subj, with_subcat, with_argument_structure]


def induced(tmp_path, text, **options):
    (tmp_path / "words.avm").write_text(text)
    return typeind.induce(tmp_path / "words.avm", tmp_path / "out", **options)


def counts(folder, sentences):
    results = typeind.parse(folder, list(sentences)).sentences
    return {sentence: len(own.trees) for sentence, own in zip(sentences, results, strict=True)}


def test_the_english_sample_parses(tmp_path):
    good = [
        "the dog sleeps",
        "Kim gives the book to Mary",
        "Kim seems to sleep",
        "Kim expects it to rain",
        "the old dog often sleeps",
        "Kim saw the dog under the book",
    ]
    bad = ["the dog sleep", "her sees he", "Kim sees", "the dog old sleeps", "the dog"]
    typeind.induce(ENGLISH, tmp_path)
    assert counts(tmp_path, good + bad) == dict.fromkeys(good, 1) | dict.fromkeys(bad, 0)


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_each_geometry_gives_the_same_language(tmp_path, geometry):
    good = ["she sleeps", "the old dog sees him", "she relies on the dog"]
    bad = ["him sleeps", "dog sleeps", "she sees", "she sleeps him", "she relies him on"]
    bad += ["the the dog sleeps", "she she sleeps", "the dog old sleeps", "the dog"]
    induced(tmp_path, geometry())
    assert counts(tmp_path / "out", good + bad) == dict.fromkeys(good, 1) | dict.fromkeys(bad, 0)


@pytest.mark.parametrize("geometry", GEOMETRIES)
@pytest.mark.parametrize("order", ["".join(own) for own in permutations("SVO")])
def test_only_the_chosen_word_order_parses(tmp_path, geometry, order):
    words = {"S": "she", "V": "sees", "O": "dog old the"}
    sentences = {" ".join(map(words.get, own)): "".join(own) for own in permutations("SVO")}
    induced(tmp_path, geometry(), word_order=f"{order},NA,ND")
    expected = {sentence: int(own == order) for sentence, own in sentences.items()}
    assert counts(tmp_path / "out", sentences) == expected


@pytest.mark.parametrize("geometry", GEOMETRIES)
@pytest.mark.parametrize("order", ["".join(own) for own in permutations("SVO")])
def test_complements_are_spoken_in_the_order_of_their_list(tmp_path, geometry, order):
    if (geometry, order) == (with_subcat, "OSV"):
        pytest.skip("once the subject is off the one list, nothing tells that it is")
    induced(tmp_path, geometry(), word_order=order)

    def clause(verb, objects):
        return " ".join(map({"S": "she", "V": verb, "O": " ".join(objects)}.get, order))

    expected = {clause("sees", ["him"]): 1, clause("gives", ["him"]): 0}
    for verb, objects in (("gives", ("them", "him")), ("bets", ("them", "him", "on him"))):
        expected |= {clause(verb, own): int(own == objects) for own in permutations(objects)}
    assert counts(tmp_path / "out", expected) == expected


@pytest.mark.parametrize(
    ("head", "order", "terms", "name"),
    [
        ("p", "SVO", "", "preposition"),
        ("p", "SOV", "", "postposition"),
        ("prep", "SOV", "", "preposition"),
        ("postp", "SVO", "", "postposition"),
        ("p", "SOV", 'preposition = "p"', "preposition"),
    ],
)
@pytest.mark.parametrize("geometry", [with_synsems, with_subcat])
def test_a_bare_p_stands_where_the_verb_does(tmp_path, geometry, head, order, terms, name):
    (file := tmp_path / "terms.toml").write_text(f"[values.part-of-speech]\n{terms}")
    result = induced(tmp_path, geometry().replace("prep", head), word_order=order, terms=file)
    assert {t.name for t in result.types if "position-lex" in t.name} == {f"{name}-lex"}
    clause = "she relies {}" if order == "SVO" else "she {} relies"
    expected = {
        clause.format("on him"): int(name == "preposition"),
        clause.format("him on"): int(name == "postposition"),
    }
    assert counts(tmp_path / "out", expected) == expected


BARE_ITEMS = [
    ("el", "D", "", ""),
    ("perro", "N", "D", ""),
    ("Ana", "N", "", ""),
    ("ella", "pron", "", ""),
    ("a", "P", "", "NP"),
    ("que", "C", "", "S"),
    ("duerme", "V", "NP", ""),
    ("da", "V", "NP", "NP, PP"),
    ("suele", "V", "NP", "VP"),
    ("cree", "V", "NP", "CP"),
]


@pytest.mark.parametrize("lists", ["SPR < {0} >, COMPS < {1} >", "SUBCAT < {2} >"])
@pytest.mark.parametrize("order", ["SVO", "SOV"])
def test_items_may_be_the_names_of_phrases(tmp_path, lists, order):
    text = "".join(
        f'{word} := [ STEM < "{word}" >, CAT {head}, '
        f"{lists.format(*own, ', '.join(filter(None, own)))} ].\n"
        for word, head, *own in BARE_ITEMS
    )
    induced(tmp_path, text, word_order=order)
    good = ["el perro duerme", "ella duerme"] + {
        "SVO": ["Ana da el perro a ella", "Ana suele duerme", "Ana cree que ella duerme"],
        "SOV": ["Ana el perro ella a da", "Ana duerme suele", "Ana ella duerme que cree"],
    }[order]
    bad = ["perro duerme", "el duerme", "el Ana duerme", "Ana da a ella el perro", "el perro"]
    bad += ["Ana suele ella duerme", "Ana cree que duerme", "Ana ella a el perro da"]
    assert counts(tmp_path / "out", good + bad) == dict.fromkeys(good, 1) | dict.fromkeys(bad, 0)


def test_a_modifier_may_name_its_head_by_an_atom(tmp_path):
    (table := tmp_path / "words.csv").write_text(
        "word,HEAD,SUBJ,MOD\nKim,noun,,\nold,adj,,<noun>\nsleeps,verb,<NP>,\noften,adv,,<VP>\n"
    )
    typeind.induce(table, tmp_path / "out")
    expected = {"old Kim often sleeps": 1, "often Kim sleeps": 0, "Kim old sleeps": 0}
    assert counts(tmp_path / "out", expected) == expected


@pytest.mark.parametrize(
    ("items", "has_rules"), [("obj", False), ("obj, NP", True), ("NP, [ SYN.POS n ]", True)]
)
def test_an_item_that_no_rule_fills_is_told_with_a_remedy(tmp_path, items, has_rules):
    text = f'v := [ STEM < "v" >, SYN.POS v, COMPS < {items} > ]. n := [ STEM < "n" >, SYN.POS n ].'
    result = induced(tmp_path, text)
    assert bool(result.rules) == has_rules
    told = result.why_no_rules or " ".join(note.message for note in result.warnings)
    assert "< [ SYN.POS n ] >" in told


def test_value_types_do_not_keep_agreeing_words_apart(tmp_path):
    """Types for two bundles that fit each other would have no common subtype."""
    entries = []
    for n, (person, gender) in enumerate([(p, g) for p in "123" for g in "mf"] * 4):
        other = f"KIND k{n}"
        noun = f"[ NUM sg, GEN {gender}, ANIM yes, DEF yes ]"
        wanted = f"[ NUM sg, PER p{person}, CASE nom, DEF yes ]"
        entries += [
            f'n{n} := [ STEM < "n{n}" >, HEAD noun, {other}, AGR {noun}, SUBJ < > ].',
            f'v{n} := [ STEM < "v{n}" >, HEAD verb, {other}, SUBJ < [ AGR {wanted} ] > ].',
        ]
    induced(tmp_path, "\n".join(entries))
    sentences = [f"n{n} v{v}" for n in range(2) for v in range(6)]
    assert set(counts(tmp_path / "out", sentences).values()) == {1}


@pytest.mark.parametrize("geometry", GEOMETRIES[:3])
def test_a_list_that_is_not_mentioned_takes_no_items(tmp_path, geometry):
    text = re.sub(r", (COMPS|MOD) < >| & \[ MOD < > \]", "", geometry())
    assert len(text) < len(geometry())
    induced(tmp_path, text)
    good = ["she sleeps", "the old dog sees him"]
    bad = ["she sleeps him", "she she sleeps", "the dog him sleeps", "she sleeps sleeps"]
    assert counts(tmp_path / "out", good + bad) == dict.fromkeys(good, 1) | dict.fromkeys(bad, 0)


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_a_second_run_writes_the_same(tmp_path, geometry):
    first, second = (induced(tmp_path, geometry()) for _ in range(2))
    assert (second.files, second.changes.gone) == (first.files, ())


def test_closing_a_list_does_not_narrow_a_head(tmp_path):
    """Heads without labels fall into subsorts by their features."""
    heads = {"she": "CASE nom, FORM normal", "Kim": "FORM normal", "sleeps": "AUX -, FORM fin"}
    heads["often"] = "FORM normal, MOD < [ HEAD.AUX - ] >"
    subjects = {"sleeps": "[ HEAD.CASE nom ]"}
    induced(
        tmp_path,
        "".join(
            f'{word} := [ STEM < "{word}" >, HEAD [ {head} ], SUBJ < {subjects.get(word, "")} > ].'
            for word, head in heads.items()
        ),
    )
    expected = {"she sleeps": 1, "Kim sleeps": 1, "Kim she sleeps": 0, "she sleeps Kim": 0}
    assert counts(tmp_path / "out", expected) == expected


def test_rules_that_the_sorts_forbid_do_not_cost_the_hierarchy(tmp_path):
    item = "[ HEAD noun, ARG-ST < >, COMPS < > ]"
    modified = "[ HEAD prep, SPR < > ]"
    text = f'w := word & [ STEM < "w" >, HEAD verb, ARG-ST < {item} >, MOD < {modified} > ].'
    result = induced(tmp_path, text)
    assert result.rules == ()
    assert result.why_no_rules.endswith("no entry can have SPR and COMPS")
    with pytest.raises(typeind.UsageError, match="keep apart"):
        induced(tmp_path, text, word_order="SOV")


def test_a_fault_in_the_rules_is_not_blamed_on_the_sorts(monkeypatch):
    monkeypatch.setattr(PhraseTypes, "closed", lambda *_: ["null", "cons"])
    with pytest.raises(typeind.VerificationError):
        typeind.induce(ENGLISH)


def test_only_the_realisations_that_some_word_can_take_are_written(tmp_path):
    item = "[ HEAD noun, SPR < >, COMPS < > ]"
    lists = {"sleeps": [item], "sees": [item, item]}
    text = "".join(
        f'{word} := [ STEM < "{word}" >, HEAD verb, SPR < [ ] >, ARG-ST {listed(items)} ].'
        for word, items in lists.items()
    )
    rules = induced(tmp_path, text).rules
    assert "specifier-and-complements-rule" in rules
    assert "complements-rule" not in rules


def test_a_list_that_only_some_classes_have_can_be_closed(tmp_path):
    item = "[ HEAD noun, VAL [ SPR < >, COMPS < > ] ]"
    words = dict.fromkeys(("she", "Kim"), "HEAD noun, VAL [ SPR < >, COMPS < > ]")
    words |= {"sleeps": f"HEAD verb, ARG-ST < {item} >"}
    words |= {"sees": f"HEAD verb, ARG-ST < {item}, {item} >"}
    induced(tmp_path, "".join(f'{w} := [ STEM < "{w}" >, {own} ].' for w, own in words.items()))
    expected = {"she sleeps": 1, "she sees Kim": 1, "she sleeps Kim": 0, "she Kim": 0}
    assert counts(tmp_path / "out", expected) == expected


def test_a_word_can_be_selected_by_its_spelling(tmp_path):
    """Then no feature is the entries' own, and nothing else needs a top of the lexical types."""
    particle = '[ STEM < "up" >, HEAD prep, COMPS < > ]'
    text = f"up := word & {particle}.\n"
    text += f'give := word & [ STEM < "give" >, HEAD verb, COMPS < {particle} > ].'
    induced(tmp_path, text)
    expected = {"give up": 1, "give give": 0}
    assert counts(tmp_path / "out", expected) == expected


@pytest.mark.parametrize(
    ("own", "reason"), [("ARGS two", "own use for ARGS"), ("NAME kim & [ FIRST k ]", "no lists")]
)
def test_features_that_rules_need_may_be_taken(tmp_path, own, reason):
    text = f'w := [ STEM < "w" >, HEAD verb, COMPS < [ HEAD noun ] >, {own} ].'
    assert reason in induced(tmp_path, text).why_no_rules


def test_a_lexicon_without_valence_is_told_so():
    result = typeind.induce(SAMPLES / "eight-nouns.csv")
    assert "no valence lists" in result.why_no_rules
    assert "rules.tdl" not in result.files


def test_rules_can_be_left_out():
    result = typeind.induce(ENGLISH, word_order="none")
    assert (result.rules, "rules.tdl" in result.files) == ((), False)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("english.avm", {"word_order": "SVV"}, "at most one of each kind"),
        ("english.avm", {"word_order": "SVO,SOV"}, "at most one of each kind"),
        ("english.avm", {"word_order": "SOV", "method": "aoc"}, "maxent and compact"),
        ("eight-nouns.csv", {"word_order": "SOV"}, "no valence lists"),
    ],
)
def test_a_word_order_that_cannot_be_used_is_refused(source, options, message):
    with pytest.raises(typeind.UsageError, match=message):
        typeind.induce(SAMPLES / source, **options)


@st.composite
def random_signs(draw, has_valence=True, item=None):
    """Each part may be missing, and a head may have a label, features or both."""
    values = draw(st.sets(st.sampled_from(["CASE nom", "FORM fin", "AUX +", "POSTHEAD +"])))
    label = draw(st.sampled_from(["", "noun & ", "verb & ", "prep & "]))
    item = random_signs(has_valence=False) if item is None else item
    items = st.lists(item, max_size=2 * has_valence).map(listed)
    lists = draw(st.sets(st.sampled_from(["SUBJ", "SPR", "COMPS"])))
    valence = [f"VAL.{name} {draw(items)}" for name in sorted(lists)]
    if draw(st.booleans()):
        values.add(f"MOD {draw(items)}")
    head = f"HEAD {label}[ {', '.join(sorted(values))} ]"
    return f"[ {', '.join([head, *valence])} ]"


ATOMS = st.sampled_from(["NP", "VP", "PP", "S", "noun", "obj"])


@settings(max_examples=40)
@given(
    st.one_of(st.lists(random_signs(item=own), min_size=1, max_size=6) for own in (None, ATOMS)),
    st.sampled_from(["SVO", "SOV"]),
)
def test_rules_for_any_lexicon_load_and_add_nothing_to_it(tmp_path_factory, entries, order):
    folder = tmp_path_factory.mktemp("starter")
    text = "".join(f'w{n} := {sign} & [ STEM < "w{n}" > ].\n' for n, sign in enumerate(entries))
    result = induced(folder, text)
    assert bool(result.rules) != bool(result.why_no_rules)
    if result.rules and order != "SVO":
        induced(folder, text, word_order=order)
    assert not typeind.check(folder / "out").errors


def test_inducing_again_keeps_the_word_order_unless_another_is_given(tmp_path):
    first = typeind.induce(ENGLISH, tmp_path, word_order="SOV,NA")
    again = typeind.induce(ENGLISH, tmp_path)
    assert (again.word_order, again.files["rules.tdl"]) == ("SOV,NA", first.files["rules.tdl"])
    assert typeind.induce(ENGLISH, tmp_path, word_order="SVO").word_order == "SVO"
    typeind.induce(ENGLISH, tmp_path, word_order="VSO")
    assert typeind.induce(SAMPLES / "eight-nouns.csv", tmp_path).word_order is None


def test_rules_for_bare_items_restate_nothing(tmp_path):
    table = tmp_path / "words.csv"
    table.write_text("word,pos,SUBJ,COMPS\nhij,n,<>,<>\nslaapt,v,<NP>,<>\nziet,v,<NP>,<NP>\n")
    assert typeind.induce(table, tmp_path / "g").rules
    assert "implied" not in {finding.kind for finding in typeind.lint(tmp_path / "g").findings}
