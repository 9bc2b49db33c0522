"""Writing results whole or not at all, and without harm to the user's own files.

A hidden file in each output folder holds the checksum of what typeind last wrote under each name.
A file that still matches it is typeind's to replace; any other is the user's.
"""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import stat
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from typeind.core.options import as_path
from typeind.core.text import FileName
from typeind.errors import OutputError, Place, Problem

CHECKSUM_FILE = ".typeind-checksums"
_VERSION = 1


def write_folder(
    folder: FileName, files: Mapping[str, str | bytes], *, inputs: Iterable[Path], force: bool
) -> None:
    """Write all of `files`, by their names relative to `folder`, or none of them."""
    encoded = {name: _encode(text) for name, text in files.items()}
    _write(as_path(folder), encoded, list(inputs), force)


def write_file(
    file: FileName, content: str | bytes, *, inputs: Iterable[Path], force: bool
) -> None:
    """Write one file whole or not at all. A symbolic link is followed."""
    path = as_path(file)
    if os.path.islink(path):  # noqa: PTH114 (Path.is_symlink can raise)
        path = Path(os.path.realpath(path))
    _write(path.parent, {path.name: _encode(content)}, list(inputs), force)


def _encode(content: str | bytes) -> bytes:
    return content.replace("\r\n", "\n").encode() if isinstance(content, str) else content


def _write(folder: Path, files: Mapping[str, bytes], inputs: list[Path], force: bool) -> None:
    try:
        _check_targets(folder, files)
        checksums = _read_checksums(folder / CHECKSUM_FILE, force)
        changed = {name: data for name, data in files.items() if not _holds(folder / name, data)}
        objections = [
            Problem(f"{objection}; give `force` to replace it", Place(str(folder / name)))
            for name in (() if force else changed)
            if (objection := _objection(folder / name, checksums.get(name), inputs))
        ]
        if objections:
            raise OutputError(objections)
        # An input does not become ours just because the output happens to equal it.
        ours = [name for name in files if name in changed or not _is_input(folder / name, inputs)]
        updated = checksums | {name: _checksum(files[name]) for name in ours}
        if updated != checksums:
            record = {"version": _VERSION, "sha256": dict(sorted(updated.items()))}
            changed[CHECKSUM_FILE] = _encode(json.dumps(record, indent=1) + "\n")
        if changed:
            _replace_all(folder, changed)
    except OSError as error:
        place = folder / next(iter(files)) if len(files) == 1 else folder
        cause = f"nothing was written: {error.strerror or error}"
        raise OutputError(cause, Place(str(place))) from None


def _check_targets(folder: Path, names: Iterable[str]) -> None:
    if folder.exists() and not folder.is_dir():
        raise OutputError("this is a file, not a folder", Place(str(folder)))
    for name in names:
        target = folder / name
        if target.exists() and not target.is_file():
            kind = "a folder" if target.is_dir() else "a device or pipe"
            raise OutputError(f"this is {kind}, not a file", Place(str(target)))
        if name == CHECKSUM_FILE or Path(name).anchor or ".." in Path(name).parts:
            raise OutputError(f"'{name}' cannot be the name of an output", Place(str(folder)))


def _read_checksums(path: Path, force: bool) -> dict[str, str]:
    try:
        record = json.loads(path.read_bytes())
    except FileNotFoundError:
        return {}
    except ValueError:
        record = None
    match record:
        case {"version": version, "sha256": dict(checksums)} if version == _VERSION:
            return checksums
    if force:
        return {}
    cause = "this list of checksums is damaged or from a later typeind; give `force` to replace it"
    raise OutputError(cause, Place(str(path)))


def _objection(target: Path, recorded: str | None, inputs: list[Path]) -> str | None:
    """Why `target` is not ours to replace."""
    if _is_input(target, inputs):
        return "this file is an input"
    if target.is_symlink():
        return "this is a link that typeind did not make"
    if not target.exists():
        return None
    if recorded is None:
        return "this file exists, and typeind did not write it"
    if recorded != _checksum(target.read_bytes()):
        return "this file has been edited since typeind wrote it"
    return None


def _is_input(target: Path, inputs: list[Path]) -> bool:
    """An input that is a folder stands for the files in it."""
    return target.exists() and any(
        path.samefile(target) or path.samefile(target.parent) for path in inputs if path.exists()
    )


def _holds(path: Path, data: bytes) -> bool:
    return path.exists() and path.stat().st_size == len(data) and path.read_bytes() == data


def _checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class _Replacement(NamedTuple):
    target: Path
    draft: Path
    backup: Path


def _replace_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put all of `files` in `folder`. After an error or an interrupt it is as it was before.

    All that needs disk space happens in a hidden folder first; what follows is only renaming.
    """
    # Not from tempfile: on Windows, files keep the private permissions of its folders.
    staging = folder / f".typeind-{os.urandom(6).hex()}"
    changes = [
        _Replacement(folder / name, staging / f"{number}.new", staging / f"{number}.old")
        for number, name in enumerate(files)
    ]
    needed = {parent for change in changes for parent in change.target.parents}
    new_folders = sorted(parent for parent in needed if not parent.exists())
    begun: list[_Replacement] = []
    try:
        for new_folder in (*new_folders, staging):
            new_folder.mkdir(exist_ok=True)
        for change, data in zip(changes, files.values(), strict=True):
            _prepare(change, data)
        for change in changes:
            begun.append(change)
            change.draft.replace(change.target)
    except BaseException:
        _undo(begun)
        _remove(staging)
        for new_folder in reversed(new_folders):
            with suppress(OSError):
                new_folder.rmdir()
        raise
    _remove(staging)


def _prepare(change: _Replacement, data: bytes) -> None:
    with change.draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if os.path.lexists(change.target):
        shutil.copy2(change.target, change.backup, follow_symlinks=False)
    if change.target.exists():
        shutil.copymode(change.target, change.draft)


def _undo(changes: list[_Replacement]) -> None:
    for target, draft, backup in reversed(changes):
        if draft.exists():
            continue
        try:
            if os.path.lexists(backup):
                backup.replace(target)
            else:
                target.unlink()
        except OSError as error:
            raise OutputError(
                f"the write failed and could not be undone ({error.strerror}); "
                f"the earlier files are kept in {backup.parent}",
                Place(str(target)),
            ) from None


def _remove(staging: Path) -> None:
    with suppress(OSError):
        for file in staging.iterdir():
            if not file.is_symlink():
                file.chmod(stat.S_IWRITE)  # Windows does not delete read-only files.
    shutil.rmtree(staging, ignore_errors=True)
