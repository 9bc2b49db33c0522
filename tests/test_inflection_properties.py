"""Whatever the paradigms, the written rules make just their forms."""

import csv
import io
import random
import tempfile
from pathlib import Path

from hypothesis import example, given, reject, settings
from hypothesis import strategies as st
from inflection_support import alternations, analysed, classes, induced, listed, unimorph

import typeind
from typeind.core import Affix, Spelling
from typeind.parsing.affixes import Affixes

TAKEN = "STEM CLASS CELL DTR ARGS LEMMA PARADIGM SUBCLASS HARMONY PREFIX FIRST NUM CASE STEM-2 "
TAKEN += "INNER-CHANGE word none + - sign stem cell string list null regular irregular missing "
TAKEN += "defective sg pl 1 num root bool changed paradigm no-class a-class lex *top* a.b é"
NAMES = st.sampled_from(TAKEN.split())
CELLS = "SG PL NOM;SG NOM;PL DAT;PL SG;1 1SG NOM/ACC;SG NOM+ACC;SG PST PRS;3 NFIN LGSPEC1 PSS1S"
SIGNS = "AÄäßİıǅ'-+*!?\\\"();#%|._:,<>[]&$@^=~/ 1\u0301\u200c\u00a0я語😀"
ODD = st.text("abeiks" * 4 + SIGNS, max_size=4)
STEMS = st.from_regex(r"[ptkslm][aeiou]([ptkslm][aeiou])?[ptkslm]{1,2}", fullmatch=True)
AFFIXES = st.sampled_from(["", "", "a", "e", "i", "s", "en", "ta", "um", "it"])


def read(name, text, **options):
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, name)).write_text(text, encoding="utf-8")
        try:
            return typeind.read_lexicon(file, **options)
        except typeind.InputError:
            reject()


CHANGES = [
    lambda stem: stem.replace("a", "ä"),
    lambda stem: stem.replace("e", "ie"),
    lambda stem: stem + stem[-1:],
    lambda stem: stem[:-1] + "g",
    lambda stem: stem[:-2] + stem[-1:],
    lambda stem: stem[:-1],
    lambda stem: stem[:2] + stem,
    lambda stem: stem[:1] + "um" + stem[1:],
]


@st.composite
def languages(draw, stems, affixes, names):
    """The cells, and each lemma with its forms in each; None where nothing is known."""
    cells = draw(st.lists(names, min_size=1, max_size=6, unique=True))
    exponent = st.tuples(st.just("") | st.just("") | affixes, affixes)
    classes = draw(st.lists(st.tuples(*[exponent] * len(cells)), min_size=1, max_size=3))
    change = st.tuples(st.sampled_from(CHANGES), st.sets(st.sampled_from(cells)))
    changes = draw(st.lists(change, max_size=3))
    chance, words = draw(st.randoms(use_true_random=False)), []
    noise = draw(st.sampled_from([0, 0.1, 0.4]))
    known = draw(st.lists(stems, min_size=1, max_size=12))
    for stem in known + known[: draw(st.integers(0, 2))]:
        own, paradigm = [c for c in changes if chance.random() < 0.6], []
        case = str.capitalize if chance.random() < noise else str
        for cell, (prefix, suffix) in zip(cells, chance.choice(classes), strict=True):
            shape = stem
            for apply, where in own:
                shape = apply(shape) if cell in where else shape
            forms = [case(prefix + shape + suffix)]
            if paradigm and chance.random() < noise:
                other = draw(stems)
                forms = chance.choice([None, ["-"], [other], [*forms, other], [f"{other} {stem}"]])
            paradigm.append(forms)
        words.append((paradigm[0][0], paradigm))
    return cells, words


def as_unimorph(language, parts=("N",)):
    cells, words = language
    return "\n".join(
        "".join(
            f"{lemma}\t{form}\t{parts[number % len(parts)]};{cell}\n"
            for cell, forms in zip(cells, paradigm, strict=True)
            for form in forms or ()
        )
        for number, (lemma, paradigm) in enumerate(words)
    )


