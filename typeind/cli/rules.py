from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING, Any

import click

import typeind
from typeind.cli import help_page, options, terminal
from typeind.errors import InputError, exemplified

if TYPE_CHECKING:
    from typeind.implications import Elimination, Prediction, Rule, Rules, TheoryCheck

_TOP, _TOP_LEARNED = 15, 20
_MOST_NAMES = 8
_WIDTH = 100
_HEADINGS = {
    "near": "Rules that nearly hold",
    "disjunction": "Disjunctions",
    "implication": "Implications",
    "exclusion": "Exclusions",
}


@help_page.command("samples/eight-nouns.csv", "samples/eight-nouns.csv --confidence 0.8")
@options.files("inputs", "INPUT...")
@click.option(
    "--method",
    "--class",
    help="The class of rules: horn, inheritance, exclusion, inheritance-exclusion, lattice, aoc, "
    "observational, disjunctive or elimination.  [default: horn; for tokens, elimination]",
)
@click.option("--all", "complete", is_flag=True, help="Every rule, also those without support.")
@click.option(
    "--confidence", default=1.0, metavar="SHARE", help="Add rules that hold this often, as 0.99."
)
@click.option(
    "--min-entries", default=0, type=click.IntRange(0), metavar="N", help="The least support."
)
@click.option(
    "--top",
    type=click.IntRange(0),
    metavar="N",
    help=f"Show N rules of each kind, or with 0 all.  [default: {_TOP}, or {_TOP_LEARNED} "
    "predictions or eliminations; all with --all or --json]",
)
@click.option("--check", type=click.Path(), metavar="THEORY", help="List what breaks this theory.")
@click.option("--predict", metavar="PATH", help="Tell this value from the others and the spelling.")
@click.option(
    "--held-out", type=click.Path(), metavar="FILE", help="Test the learned rules on this."
)
@options.as_json
@options.input_options
def rules(inputs: tuple[str, ...], top: int | None, as_json: bool, **asked: Any) -> None:
    """List the rules that hold in a lexicon or predict a value, or check it against a theory."""
    if asked["method"] is None:
        is_plain = asked["predict"] is None and asked["check"] is None
        asked["method"] = "elimination" if is_plain and options.reads_tokens(asked) else "horn"
    with terminal.progress() as step:
        step("Checking" if asked["check"] else "Finding rules")
        result: Any = typeind.rules(inputs, on_errors=terminal.keep_going, **asked)
    terminal.show_problems(result.warnings)
    if asked["check"] is not None:
        _show_check(result, as_json)
        return
    if isinstance(result, typeind.Prediction | typeind.Elimination):
        top = (0 if as_json else _TOP_LEARNED) if top is None else top
        _show_learned(result, top, as_json, has_test_file=asked["held_out"] is not None)
        return
    if top is None:
        top = 0 if as_json or asked["complete"] else _TOP
    kinds = {kind: list(own) for kind, own in groupby(result.rules, lambda rule: rule.kind)}
    if as_json:
        listed = [rule_data(rule) for own in kinds.values() for rule in own[: top or None]]
        counts = {"method": result.method, "entries": result.entries, "count": len(result.rules)}
        terminal.show_json(counts | {"unsearched_below": result.unsearched_below, "rules": listed})
    else:
        click.echo("\n".join(_lines(result, kinds, top, asked["complete"])))


def rule_data(rule: Rule) -> dict[str, object]:
    exceptions = [outlier._asdict() for outlier in rule.exceptions]
    summary = {"rule": str(rule), "kind": rule.kind, "confidence": rule.confidence}
    return summary | vars(rule) | {"exceptions": exceptions}


def evidence(rule: Rule) -> str:
    if not rule.support:
        return "no entry"
    examples = terminal.printable(exemplified(rule.examples, rule.support))
    return f"{terminal.counted(rule.support)}: {examples}"


