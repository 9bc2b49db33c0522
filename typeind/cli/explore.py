from __future__ import annotations

import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.cli.rules import evidence, rule_data
from typeind.core import as_path
from typeind.errors import InputError, UsageError

if TYPE_CHECKING:
    from typeind.implications import Exploration, Question

_CHOICES = ("yes", "no", "skip", "undo", "quit")
_MOST_FACTS = 60


@help_page.command("samples/eight-nouns.csv --answers nouns.answers.json")
@options.files("inputs", "INPUT...")
@click.option(
    "--answers",
    type=click.Path(),
    metavar="FILE",
    help="Where answers are kept.  [default: INPUT's name with .answers.json, in this folder]",
)
@click.option("--method", default="aoc", show_default=True, help="horn, aoc or observational.")
@options.output("FILE", "Write the theory here.", required=False)
@options.force
@options.output_option(
    "--json", "as_json", is_flag=True, help="Ask nothing; report the state as JSON."
)
@options.input_options
def explore(
    inputs: tuple[str, ...],
    answers: str | None,
    output: str | None,
    force: bool,
    as_json: bool,
    **asked: Any,
) -> None:
    """Ask which of a lexicon's rules hold of the language. Run it again to go on."""
    if "-" in inputs:
        raise UsageError("standard input is for the answers; name the lexicon's file")
    theory_file = None if output is None else as_path(output)
    answers = answers or f"{Path(inputs[0]).absolute().stem}.answers.json"
    with terminal.progress() as step:
        step("Reading")
        exploration = typeind.explore(inputs, answers=answers, **asked)
    terminal.show_problems(exploration.warnings)
    if as_json:
        question = exploration.question
        pending = question and {"step": question.step, **rule_data(question.rule)}
        state = {"answers": len(exploration.answers), "question": pending}
        terminal.show_json(state | {"theory": exploration.theory})
    else:
        _converse(exploration, answers)
    if theory_file:
        exploration.write(theory_file, force=force)


def _converse(exploration: Exploration, file: str) -> None:
    if exploration.answers:
        click.echo(f"Going on after answer {len(exploration.answers):,} in {file}.")
    if sys.stdin.isatty():
        _offer_completion(exploration.facts)
    is_done = False
    with suppress(click.Abort):
        while question := _next(exploration):
            _ask(exploration, question)
        is_done = not exploration.skipped
    examples = sum(isinstance(answer, typeind.Counterexample) for answer in exploration.answers)
    counts = (
        f"Rules accepted: {len(exploration.answers) - examples:,}. Counterexamples: {examples:,}."
    )
    click.echo(f"\n{counts}" + f" Saved in {file}." * bool(exploration.answers))
    click.echo(
        "No question is left; -o FILE writes the theory." if is_done else "Run this again to go on."
    )


def _offer_completion(facts: tuple[str, ...]) -> None:
    """Line editing, and Tab for facts, where Python has them."""
    try:
        import readline
    except ImportError:
        return

    def complete(typed: str, number: int) -> str | None:
        start = typed.lstrip()
        matches = [fact for fact in facts if fact.lstrip('"').startswith(start.lstrip('"'))]
        return typed.removesuffix(start) + matches[number] if number < len(matches) else None

    readline.set_completer(complete)
    readline.set_completer_delims(",")
    is_libedit = "libedit" in (readline.__doc__ or "")
    readline.parse_and_bind("bind ^I rl_complete" if is_libedit else "tab: complete")


def _next(exploration: Exploration) -> Question | None:
    with terminal.progress() as step:
        step("Finding the next question")
        return exploration.question


def _ask(exploration: Exploration, question: Question) -> None:
    rule = question.rule
    kind = "implications" if question.step == 1 else "disjunctions"
    click.echo(f"\nQuestion {len(exploration.answers) + 1:,} (step {question.step}, {kind})")
    click.secho(f"  {rule.wrapped(terminal.console().width - 2)}", bold=True)
    click.echo(f"  True of {evidence(rule)}" if rule.support else "  No entry has these facts.")
    choice = _choice()
    if choice == "quit":
        raise click.Abort
    actions = {"yes": exploration.accept, "skip": exploration.skip, "undo": exploration.undo}
    try:
        if choice == "no":
            _reject(exploration, question)
        else:
            actions[choice]()
    except (InputError, UsageError) as error:
        message = terminal.with_flags(error.problems[0].message)
        click.secho(f"  Not taken: {terminal.printable(message)}", fg="yellow")


def _choice() -> str:
    while True:
        typed = _read("Does it always hold? [y]es, [n]o, [s]kip, [u]ndo, [q]uit").lower()
        for choice in _CHOICES:
            if typed and choice.startswith(typed):
                return choice


def _reject(exploration: Exploration, question: Question) -> None:
    name = _read("A word that breaks it (nothing to go back)")
    if not name:
        return
    if question.given:
        click.echo(f"  {terminal.printable(name)} has {', '.join(question.given)}")
    more = ""
    while question.step == 1 and (more := _read("All its other facts (? lists them)")) == "?":
        others = [fact for fact in exploration.facts if fact not in question.given]
        click.echo(f"  {terminal.some(others, _MOST_FACTS)}")
    exploration.reject(name, [*question.given, more])


def _read(prompt: str) -> str:
    return str(click.prompt(prompt, default="", show_default=False)).strip()
