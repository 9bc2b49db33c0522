"""Ctrl-C, a kill, a rival run, a full disk, a locked folder and a closed pipe, for real."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import typeind

resource = pytest.importorskip("resource")

ROOT = Path(__file__).parent.parent
NOUNS, WORDS = ROOT / "samples/eight-nouns.csv", ROOT / "samples/six-words.csv"
PRINTING = {
    "check": ["check", ROOT / "grammars/garden"],
    "concepts": ["concepts", NOUNS],
    "convert": ["convert", NOUNS, "-o", "-", "--to", "avm"],
}


def start(*words, **how):
    how = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, **how}
    return subprocess.Popen([sys.executable, "-m", "typeind", *words], text=True, **how)


def outcome(process):
    errors = process.communicate(timeout=120)[1]
    assert "Traceback" not in errors
    assert "Exception" not in errors
    return process.returncode, errors


def contents(folder):
    return {path.name: path.is_file() and path.read_bytes() for path in folder.iterdir()}


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no /dev/full")
@pytest.mark.parametrize("command", PRINTING)
def test_printing_to_a_full_disk(command):
    with Path("/dev/full").open("w") as full:
        status, errors = outcome(start(*PRINTING[command], stdout=full))
    assert (status, errors) == (1, "error: cannot print: No space left on device\n")


@pytest.mark.parametrize("command", PRINTING)
def test_a_closed_pipe(command):
    reading, writing = os.pipe()
    os.close(reading)
    process = start(*PRINTING[command], stdout=writing)
    os.close(writing)
    assert outcome(process) == (1, "")


def test_closed_streams():
    process = start("concepts", "-", "--from", "csv", preexec_fn=lambda: os.closerange(0, 2))
    assert outcome(process) == (1, "<stdin>: error: standard input is closed\n")


@pytest.mark.parametrize(("command", "name"), [("induce", ""), ("convert", "x.xlsx")])
def test_a_write_that_fails_leaves_the_earlier_output(tmp_path, command, name):
    def allow_tiny_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300, 300))

    getattr(typeind, command)(WORDS, tmp_path / name)
    before = contents(tmp_path)
    status, errors = outcome(
        start(command, NOUNS, "-o", tmp_path / name, "--force", preexec_fn=allow_tiny_files)
    )
    assert (status, contents(tmp_path)) == (1, before)
    assert "File too large" in errors


@pytest.mark.skipif(os.name != "posix" or os.geteuid() == 0, reason="root writes anywhere")
def test_a_read_only_folder(tmp_path):
    tmp_path.chmod(0o555)
    status, errors = outcome(start("induce", NOUNS, "-o", tmp_path))
    assert (status, contents(tmp_path)) == (1, {})
    assert "nothing was written" in errors


def test_ctrl_c_leaves_the_earlier_output(tmp_path):
    typeind.induce(WORDS, tmp_path / "out")
    before = contents(tmp_path / "out")
    os.mkfifo(pipe := tmp_path / "slow.avm")
    process = start(
        *("induce", pipe, "-o", tmp_path / "out"),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with pipe.open("w"):  # This returns when the command has begun to read.
        process.send_signal(signal.SIGINT)
    assert outcome(process) == (1, "\nAborted!\n")
    assert contents(tmp_path / "out") == before


KILLED_AT_A_RENAME = """
import itertools, os, pathlib, sys, typeind
rename, calls = pathlib.Path.replace, itertools.count()
pathlib.Path.replace = lambda *p: os._exit(9) if next(calls) == int(sys.argv[3]) else rename(*p)
typeind.induce(sys.argv[1], sys.argv[2])
"""


@pytest.mark.parametrize("renames", [0, 1, 2, 3])
def test_the_next_run_mends_what_a_kill_left(tmp_path, renames):
    typeind.induce(WORDS, tmp_path, export=["trale"])
    words = [sys.executable, "-c", KILLED_AT_A_RENAME, NOUNS, tmp_path, str(renames)]
    assert subprocess.run(words, check=False).returncode == 9
    result = typeind.induce(ROOT / "samples/uther.avm", tmp_path)
    names = {Path(name).parts[0] for name in result.files}
    assert contents(tmp_path).keys() == {*names, ".typeind-checksums"}
    assert not typeind.check(tmp_path).errors


RIVAL = """
import sys
from typeind.core import write_folder
for round in range(30):
    files = {sys.argv[2]: str(round), f"{sys.argv[2]}-{round}": ""}
    write_folder(sys.argv[1], files, command=sys.argv[2], inputs=(), force=False)
"""


def test_runs_into_one_folder_keep_each_others_records(tmp_path):
    rivals = [subprocess.Popen([sys.executable, "-c", RIVAL, tmp_path, name]) for name in "abc"]
    assert [rival.wait(timeout=120) for rival in rivals] == [0, 0, 0]
    assert contents(tmp_path).keys() == {
        "a",
        "b",
        "c",
        "a-29",
        "b-29",
        "c-29",
        ".typeind-checksums",
    }
