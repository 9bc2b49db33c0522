"""UniMorph, Paralex and wide tables of forms."""

import json

import pytest

import typeind
from typeind import read_lexicon
from typeind.core.text import read_source
from typeind.errors import InputError, Source, UsageError
from typeind.formats import names_grammar
from typeind.formats.delimited import split_rows
from typeind.formats.form_tables import has_word_forms, read_forms
from typeind.formats.options import ReadOptions
from typeind.formats.paralex import is_paralex, paralex_files, read_paralex
from typeind.formats.unimorph import is_unimorph, read_unimorph


def atoms(entry):
    pairs = zip(entry.shape.paths(), entry.shape.labels, strict=True)
    return {".".join(path): label for path, label in pairs if isinstance(label, str)}


def notes(lexicon):
    return "\n".join(map(str, lexicon.warnings))


def tabbed(text):
    return Source("forms", text.replace(" ", "\t").replace("|", "\n"))


def unimorph(text, **options):
    return read_unimorph([tabbed(text)], ReadOptions(**options))


def grid(text):
    return split_rows(Source("table", text.replace("|", "\n")))


def test_tags_are_a_set_and_repeats_count_once():
    lexicon = unimorph("ox oxen N;PL;NOM|ox ox N;NOM;SG|cat cats NOM;N;PL|ox oxen N;NOM;PL")
    ox, cat = lexicon.entries
    assert atoms(ox) == {"POS": "n", "SG-NOM": "*", "PL-NOM": "*_en"}
    assert atoms(cat).keys() == {"POS", "PL-NOM"}
    assert "forms:4:1: this row repeats" in notes(lexicon)


def test_several_forms_are_one_value_in_any_order():
    lexicon = unimorph(
        "burn burn V;NFIN|burn burnt V;PST|burn burned V;PST|"
        "learn learned V;PST|learn learnt V;PST|learn learn V;NFIN"
    )
    assert [atoms(entry)["PST"] for entry in lexicon.entries] == ["*_ed++*_t"] * 2
    assert "several forms (2)" in notes(lexicon)


@pytest.mark.parametrize(
    ("text", "feature", "values"),
    [
        ("fly fly N;SG|fly fly V;NFIN|fly flown V.PTCP;PST", "POS", ["n", "v"]),
        (
            "Bank Bank N;SG|Bank Banken N;PL||Bank Bank N;SG|Bank Bänke N;PL",
            "PL",
            ["*_en", "*@a+ä_e"],
        ),
        ("Bank Bank N;SG|Bank Banken N;PL||Bank Bank N;SG|Bank Banken N;PL", "PL", ["*_en"]),
        ("See See N;MASC;SG|See Seen N;MASC;PL|See See N;FEM;SG", "GENDER", ["masc", "fem"]),
        ("gato gato N;MASC;SG|gato gata N;FEM;SG", "FEM-SG", ["*-o_a"]),
    ],
)
def test_homonyms_stay_apart(text, feature, values):
    assert [atoms(entry)[feature] for entry in unimorph(text).entries] == values


def test_a_stray_lemma_gives_way_to_the_citation_form():
    lexicon = unimorph("cat cat N;SG|cat cats N;PL|dgo dog N;SG|dgo dogs N;PL")
    cat, dog = lexicon.entries
    assert (dog.id, dog.strings, dog.shape) == ("dgo", ("dog",), cat.shape)
    assert "'dog' for 'dgo'" in notes(lexicon)


def test_options_name_cells(samples):
    [entry] = unimorph("ox ox N;SG|ox oxen N;PL", ignore=("sg",)).entries
    assert atoms(entry) == {"POS": "n", "PL": "*_en"}
    with pytest.raises(UsageError, match="`id_column`"):
        read_lexicon(samples / "english-verbs.unimorph.tsv", id_column="sg")


