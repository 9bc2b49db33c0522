"""What the columns of a table are taken for."""

import csv
import io
from dataclasses import replace

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import typeind
from typeind.cli import typeind as command
from typeind.core import FieldRole, FieldUse, Reading
from typeind.errors import InputError, Source, UsageError
from typeind.formats import form_tables, paradigms
from typeind.formats.delimited import split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_grid
from typeind.formats.table_writer import write_table

SETS = 'word,frames|give,"tr, ditr"|eat,"intr, tr"|send,ditr; tr|sleep,intr'
TABLES = {
    "id,orth,pos|1,dog,n|2,run,v": "id word class",
    "id,lemma,pos|dog_n1,dog,n|run_v1,run,v": "id word class",
    "No.,Swahili,English|1,mbwa,dog|2,paka,cat": "id word meaning",
    "Entry_ID,lx,pos|LX1,mbwa,n|LX2,paka,n": "id word class",
    ",word,pos|0,dog,n|1,run,v": "id word class",
    "gloss,word|dog,mbwa|cat,paka": "meaning word",
    "tag,root,compound|A,kara,no|A,kani,no|A,kata,yes|A,kara,yes": "class word class",
    "pos,w|n,dog|n,cat|v,run|v,see": "class word",
    "verb,root,pos|kataba,ktb,v|darasa,drs,v": "word class class",
    "morph,word|un,no|do,yes|ing,no|go,yes": "word class",
    "pos,word,id|n,dog,1|v,run,2": "class word text",
    "inf,prs1sg,prs2sg|hablar,hablo,hablas|vender,vendo,vendes": "form form form",
    "inf,yo,prs,pst|sacar,saco,saca,saqué|tomar,tomo,toma,tomé": "form form form form",
    "id,pos|dog,n|run,v": "word class",
    "Infinitive|pensare|correre": "word",
    "Hanzi,Pinyin,POS|书,shū,N|吃,chī,V": "word text class",
    "no,pinyin,pos|1,shū,N|2,chī,V": "id word class",
    "w,Source,Speaker,Date added,Page|a,MF,MF,May,3|b,MF,MF,May,3": "word text text text text",
    "w,SEM.SOURCE,source language|come,here,en|go,here,en": "word class class",
    "Singular,Plural,Class|mtu,watu,1|kiti,viti,7|,maji,6": "form form class",
    "Base,Past|walk,walked|try,tried": "form form",
    "verb,present,past|먹다,먹어요,먹었어요|웃다,웃어요,웃었어요": "word form form",
    "verb,past,negative|書く,書いた,書かない|読む,読んだ,読まない": "word form form",
    "id,stem,pos|d1,dog,n|r1,run,v": "id word class",
    "word,pl,gen|dog,dogs,dog's|km/h,km/hs,km/h's": "word form form",
    "id,word,pl,gen|1,dog,dogs,dog's|2,cat,cats,cat's": "id word form form",
    "no,sg,pl|1,kitabu,vitabu|2,kikombe,vikombe": "id form form",
    "nro,yks,mon|1,talo,talot|2,kala,kalat": "id form form",
    "sana,mon,omanto|talo,talot,talon|kala,kalat,kalan": "word form form",
    "word,pl,gen,Dutch|cat,cats,cat's,kat|hand,hands,hand's,handje": "word form form class",
    "word,Spanish,Italian|nation,nación,nazione|minute,minuto,minuti": "word class class",
    "Headword,Class,Phonetic|tamaru,a (pl): tamara,tamaɾu|kirisu,a (pl): kirisa,kiɾisu": (
        "word class text"
    ),
    SETS: "word set",
    "word,tags|ox,N;SG|oxen,N;PL|go,V;SG|went,V;PL": "word class",
    'word,weight|a,"1,5"|b,5|c,1|d,"5,1"': "word class",
    ",swims,flies|otter,X,|duck,x,X": "word set set",
    "animal,swims,flies,gloss|otter,1,0,Otter|duck,1,1,Ente": "word set set meaning",
    "word,aux,inv|can,+,+|go,-,": "word class class",
}


