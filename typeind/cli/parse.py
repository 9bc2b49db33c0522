from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.errors import captioned, counted

_MOST_TREES = 3


@help_page.command(
    'grammars/garden "the rose blooms" "she watches"',
    "grammars/garden --file grammars/garden/sentences.txt",
)
@click.argument("grammar", type=click.Path())
@click.argument("sentences", metavar="[SENTENCE]...", nargs=-1)
@click.option(
    "--file",
    type=click.Path(allow_dash=True),
    metavar="FILE",
    help="Sentences, one on each line, or [incr tsdb()] items.",
)
@options.output_option(
    "--all", "show_all", is_flag=True, help="Show every tree and every reason, also for a file."
)
@click.option(
    "--max-edges", type=click.IntRange(1), metavar="N", help="Give a sentence up at this size."
)
@options.as_json
@options.grammar_options
def parse(
    grammar: str, sentences: tuple[str, ...], show_all: bool, as_json: bool, **choices: Any
) -> None:
    """Parse sentences, or say why they fail.

    Put each SENTENCE in quotes. A * before it marks it as ungrammatical.
    """
    if choices["max_edges"] is None:
        del choices["max_edges"]
    if not (sentences or show_all or as_json):
        choices |= {"explain_starred": False, "labels": False}  # They would not be shown.
    with terminal.progress() as step:
        result = typeind.parse(
            grammar, sentences, progress=step, on_errors=terminal.keep_going, **choices
        )
    terminal.show_problems(result.warnings)
    if as_json:
        terminal.show_json(list(map(_data, result)))
        return
    for position, own in enumerate(result):
        is_brief = position >= len(sentences) and not show_all
        _show(own, trees=0 if is_brief else own.parses if show_all else _MOST_TREES)
        if own.failure and not (is_brief and own.is_as_expected):
            click.echo(f"  {terminal.printable(terminal.with_flags(own.failure))}")
    if choices["file"]:
        click.echo(f"\n{_summary(result)}")


def _show(sentence: typeind.ParsedSentence, trees: int) -> None:
    count = counted(sentence.parses, "parses") if sentence.parses else "no parse"
    is_wrong = sentence.is_starred and sentence.parses
    text = "*" * sentence.is_starred + terminal.printable(sentence.sentence)
    click.echo(captioned(text, count) + ", though it is starred" * bool(is_wrong))
    for tree in sentence.trees[:trees]:
        depths, labels = zip(*_rows(tree, 0), strict=True)
        for branch, label in zip(terminal.branches(depths, 2), labels, strict=True):
            terminal.echo(click.style(branch, dim=True) + label)
    if 0 < trees < sentence.parses:
        click.echo(f"--all shows the other {sentence.parses - trees:,}")


def _rows(tree: typeind.ParseTree, depth: int) -> Iterator[tuple[int, str]]:
    """Each node's depth and label, from the top down."""
    label = terminal.printable(tree.name)
    if tree.label:
        label = f"{click.style(terminal.printable(tree.label), 'cyan')}  {label}"
    if not tree.daughters or tree.words != sum((own.words for own in tree.daughters), ()):
        label += click.style(f'  "{terminal.printable(" ".join(tree.words))}"', bold=True)
    yield depth, label
    for daughter in tree.daughters:
        yield from _rows(daughter, depth + 1)


def _summary(result: typeind.Parsing) -> str:
    parts = []
    for is_starred, name in ((False, "grammatical"), (True, "starred")):
        if own := [sentence for sentence in result if sentence.is_starred == is_starred]:
            parsed = sum(bool(sentence.parses) for sentence in own)
            parts.append(f"{parsed:,} of {len(own):,} {name} sentences parse")
    return "; ".join(parts) + "."


def _data(sentence: typeind.ParsedSentence) -> dict[str, object]:
    return {
        "sentence": sentence.sentence,
        "parses": sentence.parses,
        "is_starred": sentence.is_starred,
        "trees": list(map(str, sentence.trees)),
        "labels": [tree.label for tree in sentence.trees],
        "failure": terminal.with_flags(sentence.failure),
        "unknown_words": sentence.unknown_words,
        "miss": sentence.miss and asdict(sentence.miss),
        "is_given_up": sentence.is_given_up,
    }