PLAIN = languages(STEMS, AFFIXES, st.sampled_from(CELLS.split()))
NASTY = languages(STEMS | ODD | NAMES, AFFIXES | ODD, NAMES | st.sampled_from(CELLS.split()))


@st.composite
def tables(draw):
    """A long table with further columns."""
    cells, words = draw(PLAIN | NASTY)
    columns = draw(st.lists(NAMES | st.just("pos"), max_size=3, unique_by=str.lower))
    rows = [["lexeme", "tags", "form", *columns]]
    for lemma, paradigm in words:
        values = [draw(NAMES | st.just("")) for _ in columns]
        pairs = zip(cells, paradigm, strict=True)
        rows += [[lemma, cell, form, *values] for cell, forms in pairs for form in forms or ()]
    csv.writer(text := io.StringIO()).writerows(rows)
    return text.getvalue()


@settings(max_examples=30)
@given(PLAIN | NASTY, st.sampled_from([("N",), ("N", "V")]))
def test_the_rules_give_back_any_paradigms(language, parts):
    induced(read("words.tsv", as_unimorph(language, parts), format="unimorph"))


@settings(max_examples=30)
@given(tables())
def test_no_name_in_a_table_collides_with_those_of_the_rules(text):
    induced(read("words.csv", text, format="forms"))


@settings(max_examples=40)
@given(PLAIN, st.sampled_from(["", "o"]), st.integers())
@example((["SG", "PL"], [("sing", [["sing"], ["sang", "sung"]])]), "o", 1)
def test_the_order_of_words_cells_and_variants_means_nothing(language, cited_ending, seed):
    """With a `cited_ending`, the lemma is none of the forms, and the stem has to be found."""
    cells, words = language
    paradigms = [
        as_unimorph((cells, [(lemma + cited_ending, paradigm)])).splitlines()
        for lemma, paradigm in dict(words).items()
    ]

    def findings():
        text = "\n".join(line for lines in paradigms for line in lines)
        lexicon = read("words.tsv", text, format="unimorph")
        found = analysed(lexicon)
        stems = {own.lemma: own.stem for own in found.words}
        patterns = {entry.id: entry.structure for entry in lexicon}
        return patterns, stems, classes(found), alternations(found), listed(found)

    expected, chance = findings(), random.Random(seed)
    for own in (*paradigms, paradigms):
        chance.shuffle(own)
    assert findings() == expected


@settings(max_examples=20)
@given(st.lists(STEMS, min_size=12, max_size=20, unique=True))
def test_planted_classes_are_found(stems):
    planted = ["a ae am is", "us i um orum"]
    rows = [" ".join(s + e for e in planted[n % 2].split()) for n, s in enumerate(stems)]
    found = analysed(read("words.tsv", unimorph("NOM;SG GEN;SG ACC;SG GEN;PL", rows, "N")))
    assert [word.stem for word in found.words] == stems
    assert [word.class_.name for word in found.words] == (["a", "us"] * 10)[: len(stems)]
    assert not listed(found)


SIDES = st.lists(st.sampled_from(["a", "b", "t", "!c", "!v", "?v"]), max_size=3).map(tuple)
WORDS = st.text("abet", min_size=1, max_size=4)


@given(st.booleans(), st.lists(st.tuples(SIDES, SIDES), min_size=1, max_size=3), WORDS)
def test_undoing_an_affix_is_the_converse_of_applying_it(is_prefix, patterns, word):
    affix, sets = Affix(is_prefix, tuple(patterns)), {"!c": "bt", "!v": "ae", "?v": "ae"}
    undo = Affixes(Spelling({"rule": affix}, sets)).undo
    assert all((word, "rule") in undo(form) for form in affix.apply(word, sets) if form)
    assert all(word in affix.apply(stem, sets) for stem, _ in undo(word))