def read_text(text, **options):
    grid, options = split_rows(Source("t.csv", text)), ReadOptions(**options)
    has_forms = form_tables.has_word_forms(grid, options)
    return form_tables.read_forms([grid], options) if has_forms else read_grid(grid, options)


def read(text, **options):
    return read_text(text.replace("|", "\n"), **options)


def roles(lexicon):
    return " ".join(use.role for use in lexicon.reading.fields)


def words(lexicon):
    return [lexicon.word(entry) for entry in lexicon]


def saying(**said):
    return Reading(tuple(FieldUse(field, FieldRole(role)) for field, role in said.items()))


@pytest.mark.parametrize(("text", "expected"), TABLES.items())
def test_roles(text, expected):
    lexicon = read(text)
    assert roles(lexicon) == expected
    again = read(text, reading=lexicon.reading)
    assert replace(again, warnings=lexicon.warnings) == lexicon
    assert again.reading == lexicon.reading
    assert read_text(write_table(lexicon, "csv").text).entries == lexicon.entries
    if "word" in expected:
        position = expected.split().index("word")
        assert words(lexicon) == [row.split(",")[position] for row in text.split("|")[1:]]


@pytest.mark.parametrize(
    ("text", "rivals"),
    [
        ("no,Swahili,French|1,mbwa,chien|2,paka,chat", ("French", "Swahili")),
        ("stamm,w|a,dog|a,cat|b,run|b,see", ("stamm", "w")),
    ],
)
def test_two_likely_columns_of_words(text, rivals):
    with pytest.raises(InputError, match="`id_column=") as error:
        read(text)
    for header in rivals:
        assert f"'{header}'" in str(error.value)
        assert FieldUse(header, FieldRole.WORD)[:2] in [
            use[:2] for use in read(text, id_column=header).reading.fields
        ]


def test_the_user_has_the_last_word():
    text = "a,b,c,d,e|x,dog,dogs,p,q|y,cat,cats,p,q"
    said = saying(a="id", b="word", c="form", d="text", e="left out")
    lexicon = read(text, reading=said)
    assert roles(lexicon) == "id word form text left out"
    assert (lexicon[0].id, lexicon[0].strings, lexicon[0].structure["C"]) == (
        "x",
        ("p", "dog"),
        "*_s",
    )
    assert roles(read(text, reading=said, atoms=("d",))) == "id word form class left out"
    assert read(SETS, reading=saying(frames="class"))[0].structure["FRAMES"] == "tr, ditr"
    with pytest.raises(UsageError, match="only one column can be the word"):
        read(text, reading=saying(a="word", b="word"))


def test_a_suppletive_headword_stays_whole():
    lexicon = read("verb,past,ptcp|walk,walked,walked|be,was,been|talk,talked,talked|go,went,went")
    assert words(lexicon) == ["walk", "be", "talk", "go"]


def test_sets_and_crosses_are_flags():
    give, eat, send, _ = read(SETS)
    assert give.shape is send.shape
    assert give.structure["FRAMES.TR"] == eat.structure["FRAMES.TR"] == "+"
    crosses = read("name,swims,flies|otter,X,|duck,X,X")
    assert read("name,swims,flies|otter,1,0|duck,1,1").entries == crosses.entries
    assert crosses["otter"].shape.follow(("FLIES",)) is None


@pytest.mark.parametrize("text", ['w,a|x,"p, q"|y,"q, p"|z,p', "w,a,b|x,1,0|y,0,1"])
def test_atoms_that_look_like_flags_are_written_as_atoms(text):
    lexicon = read(text, reading=saying(a="class", b="class"))
    assert read_text(write_table(lexicon, "csv").text).entries == lexicon.entries


def test_first_is_no_list_beside_other_features():
    [entry] = read("w,first,p.first,p.second,l.first,l.rest|x,a,b,c,d,< >")
    assert [entry.structure[path] for path in ("FIRST-2", "P.FIRST-2", "L.FIRST")] == [
        "a",
        "b",
        "d",
    ]


