import pytest

from typeind.core.text import read_source
from typeind.formats.contexts import read_cxt
from typeind.formats.delimited import split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_grid
from typeind.tdl.avm_reader import read_avms


@pytest.mark.parametrize(
    ("name", "entries"),
    [
        ("eight-nouns.csv", 8),
        ("six-words.csv", 6),
        ("abcde.cxt", 7),
        ("uther.avm", 4),
        ("english.avm", 98),
    ],
)
def test_samples_read_without_warnings(samples, name, entries):
    source = read_source(samples / name)
    reader = {
        "csv": lambda text, options: read_grid(split_rows(text), options),
        "cxt": read_cxt,
    }.get(name[-3:])
    lexicon = reader(source, ReadOptions()) if reader else read_avms(source)
    assert (len(lexicon.entries), lexicon.warnings) == (entries, ())


def test_english_tells_raising_from_control(samples):
    shapes = {
        entry.id: entry.shape for entry in read_avms(read_source(samples / "english.avm")).entries
    }
    subject = ("VAL", "SPR", "FIRST")
    lower = ("VAL", "COMPS", "FIRST", *subject)
    index = ("SEM", "INDEX")
    seems, tries = shapes["seems"], shapes["tries"]
    assert seems.follow(subject) == seems.follow(lower) is not None
    assert tries.follow(subject) != tries.follow(lower)
    assert tries.follow(subject + index) == tries.follow(lower + index) is not None
