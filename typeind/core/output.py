"""Writing results whole or not at all, and without harm to the user's own files.

Without `force`, a file is replaced only if nothing can be lost by that:

- A single file must be empty, or have a seal that shows that nobody has edited it.
- In a folder of results, a hidden list must show that the same command wrote the file as it is.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from typeind.core.checksums import (
    CHECKSUM_FILE,
    WrittenFile,
    checksum,
    is_output_name,
    is_unedited,
    read_checksums,
    write_checksums,
)
from typeind.core.files import FileName
from typeind.core.options import as_path
from typeind.core.seals import is_sealed, sealed
from typeind.core.transaction import Step, apply_steps, locked
from typeind.errors import OutputError, Place, Problem

_Objection = Callable[[str], str | None]
"""Why the existing file of this name may not be replaced."""


def write_file(
    file: FileName,
    content: str | bytes,
    *,
    inputs: Iterable[Path],
    force: bool,
    seal: str | None = None,
) -> None:
    """Write one file. A symbolic link is followed.

    With `seal`, the name of its format, the file is sealed, and may replace another sealed one.
    """
    path = as_path(file)
    if os.path.islink(path):  # noqa: PTH114 (Path.is_symlink can raise)
        path = Path(os.path.realpath(path))

    def objection(_: str) -> str | None:
        if not path.stat().st_size or (seal and is_sealed(path.read_bytes(), seal)):
            return None
        return "this file is not as typeind wrote it" if seal else "this file has other content"

    data = sealed(_encode(content), seal) if seal else _encode(content)
    with _opened(path.parent, {path.name: data}, inputs) as target:
        apply_steps(path.parent, target.steps(objection, force))


def write_together(
    folder: Path,
    files: Mapping[str, bytes],
    *,
    inputs: Iterable[Path],
    force: bool,
    objection: str,
    obsolete: Collection[str] = (),
) -> None:
    """Write single files, all or none, and delete the `obsolete` ones that are not inputs."""
    with _opened(folder, files, inputs) as target:
        steps = target.steps(
            lambda name: objection if (folder / name).stat().st_size else None, force
        )
        apply_steps(folder, [*steps, *((name, None) for name in target.leftovers(obsolete))])


def write_folder(
    folder: FileName,
    files: Mapping[str, str | bytes],
    *,
    command: str,
    inputs: Iterable[Path],
    force: bool,
    source: str = "",
    keep: Collection[str] = (),
) -> tuple[Problem, ...]:
    """Write all of `files`, by their names relative to `folder`, or none of them.

    They take the place of an earlier result of the same `command` and `source`. Its other files
    are deleted, but for inputs, those to `keep`, and edited ones, for which warnings are returned.
    """
    root = as_path(folder)
    encoded = {name: _encode(text) for name, text in files.items()}
    with _opened(root, encoded, inputs) as target:
        listed = _listed(root, force)
        intact = {file.name: file for file in listed if is_unedited(root, file)}
        own = {(command, source), (command, None)}
        names = {file.name for file in listed}

        def objection(name: str) -> str | None:
            if name not in names:
                return "this file exists, and typeind did not write it"
            if not (file := intact.get(name)):
                return "this file has been edited since typeind wrote it"
            origin = f" from {file.source}" if file.source else ""
            return None if _run(file) in own else f"'{file.command}' wrote this file{origin}"

        steps = target.steps(objection, force)
        taken = encoded if force else target.changed
        replaced = own | {_run(file) for file in listed if file.name in taken}
        earlier = {file.name for file in listed if _run(file) in replaced}
        leftovers = target.leftovers(earlier.difference(keep))
        deletable = {run for run in (replaced if force else own) if run[1] is not None}
        stale = {name for name in leftovers if name in intact and _run(intact[name]) in deletable}
        # A file that merely equals the output is the user's, and so is an input, even if replaced.
        takes_all = force or not steps
        written = {
            WrittenFile(name, checksum(data), command, source)
            for name, data in encoded.items()
            if (takes_all or name in target.changed or name in earlier)
            and not target.is_input(name)
        }
        gone = {*target.changed, *leftovers, *(file.name for file in written)}
        after = written | {f for f in listed if f.name not in gone and (root / f.name).exists()}
        steps += [(name, None) for name in sorted(stale)]
        if steps:
            # Both contents are listed first, so that after a kill no file looks edited.
            steps.insert(0, (CHECKSUM_FILE, write_checksums(listed | written)))
        if steps or after != listed:
            steps.append((CHECKSUM_FILE, write_checksums(after)))
        apply_steps(root, steps)
    cause = "this file is left from an earlier run, and is kept because it may hold your work"
    return tuple(
        Problem(cause, Place(str(root / n)), "warning") for n in leftovers if n not in stale
    )


def _run(file: WrittenFile) -> tuple[str, str | None]:
    return file.command, file.source


def _listed(folder: Path, force: bool) -> set[WrittenFile]:
    try:
        return read_checksums(folder)
    except OutputError:
        if force:
            return set()
        raise


def _encode(content: str | bytes) -> bytes:
    return content.replace("\r\n", "\n").encode() if isinstance(content, str) else content


class _Destination:
    """A folder as it is, and the files that are to go there."""

    def __init__(self, folder: Path, files: Mapping[str, bytes], inputs: Iterable[Path]) -> None:
        self._folder, self._files = folder, files
        self._inputs = _identities(inputs)
        self.changed = {n: data for n, data in files.items() if not _holds(folder / n, data)}

    def is_input(self, name: str) -> bool:
        """An input that is a folder stands for the files in it."""
        path = self._folder / name
        return path.exists() and not self._inputs.isdisjoint(_identities([path, path.parent]))

    def steps(self, objection: _Objection, force: bool) -> list[Step]:
        problems = [
            Problem(f"{cause}; give `force` to replace it", Place(str(self._folder / name)))
            for name in (() if force else self.changed)
            if (cause := self._objection(name, objection))
        ]
        if problems:
            raise OutputError(problems)
        return list(self.changed.items())

    def _objection(self, name: str, otherwise: _Objection) -> str | None:
        path = self._folder / name
        if self.is_input(name):
            return "this file is an input"
        if path.is_symlink():
            return "this is a link that typeind did not make"
        return otherwise(name) if path.exists() else None

    def leftovers(self, names: Collection[str]) -> list[str]:
        """Those that are files inside the folder, and neither inputs nor among the new files."""
        # By identity, since some file systems do not tell `Rules.tdl` from `rules.tdl`.
        new = _identities(self._folder / name for name in self._files)
        inside = self._folder.resolve()
        return [
            name
            for name in sorted(names)
            if (path := self._folder / name).is_file()
            and path.resolve().is_relative_to(inside)
            and new.isdisjoint(_identities([path]))
            and not self.is_input(name)
        ]


@contextmanager
def _opened(
    folder: Path, files: Mapping[str, bytes], inputs: Iterable[Path]
) -> Iterator[_Destination]:
    try:
        _check_targets(folder, files)
        with locked(folder):
            yield _Destination(folder, files, inputs)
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
        if not is_output_name(name):
            raise OutputError(f"'{name}' cannot be the name of an output", Place(str(folder)))


def _identities(paths: Iterable[Path]) -> set[tuple[int, int]]:
    return {(info.st_dev, info.st_ino) for info in (p.stat() for p in paths if p.exists())}


def _holds(path: Path, data: bytes) -> bool:
    return path.exists() and path.stat().st_size == len(data) and path.read_bytes() == data
