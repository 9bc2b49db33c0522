"""`induce` on real lexicons and grammars."""

import pytest
from oracle import assert_lossless, entries_of

import typeind


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("worked/six-words.csv", 6),
        ("worked/eight-nouns.csv", 8),
        ("cases/homographs.csv", 3),
        ("cases/punctuation-in-stems.csv", 5),
        ("cases/spaces-in-names.csv", 2),
        ("flat/abui.avm", 85),
    ],
)
def test_small_lexicons_are_lossless(corpus, name, entries):
    lexicon = typeind.read_lexicon(corpus / name)
    result = typeind.induce(lexicon)
    assert len(assert_lossless(result.files, entries_of(lexicon)).entries) == entries
    assert result.after.glbs <= result.after.types


@pytest.mark.parametrize(
    ("name", "entries", "most_statements"),
    [
        ("flat/textbook.avm", 510, 3_600),
        ("flat/erg2007.avm.gz", 29_103, 165_000),
        ("tables/german-nouns.csv", 87_291, 270_000),
    ],
)
def test_large_lexicons_get_short(corpus, name, entries, most_statements):
    result = typeind.induce(corpus / name)
    assert result.after.entries == entries
    assert result.after.statements <= most_statements
    assert result.after.glbs <= result.after.types


@pytest.mark.parametrize(
    "name",
    [
        *("g8gap/script", "textbook/lkb/script", "spanish/lkb/script", "abui/lkb/script"),
        *("yue/lkb/script", "indra/lkb/script", "erg2025/english.tdl"),
    ],
)
def test_a_grammar_gives_one_with_the_same_entries(corpus, tmp_path, name):
    encoding = "latin-1" if name.startswith("spanish") else None
    given = typeind.load_grammar(corpus / "grammars" / name, with_rules=False, encoding=encoding)
    typeind.induce(given, tmp_path)
    before, after = given.lexicon, typeind.read_lexicon(tmp_path / "script")
    assert [e.strings for e in after] == [e.strings for e in before]
    respelled = {new.id: old.id for old, new in zip(before, after, strict=True) if new.id != old.id}
    assert respelled == ({"_status": "status"} if name.startswith("indra") else {})
    pairs = zip(before.entries, after.entries, strict=True)
    for old, new in {(old.shape, new.shape) for old, new in pairs}:
        assert (old.labels[1:], old.arcs) == (new.labels[1:], new.arcs)
