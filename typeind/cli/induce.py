"""`induce`, and `induce --onto`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import click

import typeind
from typeind.cli import help_page, options, paradigms, terminal, wordnets
from typeind.cli.onto import run_onto
from typeind.cli.sentences import sentences_option

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text


_MOST_WORDS = 3
_MOST_CHANGES = 6


@help_page.command(
    "samples/eight-nouns.csv -o out/nouns",
    "samples/english.avm --explain acc-pronoun-lex",
    "grammars/garden --keep-rules -o out/garden",
)
@options.files("inputs", "INPUT...")
@options.output("DIR", "The folder for the grammar.", required=False)
@help_page.heading("Choosing and naming classes")
@click.option("--method", metavar="NAME", help=f"maxent (the default), compact, {options.METHODS}.")
@click.option("--detail", default=0, metavar="N", help="From -5, few classes, to 5, many.")
@click.option("--names", type=click.Path(), metavar="FILE", help="Classes to name, keep or forbid.")
@click.option(
    "--terms", type=click.Path(), metavar="FILE", help="More terms to classify and name by."
)
@click.option("--model", type=click.Path(), metavar="FILE", help="A model from 'typeind train'.")
@options.output_option(
    "--explain", metavar="TYPE", help="Say why this type exists; -o is then optional."
)
@options.order
@options.max_types
@options.min_entries
@help_page.heading("What the grammar holds")
@click.option("--keep-rules", is_flag=True, help="Of a grammar, write a copy that still parses.")
@click.option(
    "--word-order", metavar="ORDER", help="For starter rules, such as SOV or VSO,NA,ND; or none."
)
@click.option("--defaults", is_flag=True, help="Let subtypes and entries override values.")
@click.option("--docstrings", is_flag=True, help="Document types in TDL; only LKB-FOS reads that.")
@options.output_option(
    "--export", multiple=True, metavar="NAME", help="Also sheet, trale, ale, json, graphml or datr."
)
@help_page.heading("Wordnets", is_format=True)
@options.below
@click.option("--depth", type=click.IntRange(0), metavar="N", help="Of a wordnet, so many levels.")
@help_page.heading("Extending a grammar")
@click.option("--onto", type=click.Path(), metavar="GRAMMAR", help="Extend this grammar instead.")
@click.option(
    "--mapping", type=click.Path(), metavar="FILE", help="With --onto: what columns mean."
)
@sentences_option
@options.force
@options.as_json
@options.input_options
def induce(
    inputs: tuple[str, ...], output: str | None, explain: str | None, as_json: bool, **choices: Any
) -> None:
    """Induce a type hierarchy and write it as a grammar that the LKB loads.

    INPUT is a lexicon, in any format, or a grammar.
    """
    if output is None and (explain is None or choices["onto"]):
        raise click.UsageError("Missing option '-o' / '--output'.")
    onto, mapping = choices.pop("onto"), choices.pop("mapping")
    if onto:
        run_onto(inputs, onto, output or "", as_json, mapping=mapping, explain=explain, **choices)
        return
    if mapping:
        raise click.UsageError("--mapping goes with --onto")
    if choices.pop("sentences") is not None:
        raise click.UsageError("--sentences goes with --onto; 'typeind parse' tries a new grammar")
    with terminal.progress() as step:
        result = typeind.induce(
            inputs, output, progress=step, on_errors=terminal.keep_going, **choices
        )
    is_summary = explain is None and not as_json
    terminal.show_problems(
        terminal.beside_reading(result.warnings, result.reading) if is_summary else result.warnings
    )
    if explain is not None:
        explanation = result.explain(explain)
        terminal.show_json(asdict(explanation)) if as_json else _show_explanation(explanation)
        return
    if as_json:
        terminal.show_json(_data(result))
        return
    console = terminal.console()
    terminal.show_reading(result.reading)
    found = result.inflection
    overview = paradigms.summary(found, console.width) if found else _outline(result)
    if sorts := wordnets.outline(result):
        overview = iter([sorts])
    for part in (*overview, "", _counts(result), ""):
        console.print(part)
    if result.changes:
        console.print(*_changes(result.changes), "", sep="\n", soft_wrap=True)
    if result.rules:
        order = f", for {result.word_order}" * (result.word_order != "SVO")
        console.print(f"Starter rules: {len(result.rules)}{order}. Try them with 'typeind parse'.")
    elif result.why_no_rules:
        console.print(f"No rules, so no sentence parses: {result.why_no_rules}.")
    claim = "the rules make exactly these forms" if found else "every entry expands to its input"
    console.print(f"Verified: {claim}. Written to {output}", soft_wrap=True)


def _show_explanation(explanation: typeind.Explanation) -> None:
    click.echo(f"{explanation.tdl}\n")
    if model := explanation.model:
        heading = terminal.printable(f"Like {model.lemma}:")
        click.echo("\n".join([heading, *paradigms.lines(model), ""]))
    click.echo(
        f"Entries: {explanation.entries:,}, such as {terminal.some(explanation.examples, 4)}"
    )
    if explanation.subtypes:
        click.echo(f"Subtypes: {terminal.some(explanation.subtypes, 6)}")
    click.echo("It exists because")
    for reason in explanation.reasons:
        click.echo(f"  - {reason}")
    if explanation.constraints:
        click.echo(f"In a names file it is '{explanation.constraints}'")


def _data(result: typeind.Induction) -> dict[str, object]:
    return {
        "method": result.method,
        **asdict(result.after),
        "before": asdict(result.before),
        "hierarchy": [vars(type_) for type_ in result.types],
        "appropriateness": [vars(row) for row in result.appropriateness],
        "inflection": result.inflection and asdict(result.inflection),
        "rules": result.rules,
        "word_order": result.word_order,
        "why_no_rules": result.why_no_rules,
        "reading": terminal.reading_data(result.reading),
        "changes": result.changes and asdict(result.changes),
        **terminal.warnings_data(result.warnings),
    }


def _outline(result: typeind.Induction) -> Iterator[Table | Text]:
    from rich.text import Text

    from typeind.core import outline_of

    outline = outline_of(result.grammar)
    types = {type_.name.lower(): type_ for type_ in result.types}

    def spelled(name: str) -> str:
        return types[name].name if name in types else name

    table = terminal.table("Lexical types", ">Entries", "Such as")
    table.columns[0].no_wrap = table.columns[1].no_wrap = True
    branches = terminal.branches([type_.depth for type_ in outline.types])
    for type_, branch in zip(outline.types, branches, strict=True):
        name = Text(branch)
        name.append(spelled(type_.name), "bold" if type_.depth < 2 else "")
        examples = types[type_.name].examples if type_.name in types else ()
        words = Text(terminal.printable(", ".join(examples[:_MOST_WORDS])), "dim")
        if others := type_.parents[1:]:
            words.append(f" (also below {', '.join(map(spelled, others))})", "cyan")
        words.no_wrap, words.overflow = True, "ellipsis"
        table.add_row(name, f"{type_.entries:,}", words)
    yield table
    if outline.omitted:
        yield Text(outline.remark)


def _changes(changes: typeind.Changes) -> Iterator[str]:
    yield f"Since the last run: {len(changes.kept):,} lexical types keep their names."
    for label, names in (("New", changes.new), ("Gone", changes.gone), ("Moved", changes.moved)):
        if names:
            yield f"  {label} ({len(names):,}): {terminal.some(names, _MOST_CHANGES)}"


def _counts(result: typeind.Induction) -> Table:
    from typeind.core import shown_glbs

    table = terminal.table("", ">Entries", ">Types", ">Glbs", ">Statements")
    for name, size in (("Before", result.before), ("After", result.after)):
        counts = {key: f"{count:,}" for key, count in asdict(size).items()}
        table.add_row(name, *(counts | {"glbs": shown_glbs(size.glbs)}).values())
    return table
