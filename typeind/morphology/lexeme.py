"""What the readers of paradigms find, before any analysis."""

from __future__ import annotations

from dataclasses import dataclass, field


@dataclass
class Lexeme:
    lemma: str
    row: int
    """Where in its grid it first occurs."""
    cells: dict[str, list[str]] = field(default_factory=dict)
    """A cell with no forms is defective; one of which nothing is known is absent."""
    values: dict[str, str] = field(default_factory=dict)
    """What is no form, such as gender, by its header."""

    @property
    def forms(self) -> list[str]:
        return list(dict.fromkeys(form for forms in self.cells.values() for form in forms))

    def add(self, cell: str, form: str) -> bool:
        """Returns whether the form is new in that cell."""
        forms = self.cells.setdefault(cell, [])
        if is_new := form not in forms:
            forms.append(form)
        return is_new
