"""The command: its output, exit status and care for the user's files."""

import json
import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

from typeind.cli import typeind
from typeind.induction.inducer import METHODS


def run(*arguments):
    """An exception that the command lets through fails the test."""
    return CliRunner().invoke(typeind, list(map(str, arguments)), catch_exceptions=False)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_summary_has_an_outline_and_counts(samples, tmp_path):
    result = run("induce", samples / "six-words.csv", "-o", tmp_path)
    assert (result.exit_code, result.stderr) == (0, "")
    assert all(part in result.stdout for part in ("Lexical types", "Before", "After"))
    assert "Introduces" not in result.stdout


def test_warnings_stay_out_of_json(samples, tmp_path):
    result = run("induce", samples / "uther.avm", "-o", tmp_path, "--json")
    report = json.loads(result.stdout)
    assert (report["entries"], report["before"]["statements"]) == (4, 16)
    assert report["types"] == (tmp_path / "types.tdl").read_text().count(":=") + 1
    assert "--orth" in result.stderr


def test_count_prints_only_the_counts(samples):
    result = run("concepts", samples / "eight-nouns.csv", "--method", "aoc", "--count")
    assert json.loads(result.stdout) == {"concepts": 15, "edges": 21}


def test_concepts_are_listed(samples):
    assert "9 concepts, 11 edges" in run("concepts", samples / "abcde.cxt").stdout
    nodes = json.loads(run("concepts", samples / "abcde.cxt", "--json").stdout)["nodes"]
    assert (len(nodes), sum(len(node["parents"]) for node in nodes)) == (9, 11)


@pytest.mark.parametrize("method", METHODS)
def test_output_does_not_depend_on_the_hash_seed(samples, tmp_path, method):
    outputs = []
    for seed in "12":
        command = [sys.executable, "-m", "typeind", "induce", samples / "english.avm", "--json"]
        command += ["--method", method, "-o", tmp_path / seed]
        command += ["--min-entries", "5"] * method.startswith("inheritance")
        environment = os.environ | {"PYTHONHASHSEED": seed}
        process = subprocess.run(command, env=environment, capture_output=True, check=True)
        outputs.append((process.stdout, contents(tmp_path / seed)))
    assert outputs[0] == outputs[1]


@pytest.mark.parametrize(
    ("name", "text", "line", "cause"),
    [
        ("x.avm", "a := [ F x ].\nb := [ F x G ].", 2, "expected"),
        ("x.avm", "", 1, "no entries"),
        ("x.avm", "a := [ F x ].\nb := [ F x, F y ].", 2, "F is both"),
        ("x.avm", "\n\nb := [ F #1 & [ G #1 ] ].", 3, "cyclic"),
        ("x.avm", "a := [ F x ].\na := [ F y ].", 2, "duplicate id"),
        ("x.csv", "", 1, "empty"),
        ("x.csv", "word,f\na,x,y", 2, "longer than the header"),
        ("x.cxt", "B\n\n1\n1\n\na\nf\n?", 8, "only 'X' and '.'"),
    ],
)
@pytest.mark.parametrize("command", ["induce", "concepts"])
def test_bad_input_is_named_with_file_line_and_cause(tmp_path, command, name, text, line, cause):
    (tmp_path / name).write_text(text)
    output = ["-o", tmp_path / "out"] if command == "induce" else []
    result = run(command, tmp_path / name, *output)
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith(f"{tmp_path / name}:{line}") and cause in result.stderr
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("call", "status"),
    [
        ("induce missing.avm -o out", 1),
        ("induce x.avm", 2),
        ("induce -o out", 2),
        ("induce x.avm -o out --method best", 2),
        ("induce x.avm -o out --orth NOWHERE", 2),
        ("induce x.doc -o out", 2),
        ("concepts x.avm --method best", 2),
        ("deduce x.avm", 2),
    ],
)
def test_exit_status(tmp_path, monkeypatch, call, status):
    monkeypatch.chdir(tmp_path)
    for name in ("x.avm", "x.doc"):
        (tmp_path / name).write_text("a := [ F x ].")
    result = run(*call.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert result.stderr and not (tmp_path / "out").exists()


def test_only_force_replaces_an_edited_file(samples, tmp_path):
    assert run("induce", samples / "uther.avm", "-o", tmp_path).exit_code == 0
    assert run("induce", samples / "abcde.cxt", "-o", tmp_path).exit_code == 0
    (tmp_path / "types.tdl").write_text("; mine")
    before = contents(tmp_path)
    refused = run("induce", samples / "six-words.csv", "-o", tmp_path)
    assert refused.exit_code == 1 and "--force" in refused.stderr
    assert contents(tmp_path) == before
    assert run("induce", samples / "six-words.csv", "-o", tmp_path, "--force").exit_code == 0
    assert "SPR" in (tmp_path / "types.tdl").read_text()


def test_a_grammar_is_not_replaced_by_what_it_induces(samples, tmp_path):
    run("induce", samples / "six-words.csv", "-o", tmp_path, "--method", "lattice")
    before = contents(tmp_path)
    result = run("induce", tmp_path / "script", "-o", tmp_path)
    assert result.exit_code == 1 and "is an input" in result.stderr
    assert contents(tmp_path) == before


@pytest.mark.parametrize("command", ["induce", "concepts"])
def test_the_terminal_obeys_nothing_in_the_input(tmp_path, command):
    (tmp_path / "x.csv").write_text("word,f\n[/bold]\x1b[2J,x\n[red]b,x\nc,y\n")
    output = ["-o", tmp_path / "out"] if command == "induce" else []
    result = run(command, tmp_path / "x.csv", *output)
    assert "[red]b" in result.stdout and "\x1b" not in result.output
