"""Write facts as the definition of a new type."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from typeind.core import Definition, Fact, Settings, Writer, describe_facts, with_slots
from typeind.errors import Source


def define(
    name: str,
    parents: Sequence[str],
    facts: Sequence[Fact[str]],
    settings: Settings,
    file: str = "",
    spell_type: Callable[[str], str] = str,
) -> Definition:
    """A definition whose source holds its own text and nothing else."""
    said = [Fact(path, None if value == settings.top else value) for path, value in facts]
    in_order = sorted(said, key=lambda fact: fact.is_equation)
    description, fillers = with_slots([*parents, *describe_facts(in_order)])
    strings = list(map(str, fillers))
    layout = Writer(settings.lists, spell_type).body(description)
    text = f"{name} :={layout.fill(strings)}"
    as_written = [strings[slot] for slot in layout.slots]
    return Definition(name, description, as_written, Source(file, text), 0, len(text))
