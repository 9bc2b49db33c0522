"""The notations of papers and textbooks, against the same in TDL."""

import pytest

import typeind
from typeind.errors import InputError


@pytest.fixture
def file(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("printed", "plain"),
    [
        ("[HEAD noun[CASE nom]]", "[HEAD noun & [CASE nom]]"),
        ("[HEAD noun [CASE nom]]", "[HEAD noun & [CASE nom]]"),
        ("[head: noun [case: nom]]", "[HEAD noun & [CASE nom]]"),
        ("[HEAD [noun, CASE nom, AGR[NUM sg]]]", "[HEAD noun & [CASE nom, AGR.NUM sg]]"),
        ("[A <[1]NP[erg]>, B [1]]", "[A < #1 & NP & [QUALIFIER erg] >, B #1]"),
        ("[A {}, B { }, C {x}]", "[A < >, B < >, C < x >]"),
        ("[A {#a, [R book]}, B {#a}]", "[A < #a, [R book] >, B < #a >]"),
        ("[A {x{1}}]", "[A < x\\{1\\} >]"),
    ],
)
def test_what_has_one_meaning_is_read(printed, plain):
    assert typeind.parse_avm(printed) == typeind.parse_avm(plain)


@pytest.mark.parametrize(
    ("printed", "advice"),
    [
        ("[CASE nom ∨ acc]", "a disjunction is not supported"),
        ("[CASE nom/acc]", "a disjunction is not supported"),
        ("[CASE nom|acc, NUM sg]", "a disjunction is not supported"),
        ("[A [1] ⊕ [2]]", "appending is not supported"),
        ("[A <a>⊕<b>]", "appending is not supported"),
        ("[A <NP[nom], (PP[an])>]", "an optional item is not supported"),
        ("[HEAD [noun CASE nom]]", "or [noun, CASE ...]"),
        ("[HEAD [noun AGR [NUM sg]]]", "'noun' may be a type or a feature"),
        ("[HEAD [noun AGR[NUM sg]]]", "'noun' may be a type or a feature"),
        ("[PHON, CASE nom]", "'PHON' has no value"),
        ("[HEAD [noun]]", "write the type noun without brackets"),
        ("[A NP[nom, sg]]", "give each value its feature"),
        ("[A NP[1]]", "as in [1]NP"),
    ],
)
def test_the_rest_is_refused_with_advice(printed, advice):
    with pytest.raises(InputError) as raised:
        typeind.parse_avm(printed)
    assert advice in str(raised.value)


def test_sets_get_one_note_and_signs_in_atoms_a_warning(file):
    text = "er := [SLASH {}]\nes := [SLASH {x}, CASE nom∨akk]"
    note, warning = typeind.read_lexicon(file("w.avm", text)).warnings
    assert (note.severity, note.place.line) == ("note", 1)
    assert warning.message.startswith("nom∨akk is read as one atom: a disjunction")


@pytest.mark.parametrize("ending", ["avm", "csv"])
def test_atoms_with_braces_are_written_so_that_they_stay_atoms(file, tmp_path, ending):
    given = file("w.json", '[{"id": "w", "a": "{x}", "b": ["{}", "y}"]}]')
    typeind.convert(given, tmp_path / f"back.{ending}")
    back = typeind.read_lexicon(tmp_path / f"back.{ending}")
    assert back.entries == typeind.read_lexicon(given).entries


def test_qualified_items_in_a_sheet_get_rules(file):
    rows = "word,pos,SUBJ,COMPS\nhilft,v,<NP[nom]>,<NP[dat]>\nlacht,v,<NP>,<>\nUte,n,<>,<>\n"
    result = typeind.induce(file("w.csv", rows))
    assert result.grammar.lexicon["hilft"].structure["COMPS|FIRST | QUALIFIER"] == "dat"
    sentences = typeind.parse(result, ["Ute hilft Ute", "Ute hilft"]).sentences
    assert [len(own.trees) for own in sentences] == [1, 0]


@pytest.mark.parametrize("cell", ["<(NP)>", "<NP", "[+hum]", "<a; b>", "{nom}", "nom∨acc"])
def test_a_cell_does_not_become_an_atom_unseen(file, cell):
    table = file("w.csv", f'word,COMPS\nvoir,<NP>\nmanger,"{cell}"\n')
    (warning,) = typeind.read_lexicon(table).warnings
    assert warning.message.startswith(f"'{cell}' is read as one atom")
    assert warning.place.line == 3
    assert not typeind.read_lexicon(table, atoms=["COMPS"]).warnings


def test_the_want_of_a_spelling_comes_with_a_remedy(file):
    result = typeind.induce(file("w.avm", "ci := [CAT n]  daeth := [CAT v, SUBJ <NP>]"))
    assert "no spelling; name its path with `orth`" in result.why_no_rules
