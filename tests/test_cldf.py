import json

import pytest

from typeind import read_lexicon
from typeind.errors import InputError
from typeind.formats.cldf import cldf_files, is_cldf

TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
SENSES = "ID,Description,Entry_ID\ns1,to cut,e2\ns2,fish,e1\ns3,go fishing,e1\n"


def dictionary(folder, senses=SENSES, url="words.csv", kind="EntryTable"):
    (folder / "words.csv").write_text("ID,Lx,ps,See\ne1,tamu,n,e2\ne2,kiri,v,\ne3,-a,sfx,e2\n")
    (folder / "senses.csv").write_text(senses)
    schema = {
        "columns": [{"name": "Lx", "propertyUrl": f"{TERMS}headword"}],
        "foreignKeys": [{"columnReference": ["See"]}],
    }
    tables = [
        {"url": url, "dc:conformsTo": TERMS + kind, "tableSchema": schema},
        {"url": "senses.csv", "dc:conformsTo": f"{TERMS}SenseTable"},
    ]
    (folder / "cldf-metadata.json").write_text(json.dumps({"tables": tables}))
    return folder / "cldf-metadata.json"


def test_each_sense_is_an_entry(tmp_path):
    lexicon = read_lexicon(dictionary(tmp_path))
    assert [(e.id, lexicon.word(e), e.structure["PS"], set(e.strings)) for e in lexicon] == [
        ("e1", "tamu", "n", {"tamu", "e2", "s2", "fish"}),
        ("e1", "tamu", "n", {"tamu", "e2", "s3", "go fishing"}),
        ("e2", "kiri", "v", {"kiri", "s1", "to cut"}),
        ("e3", "-a", "sfx", {"-a", "e2"}),
    ]
    assert read_lexicon(dictionary(tmp_path), reading=lexicon.reading) == lexicon
    assert read_lexicon(dictionary(tmp_path), id_column="Lx")[0].id == "tamu"


def test_a_folder_needs_no_metadata(tmp_path):
    (folder := tmp_path / "cldf").mkdir()
    (folder / "entries.csv").write_text("ID,Headword\ne1,tamu\ne2,kiri\n")
    assert not is_cldf(tmp_path)
    (folder / "senses.csv").write_text(SENSES)
    assert is_cldf(tmp_path)
    assert cldf_files(tmp_path) == [folder / "entries.csv", folder / "senses.csv"]
    assert read_lexicon(tmp_path).examples() == ("tamu", "kiri")


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"senses": f"{SENSES}s4,knife,e9\n"}, "senses.csv:5:10: this sense belongs to 'e9'"),
        ({"senses": "ID,Entry_ID\ns1,e1\n"}, "needs a column 'Description'"),
        ({"url": "../words.csv"}, "must name a file in the package's folder"),
        ({"kind": "FormTable"}, "is no dictionary"),
    ],
)
def test_faults(tmp_path, fault, message):
    with pytest.raises(InputError, match=message):
        read_lexicon(dictionary(tmp_path, **fault))