def test_remarks_are_text_but_long_labels_are_classes():
    rows = "|".join(f"w{n},said of kind {n % 30} only,NP V NP PP{n % 20}" for n in range(100))
    assert roles(read(f"word,usage,frame|{rows}")) == "word text class"


def test_a_wrong_pattern_does_not_pass(monkeypatch):
    monkeypatch.setattr(paradigms, "write_cell", lambda patterns: "*_s")
    with pytest.raises(InputError, match=":2:1: no pattern gives back dog's as gen of 'dog'"):
        read("word,pl,gen|dog,dogs,dog's|cat,cats,cat's")


_WORDS = st.text("abkmu/-'é", min_size=1, max_size=5).map("t{}a".format)
_ROWS = st.fixed_dictionaries(
    {
        "word": _WORDS,
        "gloss": st.text('ab ,;"/', max_size=6).map("a{}b".format),
        "pos": st.sampled_from(["n", "v", "n/v", ""]),
        "frames": st.lists(st.sampled_from(["tr", "intr", "ditr"]), unique=True).map(", ".join),
        "Phonetic": st.sampled_from(["{}", "{}ː"]),
        "plural": st.sampled_from(["{}s", "ma{}", "{}s, {}n", "oxen", ""]),
        "genitive": st.sampled_from(["{}n", "{}'s"]),
    }
)


