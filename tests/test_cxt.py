import pytest

from typeind import read_lexicon
from typeind.core.text import read_source
from typeind.errors import InputError, Source, UsageError
from typeind.fca.context import Context
from typeind.formats.contexts import read_context, read_cxt
from typeind.formats.options import ReadOptions
from typeind.tdl.avm_reader import read_avms

BODY = "wren\nemu\nflies\nfeathered\nXX\n.X\n"
BIRDS = f"B\n\n2\n2\n\n{BODY}"


def read(text, **options):
    return read_cxt(Source("c.cxt", text), ReadOptions(**options))


@pytest.mark.parametrize(
    "text",
    [
        BIRDS,
        f"B\nbirds\n2\n2\n\n{BODY}",
        f"B\n1999\n2\n2\n\n{BODY}",
        f"B\n2\n2\n{BODY}",
        f"\nB\n\n2\n2\n{BODY}\n\n",
        BIRDS.replace("\n", " \n ").replace("X", "x"),
        BIRDS.replace("\n", "\n\n"),
    ],
)
def test_dialects(text):
    expected = Context(("wren", "emu"), ("flies", "feathered"), (0b11, 0b10))
    assert read_context(Source("c.cxt", text)) == expected


def test_no_attributes():
    assert read_context(Source("c.cxt", "B\n\n1\n0\n\nwren\n\n")) == Context(("wren",), (), (0,))


def test_objects_become_entries():
    expected = """wren := [ STEM < "wren" >, FLIES +, FEATHERED + ].
                  emu := [ STEM < "emu" >, FEATHERED + ]."""
    lexicon = read(BIRDS)
    assert lexicon.entries == read_avms(Source("", expected)).entries
    assert lexicon.orth == ("STEM",)


def test_colliding_attributes_stay_apart():
    lexicon = read("B\n\n1\n4\n\nx\na\nA\nstem\na\nXXXX\n")
    assert lexicon.entries[0].shape.labels.count("+") == 4
    assert lexicon.spellings == {"A": "a", "A-2": "A", "STEM-2": "stem", "A-3": "a"}


def test_options(tmp_path):
    assert len(read(BIRDS, ignore=("Flies",)).shapes) == 1
    with pytest.raises(UsageError, match="flies, feathered"):
        read(BIRDS, ignore=("swims",))
    (tmp_path / "c.cxt").write_text(BIRDS)
    with pytest.raises(UsageError, match="do not apply"):
        read_lexicon(tmp_path / "c.cxt", strings=("flies",))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", ":1: the file is empty"),
        ("a,b\n", ":1:1: .* the line 'B'"),
        ("B\n\n2\n", ":3:1: .* before the number of attributes"),
        ("B\n\ntwo\n2\n", ":3:1: expected the number of objects"),
        ("B\n\n0\n0\n", "no objects"),
        (BIRDS[:-3], ":3:1: .* need 6 lines .* has 5"),
        (BIRDS + "XX\n", ":3:1: .* need 6 lines .* has 7"),
        (BIRDS.replace(".X", ".?"), r":11:2: .* not '\?'"),
        (BIRDS.replace(".X", ".X."), ":11:3: the row has 3 cells"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    ("name", "size"),
    [
        ("cases/named-context.cxt", (2, 2)),
        ("contexts/small.cxt", (100, 50)),
        ("contexts/mushroom.cxt.gz", (8124, 119)),
        ("contexts/celex-like.cxt.gz", (9567, 2032)),
    ],
)
def test_real_contexts(corpus, name, size):
    context = read_context(read_source(corpus / name))
    assert (len(context.objects), len(context.attributes)) == size
