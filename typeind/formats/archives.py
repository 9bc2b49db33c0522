"""Zip files, in which workbooks and the exports of FLEx come."""

from __future__ import annotations

import zipfile
import zlib

ZIP_MARKS = (b"PK\x03\x04", b"PK\x05\x06")
OLD_WORKBOOK_MARK = b"\xd0\xcf\x11\xe0"
"""An .xls file begins so, and so does a workbook with a password. Neither is a zip file."""
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
"""What `zipfile` raises for a damaged or encrypted file."""


def unzipped(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the member's stated size, so that a caller can check that against a limit."""
    # With the other methods, `zipfile` unpacks each piece whole, however large it grows.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("it is packed in an unusual way")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)
