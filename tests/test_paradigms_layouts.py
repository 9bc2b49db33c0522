"""The same paradigms, however they are laid out in tables and files."""

from itertools import permutations

import pytest

from typeind import read_lexicon, word_forms
from typeind.core import FieldRole
from typeind.errors import InputError

NOUNS = {
    "porta": {"NOM-SG": ("porta",), "GEN-SG": ("portae",), "GEN-PL": ("portarum",)},
    "murus": {"NOM-SG": ("murus",), "GEN-SG": ("muri",), "GEN-PL": ("murorum",)},
    "herba": {"NOM-SG": ("herba",), "GEN-SG": ("herbae",), "GEN-PL": ("herbarum",)},
}


@pytest.fixture
def read(tmp_path):
    def read(*texts, name="part{}.csv", **options):
        files = [tmp_path / name.format(number) for number in range(len(texts))]
        for file, text in zip(files, texts, strict=True):
            file.write_text(text.replace(" / ", "\n"), encoding="utf-8")
        return read_lexicon(files, **options)

    return read


def lines(template):
    return [
        template.format(lemma=lemma, form=form, case=cell[:3].lower(), number=cell[4:].lower())
        for lemma, cells in NOUNS.items()
        for cell, [form] in cells.items()
    ]


def table(header, template):
    return "\n".join([header, *lines(template)]).strip()


def forms(lexicon):
    paradigms = word_forms(lexicon)
    assert len(dict(paradigms)) == len(paradigms)
    marked = {use.field.upper() for use in lexicon.reading.fields if use.role is FieldRole.FORM}
    assert marked == {cell for _, cells in paradigms for cell in cells}
    return dict(paradigms)


@pytest.mark.parametrize("order", list(permutations(range(3))))
@pytest.mark.parametrize(
    "header", ["lemma cell form", "Lexeme MSD Word", "Vokabel Zelle Beleg", "  "]
)
def test_long_tables_in_any_order(read, header, order):
    parts = header.split(" "), ["{lemma}", "{case}.{number}", "{form}"]
    head, template = (",".join(own[n] for n in order) for own in parts)
    assert forms(read(table(head.strip(","), template))) == NOUNS


@pytest.mark.parametrize(
    ("header", "template"),
    [
        ("lemma,case,number,form", "{lemma},{case},{number},{form}"),
        ("Wort,Fall,Zahl,Beleg", "{lemma},{case},{number},{form}"),
        ("word,tag,inflection", "{lemma},{case}.{number},{form}"),
        ("word,case,number,form", "{lemma},{case},{number},{form}"),
        ("form;lemma;pos;case;number;gloss", "{form};{lemma};noun;{case};{number};a {lemma}"),
        ("lemma,form,feats,ipa", "{lemma},{form},Case={case}|Number={number},/{form}/"),
        ("", "{lemma}\t{case}\t{number}\t{form}"),
    ],
)
def test_features_and_further_columns(read, header, template):
    assert forms(read(table(header, template))) == NOUNS


def test_unimorph_tags_mean_the_same_in_any_table(read):
    plain = read(table("", "{lemma}\t{form}\tN;{case};{number}"), name="forms")
    turned = read(table("", "{form}\t{lemma}\tN;{case};{number}"), name="forms.tsv")
    headed = read(table("tags,lemma,form", "N;{case};{number},{lemma},{form}"))
    assert forms(plain)["murus"]["PL-GEN"] == ("murorum",)
    assert plain.entries == turned.entries == headed.entries


def test_gender_is_a_nouns_own_but_in_an_adjectives_cells(read):
    lexicon = read(
        "lemma,pos,gender,number,form / See,noun,m,sg,See / See,noun,m,pl,Seen / See,noun,f,sg,See"
        " / See,noun,f,pl,Seen / alto,adj,m,sg,alto / alto,adj,f,sg,alta / alto,adj,f,pl,altas"
    )
    assert [entry.structure["GENDER"] for entry in lexicon.entries[:2]] == ["m", "f"]
    assert word_forms(lexicon)[2].forms == {
        "SG-M": ("alto",),
        "SG-F": ("alta",),
        "PL-F": ("altas",),
    }


def test_like_values_of_two_features_stay_apart(read):
    lexicon = read(
        "lemma,subj,obj,form / ona,1,2,nakuona / ona,2,1,unaniona / "
        "penda,1,2,nakupenda / penda,2,1,unanipenda"
    )
    assert forms(lexicon)["ona"] == {"SUBJ-1-OBJ-2": ("nakuona",), "SUBJ-2-OBJ-1": ("unaniona",)}


def test_a_lexicon_of_full_forms_keeps_its_rows(read):
    assert len(read(table("word,lemma,case,number", "{form},{lemma},{case},{number}")).entries) == 9
    long = table("lemma,case,number,form", "{lemma},{case},{number},{form}")
    assert len(read(long, format="csv").entries) == len(read(long, id_column="form").entries) == 9


def test_a_row_needs_its_lemma(read):
    with pytest.raises(InputError, match=":11:1: the row has no lemma"):
        read(table("lemma,cell,form", "{lemma},{case}.{number},{form}") + "\n,nom.sg,via")


