"""Patterns, stems, and the way back to the forms."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import typeind
from typeind import word_forms
from typeind.errors import InputError, Source
from typeind.formats.options import ReadOptions
from typeind.formats.unimorph import read_unimorph
from typeind.morphology.alignment import find_patterns
from typeind.morphology.lexemes import shared_part
from typeind.morphology.pattern import read_cell, write_cell
from typeind.tdl.names import is_legal


def patterns(*paradigms):
    found = find_patterns((words.split()[0], words.split()[1:]) for words in paradigms)
    return [" ".join(map(str, own.values())) for own in found]


@pytest.mark.parametrize(
    ("expected", "paradigms"),
    [
        ("*_n *_ns", ["Name Namen Namens"]),
        ("*@a+ä *@a+ä_n", ["Vater Väter Vätern", "Apfel Äpfel Äpfeln"]),
        ("*@a+ä_er", ["Mann Männer", "Haus Häuser", "Amt Ämter", "Rathaus Rathäuser"]),
        ("*@oo+ee", ["foot feet", "tooth teeth", "goose geese"]),
        ("*@ø+a_ar", ["ørn arnar", "bjørn bjarnar"]),
        ("ge_*-en_t *-en_te", ["machen gemacht machte", "glauben geglaubt glaubte"]),
        ("ge_* *-en_t", ["geben gegeben gebt", "lesen gelesen lest"]),
        ("v_k-*", ["kitabu vitabu", "kikapu vikapu"]),
        ("?um+*", ["sulat sumulat", "basa bumasa"]),
        ("*@i_i *@i_ar *_s", ["bitil bitli bitlar bitils", "lykil lykli lyklar lykils"]),
        ("*-ur_i *-ur@a+ø_um *-ur_ar", ["armur armi ørmum armar", "kalvur kalvi kølvum kalvar"]),
        ("*-ur_i *-ur_ar *-nur_s", ["runnur runni runnar runs"]),
        ("*@a?+e", ["tantal tental"]),
        ("*-go_went", ["go went"]),
    ],
)
def test_like_alternations_get_one_legal_pattern(expected, paradigms):
    assert patterns(*paradigms) == [expected] * len(paradigms)
    assert all(map(is_legal, expected.replace("@", "*").split()))


def test_a_word_with_few_forms_takes_the_ending_of_the_others():
    found = patterns("hestur hesti hestum", "fiskur fiski fiskum", "bátur bátum")
    assert found[2] == "*-ur_um"


@pytest.mark.parametrize(
    ("forms", "stem"),
    [("hablo hablas hablé", "habl"), ("vimalebi imaleba damalula", "mal"), ("ring rang", "ring")],
)
def test_a_stem_is_what_the_forms_share(forms, stem):
    assert shared_part(forms.split()) == stem


def test_a_stem_need_not_be_in_the_first_form_and_is_no_lone_vowel():
    assert shared_part(["ging", "gehe", "gehst", "geht", "gehen"]) == "geh"
    assert shared_part(["ekam", "kmode", "ikmuse"]) == "k"


def test_long_words_are_rebuilt():
    stem, form = "ab" * 3000, "ba" * 2000 + "c"
    [found] = find_patterns([(stem, [form])])
    assert found[form].apply(stem) == form


pieces = st.text("aAäbnu *_-+@?%<>[]'ßİ", max_size=4)


@settings(max_examples=400)
@given(st.text(min_size=1) | pieces.filter(bool), st.lists(st.tuples(pieces, pieces), max_size=4))
def test_written_patterns_give_their_forms(stem, affixes):
    forms = {a + stem[len(b) % 2 : -1] + b + stem[-1] * (len(a) % 2) or "x" for a, b in affixes}
    [found] = find_patterns([(stem, forms)])
    assert {pattern.apply(stem) for pattern in read_cell(write_cell(found.values()))} == forms


@st.composite
def lexemes(draw):
    root = draw(pieces) + "k"
    word = st.builds(
        lambda before, vowel, after: (before + root.replace("a", vowel) + after).strip(),
        pieces,
        st.sampled_from("aäA"),
        pieces,
    )
    cells = st.dictionaries(st.sampled_from(["SG", "PL", "DU"]), st.sets(word, max_size=2))
    return draw(word), draw(cells) | {"NOM": {draw(word | st.just(root.strip()))}}


def as_sets(paradigms):
    return [(p.lemma, {cell: set(forms) for cell, forms in p.forms.items()}) for p in paradigms]


@settings(max_examples=40)
@given(st.lists(lexemes(), min_size=1, max_size=4, unique_by=lambda lexeme: lexeme[0]))
def test_forms_come_back_from_the_written_grammar(tmp_path_factory, given):
    lines = (
        f"{lemma}\t{form}\tN;{cell}\n"
        for lemma, cells in given
        for cell, forms in cells.items()
        for form in sorted(forms) or ["--"]
    )
    folder = tmp_path_factory.mktemp("grammar")
    typeind.induce(read_unimorph([Source("forms", "".join(lines))], ReadOptions()), folder)
    assert as_sets(word_forms(folder)) == given


def test_hand_written_patterns_give_forms(samples):
    paradigms = dict(word_forms(typeind.read_lexicon(samples / "eight-nouns.csv")))
    assert paradigms["Name"]["SING GEN"] == ("Namens",)
    assert "GENDER" not in paradigms["Name"]


def test_a_pattern_that_does_not_fit_is_an_error(tmp_path):
    (tmp_path / "edited.csv").write_text("word,pl\ndog,*@a+e\n")
    with pytest.raises(InputError, match="of PL does not fit the stem 'dog'"):
        word_forms(typeind.read_lexicon(tmp_path / "edited.csv"))


def test_faroese_nouns_have_their_declensions_and_come_back(corpus, tmp_path):
    path = corpus / "lexicons/unimorph/fao-nouns.tsv"
    lexicon = typeind.read_lexicon(path)
    shapes = {entry.id: entry.shape for entry in lexicon.entries}
    commonest = [shape for shape, _ in Counter(shapes.values()).most_common(6)]
    examples = ["telda", "keisari", "bólkur", "handilsskip", "lykt", "abbabarn"]
    assert commonest == [shapes[noun] for noun in examples]
    typeind.induce(lexicon, tmp_path)
    rows = (line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line)
    assert {
        (lemma, form, frozenset(["N", *cell.split("-")]))
        for lemma, cells in word_forms(tmp_path)
        for cell, forms in cells.items()
        for form in forms
    } == {(lemma, form, frozenset(tags.split(";"))) for lemma, form, tags in rows}


def test_georgian_verbs_come_back(corpus, tmp_path):
    folder = corpus / "lexicons/paralex"
    typeind.induce(folder, tmp_path)
    lines = (folder / "Georgian_v_paradigms.csv").read_text(encoding="utf-8").splitlines()[1:]
    rows = (line.split(",") for line in lines)
    assert {
        (lemma, cell, form)
        for lemma, cells in word_forms(tmp_path)
        for cell, forms in cells.items()
        for form in forms
    } == {(row[4], row[5].upper().replace(".", "-"), row[1]) for row in rows}
