import errno
import hashlib
import json
import os
from itertools import count
from pathlib import Path

import pytest

from typeind.core import transaction
from typeind.core.checksums import CHECKSUM_FILE
from typeind.core.output import write_file, write_folder
from typeind.errors import OutputError

OLD = {"types.tdl": "old ä\n", "lexicon.tdl": "old\n"}
NEW = {"types.tdl": "new\n", "lexicon.tdl": "new\n", "lkb/script": "new\n"}
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs links, pipes or modes")


def write(folder, files, inputs=(), force=False, command="induce"):
    return write_folder(folder, files, command=command, inputs=inputs, force=force)


def visible(folder):
    return {path.as_posix() for path in snapshot(folder)} - {CHECKSUM_FILE}


def snapshot(folder):
    return {p.relative_to(folder): p.is_file() and p.read_bytes() for p in folder.rglob("*")}


def fail_at(monkeypatch, owner, name, call, error):
    original, calls = getattr(owner, name), count()

    def failing(*arguments):
        result = original(*arguments) if error is KeyboardInterrupt else None
        if next(calls) == call:
            raise error
        return result if error is KeyboardInterrupt else original(*arguments)

    monkeypatch.setattr(owner, name, failing)


def test_output_is_utf8_with_lf_and_the_same_every_time(tmp_path):
    write(tmp_path / "a" / "deep", OLD)
    write(tmp_path / "b", dict(reversed(OLD.items())))
    assert snapshot(tmp_path / "a" / "deep") == snapshot(tmp_path / "b")
    assert {path.name for path in snapshot(tmp_path / "b")} == {*OLD, CHECKSUM_FILE}
    assert (tmp_path / "b" / "types.tdl").read_bytes() == b"old \xc3\xa4\n"


def test_own_output_is_replaced_and_other_files_stay(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, OLD)
    write_file(tmp_path / "tree.png", b"\r\n1", inputs=(), force=False)
    write(tmp_path, NEW)
    write_file(tmp_path / "tree.png", b"\r\n2", inputs=(), force=True)
    assert {name: (tmp_path / name).read_text() for name in NEW} == NEW
    assert (tmp_path / "tree.png").read_bytes() == b"\r\n2"
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_identical_content_needs_no_record(tmp_path):
    write(tmp_path, OLD)
    before = snapshot(tmp_path)
    (tmp_path / CHECKSUM_FILE).unlink()
    write(tmp_path, OLD)
    assert snapshot(tmp_path) == before


@pytest.mark.parametrize(
    ("name", "content", "inputs", "cause"),
    [
        ("types.tdl", "mine", [], "edited since"),
        ("lkb/script", "mine", [], "did not write it"),
        ("other", "", ["lkb/../types.tdl"], "is an input"),
        ("other", "", ["."], "is an input"),
        (CHECKSUM_FILE, "<<<<<<<", [], "damaged"),
        (CHECKSUM_FILE, '{"version": 3, "files": []}', [], "later typeind"),
        (CHECKSUM_FILE, '{"version": 2, "files": [{"name": 1}]}', [], "damaged"),
    ],
)
def test_the_users_files_need_force(tmp_path, name, content, inputs, cause):
    write(tmp_path, OLD)
    (tmp_path / "lkb").mkdir()
    (tmp_path / name).write_text(content)
    inputs = [tmp_path / path for path in inputs]
    before = snapshot(tmp_path)
    with pytest.raises(OutputError, match=f"{cause}.*`force`"):
        write(tmp_path, NEW, inputs)
    assert snapshot(tmp_path) == before
    write(tmp_path, NEW, inputs, force=True)
    assert {name: (tmp_path / name).read_text() for name in NEW} == NEW


@pytest.mark.parametrize(("inputs", "force"), [([], False), (["notes"], True)])
def test_a_file_equal_to_the_output_stays_the_users(tmp_path, inputs, force):
    (tmp_path / "notes").write_text("same")
    write(tmp_path, OLD | {"notes": "same"}, [tmp_path / name for name in inputs], force)
    with pytest.raises(OutputError, match="did not write it"):
        write(tmp_path, {"notes": "other"})
    write(tmp_path, OLD)
    assert (tmp_path / "notes").read_text() == "same"


def test_an_input_that_was_replaced_stays_the_users(tmp_path):
    write(tmp_path, OLD)
    write(tmp_path, NEW, [tmp_path], force=True)
    with pytest.raises(OutputError, match="did not write it"):
        write(tmp_path, OLD)


def test_a_single_file_leaves_no_record_and_other_content_needs_force(tmp_path):
    path = tmp_path / "words.csv"
    for _ in range(2):
        write_file(path, "one", inputs=(), force=False)
    with pytest.raises(OutputError, match=r"other content.*`force`"):
        write_file(path, "two", inputs=(), force=False)
    assert snapshot(tmp_path) == {Path("words.csv"): b"one"}


