"""The analysis of paradigms, as a school grammar has it."""

import random
import re

import inflection_support as languages
import pytest
from inflection_support import (
    alternations,
    analysed,
    classes,
    induced,
    invented,
    listed,
    share_listed,
    unimorph,
)

import typeind
from typeind.morphology.stems import Exponent

SPANISH = """inf,prs1sg,prs2sg,prs1pl,pst1sg,ger
mirar,miro,miras,miramos,miré,mirando
lavar,lavo,lavas,lavamos,lavé,lavando
sacar,saco,sacas,sacamos,saqué,sacando
rezar,rezo,rezas,rezamos,recé,rezando
cerrar,cierro,cierras,cerramos,cerré,cerrando
sentar,siento,sientas,sentamos,senté,sentando
helar,hielo,hielas,helamos,helé,helando
"""
CASES = "NOM;SG GEN;SG NOM;PL DAT;PL"
NOUNS = ["tag tages tage tagen", "hund hundes hunde hunden", "berg berges berge bergen"]


@pytest.fixture
def analyse(read):
    """Every analysis must also give its forms back."""

    def analyse(tags, rows, part="V"):
        lexicon = read("words.tsv", unimorph(tags, rows, part), format="unimorph")
        induced(lexicon)
        return analysed(lexicon)

    return analyse


def word(inflection, lemma):
    return next(own for own in inflection.words if own.lemma == lemma)


def affixes(inflection, lemma):
    return {"_".join(e) for own in word(inflection, lemma).endings.values() for e in own}


def test_endings_alternations_and_spelling_are_apart(read):
    lexicon = read("verbs.csv", SPANISH)
    found = analysed(lexicon)
    assert [(own.name, len(own.sets)) for own in found.classes] == [("ar", 1)]
    assert alternations(found) == [
        ("c-to-qu", ["sacar"]),
        ("e-to-ie", ["cerrar", "helar", "sentar"]),
        ("z-to-c", ["rezar"]),
    ]
    assert {a.name: a.environment.letters for a in found.alternations if a.is_automatic} == {
        "c-to-qu": {"e"},
        "z-to-c": {"e"},
    }
    assert not listed(found)
    assert "\nar-verb-lex :=" in induced(lexicon).files["types.tdl"]


def test_lemmas_without_macrons_make_no_declension(read):
    stems = {"rosa": "ros", "via": "vi", "luna": "lūn", "vita": "vīt", "sella": "sell"}
    endings = {"NOM;SG": "a", "GEN;SG": "ae", "ABL;SG": "ā", "GEN;PL": "ārum"}
    rows = (f"{w}\t{s}{e}\tN;{c}\n" for w, s in stems.items() for c, e in endings.items())
    found = analysed(read("latin.tsv", "".join(rows)))
    assert classes(found) == {"a": set(stems)}
    assert {own.lemma: own.stem for own in found.words} == stems


def test_forms_in_ipa_beside_a_spelled_lemma(read):
    stems = {"chanter": "ʃɑ̃t", "jouer": "ʒu", "aimer": "ɛm", "garder": "ɡaʁd", "passer": "pas"}
    rows = (f"{w},{s},{s}ɔ̃,{s}e,{s}əʁa\n" for w, s in stems.items())
    found = analysed(read("verbs.csv", "lexeme,prs.1sg,prs.1pl,inf,fut.3sg\n" + "".join(rows)))
    assert classes(found) == {"e": set(stems)}
    assert {own.lemma: own.stem for own in found.words} == stems


def test_a_long_table_and_split_files_give_whole_paradigms(read, tmp_path):
    lines = unimorph(CASES, NOUNS, "N").splitlines(keepends=True)
    (tmp_path / "deu.1").write_text("".join(lines[:6]))
    (tmp_path / "deu.2").write_text("".join(lines[6:]))
    table = "".join(lines).replace("\t", ",").replace("N;", "").replace(";", ".")
    split = typeind.read_lexicon([tmp_path / "deu.1", tmp_path / "deu.2"])
    for lexicon in (split, read("long.csv", "lemma,form,cell\n" + table)):
        found = analysed(lexicon)
        assert [(w.stem, len(w.regular)) for w in found.words] == [(n.split()[0], 4) for n in NOUNS]
        induced(lexicon)