@pytest.mark.parametrize(
    ("text", "message"),
    [("ox ox N;SG|ox oxen", "forms:2:1: expected a lemma"), ("", "no word forms")],
)
def test_bad_unimorph(text, message):
    with pytest.raises(InputError, match=message):
        unimorph(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("ox oxen N;PL", True),
        ("lemma form tags|ox oxen N;PL|ox ox N;SG", True),
        ("Nouns  |ox oxen N;PL|ox ox N;SG", True),
        ("word gloss analysis|ox cow N;SG|oxen cows N;PL", False),
        ("word num pos|ox sg N|oxen pl N", False),
        ("", False),
    ],
)
def test_unimorph_is_told_from_tables(text, expected):
    assert is_unimorph(tabbed(text)) is expected


def test_wide_tables_keep_their_values(samples):
    table = split_rows(read_source(samples / "german-forms.csv"))
    assert has_word_forms(table)
    entries = {entry.id: entry for entry in read_forms([table], ReadOptions()).entries}
    assert entries["Vater"].shape is entries["Apfel"].shape
    assert atoms(entries["Obst"]) == {
        "GENDER": "neut",
        "SING NOM": "*",
        "SING GEN": "*_es++*_s",
        "PLUR NOM": "defective",
        "PLUR DAT": "defective",
    }


def test_the_first_column_may_be_the_only_place_of_the_lemma():
    table = grid("verb,past,ptcp,gloss|sing,sang,sung,singen|walk,walked,,gehen|walk,walked,,gehen")
    sing, walk = read_forms([table], ReadOptions()).entries
    assert (atoms(sing), atoms(walk)) == ({"PAST": "*@i+a", "PTCP": "*@i+u"}, {"PAST": "*_ed"})
    assert set(sing.strings) == {"sing", "singen"}


def test_ids_may_be_numbers():
    table = grid("no,sg,pl,class|1,kitabu,vitabu,7|2,kikombe,vikombe,7")
    assert has_word_forms(table)
    book, cup = read_forms([table], ReadOptions()).entries
    assert (book.id, book.strings, book.shape) == ("1", ("itabu",), cup.shape)


def test_atoms_keeps_a_column_of_forms():
    table = grid("word,pl,gen|dog,dogs,dog's|cat,cats,cat's")
    dog, _ = read_forms([table], ReadOptions(atoms=("gen",))).entries
    assert atoms(dog) == {"PL": "*_s", "GEN": "dog's"}


@pytest.mark.parametrize(
    "text",
    [
        "word,sg,pl|dog,*,*_s|ox,*,*_en",
        "word,lemma,pred,pos|dogs,dog,_dog_n_rel,noun|cats,cat,_cat_n_rel,noun",
        "word,subj,obj|he,nom,nom|him,acc,acc|she,nom,nom|her,acc,acc",
        "word,plural|dog,dogs|cat,cats",
        "word",
    ],
)
def test_other_tables_have_no_word_forms(text):
    assert not has_word_forms(grid(text))


def test_the_german_patterns_are_no_word_forms(corpus):
    assert not has_word_forms(split_rows(read_source(corpus / "tables/german-nouns.csv")))


def test_a_table_without_forms_is_refused():
    with pytest.raises(InputError, match="table:1:1: no column holds forms"):
        read_forms([grid("word,pos|dog,noun|cat,noun")], ReadOptions())


FORMS = (
    "form_id,lexeme,cell,phon_form,frequency\n1,L1,nom.sg,k a t,3\n2,L1,nom.pl,k a t s,1\n"
    "3,L2,nom.sg,m ʌ d,2\n4,L2,nom.pl,#DEF#,0\n5,L2,gen.sg,#MISSING#,0\n"
)


def package(folder, path="f.csv", forms=FORMS):
    (folder / "f.csv").write_text(forms, encoding="utf-8")
    (folder / "l.csv").write_text("lexeme_id,gender,frequency\nL1,f,4\nL2,n,2\nL3,n,0\n")
    resources = [{"name": "forms", "path": path}, {"name": "lexemes", "path": "l.csv"}]
    (folder / "x.package.json").write_text(json.dumps({"resources": resources}))
    return folder


