"""What a slow command shows on a standard error that is no terminal."""

import os
import re
import subprocess
import sys
import time

import pytest

import typeind
from typeind.cli import terminal
from typeind.core import tracked, watching_loops


@pytest.fixture(autouse=True)
def shown(monkeypatch):
    monkeypatch.delenv("TYPEIND_PROGRESS")


def test_a_slow_step_prints_its_count(monkeypatch, capsys):
    monkeypatch.setattr("typeind.cli.ticker._FIRST_SECONDS", 0.01)
    printed, deadline = "", time.monotonic() + 30
    with terminal.progress() as step:
        step("Reading")
        for _ in tracked(["row"], "rows read"):
            while "rows" not in printed and time.monotonic() < deadline:
                time.sleep(0.01)
                out, printed = capsys.readouterr()
                assert not out
    assert re.search(r"^\[\d+ s\] Reading: 0 of 1 rows read$", printed, re.M)


@pytest.mark.parametrize(("seconds", "setting"), [(60, ""), (0.001, "0")], ids=["quick", "off"])
def test_nothing_is_printed(seconds, setting, monkeypatch, capsys):
    monkeypatch.setattr("typeind.cli.ticker._FIRST_SECONDS", seconds)
    monkeypatch.setenv("TYPEIND_PROGRESS", setting)
    with terminal.progress() as step:
        step("Reading")
        time.sleep(0.05)
    assert capsys.readouterr() == ("", "")


def test_a_large_lattice_counts_its_concepts(monkeypatch):
    monkeypatch.setattr("typeind.fca.compiled._PAUSE_SECONDS", 0.001)
    names = list(map(str, range(18)))
    power_set = typeind.Context.from_names({name: {*names} - {name} for name in names})
    seen = []
    with watching_loops(seen.append):
        typeind.concepts(power_set)
    counts = [int(line.removesuffix(" found").replace(",", "")) for line in seen[:-1]]
    assert counts == sorted(counts) and 0 < counts[-1] <= 2**18
    assert seen[-1] == ""


def test_loading_a_grammar_counts_its_types_and_entries(samples):
    seen = []
    with watching_loops(seen.append):
        result = typeind.check(samples.parent / "grammars/garden/script")
    assert f"0 of {result.types} types expanded" in seen
    assert f"0 of {result.entries} entries expanded" in seen
    assert seen[-1] == ""


@pytest.mark.parametrize(
    "name", ["eight-nouns.csv", "eight-nouns.xlsx", "pronouns.json", "english-verbs.unimorph.tsv"]
)
def test_reading_a_lexicon_counts_its_entries(samples, name):
    seen = []
    with watching_loops(seen.append):
        lexicon = typeind.read_lexicon(samples / name)
    assert f"0 of {len(lexicon)} entries built" in seen
    assert seen[-1] == ""


def test_comparing_and_writing_count(samples):
    seen = []
    with watching_loops(seen.append):
        result = typeind.diff(samples.parent / "grammars/garden", method="aoc")
    assert f"0 of {result.classes.a} classes scored" in seen
    counted = {text.split(" ", 3)[-1] for text in seen}
    assert {"shapes written", "types named", "types compared", "new types weighed"} <= counted


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_one_line_that_is_wiped(monkeypatch):
    screen, device = os.openpty()
    monkeypatch.setenv("TERM", "xterm")
    with os.fdopen(device, "w", encoding="utf-8") as stream, os.fdopen(screen, "rb", 0) as shown:
        monkeypatch.setattr(sys, "stderr", stream)
        with terminal.progress() as step:
            step("Reading " + "x" * 200)
            printed = shown.read(1000)
        while not printed.endswith(b" \r"):
            printed += shown.read(1000)
    *lines, last, after = printed.decode().split("\r")
    assert re.fullmatch(r". \[\d+ s\] Reading x+", lines[-1])
    assert (len(lines[-1]), last, after) == (79, " " * 79, "")


def test_a_quick_command_does_not_import_rich(samples):
    line = ["-X", "importtime", "-m", "typeind", "parse", "grammars/garden", "the rose blooms"]
    done = subprocess.run([sys.executable, *line], cwd=samples.parent, capture_output=True)
    assert b"1 parse" in done.stdout
    assert b" rich" not in done.stderr
