"""Untyped structures in the notation of AVM files, which cells of tables use too."""

from __future__ import annotations

import re

from typeind.core import (
    Description,
    Layout,
    Lexicon,
    Structure,
    Writer,
    describe,
    escape,
    feature_name,
)

_LINE_BREAK = re.compile(r"(?<!\\)\n *")


class Notation:
    """Features come in the order and the spelling that the input gave them."""

    def __init__(self, lexicon: Lexicon, writer: Writer | None = None) -> None:
        """A grammar's own `writer` makes this TDL."""
        self.rank = lexicon.feature_order
        spellings = lexicon.spellings.items()
        self.spelled = {feature: feature for feature in self.rank}
        self.spelled |= {f: text for f, text in spellings if feature_name(text) == f}
        escaped = {feature: escape(text) for feature, text in self.spelled.items()}
        self._writer = writer or Writer(
            spell_type=escape, spell_feature=lambda f: escaped.get(f, f)
        )
        self.lists = self._writer.lists

    def describe(self, shape: Structure) -> Description:
        return describe(shape, self.rank.__getitem__)

    def body(self, shape: Structure) -> Layout:
        """What follows `name :=`."""
        return self._writer.body(self.describe(shape))

    def value(self, description: Description) -> Layout:
        """A value in one line."""
        # The writer lays out only whole bodies, and leaves just a list's items as they are.
        body = self._writer.body([("", self.lists.chain([description], [self.lists.null]))])
        pieces = [_LINE_BREAK.sub(" ", piece) for piece in body.pieces]
        pieces[0] = pieces[0].partition("< ")[2]
        pieces[-1] = pieces[-1].rpartition(" >")[0]
        return Layout(tuple(pieces), body.slots)
