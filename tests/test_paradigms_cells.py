"""Sheets of paradigms as people type them: gaps, variants, capitals and other scripts."""

import pytest

import typeind
from typeind.errors import InputError
from typeind.formats import forms_in


@pytest.fixture
def sheet(tmp_path):
    def sheet(text, name="sheet.csv"):
        (file := tmp_path / name).write_text(text.replace("|", "\n"), encoding="utf-8")
        return file

    return sheet


def paradigms(source, **options):
    return dict(typeind.word_forms(typeind.read_lexicon(source, **options)))


@pytest.mark.parametrize(
    ("word", "cell", "forms"),
    [
        ("must", "n/a", []),
        ("must", "N/A", []),
        ("can", "???", None),
        ("can", "#N/A", None),
        ("can", "could, n/a", ["could"]),
        ("can", "could/?", ["could"]),
        ("be", "was or were", ["was", "were"]),
        ("backen", "buk oder backte", ["buk", "backte"]),
        ("dar", "não o dê", ["não o dê"]),
        ("senden", "sandte oder sendete", ["sandte", "sendete"]),
        ("payer", "paie ou paye", ["paie", "paye"]),
        ("cânta", "or să cânte", ["or să cânte"]),
        ("light", "lit (lighted)", ["lit", "lighted"]),
        ("backen", "backte (auch buk)", ["backte", "buk"]),
        ("cleave", "cleaved (clove, cleavt)", ["cleaved", "clove", "cleavt"]),
        ("Tag", "Tag(e)s", ["Tages", "Tags"]),
        ("Tag", "Tag(e)", ["Tage", "Tag"]),
        ("sentar", "sente (se)", ["sente (se)"]),
        ("arch", "arched (archaic)", ["arched (archaic)"]),
        ("dream", "dreamed; dreamt (rare, BrE)", ["dreamed", "dreamt (rare, BrE)"]),
        ("now or never", "now or nevers", ["now or nevers"]),
        ("f(x)", "f(x)s", ["f(x)s"]),
    ],
)
def test_the_forms_in_a_cell(word, cell, forms):
    assert forms_in(cell, word) == forms


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("wide.csv", "lemma,prs,pst,ptcp|can,can,n/a,?|walk,walks,walked,walked|try,tries,tried,"),
        ("long.csv", "lemma,cell,form|can,prs,can|can,pst,n/a|can,ptcp,?|go,prs,go|go,ptcp,gone"),
        ("tags.tsv", "can\tcan\tV;PRS|can\tn/a\tV;PST|can\t?\tV;V.PTCP|go\tgone\tV;V.PTCP"),
    ],
)
def test_gaps_in_any_layout(sheet, name, text):
    format_ = "unimorph" if name == "tags.tsv" else "forms"
    assert paradigms(sheet(text, name), format=format_)["can"] == {"PRS": ("can",), "PST": ()}


def test_a_noun_without_a_singular_goes_by_its_plural(sheet):
    found = paradigms(sheet("sg,pl|Hund,Hunde|Frau,Frauen|-,Eltern|,Leute|?,Ferien|Milch,n/a"))
    assert found["Eltern"] == {"SG": (), "PL": ("Eltern",)}
    assert found["Leute"] == {"PL": ("Leute",)}
    assert found["Ferien"] == {"PL": ("Ferien",)}
    assert found["Milch"] == {"SG": ("Milch",), "PL": ()}


def test_a_row_without_any_form_is_refused(sheet):
    with pytest.raises(InputError, match=r":4:1: .* no id"):
        paradigms(sheet("sg,pl,gloss|Hund,Hunde,dog|Frau,Frauen,woman|,,people"))


def test_headers_are_enough_once_the_format_is_named(sheet):
    file = sheet(
        "verb,past|" + "|".join(f"{a}ik,zo{b}" for a, b in zip("bcdfghjk", "lmnpqrst", strict=True))
    )
    assert any("format='forms'" in own.message for own in typeind.read_lexicon(file).warnings)
    assert paradigms(file, format="forms")["bik"] == {"PAST": ("zol",)}


def test_a_dotted_capital_inflects_regularly(sheet, tmp_path):
    towns = ["ev", "el", "şehir", "İzmir", "Edirne", "İngiltere"]
    file = sheet("nom,loc,pl|" + "|".join(f"{own},{own}de,{own}ler" for own in towns))
    typeind.induce(file, folder := tmp_path / "g")
    assert not (folder / "irregs.tab").exists()
    assert dict(typeind.word_forms(folder))["İzmir"]["LOC"] == ("İzmirde",)
    (entry,) = typeind.add(sheet("nom,loc|İzmit,İzmitde", "new.csv"), folder).entries
    assert "IRREGULAR" not in entry.tdl


def test_a_column_of_lemmas_is_added_and_its_header_is_not(sheet, tmp_path):
    nouns = "Singular,Plural,Class|kitabu,vitabu,7|kiti,viti,7|kisu,visu,7|ndege,ndege,9"
    typeind.induce(sheet(nouns), folder := tmp_path / "g")
    added = typeind.add(sheet("Singular|kikombe|kiatu", "new.csv"), folder)
    assert [entry.word for entry in added.entries] == ["kikombe", "kiatu"]
    with pytest.raises(InputError, match="head it 'word'"):
        typeind.add(sheet("kikombe|kiatu", "bare.csv"), folder)
