"""Every example in the manual runs, in a copy of the samples.

In a `console` block, a `$ typeind` line must succeed unless the lines below it show an error, and
must print those lines; `...` stands for any text. `$ cat FILE` shows a file that is there, and
otherwise makes it.
"""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from typeind.cli import typeind

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def commands(text):
    for block in re.findall(r"^```console\n(.*?)^```", text, re.M | re.S):
        for example in re.split(r"^\$ ", block, flags=re.M)[1:]:
            line, _, shown = example.replace("\\\n", "").partition("\n")
            yield shlex.split(line, comments=True), shown


def shows(shown, printed):
    pieces = (re.escape(" ".join(piece.split())) for piece in shown.split("..."))
    return re.search(".*?".join(pieces), " ".join(printed.split()))


def run(words, shown):
    if words[0] == "cat":
        file = Path(words[1])
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(shown, encoding="utf-8")
        return file.read_text(encoding="utf-8")
    assert words[0] == "typeind", words
    result = CliRunner().invoke(typeind, words[1:], catch_exceptions=False)
    assert (result.exit_code != 0) == ("error:" in shown), result.output
    return result.output


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples(page, tmp_path, monkeypatch):
    for folder in ("samples", "grammars"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    text = page.read_text(encoding="utf-8")
    for words, shown in commands(text):
        printed = run(words, shown)
        assert shows(shown, printed), f"{shlex.join(words)} printed:\n{printed}"
    examples = doctest.DocTestParser().get_doctest(text, {}, page.name, str(page), 0)
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert not doctest.DocTestRunner(optionflags=flags).run(examples).failed


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)[^)]*\)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
