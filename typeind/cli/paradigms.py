"""Inflection on the terminal: classes with their tables, stem changes, and the count of forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TYPE_CHECKING

from typeind.cli import terminal

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

    from typeind.induction import ClassSummary, InflectionSummary, ProcessSummary
    from typeind.morphology import ParadigmTable

# By judgement, so that the summary fills a screen or two.
_MOST_CLASSES, _MOST_SUBCLASSES, _MOST_PROCESSES = 10, 3, 6
_INDENT, _GAP = "  ", 5


def summary(found: InflectionSummary, width: int) -> Iterator[RenderableType]:
    yield _classes(found)
    yield from _tables(found.classes, width)
    for title, processes in (
        ("Stem alternations", found.alternations),
        ("Spelling changes", found.spelling_changes),
        ("Vowel harmony", found.harmony),
    ):
        if processes:
            table = terminal.table(title, ">Entries", "What happens", "As in")
            table.columns[0].no_wrap = table.columns[1].no_wrap = True
            yield from ("", terminal.add_rows(table, processes, _MOST_PROCESSES, _process))
    yield from ("", _forms(found))


def _classes(found: InflectionSummary) -> Table:
    table = terminal.table("Inflection classes", ">Entries", "Such as")

    def add(branch: str, own: ClassSummary) -> None:
        words = terminal.printable(", ".join(own.examples))
        table.add_row(branch + _name(own), f"{own.entries:,}", words)

    for class_ in found.classes[:_MOST_CLASSES]:
        add("", class_)
        for subclass in class_.subclasses[:_MOST_SUBCLASSES]:
            add("└─ " if subclass is class_.subclasses[-1] else "├─ ", subclass)
        if rest := class_.subclasses[_MOST_SUBCLASSES:]:
            entries = sum(own.entries for own in rest)
            table.add_row(f"└─ {terminal.and_more(len(rest))}", f"{entries:,}", style="dim")
    if rest := found.classes[_MOST_CLASSES:]:
        entries, models = sum(own.entries for own in rest), [own.model.lemma for own in rest]
        table.add_row(terminal.and_more(len(rest)), f"{entries:,}", terminal.some(models, 4))
    if lemmas := found.unclassified:
        table.add_row("in no class", f"{len(lemmas):,}", terminal.some(lemmas, 4))
    return table


def _tables(classes: Sequence[ClassSummary], width: int) -> Iterator[str]:
    """Those of the main classes, side by side where there is room."""
    from typeind.morphology import worth_a_table

    every = [own for class_ in classes for own in (class_, *class_.subclasses)]
    first = {own.model: own for own in reversed(every)}
    sizes = {own: own.entries for own in every if first[own.model] is own}
    shelf: list[str] = []
    for own in worth_a_table(sizes, sum(own.entries for own in classes)):
        block = [terminal.printable(f"{_name(own)}, like {own.model.lemma}")]
        block += lines(own.model.abridged(width - len(_INDENT)))
        taken = max(map(len, shelf)) + _GAP if shelf else 0
        if taken + max(map(len, block)) > width:
            yield from ["", *shelf] if shelf else ()
            shelf, taken = [], 0
        pairs = zip_longest(shelf, block, fillvalue="")
        shelf = [(left.ljust(taken) + right).rstrip() for left, right in pairs]
    if shelf:
        yield from ("", *shelf, "")
        yield "--explain TYPE shows a class's whole table, and --json has those of all classes."


def lines(table: ParadigmTable) -> list[str]:
    omitted = [f"… and {table.omitted:,} more forms"] * bool(table.omitted)
    return [_INDENT + terminal.printable(line) for line in [*table.lines(), *omitted]]


def _name(own: ClassSummary) -> str:
    return terminal.printable(own.type or f"{own.name} {own.part_of_speech}".strip())


def _process(own: ProcessSummary) -> list[str]:
    example = ", ".join(filter(None, [own.lemma, own.form]))
    return list(map(terminal.printable, (own.name, f"{own.entries:,}", own.rule, example)))


def _forms(found: InflectionSummary) -> str:
    total = found.regular_forms + found.irregular_forms + found.phrases
    parts = [f"{found.regular_forms:,} regular (irules.tdl)"]
    parts += [f"{found.irregular_forms:,} irregular (irregs.tab)"] * bool(found.irregular_forms)
    parts += [f"{found.phrases:,} not single words (phrases.tsv)"] * bool(found.phrases)
    return f"{terminal.counted(total, 'forms')}: {', '.join(parts)}."