@pytest.mark.parametrize("cut", [1, 4, 8])
@pytest.mark.parametrize(
    ("name", "header", "template"),
    [
        ("nouns.{}", "", "{lemma}\t{form}\tN;{case};{number}"),
        ("nouns{}.csv", "lemma,cell,form\n", "{lemma},{case}.{number},{form}"),
        ("nouns.csv.{}", "lemma,cell,form\n", "{lemma},{case}.{number},{form}"),
        ("nouns{}.csv", "lexeme,cell,orth_form\n", "{lemma},{case}.{number},{form}"),
    ],
)
def test_files_may_be_cut_anywhere(read, name, header, template, cut):
    rows = lines(template)
    parts = [header + "\n".join(own) for own in (rows[:cut], rows[cut:])]
    whole = forms(read(header + "\n".join(rows), name=name))
    assert forms(read(*parts, name=name)) == forms(read(*parts[::-1], name=name)) == whole


def test_wide_tables_may_share_out_the_cells(read):
    lexicon = read(
        "verb,prs1,prs2 / amar,amo,amas / temer,temo,temes",
        "verb,fut1,fut2 / temer,temeré,temerás / amar,amaré,amarás",
    )
    assert [own for _, own in sorted(forms(lexicon)["amar"].items())] == [
        ("amaré",),
        ("amarás",),
        ("amo",),
        ("amas",),
    ]


def test_the_first_column_may_be_a_cell(read):
    text = "inf,prs1sg,pst1sg,ger / amar,amo,amé,amando / tocar,toco,toqué,tocando"
    lexicon = read(text)
    assert forms(lexicon)["tocar"]["INF"] == ("tocar",)
    assert read(text, reading=lexicon.reading).entries == lexicon.entries


def test_the_lemmas_may_come_last(read):
    lexicon = read("sg,pl,du,lemma / rab,rabi,raba,raab / dom,domi,doma,doom")
    assert forms(lexicon)["doom"] == {"SG": ("dom",), "PL": ("domi",), "DU": ("doma",)}


def test_a_long_table_of_sounds_needs_no_header(read):
    lexicon = read("jouer,sg,ʒuʁa / jouer,pl,ʒuʁɔ̃ / choir,sg,ʃwaʁa / choir,pl,ʃwaʁɔ̃")
    assert forms(lexicon)["jouer"] == {"SG": ("ʒuʁa",), "PL": ("ʒuʁɔ̃",)}


def test_sounds_beside_a_spelled_lemma(read):
    lexicon = read(
        "lexeme,variants,sg,pl,fut,imp / mimer,mimer,mim,mimɔ̃,miməʁa,#DEF# / "
        "chercher,chercher,ʃɛʁʃ,ʃɛʁʃɔ̃,ʃɛʁʃəʁa,#DEF# / taper,taper:tapper,tap,tapɔ̃,tapəʁa,#DEF# / "
        "payer,payer,pɛ;pɛj,pɛjɔ̃,#MISSING#,#DEF#"
    )
    assert forms(lexicon)["payer"] == {"SG": ("pɛ", "pɛj"), "PL": ("pɛjɔ̃",), "IMP": ()}
    assert len({entry.shape for entry in lexicon.entries[:3]}) == 1


def test_paralex_tags_and_missing_spellings(read):
    lexicon = read(
        "lexeme,cell,orth_form,phon_form,defectiveness_tag / oats,sg,oat,o t,plurale / "
        "oats,pl,oats,o t s, / dog,sg,#MISSING#,d o g, / dog,pl,#MISSING#,d o g z,"
    )
    assert forms(lexicon) == {
        "oats": {"SG": (), "PL": ("oats",)},
        "dog": {"SG": ("dog",), "PL": ("dogz",)},
    }


def test_odd_tags(read):
    text = "amo\tamor\tV;IND:PASS / amo\tamaris\tV;IND;PASS; / levis\tlevis\tADJ; MASC/FEM"
    assert forms(read(text, name="lat")) == {
        "amo": {"IND-PASS": ("amaris", "amor")},
        "levis": {"MASC+FEM": ("levis",)},
    }


def test_a_segmented_lemma_is_the_stem(read):
    lexicon = read(
        "carry\tcarried\tV|PST\tcarry|ed / carry\tcarries\tV|PRS\tcarry|s", name="en.seg"
    )
    assert lexicon.entries[0].strings == ("carry",)


@pytest.mark.parametrize(
    ("names", "count"),
    [
        ("latin-macron.tsv", 5),
        ("ipa-wide.csv", 24),
        ("spanish-ie.csv", 9),
        ("long.csv", 3),
        ("split.2 split.1", 3),
        ("segmentations.tsv", 3),
        ("plx-deftag.csv", 2),
        ("plx-missing-orth.csv", 2),
    ],
)
def test_the_cases_need_no_option(corpus, names, count):
    files = [corpus / "cases/paradigms" / name for name in names.split()]
    assert [bool(own.forms) for own in word_forms(read_lexicon(files))] == [True] * count
