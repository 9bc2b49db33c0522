"""The decision on how to read a file can be saved, edited and passed back."""

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command

SAMPLES = (
    *("garden-words.csv", "eight-nouns.xlsx", "german-forms.csv", "swahili.sfm", "spanish.lift"),
    *("pronouns.json", "agreement.fcfg", "verbs.patr"),
)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_saved_reading_changes_nothing(samples, tmp_path, name):
    typeind.convert(samples / name, tmp_path / "r.toml")
    plain = typeind.read_lexicon(samples / name)
    again = typeind.read_lexicon(samples / name, reading=tmp_path / "r.toml")
    assert again.entries == plain.entries
    assert again.reading == plain.reading
    assert not [problem for problem in again.warnings if problem.severity == "warning"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("t.csv", "nr,name,pos,tone,note\n1,dog,n,h,old\n2,run,v,h,old\n"),
        ("t.json", '[{"nr": 1, "name": "dog", "pos": "n", "tone": "h", "note": "old"}]'),
        ("t.sfm", "\\name dog\n\\nr 1\n\\pos n\n\\tone h\n\\note old\n"),
    ],
)
def test_an_edited_reading_is_obeyed(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    roles = {"nr": "id", "Name": "word", "pos": "class", "tone": "Text", "note": "left out"}
    lines = "".join(f'{field} = "{role}"\n' for field, role in roles.items())
    (tmp_path / "r.toml").write_text(f"version = 1\n[fields]\n{lines}")
    lexicon = typeind.read_lexicon(tmp_path / name, reading=tmp_path / "r.toml")
    assert (lexicon[0].id, lexicon.word(lexicon[0])) == ("1", "dog")
    spelling = f'{lexicon.orth[0]} < "dog" >'
    assert lexicon[0].structure == typeind.parse_avm(f'[ {spelling}, POS n, TONE "h" ]')


@pytest.mark.parametrize("keys", [("id", "orth", "pos"), ("pos", "id", "orth"), ("pos", "word")])
def test_json_has_its_words_under_the_key_that_says_so(keys):
    values = {"id": "17", "orth": "dog", "word": "dog", "pos": "n"}
    lexicon = typeind.read_lexicon([{key: values[key] for key in keys}])
    assert lexicon[0].structure == typeind.parse_avm('[ STEM < "dog" >, POS n ]')
    assert lexicon[0].id == ("17" if "id" in keys else "dog")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version = 2", "r.toml:1:1: .*version 1"),
        ('[fields]\npos = "klass"', "r.toml:2:1: .*did you mean 'class'"),
        ('[fields]\nagr.num = "class"', "r.toml:2:1: .*stands in quotes"),
        ('pos = "class"', "'pos' is none of"),
    ],
)
def test_a_bad_file_is_refused_with_its_place(samples, tmp_path, text, message):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(typeind.InputError, match=message):
        typeind.read_lexicon(samples / "garden-words.csv", reading=tmp_path / "r.toml")


def test_a_misspelled_field_draws_a_warning(samples, tmp_path):
    (tmp_path / "r.toml").write_text('[fields]\nanimacey = "text"')
    lexicon = typeind.read_lexicon(samples / "garden-words.csv", reading=tmp_path / "r.toml")
    assert "did you mean 'animacy'" in lexicon.warnings[-1].message
    assert lexicon.warnings[-1].place.line == 2


def test_a_reading_is_refused_where_nothing_is_open(samples, tmp_path):
    (tmp_path / "r.toml").write_text('[fields]\ncat = "text"')
    with pytest.raises(typeind.UsageError, match="does not apply"):
        typeind.read_lexicon(samples / "uther.avm", reading=tmp_path / "r.toml")


def test_the_summary_starts_with_the_reading(samples, tmp_path):
    words = ["induce", str(samples / "swahili.sfm"), "-o", str(tmp_path)]
    rows = [line.split()[:2] for line in CliRunner().invoke(command, words).stdout.splitlines()]
    assert rows[2:5] == [["word", "lx"], ["meaning", "ge"], ["class", "ps,"]]
