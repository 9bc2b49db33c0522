"""A flat lexicon seen as columns."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile

from typeind.avm.description import Slot
from typeind.avm.lexicon import Lexicon
from typeind.avm.structure import FIRST, LAST, LIST, REST, Path, Structure
from typeind.review.placement.precedents import Precedents
from typeind.review.placement.statements import Statement
from typeind.review.placement.words import TYPE, spelling_paths, statements_of_shape

Cells = dict[Path, str]


@dataclass
class Column:
    header: str
    atoms: dict[str, None] = field(default_factory=dict)
    has_strings: bool = False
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
        for shape in lexicon.shapes:
            self.spelling[shape], self.stated[shape], self.cells[shape] = [], [], {}
            for path, value in statements_of_shape(shape):
                statement = Statement(path or TYPE, value)
                if any(map(statement.is_within, holders)):
                    self.spelling[shape].append(statement)
                    continue
                self.stated[shape].append(statement)
                for used in (statement.path, *([value] if isinstance(value, tuple) else [])):
                    key = column_of(used)
                    header = ".".join(lexicon.spellings.get(f, f.lower()) for f in key)
                    column = columns.setdefault(key, Column(header))
                    column.shapes[shape] = None
                    column.has_strings |= isinstance(value, Slot)
                    if isinstance(value, str) and value and key == used:
                        column.atoms[value] = None
                        self.cells[shape][key] = value
        order = lexicon.feature_order
        self.columns = dict(sorted(columns.items(), key=lambda c: [order.get(f, -1) for f in c[0]]))

    def word_with(self, shape: Structure) -> str:
        return self.lexicon.entries[self.lexicon.shapes[shape][0]].id