def test_only_unedited_files_of_an_earlier_run_are_deleted(tmp_path):
    write(tmp_path, OLD | dict.fromkeys(["pet/stale.set", "edited", "read", "gone"], "old"))
    write(tmp_path, {"new-types.tdl": "old"}, command="induce_onto")
    (tmp_path / "gone").unlink()
    for name in ("edited", "mine"):
        (tmp_path / name).write_text("mine")
    (warning,) = write(tmp_path, OLD, [tmp_path / "read"], force=True)
    assert str(tmp_path / "edited") in str(warning)
    assert visible(tmp_path) == {*OLD, "edited", "read", "mine", "new-types.tdl"}


def test_another_commands_result_goes_whole_and_only_by_force(tmp_path):
    write(tmp_path, OLD | {"rules.tdl": "old"}, command="refactor")
    with pytest.raises(OutputError, match="'refactor' wrote this file"):
        write(tmp_path, NEW)
    write(tmp_path, NEW, force=True)
    assert visible(tmp_path) == {*NEW, "lkb"}


def write_as_first_release(folder, names):
    for name in names:
        (folder / name).write_text("old")
    checksums = dict.fromkeys(names, hashlib.sha256(b"old").hexdigest())
    (folder / CHECKSUM_FILE).write_text(json.dumps({"version": 1, "sha256": checksums}))


def test_a_folder_that_the_first_release_induced(tmp_path):
    write_as_first_release(tmp_path, [*OLD, "names.tsv", "signature", "new.tdl", "tree.svg"])
    assert write(tmp_path, OLD | {"names.tsv": ""}) == ()
    assert visible(tmp_path) == {*OLD, "names.tsv", "new.tdl", "tree.svg"}


def test_a_folder_that_the_first_release_refactored(tmp_path):
    write_as_first_release(tmp_path, [*OLD, "names.tsv", "refactor.patch", "new.tdl"])
    with pytest.raises(OutputError, match="'refactor' wrote"):
        write(tmp_path, OLD)
    (warning,) = write(tmp_path, OLD | {"names.tsv": "", "refactor.patch": ""}, command="refactor")
    assert "new.tdl" in str(warning)
    assert (tmp_path / "new.tdl").read_text() == "old"


@posix_only
def test_nothing_is_deleted_through_a_link(tmp_path):
    write(tmp_path / "out", NEW)
    (tmp_path / "out/lkb").rename(tmp_path / "moved")
    (tmp_path / "out/lkb").symlink_to(tmp_path / "moved")
    write(tmp_path / "out", OLD)
    assert visible(tmp_path / "moved") == {"script"}


def test_a_locked_folder_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    monkeypatch.setattr(transaction, "LOCK_WAIT", 0.05)
    with transaction.locked(tmp_path), pytest.raises(OutputError, match="keeps this folder locked"):
        write(tmp_path, OLD)
    assert not snapshot(tmp_path)


@pytest.mark.parametrize("earlier", [OLD, OLD | {"pet/stale.set": "old"}, {}])
@pytest.mark.parametrize("call", range(len(NEW) + 2))
@pytest.mark.parametrize(("owner", "name"), [(os, "fsync"), (Path, "replace")])
@pytest.mark.parametrize(
    ("error", "raised"),
    [(OSError(errno.ENOSPC, "disk full"), OutputError), (KeyboardInterrupt, KeyboardInterrupt)],
)
def test_a_failure_changes_nothing(
    tmp_path, monkeypatch, earlier, call, owner, name, error, raised
):
    if earlier:
        write(tmp_path / "out", earlier)
    before = snapshot(tmp_path)
    fail_at(monkeypatch, owner, name, call, error)
    with pytest.raises(raised):
        write(tmp_path / "out", NEW)
    assert snapshot(tmp_path) == before


def test_a_read_only_folder(tmp_path, monkeypatch):
    write(tmp_path, OLD)
    before = snapshot(tmp_path)

    def refuse(*arguments, **options):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(Path, "mkdir", refuse)
    with pytest.raises(OutputError, match="nothing was written: Permission denied"):
        write(tmp_path, NEW)
    assert snapshot(tmp_path) == before


def test_wrong_kinds_of_target(tmp_path):
    write(tmp_path, OLD)
    with pytest.raises(OutputError, match="a file, not a folder"):
        write(tmp_path / "types.tdl", NEW, force=True)
    with pytest.raises(OutputError, match="a folder, not a file"):
        write_file(tmp_path, "text", inputs=(), force=True)
    with pytest.raises(OutputError, match="cannot be the name"):
        write(tmp_path / "out", {"../types.tdl": ""}, force=True)


@posix_only
def test_links_pipes_and_modes(tmp_path):
    real, link, pipe = tmp_path / "real", tmp_path / "link", tmp_path / "pipe"
    real.touch()
    real.chmod(0o640)
    link.symlink_to(real)
    write_file(link, "new", inputs=(), force=False)
    assert (real.read_text(), real.stat().st_mode & 0o777) == ("new", 0o640)
    with pytest.raises(OutputError, match="is an input"):
        write_file(real, "newer", inputs=[link], force=False)
    with pytest.raises(OutputError, match="a link"):
        write(tmp_path, {"link": "newer"})
    os.mkfifo(pipe)
    with pytest.raises(OutputError, match="pipe"):
        write_file(pipe, "text", inputs=(), force=True)
