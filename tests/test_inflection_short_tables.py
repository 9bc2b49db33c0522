"""Tables of fifteen to thirty words, as a teacher has them. The paradigms are model-written."""

import random

import pytest
from inflection_support import alternations, analysed, classes, induced, listed

import typeind

TURKISH = """deniz kalem masa köy kol sınıf baş diş elma gece kuzu bahçe yıl dil gül gün okul kız
kapı ütü at kuş süt ses taş dost yüz gemi soru duvar"""
CONJUGATIONS = {
    "ar o as a amos an": "habl cant bail trabaj tom compr lav pas",
    "er o es e emos en": "beb le vend aprend deb tem",
    "ir o es e imos en": "viv escrib recib decid abr",
}


def declined(stem):
    """By the rules of a Turkish grammar."""
    last = [letter for letter in stem if letter in "aıeiouöü"][-1]
    a, i = "a" if last in "aıou" else "e", dict(zip("aıeiouöü", "ııiiuuüü", strict=True))[last]
    y, n = ("y", "n") if stem[-1] == last else ("", "")
    d = "t" if stem[-1] in "fstkçşhp" else "d"
    return [stem + end for end in ("", y + i, y + a, d + a, f"{d}{a}n", f"{n}{i}n", f"l{a}r")]


def table(header, rows):
    return "\n".join(",".join(row) for row in [header.split(), *rows])


def turkish(stems):
    return table("nom acc dat loc abl gen pl", map(declined, stems))


@pytest.mark.parametrize("seed", range(5))
def test_turkish_nouns_have_one_class_three_subclasses_and_harmony(read, seed):
    stems = random.Random(seed).sample(TURKISH.split(), 26)
    found = analysed(read("tr.csv", turkish(stems)))
    (class_,) = found.classes
    assert {own.name for own in class_.sets} == {"vowel-stem", "voiced-stem", "voiceless-stem"}
    assert len({own.harmony for own in found.words}) == 4
    assert (alternations(found), listed(found)) == ([], set())


def test_a_new_word_may_be_the_first_of_its_subclass_with_its_harmony(read, tmp_path):
    stems = [own for own in TURKISH.split() if own not in ("diş", "ses", "kuzu", "soru")]
    typeind.induce(read("tr.csv", turkish(stems)), tmp_path / "g")
    (tmp_path / "new.txt").write_text("sepet\nkutu\ngöl\n", "utf-8")
    result = typeind.add(tmp_path / "new.txt", tmp_path / "g")
    for name, text in (("types.tdl", result.types_tdl), ("lexicon.tdl", result.tdl)):
        with (tmp_path / "g" / name).open("a", encoding="utf-8") as file:
            file.write(text)
    made = dict(typeind.word_forms(tmp_path / "g"))
    for word in ("sepet", "kutu", "göl"):
        assert {form for own in made[word].values() for form in own} == set(declined(word))
    asked = {form for own in result.entries if own.question for form in own.question.forms}
    assert asked <= {"sepetten", "sepetden", "gölden", "gölten"}


def test_a_dotted_capital_makes_no_word_irregular(read):
    lexicon = read("tr.csv", turkish([*TURKISH.split(), "İzmir", "Irak"]))
    assert not listed(analysed(lexicon))
    induced(lexicon)


@pytest.mark.parametrize("seed", range(5))
def test_conjugations_are_no_harmony_though_the_stems_happen_to_agree(read, seed):
    rows = [
        [s + e for e in ends.split()] for ends, own in CONJUGATIONS.items() for s in own.split()
    ]
    rows = random.Random(seed).sample(rows, 17)
    found = analysed(read("es.csv", table("inf 1sg 2sg 3sg 1pl 3pl", rows)))
    assert set(classes(found)) == {"ar", "er", "ir"}
    assert not any(own.harmony for own in found.words)


def test_an_infinitive_may_show_harmony(read):
    stems = {
        "aı": "al yaz kal kır",
        "ei": "gel ver bil sil",
        "au": "ol bul dur",
        "eü": "gör gül dön",
    }
    rows = [
        [f"{s}m{a}k", f"{s}d{i}m", f"{s}d{i}", f"{s}{a}c{a}k"]
        for (a, i), own in stems.items()
        for s in own.split()
    ]
    found = analysed(read("tr.csv", table("inf pst.1sg pst.3sg fut.3sg", rows)))
    assert [len(own.sets) for own in found.classes] == [1]
    assert {own.harmony for own in found.words} == {"aı", "ei", "ou", "öü"}


@pytest.mark.parametrize(
    "expected",
    [
        {
            "m-wa": "tu toto geni pishi",
            "m-mi": "ti ji kono lango",
            "ki-vi": "tabu ti su",
            "zero-ma": "gari tunda somo",
        },
        {
            "um-aba": "fana fazi limi",
            "um-imi": "fula lomo zimba",
            "u-o": "baba mama gogo",
            "i-ama": "khanda qanda gama",
        },
    ],
    ids=["Swahili", "Zulu"],
)
def test_each_pair_of_prefixes_is_a_class_also_beside_a_mass_noun(read, expected):
    rows = {
        name: [[p + stem for p in name.replace("zero", "").split("-")] for stem in own.split()]
        for name, own in expected.items()
    }
    text = table("sg pl", [*(row for own in rows.values() for row in own), ["uhuru", ""]])
    lexicon = read("nouns.csv", text, format="forms")
    found = analysed(lexicon)
    assert {name: own - {"uhuru"} for name, own in classes(found).items()} == {
        name: {singular for singular, _ in own} for name, own in rows.items()
    }
    assert (alternations(found), listed(found)) == ([], set())
    assert "%prefix" in induced(lexicon).files["irules.tdl"]
