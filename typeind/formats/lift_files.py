"""Finding and parsing the XML of a LIFT export: a file, or the folder or zip that FLEx writes."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, fromstring

from typeind.core import MAX_DECOMPRESSED_BYTES, STANDARD_STREAM, decode, name_of, read_bytes
from typeind.errors import InputError, LimitError, Place, Source, UsageError
from typeind.formats.archives import ZIP_ERRORS, ZIP_MARKS, unzipped

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_RANGES = "-ranges"


class LiftFile(NamedTuple):
    name: str
    read: Callable[[], bytes]

    def parse(self, root_tag: str, encoding: str | None) -> tuple[Source, Element]:
        source = _decoded(self.name, self.read(), encoding)
        return source, _parsed(source, root_tag)


class LiftExport(NamedTuple):
    entries: LiftFile
    ranges: Mapping[str, LiftFile]
    """The range files beside the entries, by their names in lower case."""

    def ranges_at(self, href: str) -> LiftFile | None:
        """FLEx names a place on the machine that it ran on, so only the file's name counts."""
        own = self.entries.name.lower().removesuffix(".gz") + _RANGES
        names = (re.split(r"[/\\]", name)[-1] for name in (own, href.lower()))
        return next((self.ranges[name] for name in names if name in self.ranges), None)


def open_export(path: Path) -> LiftExport:
    if path != STANDARD_STREAM and path.is_dir():
        path /= _only_lift([own.name for own in path.iterdir()], name_of(path))
    data = read_bytes(path)
    if data.startswith(ZIP_MARKS):
        return _open_zip(name_of(path), data)
    beside = () if path == STANDARD_STREAM else path.parent.glob(f"*{_RANGES}")
    ranges = {own.name.lower(): LiftFile(str(own), partial(read_bytes, own)) for own in beside}
    return LiftExport(LiftFile(name_of(path), lambda: data), ranges)


def _only_lift(names: list[str], container: str) -> str:
    # macOS puts a hidden `._x.lift` beside each file.
    visible = (name for name in names if not PurePosixPath(name).name.startswith("."))
    found = sorted(name for name in visible if name.lower().endswith(".lift"))
    if not found:
        cause = "there is no .lift file in it; in FLEx, export the full lexicon as LIFT"
        raise InputError(cause, Place(container))
    if len(found) > 1:
        cause = f"it has both {found[0]} and {found[1]}; give one .lift file as the input"
        raise InputError(cause, Place(container))
    return found[0]


def _open_zip(file: str, data: bytes) -> LiftExport:
    """Only the entries and the ranges are unpacked, since recordings may be large."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = _only_lift(archive.namelist(), file)
            folder = PurePosixPath(entries).parent
            ranges = [
                name
                for name in archive.namelist()
                if name.endswith(_RANGES) and PurePosixPath(name).parent == folder
            ]
            members = [archive.getinfo(name) for name in (entries, *ranges)]
            if sum(member.file_size for member in members) > MAX_DECOMPRESSED_BYTES:
                limit = f"{MAX_DECOMPRESSED_BYTES // 2**20} MiB"
                raise LimitError(f"it unpacks to more than {limit}; unpack it first", Place(file))
            parts = {member.filename: unzipped(archive, member) for member in members}
    except ZIP_ERRORS as error:
        raise InputError(f"the zip file cannot be unpacked ({error})", Place(file)) from None
    files = {name: LiftFile(f"{file}/{name}", partial(parts.__getitem__, name)) for name in parts}
    return LiftExport(files[entries], {PurePosixPath(n).name.lower(): files[n] for n in ranges})


def _decoded(file: str, data: bytes, encoding: str | None) -> Source:
    if encoding is not None or not (declared := _DECLARED_ENCODING.match(data)):
        return decode(file, data, encoding)
    try:
        return decode(file, data, declared[1].decode())
    except UsageError:
        cause = f"the encoding '{declared[1].decode()}' is not known; name another with `encoding`"
        raise InputError(cause, Place(file, 1)) from None


def _parsed(source: Source, root_tag: str) -> Element:
    # XML allows nothing before its declaration, but an editor may leave a blank line there.
    blank = len(source.text) - len(source.text.lstrip())
    skipped = source.text.count("\n", 0, blank)
    try:
        # Composition makes one character of '>' and a combining solidus.
        root = fromstring(source.text[blank:].replace("\u226f", ">\u0338"))
    except ParseError as error:
        line, column = error.position
        offset = source.line_starts[min(line + skipped, len(source.line_starts)) - 1] + column
        cause = f"this is not well-formed XML: {ErrorString(error.code)}"
        raise InputError(cause, source.place(offset)) from None
    except DefusedXmlException:
        raise InputError("LIFT does not define entities", source.place(0)) from None
    if root.tag != root_tag:
        raise InputError(f"expected <{root_tag}>, not <{root.tag}>", source.place(0))
    return root
