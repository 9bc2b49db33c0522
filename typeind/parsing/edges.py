"""The words and phrases that the parser finds."""

from __future__ import annotations

from typeind.core import Definition
from typeind.parsing.rules import GrammarRule
from typeind.parsing.signs import Sign


class ChartEdge:
    """A sign for some words. It is the same wherever these words stand, so sentences share it."""

    __slots__ = ("daughters", "depth", "height", "made_by", "sign", "words")

    def __init__(
        self,
        sign: Sign,
        words: tuple[str, ...],
        made_by: GrammarRule | Definition,
        daughters: tuple[ChartEdge, ...] = (),
    ) -> None:
        self.made_by, self.daughters = made_by, daughters
        self.sign = sign
        """Restricted, so the edge may yet prove false."""
        self.words = words
        """As they are spelled so far: a stem has yet to get its affixes."""
        self.depth: int = daughters[0].depth + 1 if len(daughters) == 1 else 0
        """How many rules of one daughter have applied in a row."""
        self.height: int = max([own.height for own in daughters], default=0) + 1
