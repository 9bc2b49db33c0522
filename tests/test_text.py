import gzip

import pytest

from typeind.core import files
from typeind.core.text import read_source, read_unicode
from typeind.errors import InputError, LimitError, UsageError


@pytest.fixture
def read(tmp_path):
    def read(data, encoding=None, name="words.csv"):
        (tmp_path / name).write_bytes(data)
        return read_source(tmp_path / name, encoding).text

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("option", [None, "latin-1"])
def test_a_byte_order_mark_decides(read, encoding, option):
    assert read("\ufeffBär\n".encode(encoding), option) == "Bär\n"


def test_line_breaks_and_accents_are_normalised(read):
    assert read("Ba\u0308r\r\nb\rc\n".encode()) == "B\xe4r\nb\nc\n"


def test_an_eight_bit_file_needs_the_option(read):
    data = "a\r\nb\r\nBär".encode("cp1252")
    assert read(data, "cp1252") == "a\nb\nBär"
    with pytest.raises(InputError, match=r"words.csv:3:2: .*0xE4.*`encoding`"):
        read(data)


def test_the_option_is_not_advised_where_it_does_not_apply(tmp_path):
    (file := tmp_path / "names.toml").write_bytes("Bär".encode("cp1252"))
    with pytest.raises(InputError, match=r":1:2: .* not valid utf-8: save it as UTF-8$"):
        read_unicode(file)


def test_utf16_without_a_mark_needs_the_option(read):
    assert read("ab".encode("utf-16-le"), "utf-16-le") == "ab"
    with pytest.raises(InputError, match=r":1:2: .*`encoding`"):
        read("ab".encode("utf-16-le"))


@pytest.mark.parametrize("encoding", ["klingon", "hex", "undefined"])
def test_unknown_encoding(read, encoding):
    with pytest.raises(UsageError, match=encoding):
        read(b"a", encoding)


def test_gzip_up_to_the_limit(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_DECOMPRESSED_BYTES", 4)
    assert read(gzip.compress(b"abcd"), name="a.csv.GZ") == "abcd"
    with pytest.raises(LimitError, match="unpacks to more than"):
        read(gzip.compress(b"abcde"), name="a.csv.gz")


@pytest.mark.parametrize(
    "data",
    [
        b"plain",
        gzip.compress(b"abc", mtime=0)[:-5],
        gzip.compress(b"abc", mtime=0)[:10] + b"\xff" * 20,
    ],
)
def test_broken_gzip(read, data):
    with pytest.raises(InputError, match="not a whole gzip file"):
        read(data, name="a.gz")


def test_no_file(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        read_source(tmp_path / "missing.csv")
    with pytest.raises(InputError, match="is a folder"):
        read_source(tmp_path)


@pytest.mark.parametrize(
    ("fenced", "plain"),
    [
        ("```csv\na,b\n```\n", "\na,b\n\n"),
        ("\n```\r\na\r\n```", "\n\na\n"),
        ("```\t\na\tb\n```\t\n", "\na\tb\n\n"),
        ("a\n```\n", "a\n\n"),
        ("```\n", "\n"),
        ('a,"b\n```\n"\n', 'a,"b\n```\n"\n'),
        ("```,quote\na,b\n", "```,quote\na,b\n"),
    ],
)
def test_a_markdown_fence_around_the_text_is_dropped(read, fenced, plain):
    assert read(fenced.encode()) == plain
