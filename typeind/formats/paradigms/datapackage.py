"""Finding the tables of a Paralex lexicon, by its Frictionless descriptor or by their names."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from typeind.core import read_source
from typeind.errors import InputError, Place

_FORMS, _LEXEMES = ("forms", "paradigms"), ("lexemes",)


class Resource(NamedTuple):
    path: Path
    encoding: str | None = None


class Package(NamedTuple):
    """Each table may come in several parts."""

    forms: list[Resource]
    lexemes: list[Resource]


def is_descriptor(path: Path) -> bool:
    return path.name.lower().endswith((".package.json", "datapackage.json"))


def descriptors_in(folder: Path) -> list[Path]:
    return list(filter(is_descriptor, _files_in(folder)))


def tables_in(folder: Path) -> Package:
    """The tables of a folder that has no descriptor."""

    def named(names: tuple[str, ...]) -> list[Resource]:
        endings = tuple(f"{name}.{kind}" for name in names for kind in ("csv", "tsv", "csv.gz"))
        return [Resource(p) for p in _files_in(folder) if p.name.lower().endswith(endings)]

    return Package(named(_FORMS), named(_LEXEMES))


def open_package(path: Path) -> Package:
    """The tables of a folder or a descriptor; any other file is itself the table of forms."""
    if path.is_dir():
        found = descriptors_in(path)
        if len(found) > 1:
            names = ", ".join(file.name for file in found)
            raise InputError(f"there are several packages; name one of {names}", Place(str(path)))
        package = _described(found[0]) if found else tables_in(path)
    else:
        package = _described(path) if is_descriptor(path) else Package([Resource(path)], [])
    if not package.forms:
        raise InputError("there is no table called 'forms' in this package", Place(str(path)))
    return package


def _files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.iterdir())
    return []


def _described(descriptor: Path) -> Package:
    source = read_source(descriptor)
    try:
        content = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise InputError(f"this is not JSON: {error.msg}", source.place(error.pos)) from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is too deep or too large", Place(source.name)) from None
    resources = content.get("resources") if isinstance(content, dict) else None
    if not isinstance(resources, list) or not all(isinstance(r, dict) for r in resources):
        raise InputError("expected an object with a list of 'resources'", Place(source.name))

    def named(names: tuple[str, ...]) -> list[Resource]:
        return [part for r in resources if r.get("name") in names for part in _parts(descriptor, r)]

    return Package(named(_FORMS), named(_LEXEMES))


def _parts(descriptor: Path, resource: dict[str, Any]) -> Iterator[Resource]:
    paths, encoding = resource.get("path"), resource.get("encoding")
    for path in paths if isinstance(paths, list) else [paths]:
        if not (isinstance(path, str) and _stays_inside(path)):
            cause = f"the path of '{resource['name']}' must name a file in the package's folder"
            raise InputError(cause, Place(str(descriptor)))
        yield Resource(descriptor.parent / path, encoding if isinstance(encoding, str) else None)


def _stays_inside(path: str) -> bool:
    """A package from elsewhere must not make its reader open other files."""
    is_name = path.isprintable() and "://" not in path
    return is_name and not Path(path).anchor and ".." not in Path(path).parts