def test_one_lemma_in_two_parts_of_speech(read):
    rows = ["talk\ttalked\tV|PST\ttalk|ed", "talk\ttalks\tN|PL\ttalk|s", "run\tran\tV;PST\t-"]
    lexicon = read("segmentations.tsv", "\n".join(rows))
    words = {(own.lemma, own.part_of_speech, own.stem) for own in analysed(lexicon).words}
    assert words == {("talk", "verb", "talk"), ("talk", "noun", "talk"), ("run", "verb", "run")}
    induced(lexicon)


def test_a_defective_cell_stays_empty_and_sounds_stand_in_for_spelling(read):
    head = "form_id,lexeme,cell,orth_form,phon_form,defectiveness_tag\n"
    rows = "1,pants,sg,pant,p a n t,plurale_tantum\n2,pants,pl,pants,p a n t s,\n"
    rows += "3,cup,sg,#MISSING#,k ʌ p,\n4,cup,pl,#MISSING#,k ʌ p s,\n"
    assert dict(typeind.word_forms(induced(read("forms.csv", head + rows)))) == {
        "pants": {"SG": (), "PL": ("pants",)},
        "cup": {"SG": ("kʌp",), "PL": ("kʌps",)},
    }


def test_a_syncretic_ending_is_stated_once(read):
    rows = [f"{s}a {s}am {s}īs {s}īs" for s in ("ros", "vi", "sell")]
    result = induced(read("la.tsv", unimorph("NOM;SG ACC;SG DAT;PL ABL;PL", rows, "N")))
    (rule,) = [own for own in result.files["irules.tdl"].split("\n\n") if "(* īs)" in own]
    assert "CASE dat+abl" in rule


def test_english_has_one_past_ending_and_three_rules_of_spelling(analyse):
    found = analyse(*languages.ENGLISH)
    assert len(found.classes) == 1
    assert alternations(found) == [
        ("doubling", ["beg", "plan", "stop"]),
        ("e-dropping", ["bake", "dance", "hope", "love", "smile", "take"]),
        ("y-to-i", ["carry", "study", "try"]),
    ]
    assert listed(found) == {"sang", "drank", "took"}
    assert all(own.stem == own.lemma for own in found.words)


def test_a_few_english_verbs_show_that_too(samples):
    found = analysed(typeind.read_lexicon(samples / "english-verbs.unimorph.tsv"))
    assert len({word(found, lemma).ending_set for lemma in ("walk", "love", "try", "carry")}) == 1


def test_circumfixes_ablaut_and_a_linking_vowel(analyse):
    found = analyse(*languages.GERMAN_VERBS)
    assert list(classes(found)) == ["en"]
    assert [
        affixes(found, w) & {"ge_t", "ge_et", "ge_en"} for w in ("sagen", "reden", "singen")
    ] == [{"ge_t"}, {"ge_et"}, {"ge_en"}]
    assert ("ei-to-ie", ["bleiben", "schreiben", "steigen"]) in alternations(found)
    assert all(own.stem + "en" == own.lemma for own in found.words)


def test_umlaut_goes_across_classes_and_capitals(analyse):
    tags, rows = languages.GERMAN_NOUNS
    found = analyse(tags, [row.title() for row in [*rows, "arm armes ärme ärmen"]], "N")
    assert ("a-to-ä", ["Arm", "Ball", "Gast", "Land", "Vater"]) in alternations(found)
    assert not listed(found)


def test_harmony_with_neutral_vowels_and_gradation(analyse):
    found = analyse(*languages.FINNISH, "N")
    assert [len(own.sets) for own in found.classes] == [1]
    harmony = {own.lemma: own.harmony for own in found.words}
    assert harmony["tuoli"] == harmony["talo"] != harmony["risti"] == harmony["kylä"]
    assert ("t-to-d", ["katu", "pöytä", "sota"]) in alternations(found)


