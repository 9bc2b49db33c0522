"""The LKB and ACE find `< "Buenos", "Aires" >`, and never `< "Buenos Aires" >`."""

import pytest

import typeind

TABLE = "word,pos,SUBJ\nBuenos Aires,n,<>\nAna,n,<>\nduerme,v,<NP>\n"


def written(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8")
    return tmp_path / name


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("w.csv", "word,pos\nGia Lai,n\nHuế,n\n"),
        ("w.csv", "id,orth,pos\nn1,Gia Lai,n\nn2,Huế,n\n"),
        ("w.json", '[{"lemma": "Gia Lai", "pos": "n"}, {"lemma": "Huế", "pos": "n"}]'),
        ("w.json", '[{"id": "n1", "orth": "Gia Lai", "pos": "n"}]'),
        ("w.cxt", "B\n\n2\n1\n\nGia Lai\nHuế\ntown\n.\nX\n"),
        ("w.db", "\\lx Gia Lai\n\\ps n\n\n\\lx Huế\n\\ps n\n"),
    ],
)
def test_a_spelling_is_a_list_of_its_words(tmp_path, name, text):
    lexicon = typeind.read_lexicon(written(tmp_path, name, text))
    assert lexicon[0].strings == ("Gia", "Lai")


@pytest.mark.parametrize("ending", ["csv", "json", "avm", "xlsx"])
@pytest.mark.parametrize("stem", ['"a b"', '"a", "b"', '"a  b"'])
@pytest.mark.parametrize("name", ["a\\ b", "a\\ \\ b"])
def test_conversion_keeps_the_strings_as_they_are(tmp_path, name, stem, ending):
    given = written(tmp_path, "w.avm", f"{name} := [ STEM < {stem} >, POS n ].")
    typeind.convert(given, tmp_path / f"back.{ending}")
    back = typeind.read_lexicon(tmp_path / f"back.{ending}")
    assert back.entries == typeind.read_lexicon(given).entries


def test_the_words_of_a_table_parse(tmp_path):
    result = typeind.induce(written(tmp_path, "w.csv", TABLE), tmp_path / "out")
    assert 'STEM < "Buenos", "Aires" >' in result.files["lexicon.tdl"]
    assert typeind.parse(tmp_path / "out", "Buenos Aires duerme").sentences[0].trees
    assert not typeind.check(tmp_path / "out").warnings


def test_a_string_with_a_space_is_never_found(tmp_path):
    table = TABLE.replace("Buenos Aires", "La  Paz")
    typeind.induce(written(tmp_path, "w.csv", table), tmp_path / "out")
    lexicon = tmp_path / "out" / "lexicon.tdl"
    lexicon.write_text(lexicon.read_text().replace('"La  Paz"', '"La Paz"'))
    (sentence,) = typeind.parse(tmp_path / "out", "La Paz duerme").sentences
    (warning,) = typeind.check(tmp_path / "out").warnings
    assert not sentence.trees
    assert warning.message.endswith('write "La", "Paz"')
    assert warning.message in sentence.failure
    added = typeind.add("San José, like: Ana", tmp_path / "out")
    assert '"San", "José"' in added.tdl
