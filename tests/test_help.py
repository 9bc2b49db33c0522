"""Each help page has examples that run, and leads to every option."""

import re
import shlex
import shutil

import click
import pytest
from click.testing import CliRunner

from typeind.cli import help_page, options, typeind
from typeind.cli.terminal import COMMANDS, command_named


def printed(*words, command=typeind):
    result = CliRunner().invoke(command, words, input="quit\n", catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.mark.parametrize("name", ["", *COMMANDS])
def test_examples_run(name, samples, tmp_path, monkeypatch):
    for folder in ("samples", "grammars"):
        shutil.copytree(samples.parent / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    examples = re.findall(rf"^ +typeind ({name}.*)", printed(*name.split(), "--help"), re.M)
    assert examples
    for example in examples:
        assert printed(*shlex.split(example))


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_named_and_explained(name):
    full, brief = printed(name, "--help-all"), printed(name, "--help")
    for option in command_named(name).params:
        if isinstance(option, click.Option) and not option.hidden:
            assert option.opts[-1] in brief
            assert "".join(option.help.split()) in "".join(full.split())


def test_options_of_one_format_are_only_named():
    assert re.search(r"Corpora +--min-count, --verb\n", printed("rules", "--help"))
    assert "Corpora:\n  --min-count N " in printed("rules", "--help-all")


def test_an_option_falls_under_the_heading_above_it():
    @help_page.command("--plain 1")
    @click.option("--plain")
    @help_page.heading("Colours")
    @options.force
    @click.option("--red")
    def paint(**_):
        pass

    found = re.findall(r"^(?:\w+:$|  --\w+)", printed("--help", command=paint), re.M)
    assert " ".join(found).split()[1:] == (
        ["Options:", "--plain", "Output:", "--force", "Colours:", "--red"]
    )