def test_a_final_vowel_lengthens_before_endings(analyse):
    found = analyse(*languages.HUNGARIAN, "N")
    assert ("a-to-á", ["alma", "kutya", "szoba"]) in alternations(found)
    assert all(own.stem == own.lemma for own in found.words)


def test_a_fleeting_vowel_is_one_alternation(analyse):
    found = analyse(*languages.RUSSIAN, "N")
    assert [own for _, own in alternations(found)] == [
        ["замок", "кусок", "марка", "рынок", "сумка"]
    ]
    assert {"а", "о", "ь"} < set(classes(found))


def test_palatalisation(analyse):
    tags, rows = languages.POLISH
    found = analyse(tags, invented(rows, 60), "N")
    assert list(classes(found)) == ["a"]
    assert {"k-to-c", "g-to-dz"} <= {own.name for own in found.alternations}


def test_italian_has_three_conjugations(analyse):
    found = analyse(*languages.ITALIAN)
    assert set(classes(found)) == {"are", "ere", "ire"}
    assert alternations(found) == [
        ("c-to-ch", ["cercare", "giocare"]),
        ("g-to-gh", ["pagare", "spiegare"]),
    ]
    assert "_isco" in affixes(found, "finire")


def test_prefixes(analyse):
    found = analyse(*languages.SWAHILI_NOUNS, "N")
    assert [affixes(found, lemma) for lemma in ("kiti", "mtu", "mti", "gari")] == [
        {"ki_", "vi_"},
        {"m_", "wa_"},
        {"m_", "mi_"},
        {"_", "ma_"},
    ]
    assert list(classes(analyse(*languages.SWAHILI_VERBS))) == ["ku"]


def test_roots_and_patterns_lose_no_form(analyse):
    assert word(analyse(*languages.ARABIC), "kataba").stem == "katab"


def test_reduplication_and_infixes(analyse):
    stems = ["sulat", "basa", "kain", "takbo", "lakad", "bili"]
    rows = [f"{s} {s[0]}um{s[1:]} {s[0]}um{s[1]}{s} {s[:2]}{s}" for s in stems]
    found = analyse("NFIN PFV IPFV FUT", rows)
    assert [own.stem for own in found.words] == stems
    assert (len(found.classes), listed(found), alternations(found)) == (1, set(), [])


def test_an_irregular_word_keeps_the_stem_of_its_lemma_and_makes_no_class(analyse):
    rows = [f"{s}er {s}o {s}iste {s}imos {s}ieron {s}iera" for s in ("com", "beb", "tem", "deb")]
    rows.append("hacer hago hiciste hicimos hicieron hiciera")
    found = analyse("NFIN PRS;1;SG PST;2;SG PST;1;PL PST;3;PL SBJV;PST", rows)
    assert (word(found, "hacer").stem, list(classes(found))) == ("hac", ["er"])


def test_homographs_keep_their_own_irregular_forms(read):
    paradigms = [*NOUNS, "band bandes bänder bändern", "band bandes bünde bünden"]
    text = "\n".join(
        unimorph(CASES, [row], "N") for row in [*paradigms, "band bandes bande banden"]
    )
    plurals = [own["PL-NOM"] for _, own in typeind.word_forms(induced(read("de.tsv", text)))]
    assert plurals[3:] == [("bänder",), ("bünde",), ("bande",)]


def test_variants_are_regular_if_the_class_has_them(analyse):
    rows = [re.sub(r" (\w+)es ", r" \1es/\1s ", row) for row in NOUNS]
    found = analyse(CASES, [*rows, "ort ortes/orts orte/örter orten"], "N")
    assert word(found, "tag").endings["SG-GEN"] == (Exponent("", "es"), Exponent("", "s"))
    assert listed(found) == {"örter"}


