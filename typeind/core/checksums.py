"""The hidden list in an output folder: which command wrote which file, and with what content."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from typeind.errors import OutputError, Place

CHECKSUM_FILE = ".typeind-checksums"
_VERSION = 2

# Version 1 did not say which command wrote a file. The names that each one used then tell.
_INDUCED_IN_VERSION_1 = {
    *("types.tdl", "lexicon.tdl", "script", "globals.lsp", "grammar.tdl", "names.tsv"),
    *("signature", "signature.pl", "hierarchy.json", "hierarchy.graphml", "theory.dtr"),
}
_EXTENDED_IN_VERSION_1 = {"new-types.tdl", "new-lexicon.tdl", "mapping.toml"}


class WrittenFile(NamedTuple):
    """One content that typeind put under a name. A run that was killed leaves two for a name."""

    name: str
    sha256: str
    command: str
    source: str | None
    """Tells a command's results apart, if they must not replace each other. None if the list was
    too old to say, and then another command may have put the file beside those of `command`."""


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def is_output_name(name: str) -> bool:
    path = Path(name)
    return bool(path.parts) and name != CHECKSUM_FILE and not path.anchor and ".." not in path.parts


def write_checksums(files: set[WrittenFile]) -> bytes:
    rows = ",\n".join(sorted(f" {json.dumps(file._asdict())}" for file in files))
    return f'{{"version": {_VERSION}, "files": [\n{rows}\n]}}\n'.encode()


def read_checksums(folder: Path) -> set[WrittenFile]:
    path = folder / CHECKSUM_FILE
    try:
        return {
            file for file in _listed(json.loads(path.read_bytes())) if is_output_name(file.name)
        }
    except FileNotFoundError:
        return set()
    except (ValueError, TypeError):
        cause = "this list of checksums is damaged or from a later typeind"
        raise OutputError(f"{cause}; give `force` to replace it", Place(str(path))) from None


def _listed(record: object) -> Iterator[WrittenFile]:
    match record:
        case {"version": version, "files": list(files)} if version == _VERSION:
            yield from (WrittenFile(**file) for file in files)
        case {"version": 1, "sha256": dict(checksums)}:
            is_extension = "new-lexicon.tdl" in checksums or "mapping.toml" in checksums
            for name, sha256 in checksums.items():
                if is_extension and name in _EXTENDED_IN_VERSION_1:
                    yield WrittenFile(name, sha256, "induce_onto", None)
                elif "refactor.patch" in checksums:
                    yield WrittenFile(name, sha256, "refactor", None)
                elif "names.tsv" in checksums and name in _INDUCED_IN_VERSION_1:
                    yield WrittenFile(name, sha256, "induce", "")
        case _:
            raise ValueError(record)


def is_unedited(folder: Path, file: WrittenFile) -> bool:
    path = folder / file.name
    return path.is_file() and not path.is_symlink() and checksum(path.read_bytes()) == file.sha256


def unedited_outputs(folder: Path) -> dict[Path, str]:
    """The files that a command wrote into `folder` and nobody changed, each with the command."""
    with suppress(OSError, OutputError):
        listed = read_checksums(folder)
        return {folder / file.name: file.command for file in listed if is_unedited(folder, file)}
    return {}
