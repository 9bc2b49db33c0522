"""Write facts as the definition of a new type."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from typeind.core.definitions import Definition, Settings
from typeind.core.description import Description, Slot, Tag, nest
from typeind.core.entailment import Fact
from typeind.core.hierarchy import is_literal, text_of
from typeind.core.notation import Writer
from typeind.core.structure import Path
from typeind.errors import Source


def define(
    name: str,
    parents: Sequence[str],
    facts: Sequence[Fact],
    settings: Settings,
    file: str = "",
    spell_type: Callable[[str], str] = str,
) -> Definition:
    """A definition whose source holds its own text and nothing else."""
    description: Description = [*parents]
    strings: list[str] = []
    tags: dict[Path, Tag] = {}
    for path, value in facts:
        if not isinstance(value, str):
            kept, merged = (tags.setdefault(end, Tag(f"!{len(tags)}")) for end in (path, value))
            tags = {end: kept if tag == merged else tag for end, tag in tags.items()}
        elif is_literal(value):
            description += nest(path, [Slot(len(strings))])
            strings.append(text_of(value))
        else:
            description += nest(path, [] if value == settings.top else [value])
    for path, tag in tags.items():
        description += nest(path, [tag])
    layout = Writer(settings.lists, spell_type).body(description)
    text = f"{name} :={layout.fill(strings)}"
    in_order = [strings[slot] for slot in layout.slots]
    return Definition(name, description, in_order, Source(file, text), 0, len(text))