def test_gaps_are_not_filled(read):
    text = unimorph(CASES, [*NOUNS, "lärm lärmes - -", "weg ? wege wegen"], "N")
    forms = dict(typeind.word_forms(induced(read("de.tsv", text))))
    assert (forms["lärm"]["PL-NOM"], "SG-GEN" in forms["weg"]) == ((), False)


def three_forms_each(tags, rows):
    chance = random.Random(0)
    paradigms = (unimorph(tags, [row]).splitlines(keepends=True) for row in invented(rows, 200))
    return "".join(line for own in paradigms for line in chance.sample(own, 3))


def test_with_few_forms_of_each_word_an_alternation_is_still_one(read):
    found = analysed(read("fi.tsv", three_forms_each(*languages.FINNISH)))
    names = "k-to-g kk-to-k p-to-v pp-to-p t-to-d tt-to-t"
    assert [name for name, _ in alternations(found)] == names.split()
    assert len(found.classes) == 1


def test_one_word_with_umlaut_has_no_prefix(analyse):
    found = analyse(CASES, [*NOUNS, "vater vaters väter vätern"], "N")
    assert word(found, "vater").stem == "vater"


def test_with_few_forms_of_each_word_the_lemma_tells_the_class(read):
    lexicon = read("it.tsv", three_forms_each(*languages.ITALIAN))
    found = analysed(lexicon)
    assert all(own.stem + own.class_.name == own.lemma for own in found.words)
    assert share_listed(found) < 0.01
    induced(lexicon)


@pytest.mark.parametrize("language", ["ENGLISH", "GERMAN_VERBS", "FINNISH", "RUSSIAN"])
def test_the_order_of_rows_does_not_matter(read, language):
    tags, rows = getattr(languages, language)
    lines = unimorph(tags, rows).splitlines(keepends=True)
    shuffled = random.Random(1).sample(lines, len(lines))
    one, other = (induced(read("words.tsv", "".join(own))).files for own in (lines, shuffled))
    for name in ("types.tdl", "irules.tdl", "lexicon.tdl"):
        assert sorted(one[name].split("\n")) == sorted(other[name].split("\n"))


@pytest.mark.parametrize("name", ["PARADIGM", "ARGS", "DTR", "STEM", "CLASS", "FIRST"])
def test_a_cell_or_a_column_may_have_a_name_that_rules_use(read, name):
    for text in (
        f"lexeme,tags,form\ntag,sg,tag\ntag,{name},tage\n",
        f"lexeme,tags,form,{name}\ntag,sg,tag,word\ntag,pl,tage,word\n",
    ):
        ((_, forms),) = typeind.word_forms(induced(read("words.csv", text, format="forms")))
        assert sorted(forms.values()) == [("tag",), ("tage",)]


def test_one_suppletive_verb_in_a_short_table_leaves_the_classes_their_names(read):
    rows = [f"{s}are,{s}o,{s}a,{s}ate,{s}ano" for s in ("parl", "cant", "am")]
    rows += [f"{s}ire,{s}o,{s}e,{s}ite,{s}ono" for s in ("dorm", "part", "sent")]
    table = ["lemma,1sg,3sg,2pl,3pl", *rows, "essere,sono,è,siete,sono"]
    found = analysed(read("it.csv", "\n".join(table)))
    assert sorted(classes(found)) == ["are", "ire"]
    assert word(found, "essere").class_ is None


def test_suppletive_verbs_go_by_their_infinitives_and_show_no_rule(analyse):
    tags, rows = languages.ITALIAN
    regular = ("parlare", "cantare", "amare", "credere", "vendere", "dormire", "partire", "sentire")
    rows = [row for row in rows if row.startswith(regular)]
    rows += ["essere sono sei è siamo siete sono", "avere ho hai ha abbiamo avete hanno"]
    found = analyse(tags, [*rows, "andare vado vai va andiamo andate vanno"])
    assert classes(found) == {
        ending: {own.lemma for own in found.words if own.lemma.endswith(ending)}
        for ending in ("are", "ere", "ire")
    }
    assert not found.alternations
    assert not any(own.harmony for own in found.words)
