"""The files that a user names, and their bytes."""

from __future__ import annotations

import gzip
import io
import sys
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from os import PathLike
from pathlib import Path

from typeind.errors import InputError, LimitError, Place, UsageError

MAX_DECOMPRESSED_BYTES = 2**29
"""Keeps a small gzip file from filling the memory. Chosen by judgement."""
FileName = str | PathLike[str]
Files = FileName | Sequence[FileName]

STANDARD_STREAM = Path("-")
_GZIP_MARK = b"\x1f\x8b"
_PIECE = 2**14
_streams: ContextVar[dict[Path, bytes]] = ContextVar("streams")


@contextmanager
def reporting_unreadable() -> Iterator[None]:
    """Even asking whether a file exists fails if its name is too long or its folder is locked."""
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot read {error.filename or 'the input'}: {error.strerror}") from None


@contextmanager
def rereading_streams() -> Iterator[None]:
    """Meanwhile, standard input and pipes give the same bytes each time that they are read."""
    token = _streams.set({})
    try:
        yield
    finally:
        _streams.reset(token)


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
        streams = _streams.get({})
        if (data := streams.get(path)) is None:
            data = sys.stdin.buffer.read() if path == STANDARD_STREAM else path.read_bytes()
            if not path.is_file():
                streams[path] = data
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
