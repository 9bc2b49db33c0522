"""New lemmas get a stem and a class from whatever forms are known."""

import runpy
from pathlib import Path

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command

install = runpy.run_path(str(Path(__file__).parent.parent / "benchmarks" / "add_accuracy.py"))[
    "install"
]
TAGS = ["V;NFIN", "V;IND;PRS;1;SG", "V;IND;PRS;3;SG", "V;IND;PRS;1;PL"]
CELLS = ["NFIN", "IND-PRS-SG-1", "IND-PRS-SG-3", "IND-PRS-PL-1"]
VERBS = [
    *(f"{s}ar {s}o {s}a {s}amos" for s in ["cant", "habl", "mir", "pes", "llev", "tom", "pas"]),
    *(f"{s}er {s}o {s}e {s}emos" for s in ["com", "beb", "tem", "corr"]),
    *(f"{a}e{b}ar {a}ie{b}o {a}ie{b}a {a}e{b}amos" for a, b in [("p", "ns"), ("c", "rr")]),
    *(f"{a}e{b}ar {a}ie{b}o {a}ie{b}a {a}e{b}amos" for a, b in [("n", "g"), ("s", "nt")]),
    "saber sé sabe sabemos",
]


@pytest.fixture
def verbs(tmp_path):
    rows = (
        [own.split()[0], *pair] for own in VERBS for pair in zip(own.split(), TAGS, strict=True)
    )
    (tmp_path / "old.tsv").write_text("".join("\t".join(row) + "\n" for row in rows), "utf-8")
    typeind.induce(tmp_path / "old.tsv", tmp_path / "g")
    return tmp_path / "g"


def added(folder, text, name="new.csv"):
    """The result, and all the grammar's paradigms once it is installed."""
    (folder.parent / name).write_text(text, "utf-8")
    result = typeind.add(folder.parent / name, folder)
    install(folder, result)
    paradigms = typeind.word_forms(folder)
    return result, [" ".join("/".join(p.forms.get(c, "?")) for c in CELLS) for p in paradigms]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("new.tsv", "regar\triego\tV;IND;PRS;1;SG\n"),
        ("new.tsv", "regar\triego\tV;PRS;IND;SG;1\nregar\tregamos\tV;IND;PRS;1;PL\n"),
        ("new.csv", "lemma,IND-PRS-SG-1,IND-PRS-SG-3\nregar,,riega\n"),
        ("new.csv", "lemma,cell,form\nregar,IND-PRS-SG-1,riego\n"),
        ("new.txt", "regar, like: pensar\n"),
    ],
)
def test_one_form_in_any_format_gives_the_rest(verbs, name, text):
    result, forms = added(verbs, text, name)
    assert forms == [*VERBS, "regar riego riega regamos"]
    assert not result.supplements


def test_a_bare_lemma_is_a_guess_with_a_question(verbs):
    result, forms = added(verbs, "cenar\nvender\n", "new.txt")
    assert forms[-2:] == ["cenar ceno cena cenamos", "vender vendo vende vendemos"]
    assert result.entries[0].is_type_guessed
    assert "To settle it, give the IND-PRS-SG-1: ceno or cieno" in result.tdl


def test_irregular_and_missing_forms_and_phrases_are_kept(verbs):
    text = f"lemma,{','.join(CELLS)}\ndar,dar,doy,da,damos\nsoler,soler,-,se sole,solimos\n"
    result, forms = added(verbs, text)
    assert forms[-2:] == ["dar doy da damos", "soler  se sole solimos"]
    assert result.entries[0].irregular == ("doy",)


def test_irregular_forms_stay_with_their_own_homograph(verbs):
    rows = "sabar,,\ncomar,comoy,\nsabir,sepo,sabemos\nlavar,lavoy,\nlaver,,\n"
    _, forms = added(verbs, f"lemma,IND-PRS-SG-1,IND-PRS-PL-1\n{rows}")
    assert forms[: len(VERBS)] == VERBS
    assert [own.split()[1] for own in forms[-5:]] == ["sabo", "comoy", "sepo", "lavoy", "lavo"]


