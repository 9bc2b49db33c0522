"""What ACE, PET, PyDelphin and spreadsheets need of an induced folder."""

import csv
import io
import re

import pytest
from oracle import Judge

import typeind
from typeind.errors import Source
from typeind.tdl.respellings import read_respellings, write_respellings


@pytest.fixture
def induced(tmp_path):
    def induce(text, name="words.avm", **options):
        (tmp_path / name).write_bytes(text.encode())
        return typeind.induce(tmp_path / name, tmp_path / "out", **options)

    return induce


def notes(result):
    return " ".join(w.message for w in result.warnings if w.severity == "note")


@pytest.mark.parametrize(
    ("entries", "words"),
    [
        (['STEM < "Kim" >', 'STEM < "ad", "hoc" >'], ["Kim", "ad hoc"]),
        (['ORTH "Kim"', 'ORTH "Lee"'], ["Kim", "Lee"]),
        (['M.STEM <! "Kim" !>', 'M.STEM <! "Lee" !>'], ["Kim", "Lee"]),
        (['ORTH "Kim"', "F x"], ["Kim", None]),
        (['STEM < "Kim" >', "F x"], ["Kim", None]),
        (['STEM "a", F x', 'STEM "b", F x', 'STEM < "c" >, F y', 'STEM < "d" >, F y'], [*"abcd"]),
        (["F x", "F y, G [ F x ]"], [None, None]),
    ],
)
def test_ace_finds_a_list_of_strings_in_every_entry(induced, tmp_path, entries, words):
    result = induced("".join(f"w{n} := [ {body} ].\n" for n, body in enumerate(entries)))
    config = dict(re.findall(r'^(\S+) := "?(.*?)"?\.$', result.files["config.tdl"], re.M))
    assert {config["grammar-top"], config["quickcheck-code"]} <= result.files.keys()
    lexicon = typeind.load_grammar(tmp_path / "out" / "config.tdl").lexicon
    assert all((*config["orth-path"].split(), "FIRST") in entry.shape for entry in lexicon)
    assert [lexicon.word(e) for e in lexicon] == [w or f"w{n}" for n, w in enumerate(words)]
    assert "ACE-STEM" not in result.files["types.tdl"] + result.files["lexicon.tdl"]


def test_a_grammar_keeps_its_own_names_for_lists(tmp_path):
    (tmp_path / "types.tdl").write_text(
        "string := *top*. *list* := *top*. *null* := *list*. word := *top* & [ STEM *list* ]."
        "*cons* := *list* & [ FIRST *top*, REST *list* ]. type := *top*."
    )
    (tmp_path / "lexicon.tdl").write_text('status := word & [ STEM < "a" > ].')
    result = typeind.induce(tmp_path)
    assert "cons-type := *cons*." in result.files["config.tdl"]
    assert 'special-name-nil := "*null*".' in result.files["flop.set"]
    assert "ace.tdl" not in result.files
    assert [entry.id for entry in result.grammar.lexicon] == ["_status"]
    assert "PET does not read the name 'type'" in notes(result)


def test_ace_is_given_a_top_type_of_another_name(tmp_path):
    (tmp_path / "types.tdl").write_text("x := top. word := top & [ F top ].")
    (tmp_path / "lexicon.tdl").write_text("a := word & [ F x ].")
    typeind.induce(tmp_path, tmp_path / "out")
    grammar = typeind.load_grammar(tmp_path / "out" / "config.tdl")
    assert list(grammar.hierarchy.parents["top"]) == ["*top*"]


def test_pet_reads_every_name(induced):
    result = induced(
        "end := [ TYPE #1 & count, STATUS #1, DOMAIN include, FORM @_ed, PER 1e, 1.2 y ]."
        "b := [ TYPE mass, DOMAIN x, PER 2+ ]."
    )
    text = re.sub(";.*", "", result.files["types.tdl"] + result.files["lexicon.tdl"])
    names = set(re.findall(r"[^\s#.,]+", text))
    assert names.isdisjoint({"end", "type", "status", "domain", "include", "1e", "2+"})
    assert "domain-value" in names and "@" not in text and "1.2" not in text
    assert set(Judge(result.files).originals.values()) == {"end", "include", "@_ed", "1e", "2+"}


def test_a_note_names_each_engine_that_is_ruled_out(samples, induced):
    nouns = samples / "eight-nouns.csv"
    assert "PET" not in notes(typeind.induce(nouns))
    assert "ACE and PET do not read defaults" in notes(typeind.induce(nouns, defaults=True))
    assert "PET and the classic LKB" in notes(typeind.induce(nouns, docstrings=True))
    assert not notes(induced('a := [ STEM < "a" >, F x ].', defaults=True))
    assert "ACE needs FIRST" in notes(induced('a := [ ORTH "a", FIRST x ].', force=True))


@pytest.mark.parametrize("line_break", ["\n", "\r\n", " \n\n  "])
def test_pydelphin_reads_a_meaning_of_several_lines(induced, line_break):
    result = induced(f'word,gloss\na,"x{line_break}evil := *top*."\n', "words.csv")
    judge = Judge(result.files)
    assert str(judge.entries["a"]["GLOSS"]) == "x evil := *top*."
    assert "\n" in judge.originals["string", "x evil := *top*."]
    assert "line breaks in 1 string" in notes(result)


def test_a_spreadsheet_computes_nothing_in_the_table_of_names():
    texts = ["=1+1", "@SUM(1)", "+a b", "-x", "\t=1", "\\=1", "\\x", 'a\r"b"', "plain"]
    table = write_respellings([("value", text, text) for text in texts])
    rows = csv.reader(io.StringIO(table, newline=""), delimiter="\t")
    assert not any(cell[0] in "=@+-\t" for row in rows for cell in row)
    assert read_respellings(Source("names", table)) == {("value", t.lower()): t for t in texts}
