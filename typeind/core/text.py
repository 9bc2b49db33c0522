"""From a file to its text.

A byte-order mark decides the encoding; without one it is the encoding that was named, or else
UTF-8. Nothing is guessed.
"""

from __future__ import annotations

import codecs
import gzip
import io
import json
import re
import sys
import tomllib
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any

from typeind.errors import InputError, LimitError, Place, Source, UsageError

MAX_DECOMPRESSED_BYTES = 2**29
"""Keeps a small gzip file from filling the memory. Chosen by judgement."""
MOST_ACCENTS = 1_000
"""Composing a letter takes quadratic time in its accents. Chosen to be far beyond any script."""
FileName = str | PathLike[str]
Files = FileName | Sequence[FileName]

STANDARD_STREAM = Path("-")
INVISIBLE = "\u200b\ufeff"
UNDECODED = re.compile("[\udc80-\udcff]")
"""What stands for a byte that the encoding could not read."""
_PIECE = 2**14
_LONG_RUN = re.compile(rf"(?<![^\w\0-\x7f])[^\w\0-\x7f]{{{MOST_ACCENTS},}}")
_SURROGATE = re.compile("[\ud800-\udfff]")
_OPENING_FENCE = re.compile(r"\s*+(```+[\w-]*[,;\t ]*)$", re.MULTILINE)
_CLOSING_FENCE = re.compile(r"^[ \t]*+(```+[,;\t ]*+)\s*\Z", re.MULTILINE)
_GZIP_MARK = b"\x1f\x8b"

# The mark of little-endian UTF-32 begins with that of UTF-16, so it comes first.
_BYTE_ORDER_MARKS = {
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


def read_unicode_or(path: Path, encoding: str | None) -> Source:
    """For a file that goes with a grammar: an old grammar needs `encoding`, but new files not."""
    name, data = name_of(path), read_bytes(path)
    with suppress(InputError):
        return decode(name, data, None)
    return decode(name, data, encoding)


def codec_of(data: bytes, encoding: str | None) -> str:
    marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if data.startswith(mark))
    return next(marked, encoding or "utf-8")


def decode(file: str, data: bytes, encoding: str | None, *, verbatim: bool = False) -> Source:
    """The text of some bytes, normalised unless it is wanted `verbatim`, as a grammar is.

    Then only line breaks change. The byte-order mark stays, and bytes that do not decode stay as
    surrogates, since in a comment they do no harm.
    """
    encoding = codec_of(data, encoding)
    try:
        if verbatim:
            return Source(file, _unix_lines(data.decode(encoding, "surrogateescape")))
        source = Source(file, _unfenced(normalise(data.decode(encoding))))
    except UnicodeDecodeError as error:
        before = normalise(data[: error.start].decode(encoding, "replace"))
        damaged = Source(file, normalise(data.decode(encoding, "replace")))
        cause = f"the byte 0x{data[error.start]:02X} is not valid {encoding}: {_ADVICE}"
        raise InputError(cause, damaged.place(len(before))) from None
    except (LookupError, UnicodeError):
        raise UsageError(f"`encoding`: '{encoding}' is not a known text encoding") from None
    if encoding != "utf-8" and (half := _SURROGATE.search(source.text)):
        cause = f"this is half of a character, so the file is not {encoding} text: {_ADVICE}"
        raise InputError(cause, source.place(half.start()))
    if "\0" in source.text:
        cause = f"the file has a zero byte, so it is not {encoding} text: {_ADVICE}"
        raise InputError(cause, source.place(source.text.index("\0")))
    return source


def name_of(path: Path) -> str:
    return "<stdin>" if path == STANDARD_STREAM else str(path)


def read_bytes(path: Path) -> bytes:
    """The content of a file or of standard input, unpacked if it is gzipped."""
    place = Place(name_of(path))
    try:
        if path != STANDARD_STREAM and path.is_dir():
            raise InputError("this is a folder, not a file", place)
        if path == STANDARD_STREAM and sys.stdin is None:
            raise InputError("standard input is closed", place)
        data = sys.stdin.buffer.read() if path == STANDARD_STREAM else path.read_bytes()
        if path.suffix.lower() != ".gz" and not data.startswith(_GZIP_MARK):
            return data
        return _unpack(data, place)
    except FileNotFoundError:
        raise InputError("there is no such file", place) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"the file is not a whole gzip file ({error})", place) from None
    except OSError as error:
        raise InputError(f"the file cannot be read: {error.strerror}", place) from None


def _unpack(data: bytes, place: Place) -> bytes:
    """In pieces: one `read` would reserve memory for the whole limit."""
    unpacked = io.BytesIO()
    with gzip.open(io.BytesIO(data)) as file:
        while unpacked.write(file.read(_PIECE)):
            if unpacked.tell() > MAX_DECOMPRESSED_BYTES:
                limit = f"{MAX_DECOMPRESSED_BYTES // 2**20} MiB"
                raise LimitError(f"the file unpacks to more than {limit}; unpack it first", place)
    return unpacked.getvalue()


def normalise(text: str) -> str:
    """The one form in which all readers of lexicons deliver text."""
    text = _unix_lines(text.removeprefix("\ufeff"))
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


def _unix_lines(text: str) -> str:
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


def read_json(source: Source) -> Any:
    try:
        return json.loads(source.text)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", source.place(error.pos)) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is too deep or too large", Place(source.name)) from None


def read_toml(source: Source, what: str) -> dict[str, Any]:
    try:
        return tomllib.loads(source.text)
    except tomllib.TOMLDecodeError as error:
        cause, _, at = str(error).rpartition(" (at ")
        line, column = map(int, re.findall(r"\d+", at) or (len(source.line_starts), 1))
        place = source.place(source.line_starts[line - 1] + column - 1)
    except (ValueError, RecursionError):
        cause, place = "a number is too long or a value nests too deeply", source.place(0)
    raise InputError(f"{what} is not TOML: {cause}", place)


def toml_string(text: str) -> str:
    """A JSON string is one in TOML too, but for DEL."""
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")


def toml_key(text: str) -> str:
    return text if re.fullmatch(r"[A-Za-z0-9_-]+", text) else toml_string(text)


@contextmanager
def reporting_unreadable() -> Iterator[None]:
    """Even asking whether a file exists fails if its name is too long or its folder is locked."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {error.filename or 'the input'}: {error.strerror}") from None


def file_names(files: Files) -> list[FileName]:
    """One name or several, as a list."""
    names = list(files) if isinstance(files, Iterable) and not isinstance(files, str) else [files]
    for name in (name for name in names if not isinstance(name, str | PathLike)):
        raise UsageError(f"expected the name of a file, but got {type(name).__name__}")
    return names


@reporting_unreadable()
def as_paths(files: Files) -> list[Path]:
    """The names of inputs, which must exist."""
    paths = list(map(Path, file_names(files)))
    if not paths:
        raise UsageError("name at least one input")
    if paths.count(STANDARD_STREAM) > 1:
        raise UsageError("standard input (-) can be read only once")
    for path in paths:
        if path != STANDARD_STREAM and not path.exists():
            raise InputError(f"there is no file or folder {path}")
    return paths


def trim(cell: str) -> str:
    trimmed = cell.strip().strip(INVISIBLE).strip()
    # A lone quote makes a cell of the rest of its row. The line break is what gives that away.
    return cell if trimmed and "\n" in cell and cell[0] in ",;\t" else trimmed
