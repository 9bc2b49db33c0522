"""What definitions say themselves, as a flat table, since lists can nest deeper than JSON may."""

from __future__ import annotations

from typeind.core import Default, Description, Slot, Tag, Term


class Descriptions:
    """A row is a list of terms: a type, a slot, `[feature, row]`, `{tag}` or `{default: row}`."""

    def __init__(self) -> None:
        self.rows: list[list[object]] = []
        self._numbers: dict[int, int] = {}
        self._waiting: list[tuple[list[object], Description]] = []

    def add(self, description: Description) -> int:
        """The row of a description, which the caller keeps alive."""
        if id(description) not in self._numbers:
            self._numbers[id(description)] = self._reserve(description)
            while self._waiting:
                row, terms = self._waiting.pop()
                row += map(self._term, terms)
        return self._numbers[id(description)]

    def _reserve(self, description: Description) -> int:
        self.rows.append([])
        self._waiting.append((self.rows[-1], description))
        return len(self.rows) - 1

    def _term(self, term: Term) -> object:
        if isinstance(term, tuple):
            return [term[0], self._reserve(term[1])]
        if isinstance(term, Default):
            return {"default": self._reserve(term.description)}
        if isinstance(term, Tag):
            return {"tag": term.name}
        return term.index if isinstance(term, Slot) else term
