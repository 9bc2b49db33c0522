"""Replacing several files as one step."""

from __future__ import annotations

import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from typeind.errors import OutputError, Place


class _Change(NamedTuple):
    target: Path
    draft: Path
    backup: Path


def replace_all(folder: Path, files: Mapping[str, bytes]) -> None:
    """Put all of `files` in `folder`. After an error or an interrupt it is as it was before.

    All that needs disk space happens in a hidden folder first; what follows is only renaming.
    """
    # Not from tempfile: on Windows, files keep the private permissions of its folders.
    staging = folder / f".typeind-{os.urandom(6).hex()}"
    changes = [
        _Change(folder / name, staging / f"{number}.new", staging / f"{number}.old")
        for number, name in enumerate(files)
    ]
    needed = {parent for change in changes for parent in change.target.parents}
    new_folders = sorted(parent for parent in needed if not parent.exists())
    begun: list[_Change] = []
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


def _prepare(change: _Change, data: bytes) -> None:
    with change.draft.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    if os.path.lexists(change.target):
        shutil.copy2(change.target, change.backup, follow_symlinks=False)
    if change.target.exists():
        shutil.copymode(change.target, change.draft)


def _undo(changes: list[_Change]) -> None:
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