def test_a_known_word_is_not_added_again_or_changed(verbs):
    result, forms = added(verbs, "lemma,IND-PRS-SG-1\nsaber,sé\ncantar,cantoy\n")
    assert [own.id for own in result.duplicates] == ["saber"]
    assert ([own.word for own in result.misfits], forms) == (["cantar"], VERBS)


def test_an_unknown_cell_and_onto_are_refused(verbs, tmp_path):
    (tmp_path / "new.tsv").write_text("cenar\tcenaba\tV;IND;PST;1;SG\n")
    with pytest.raises(typeind.InputError, match="no cell IND-PST-SG-1"):
        typeind.add(tmp_path / "new.tsv", verbs)
    with pytest.raises(typeind.UsageError, match="'typeind add'"):
        typeind.induce_onto(tmp_path / "new.tsv", verbs)


def test_the_command_asks_and_says_where_the_lines_go(verbs, tmp_path):
    (tmp_path / "new.csv").write_text("lemma,IND-PRS-SG-1\ndar,doy\ncenar,\n")
    call = ["add", tmp_path / "new.csv", "--to", verbs, "-o", tmp_path / "more.tdl"]
    report = CliRunner().invoke(command, list(map(str, call)), catch_exceptions=False).stdout
    assert "To settle 'cenar', give the IND-PRS-SG-1: ceno or cieno" in report
    assert "more-irregs.tab before the closing quote" in report
    assert (tmp_path / "more-irregs.tab").read_text().startswith("doy ")


def test_a_change_that_fits_in_two_places_adds_no_form_to_a_given_cell(tmp_path):
    nouns = ["Hand", "Wand", "Bank", "Vater", "Mangel", "Garten", "Nacht", "Sattel", "Faden"]
    rows = [f"{noun},{noun},{noun.replace('a', 'ä')}e" for noun in [*nouns, "Hafen", "Nagel"]]
    rows += [f"{noun},{noun},{noun}e" for noun in ["Tag", "Hund", "Arm", "Pfad"]]
    (tmp_path / "old.csv").write_text("\n".join(["lemma,sg,pl", *rows, "Ei,Ei,Ova"]), "utf-8")
    typeind.induce(tmp_path / "old.csv", tmp_path / "g")
    added(tmp_path / "g", "lemma,sg,pl\nKanal,Kanal,Kanäle\n")
    assert typeind.word_forms(tmp_path / "g")[-1].forms["PL"] == ("Kanäle",)


@pytest.mark.parametrize("value", ["irregular", "irregular-rule", "sg"])
@pytest.mark.parametrize("column", ["DTR", "CELL"])
def test_a_listed_form_finds_the_names_that_gave_way_to_the_input(tmp_path, column, value):
    rows = (
        f"{s},{f},{c},{value}\n" for s in ("cat", "dog") for f, c in ((s, "sg"), (s + "s", "pl"))
    )
    (tmp_path / "old.csv").write_text(f"lexeme,form,tags,{column}\n" + "".join(rows))
    typeind.induce(typeind.read_lexicon(tmp_path / "old.csv", format="forms"), tmp_path / "g")
    result, _ = added(tmp_path / "g", "lemma,sg,pl\nox,ox,oxen\n")
    assert dict(typeind.word_forms(tmp_path / "g"))["ox"] == {"SG": ("ox",), "PL": ("oxen",)}
    assert " pl" in result.supplements["irules.tdl"]


def test_a_homonym_with_another_gloss_is_added(tmp_path):
    header = "lemma,gloss,sg,pl\n"
    nouns = {"banco": "bench", "gato": "cat", "libro": "book", "perro": "dog", "vaso": "glass"}
    rows = "".join(f"{noun},{gloss},{noun},{noun}s\n" for noun, gloss in nouns.items())
    (tmp_path / "old.csv").write_text(header + rows)
    (tmp_path / "new.csv").write_text(header + "banco,bank,banco,bancos\ngato,cat,gato,gatos\n")
    assert typeind.induce(tmp_path / "old.csv", tmp_path / "g").inflection
    result = typeind.add(tmp_path / "new.csv", tmp_path / "g")
    assert [twin.word for twin in result.duplicates] == ["gato"]
    assert ['"bank"' in entry.tdl for entry in result.entries] == [True]