@given(st.lists(_ROWS, min_size=1, max_size=8, unique_by=lambda row: row["word"]), st.data())
def test_every_cell_is_in_the_result_or_follows_from_it(rows, data):
    rows = [
        {"id": str(n), **{name: cell.replace("{}", row["word"]) for name, cell in row.items()}}
        for n, row in enumerate(rows)
    ]
    text = io.StringIO()
    writer = csv.DictWriter(text, data.draw(st.permutations(list(rows[0]))), lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    lexicon = read_text(text.getvalue())
    assert read_text(text.getvalue(), reading=lexicon.reading).entries == lexicon.entries
    for row, entry, paradigm in zip(rows, lexicon, typeind.word_forms(lexicon), strict=True):
        assert row["word"] in entry.strings
        assert {row["gloss"], row["Phonetic"]} <= set(entry.strings)
        for field, role, _ in lexicon.reading.fields:
            cell, feature = row[field], field.upper()
            if role is FieldRole.FORM:
                assert set(paradigm.forms.get(feature, ())) == set(filter(None, cell.split(", ")))
            elif role is FieldRole.SET:
                arcs = entry.shape.arcs[entry.shape.follow((feature,))] if cell else ()
                assert {name.lower() for name, _ in arcs} == set(filter(None, cell.split(", ")))
            elif role is FieldRole.CLASS and cell:
                assert entry.structure[feature] == cell
            elif cell:
                assert cell in (entry.id, *entry.strings)
        if FieldRole.FORM not in {use.role for use in lexicon.reading.fields}:
            assert lexicon.word(entry) == row["word"]


@pytest.mark.parametrize(
    ("name", "first_words", "expected"),
    [
        ("id-orth.csv", "dog cat run", "id word class"),
        ("tag-first.tsv", "kara kani", "class word class"),
        ("slash.csv", "dog cat km/h AC/DC", "word class form form"),
        ("cldf-entries.csv", "tamaru", "id class word class class text"),
        ("multi.csv", "give", "word class set"),
        ("first-column.csv", "amare", "word form form form"),
        ("crosses.csv", "otter duck trout", "word set set set"),
        ("x-strict.xlsx", "dog run", "word class"),
    ],
)
def test_reported_files(corpus, name, first_words, expected):
    lexicon = typeind.read_lexicon(corpus / "cases/files" / name)
    assert " ".join(words(lexicon)).startswith(first_words)
    assert roles(lexicon) == expected


@pytest.mark.parametrize(
    ("name", "word", "path", "value"),
    [
        ("bool", "a", "X", "TRUE"),
        ("escapes", "hen", "X", "ä"),
        ("cjk-date", "mtu", "CLASS", "2024-01-02"),
    ],
)
def test_reported_workbooks(corpus, name, word, path, value):
    assert (
        typeind.read_lexicon(corpus / f"cases/files/x-{name}.xlsx")[word].structure[path] == value
    )


@pytest.mark.parametrize("header", ["Betekenis", "deutsche Übersetzung", "traducción", "Перевод"])
def test_a_gloss_headed_in_another_language_stays_on_its_entry(tmp_path, header):
    file = tmp_path / "words.csv"
    file.write_text(f"{header},Woord,pos\nhouse,huis,n\nsee,zien,v\n", encoding="utf-8")
    assert set(typeind.read_lexicon(file)["huis"].strings) == {"huis", "house"}


@pytest.mark.parametrize("name", ["induce", "convert"])
def test_the_command_says_once_how_a_field_was_read(name, tmp_path):
    table = tmp_path / "words.csv"
    table.write_text("word,pos,gloss\nmbwa,n,dog\npaka,n,cat\nlala,v,sleep\nmbu,n,dog\n")
    assert any("taken as strings" in own.message for own in typeind.read_lexicon(table).warnings)
    output = tmp_path / ("out" if name == "induce" else "out.json")
    arguments = [name, str(table), "-o", str(output)]
    shown = CliRunner().invoke(command, arguments).output
    assert "Read as" in shown
    assert "taken as strings" not in shown
    assert "--atoms, --strings and --ignore change how a field is read" in shown
    assert "taken as strings" in CliRunner().invoke(command, [*arguments, "--json"]).stdout


@pytest.mark.parametrize(
    ("text", "advice", "options"),
    [
        ("word,gloss\nmbwa,dog\npaka,cat", "`atoms`", {"atoms": "gloss"}),
        ("word,swims,flies\notter,x,\nduck,x,x", "`atoms`", {"atoms": ["swims", "flies"]}),
        ("word,pl,gen\ndog,dogs,dog's\ncat,cats,cat's", "`format='csv'`", {"format": "csv"}),
        ("lemma,num,form\nox,sg,ox\nox,pl,oxen", "`format='csv'`", {"format": "csv"}),
    ],
)
def test_a_note_on_a_guess_says_how_to_overrule_it(text, advice, options, tmp_path):
    (table := tmp_path / "words.csv").write_text(text)
    guessed, overruled = (typeind.read_lexicon(table, **own) for own in ({}, options))
    assert [advice in note.message for note in guessed.warnings] == [True]
    assert not overruled.warnings
    assert overruled.entries != guessed.entries


def test_the_lemmas_of_a_wide_table_may_stand_in_any_column(samples):
    rows = list(csv.reader((samples / "german-forms.csv").read_text("utf-8").splitlines()))
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(row[::-1] for row in rows)
    turned = form_tables.read_forms([split_rows(Source("", text.getvalue()))], ReadOptions())
    assert turned.entries == typeind.read_lexicon(samples / "german-forms.csv").entries


def test_the_command_says_how_to_keep_forms_as_values(samples, tmp_path):
    arguments = ["convert", str(samples / "german-forms.csv"), "-o", str(tmp_path / "out.json")]
    assert "--from csv" in CliRunner().invoke(command, arguments).output


def test_a_pattern_of_marks_is_named_by_them(tmp_path):
    plurals = {"*_’": "Hans Max Fritz", '*"': "Garten Boden Vater", "*_e": "Tag Weg Hund"}
    rows = [(word, own, own) for own, words in plurals.items() for word in words.split()]
    with (tmp_path / "nouns.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("lemma", "nom", "acc"), *rows])
    types = typeind.induce(tmp_path / "nouns.csv", method="aoc").types
    names = [own.name for own in types if set(own.examples) == {"Garten", "Boden", "Vater"}]
    assert "nom-quotation-mark-lex" in names
