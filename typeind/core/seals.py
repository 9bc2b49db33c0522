"""A seal is a comment with the checksum of the rest of its file.

It shows that typeind wrote the file and that nobody has edited it, with no record kept elsewhere.
"""

from __future__ import annotations

import zlib

from typeind.core.checksums import checksum

_COMMENTS = {
    "svg": b"<!-- %s -->\n",
    "html": b"<!-- %s -->\n",
    "dot": b"// %s\n",
    "tex": b"%% %s\n",
    "pdf": b"%% %s\n",
    "tdl": b"; %s\n",
    "theory": b"; %s\n",
}
_ENDINGS = {"pdf": b"startxref", "png": b"\0\0\0\0IEND"}
"""What must stay last in a file, and so follows the seal."""


def sealed(data: bytes, format_: str) -> bytes:
    start = _seal_start(data, format_, 0)
    return data[:start] + _seal(data, format_) + data[start:]


def is_sealed(data: bytes, format_: str) -> bool:
    if format_ in _COMMENTS and format_ not in _ENDINGS:
        data = data.replace(b"\r\n", b"\n")  # As Git checks text out on Windows.
    size = len(_seal(b"", format_))
    start = _seal_start(data, format_, size)
    end = start + size
    return data[start:end] == _seal(data[:start] + data[end:], format_)


def _seal_start(data: bytes, format_: str, size: int) -> int:
    """`size` is that of the seal in `data`, or 0 if it has none yet."""
    if format_ == "tex":
        return 0  # With the comment that names the packages.
    found = data.rfind(_ENDINGS[format_]) if format_ in _ENDINGS else -1
    return max(0, (len(data) if found < 0 else found) - size)


def _seal(data: bytes, format_: str) -> bytes:
    text = f"typeind checksum {checksum(data)[:16]}".encode()
    if format_ != "png":
        return _COMMENTS[format_] % text
    body = b"Comment\0" + text
    return len(body).to_bytes(4) + b"tEXt" + body + zlib.crc32(b"tEXt" + body).to_bytes(4)