def _lines(result: Rules, kinds: dict[Any, list[Rule]], top: int, complete: bool) -> Iterator[str]:
    """A theory file, with all that is not a rule in comments."""
    yield f"; Rules ({result.method}) of {terminal.counted(result.entries)}: {len(result.rules):,}"
    yield from result.caveats
    for kind, own in kinds.items():
        shown = own[: top or None]
        cut = f"the best {len(shown):,} of {len(own):,}; --top 0 shows all"
        yield f"\n; {_HEADINGS[kind]}: {cut if len(shown) < len(own) else f'{len(own):,}'}"
        yield from map(_annotated, shown)
    if complete and result.free:
        yield "\n; Facts that no rule names"
        yield from map(str, result.declarations)


def _annotated(rule: Rule) -> str:
    text, comment = rule.wrapped(_WIDTH), evidence(rule)
    if rule.exceptions:
        odd = [
            f"{id_} ({', '.join(instead)})" if instead else id_ for id_, instead in rule.exceptions
        ]
        breaking = f"but not {len(odd):,}: {terminal.some(odd, _MOST_NAMES)}"
        return f"{text}\n    ; {comment}\n    ; {breaking}"
    if not rule.alternatives and not rule.support:
        return text
    return text + ("  ; " if len(text + comment) + 4 <= _WIDTH else "\n    ; ") + comment


def _show_learned(
    result: Prediction | Elimination, top: int, as_json: bool, *, has_test_file: bool
) -> None:
    shown, total = result.rules[: top or None], len(result.rules)
    if as_json:
        figures = {name: v for name, v in vars(result).items() if name not in ("rules", "warnings")}
        terminal.show_json(figures | {"count": total, "rules": list(map(rule_data, shown))})
        return
    lines = [*_test_report(result, has_test_file), "", *map(_annotated, shown)]
    if len(shown) < total:
        lines.append(f"; {terminal.and_more(total - len(shown))}; --top 0 shows all")
    click.echo("\n".join(lines))


def _test_report(result: Prediction | Elimination, has_test_file: bool) -> Iterator[str]:
    counts = f"{terminal.counted(result.entries)}: {len(result.rules):,}"
    entries = terminal.counted(result.tested)
    tested = f"; On {entries} held out:" if has_test_file else f"; Cross-validated on {entries}:"
    if isinstance(result, typeind.Prediction):
        path = terminal.printable(result.path)
        yield f"; Rules for {path} of {counts}. The first that fits decides."
        if result.tested:
            baseline = f"the commonest value gets {result.baseline:.1%}"
            yield f"{tested} {result.accuracy:.1%} right; {baseline}"
    else:
        yield f"; Rules (elimination) of {counts}"
        if result.removed is not None:
            removed = f"{result.removed:.1%} of the wrong candidates are removed"
            yield f"{tested} {result.kept:.2%} keep their tag, and {removed}"
        elif result.tested:
            yield f"{tested} no word has more than one tag"
    if not result.tested:
        yield "; There are too few entries to cross-validate."


def _show_check(result: TheoryCheck, as_json: bool) -> None:
    if as_json:
        breaches = [
            {"rule": b.rule, "file": b.place.file, "line": b.place.line, "entries": b.entries}
            for b in result.breaches
        ]
        counts = {"rules": result.rules, "entries": result.entries, "failing": result.failing}
        terminal.show_json(counts | {"breaches": breaches})
    else:
        for breach in result.breaches:
            click.echo(
                terminal.printable(f"{breach.place.file}:{breach.place.line}: {breach.rule}")
            )
            names = terminal.some(breach.entries, 3 * _MOST_NAMES)
            click.echo(f"    broken by {terminal.counted(len(breach.entries))}: {names}")
        if not result.breaches:
            click.echo(f"The theory holds of {terminal.counted(result.entries)}.")
    if result.breaches:
        raise InputError(
            f"the theory is broken by {result.failing:,} of {terminal.counted(result.entries)}"
        )
