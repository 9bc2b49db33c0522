"""The JSON files that say where the tables of a data set are."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path
from typing import Any

from typeind.core import read_json, read_unicode
from typeind.errors import InputError, Place


def files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def read_descriptor(descriptor: Path, key: str) -> list[dict[str, Any]]:
    """The descriptions of the tables, which are listed under `key`."""
    source = read_unicode(descriptor)
    content = read_json(source)
    tables = content.get(key) if isinstance(content, dict) else None
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"expected an object with a list of '{key}'", Place(source.name))
    return tables


def table_file(descriptor: Path, name: str, path: object) -> Path:
    """A data set from elsewhere must not make its reader open files outside its folder."""
    is_name = isinstance(path, str) and path.isprintable() and "://" not in path
    if not is_name or (own := Path(str(path))).anchor or ".." in own.parts:
        cause = f"the path of '{name}' must name a file in the package's folder"
        raise InputError(cause, Place(str(descriptor)))
    return descriptor.parent / own
