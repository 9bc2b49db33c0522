"""Changing several files of a folder together, one process at a time."""

from __future__ import annotations

import os
import shutil
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from typeind.errors import OutputError, Place

Step = tuple[str, bytes | None]
"""A file's name and its new content, or None to delete it."""

LOCK_WAIT = 60.0
"""In seconds. Chosen by judgement: writing the largest grammars takes a few."""

_STAGING_PREFIX, _STAGING_DIGITS = ".typeind-", 12


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Make `folder` if need be, and keep other runs out. The lock ends with the process."""
    with _folders_made([folder]), ExitStack() as stack:
        try:
            stack.callback(os.close, _wait_for_lock(folder))
            is_alone = True
        except OSError:
            is_alone = False  # Some network file systems have no locks.
        yield
        # What a killed run has left behind.
        for staging in folder.glob(_STAGING_PREFIX + "[0-9a-f]" * _STAGING_DIGITS):
            if is_alone and not staging.is_symlink():
                _remove(staging)


def _wait_for_lock(folder: Path) -> int:
    deadline = time.monotonic() + LOCK_WAIT
    while time.monotonic() < deadline:
        with suppress(BlockingIOError, FileExistsError):
            return _lock(folder)
        time.sleep(0.02)
    cause = "nothing was written: another program keeps this folder locked"
    raise OutputError(cause, Place(str(folder)))


def _lock(folder: Path) -> int:
    if sys.platform == "win32":
        return os.open(folder / ".typeind-lock", os.O_CREAT | os.O_EXCL | os.O_TEMPORARY)
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BaseException:
        os.close(descriptor)
        raise
    return descriptor


@contextmanager
def _folders_made(folders: Iterable[Path]) -> Iterator[None]:
    needed = {own for folder in folders for own in (folder, *folder.parents)}
    new = sorted(folder for folder in needed if not folder.exists())
    try:
        for folder in new:
            folder.mkdir(exist_ok=True)
        yield
    except BaseException:
        _remove_if_empty(new)
        raise


def _remove_if_empty(folders: Iterable[Path]) -> None:
    for folder in sorted(folders, reverse=True):
        with suppress(OSError):
            folder.rmdir()


class _Replacement(NamedTuple):
    target: Path
    data: bytes | None
    draft: Path
    backup: Path


def apply_steps(folder: Path, steps: Sequence[Step]) -> None:
    """Take the steps in their order. After an error or an interrupt, `folder` is as it was.

    All that needs disk space happens in a hidden folder first; what follows is only renaming.
    """
    if not steps:
        return
    # Not from tempfile: on Windows, files keep the private permissions of its folders.
    staging = folder / (_STAGING_PREFIX + os.urandom(_STAGING_DIGITS // 2).hex())
    changes = [
        _Replacement(folder / name, data, staging / f"{number}.new", staging / f"{number}.old")
        for number, (name, data) in enumerate(steps)
    ]
    begun: list[_Replacement] = []
    with _folders_made({staging, *(change.target.parent for change in changes)}):
        try:
            for change in changes:
                _prepare(change)
            for change in changes:
                begun.append(change)
                if change.data is None:
                    change.target.replace(change.backup)
                else:
                    change.draft.replace(change.target)
        except BaseException:
            _undo(begun)
            _remove(staging)
            raise
    _remove(staging)
    deleted = (Path(name) for name, data in steps if data is None)
    _remove_if_empty({folder / inner for path in deleted for inner in path.parents[:-1]})


def _prepare(change: _Replacement) -> None:
    if change.data is None:
        return
    with change.draft.open("wb") as file:
        file.write(change.data)
        file.flush()
        os.fsync(file.fileno())
    if os.path.lexists(change.target):
        shutil.copy2(change.target, change.backup, follow_symlinks=False)
    if change.target.exists():
        shutil.copymode(change.target, change.draft)


def _undo(changes: list[_Replacement]) -> None:
    for target, data, draft, backup in reversed(changes):
        if draft.exists():
            continue
        try:
            if os.path.lexists(backup):
                backup.replace(target)
            elif data is not None:
                target.unlink(missing_ok=True)
        except OSError as error:
            raise OutputError(
                f"the write failed and could not be undone ({error.strerror}); "
                f"the earlier files are kept in {backup.parent} until the next write",
                Place(str(target)),
            ) from None


def _remove(staging: Path) -> None:
    if sys.platform == "win32":  # It does not delete read-only files.
        with suppress(OSError):
            for file in staging.iterdir():
                if not file.is_symlink():
                    file.chmod(stat.S_IWRITE)
    shutil.rmtree(staging, ignore_errors=True)
