"""From a file to its text.

A byte-order mark decides the encoding; without one it is the encoding that was named, or else
UTF-8. Nothing is guessed.
"""

from __future__ import annotations

import codecs
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from typeind.core.files import name_of, read_bytes
from typeind.errors import InputError, LimitError, Source, UsageError

MOST_ACCENTS = 1_000
"""Composing a letter takes quadratic time in its accents. Chosen to be far beyond any script."""
INVISIBLE = "\u200b\ufeff"
UNDECODED = re.compile("[\udc80-\udcff]")
"""What stands for a byte that the encoding could not read."""
_PIECE = 2**14
_LONG_RUN = re.compile(rf"(?<![^\w\0-\x7f])[^\w\0-\x7f]{{{MOST_ACCENTS},}}")
_NO_TEXT = re.compile("[\0\ud800-\udfff]")
_OPENING_FENCE = re.compile(r"\s*+(```+[\w-]*[,;\t ]*)$", re.MULTILINE)
_CLOSING_FENCE = re.compile(r"^[ \t]*+(```+[,;\t ]*+)\s*\Z", re.MULTILINE)

# The mark of little-endian UTF-32 begins with that of UTF-16, so it comes first.
BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_ADVICE = "name the file's encoding with `encoding` (such as cp1252), or save it as UTF-8"


def read_source(path: Path, encoding: str | None = None) -> Source:
    """The text of a file, in NFC and with `\\n` for every line break."""
    return decode(name_of(path), read_bytes(path), encoding)


def read_unicode(path: Path) -> Source:
    """The same for a file that the option `encoding` is not about, such as one of settings."""
    return decode(name_of(path), read_bytes(path), None, "save it as UTF-8")


def codec_of(data: bytes, encoding: str | None) -> str:
    marked = (name for mark, name in BYTE_ORDER_MARKS.items() if data.startswith(mark))
    return next(marked, encoding or "utf-8")


def decode(file: str, data: bytes, encoding: str | None, advice: str = _ADVICE) -> Source:
    """The normalised text of some bytes. An error ends in the `advice`."""
    encoding = codec_of(data, encoding)
    source = Source(file, _unfenced(normalise(_decoded(file, data, encoding, "strict", advice))))
    if (encoding != "utf-8" or "\0" in source.text) and (found := _NO_TEXT.search(source.text)):
        what = "a zero byte" if found[0] == "\0" else "half of a character"
        cause = f"the file has {what}, so it is not {encoding} text: {advice}"
        raise InputError(cause, source.place(found.start()))
    return source


def decode_verbatim(file: str, data: bytes, encoding: str | None) -> Source:
    """As a grammar is read: accents stay, and so do bad bytes, which do no harm in a comment."""
    text = _decoded(file, data, codec_of(data, encoding), "surrogateescape", _ADVICE)
    return Source(file, _plain_lines(text))


def _decoded(file: str, data: bytes, encoding: str, errors: str, advice: str) -> str:
    try:
        return data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        before = normalise(data[: error.start].decode(encoding, "replace"))
        damaged = Source(file, normalise(data.decode(encoding, "replace")))
        cause = f"the byte 0x{data[error.start]:02X} is not valid {encoding}: {advice}"
        raise InputError(cause, damaged.place(len(before))) from None
    except (LookupError, UnicodeError):
        raise UsageError(f"`encoding`: '{encoding}' is not a known text encoding") from None


def normalise(text: str) -> str:
    """The one form in which all readers of lexicons deliver text."""
    text = _plain_lines(text)
    if text.isascii():
        return text
    pieces = list(map(_composed, _pieces(text)))
    del text  # A large file would be in memory three times.
    return "".join(pieces)


def _unfenced(text: str) -> str:
    """Without the Markdown fence that was copied with it. The lines keep their numbers."""
    if opening := _OPENING_FENCE.match(text):
        text = text[: opening.start(1)] + text[opening.end() :]
    closing = _CLOSING_FENCE.search(text, len(text) - _PIECE)
    return text[: closing.start(1)] + text[closing.end(1) :] if closing else text


def _plain_lines(text: str) -> str:
    """Without a byte-order mark, and with `\\n` for every line break."""
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _composed(text: str) -> str:
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return text
    for run in _LONG_RUN.findall(text):
        if sum(1 for c in run if unicodedata.category(c)[0] == "M") > MOST_ACCENTS:
            raise LimitError(f"the text has more than {MOST_ACCENTS:,} accents in a row")
    return unicodedata.normalize("NFC", text)


def _pieces(text: str) -> Iterator[str]:
    """Whole lines. Most pieces of most files are ASCII, which Python knows without looking."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _PIECE) + 1 or len(text)
        yield text[start:end]
        start = end


def trim(cell: str) -> str:
    trimmed = cell.strip().strip(INVISIBLE).strip()
    # A lone quote makes a cell of the rest of its row. The line break is what gives that away.
    return cell if trimmed and "\n" in cell and cell[0] in ",;\t" else trimmed
