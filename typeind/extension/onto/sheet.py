"""A flat lexicon seen as columns."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile

from typeind.core import FIRST, LAST, LIST, REST, Fact, Lexicon, Path, Slot, Structure
from typeind.extension.placement.precedents import Precedents
from typeind.extension.placement.statements import Statement
from typeind.extension.placement.words import TYPE, spelling_paths, statements_of_shape

Cells = dict[Path, str]


@dataclass
class Column:
    header: str
    atoms: dict[str, None] = field(default_factory=dict)
    has_strings: bool = False
    list_step: str | None = None
    """The first feature inside its lists, if it has any."""
    shapes: dict[Structure, None] = field(default_factory=dict)


def column_of(path: Path) -> Path:
    """A list is one cell, whatever is said inside it."""
    return tuple(takewhile(lambda feature: feature not in (FIRST, REST, LIST, LAST), path)) or path


class Sheet:
    def __init__(self, lexicon: Lexicon, precedents: Precedents) -> None:
        self.lexicon = lexicon
        self.spelling: dict[Structure, list[Statement]] = {}
        self.stated: dict[Structure, list[Statement]] = {}
        """All but the spelling. A label on the root counts as the column `type`."""
        self.cells: dict[Structure, Cells] = {}
        """The cells that hold one atom."""
        columns: dict[Path, Column] = {}
        _, holders = spelling_paths(lexicon, precedents)
        ranks = lexicon.feature_order

        def rank(path: Path) -> list[int]:
            return [ranks.get(feature, -1) for feature in path]

        for shape in lexicon.shapes:
            self.spelling[shape], self.stated[shape], self.cells[shape] = [], [], {}
            for path, value in sorted(statements_of_shape(shape), key=lambda s: rank(s.path)):
                statement = Fact(path or TYPE, value)
                if any(map(statement.is_within, holders)):
                    self.spelling[shape].append(statement)
                    continue
                self.stated[shape].append(statement)
                for used in (statement.path, *([value] if isinstance(value, tuple) else [])):
                    key = column_of(used)
                    header = ".".join(lexicon.spellings.get(f, f.lower()) for f in key)
                    column = columns.setdefault(key, Column(header))
                    column.shapes[shape] = None
                    if key != used or value == "":
                        column.list_step = column.list_step or (*used, FIRST)[len(key)]
                    column.has_strings |= isinstance(value, Slot)
                    if isinstance(value, str) and value and key == used:
                        column.atoms[value] = None
                        self.cells[shape][key] = value
        self.columns = {key: columns[key] for key in sorted(columns, key=rank)}

    def word_with(self, shape: Structure) -> str:
        return self.lexicon.entries[self.lexicon.shapes[shape][0]].id
