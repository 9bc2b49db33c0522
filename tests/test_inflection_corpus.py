"""Two hundred real paradigms each of Spanish, Latin and Turkish."""

import pytest
from inflection_support import analysed, induced, share_listed

import typeind

# The paradigms that the longest common subsequence gives, roughly after Hulden (2014).
BASELINES = {"spanish": 38, "latin": 47, "turkish": 69}


@pytest.fixture(scope="module")
def lexicons(corpus):
    folder = corpus / "lexicons" / "inflection"
    return {name: typeind.read_lexicon(folder / f"{name}.tsv") for name in BASELINES}


@pytest.fixture(scope="module")
def found(lexicons):
    return {name: analysed(lexicon) for name, lexicon in lexicons.items()}


@pytest.mark.parametrize("name", BASELINES)
def test_few_sets_and_few_exceptions_give_every_form(lexicons, found, name):
    assert 2 * sum(len(own.sets) for own in found[name].classes) <= BASELINES[name]
    assert share_listed(found[name]) < 0.05
    induced(lexicons[name])


def test_spanish_has_three_conjugations_with_diphthongs_across_them(found):
    spanish = found["spanish"]
    assert sorted(own.name for own in spanish.classes) == ["ar", "er", "ir"]
    for name in ("e-to-ie", "o-to-ue"):
        (alternation,) = [own for own in spanish.alternations if own.name == name]
        assert len({spanish.words[n].class_ for n in alternation.words}) > 1


@pytest.mark.parametrize(
    ("nominative", "genitive"),
    [("a", "ae"), ("us", "ī"), ("um", "ī"), ("", "is"), ("us", "ūs"), ("ēs", "eī")],
)
def test_latin_shows_each_declension_once(found, nominative, genitive):
    def has(word, cell, ending):
        return any(form.endswith(ending) for form in word.forms.get(cell, ()))

    nouns = [own for own in found["latin"].words if own.part_of_speech == "noun"]
    words = [w for w in nouns if has(w, "SG-NOM", nominative) and has(w, "SG-GEN", genitive)]
    assert len({word.class_ for word in words}) == 1


def test_turkish_nouns_need_few_sets_beside_harmony(found):
    sets = [own for c in found["turkish"].classes if c.part_of_speech == "noun" for own in c.sets]
    assert len(sets) <= 10
    assert set(sets[0].by_harmony) == {"aı", "ei", "ou", "öü"}