def test_a_paralex_package(tmp_path):
    folder = package(tmp_path)
    assert all(is_paralex(folder / name) for name in ("", "x.package.json"))
    assert paralex_files(folder) == [folder / "f.csv", folder / "l.csv"]
    lexicon = read_paralex([folder], ReadOptions())
    assert [(entry.id, entry.strings, atoms(entry)) for entry in lexicon.entries] == [
        ("L1", ("kat",), {"GENDER": "f", "NOM-SG": "*", "NOM-PL": "*_s"}),
        ("L2", ("mʌd",), {"GENDER": "n", "NOM-SG": "*", "NOM-PL": "defective"}),
    ]
    assert "left out: 'frequency'" in notes(lexicon)
    assert "l.csv:4:1: lexemes with no forms" in notes(lexicon)


def test_headers_may_be_typed_as_words(tmp_path):
    (tmp_path / "f.csv").write_text("Lexeme;Cell;Orth Form\nox;sg;ox\nox;pl;oxen\n", "utf-16")
    [ox] = typeind.read_lexicon(tmp_path / "f.csv")
    assert atoms(ox) == {"SG": "*", "PL": "*_en"}


def test_a_folder_with_a_table_of_forms_is_paralex_unless_it_has_a_grammar(tmp_path):
    (tmp_path / "forms.csv").write_text(FORMS)
    assert [entry.id for entry in typeind.read_lexicon(tmp_path)] == ["L1", "L2"]
    (tmp_path / "types.tdl").write_text("noun := *top*.")
    assert names_grammar(tmp_path)


def test_a_table_in_parts(tmp_path):
    (tmp_path / "g.csv").write_text(FORMS.splitlines()[0] + "\n6,L3,nom.sg,o k s,1\n")
    lexicon = read_paralex([package(tmp_path, ["f.csv", "g.csv"])], ReadOptions())
    assert [entry.id for entry in lexicon.entries] == ["L1", "L2", "L3"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"path": "../f.csv"}, "in the package's folder"),
        ({"path": None}, "in the package's folder"),
        ({"path": "gone.csv"}, "gone.csv: there is no such file"),
        ({"forms": "lexeme,cell\na,b\n"}, "f.csv:1:1: .* orth_form or phon_form"),
        ({"forms": FORMS + "6,L3,,a,1\n"}, "f.csv:7:6: the row has no cell"),
    ],
)
def test_bad_packages(tmp_path, change, message):
    with pytest.raises(InputError, match=message):
        read_paralex([package(tmp_path, **change)], ReadOptions())


@pytest.mark.parametrize(
    ("text", "message"), [("{,", ":1:2: this is not JSON"), ("[]", "resources")]
)
def test_bad_descriptors(tmp_path, text, message):
    (tmp_path / "x.package.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_paralex([tmp_path], ReadOptions())


def test_grammars_and_tables_are_not_paralex(samples):
    others = [samples, samples / "german-forms.csv", samples.parent / "grammars/garden"]
    assert not any(map(is_paralex, others))


def test_segmentations_are_unimorph():
    source = Source("", "walk\twalks\tN|PL\twalk|s\nwalk\twalked\tV|PST\twalk|ed\n")
    assert is_unimorph(source)
    noun, verb = read_unimorph([source], ReadOptions())
    assert (atoms(noun), atoms(verb)) == ({"POS": "n", "PL": "*_s"}, {"POS": "v", "PST": "*_ed"})


def test_a_lemma_without_its_macrons_stands_for_the_whole_form():
    [entry] = unimorph("res rēs N;NOM;SG|res reī N;GEN;SG|res rem N;ACC;SG")
    assert (entry.id, entry.strings) == ("res", ("rēs",))
