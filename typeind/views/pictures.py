"""The default figure of each kind of object."""

from __future__ import annotations

from typeind.comparison import Diff
from typeind.core import Entry, Grammar, Lexicon, Structure
from typeind.fca import ConceptOrder
from typeind.induction import Induction
from typeind.views.cut import Cut
from typeind.views.diff_diagram import diff_diagram
from typeind.views.dot import Figure
from typeind.views.entry_diagram import MOST_ENTRIES, ROOM, entry_diagram, entry_matrices
from typeind.views.line_diagram import line_diagram
from typeind.views.matrix import matrix_of_entry
from typeind.views.type_diagram import type_diagram

Drawable = Structure | Entry | Lexicon | Grammar | Induction | ConceptOrder | Diff


def figure_of(shown: Drawable, cut: Cut | None = None) -> Figure:
    cut = cut or Cut()
    match shown:
        case Structure():
            return figure_of(Entry("", shown))
        case Entry():
            return entry_diagram([(shown.id, matrix_of_entry(shown, room=ROOM))], 1)
        case Lexicon():
            return entry_diagram(*entry_matrices(shown, cut, MOST_ENTRIES, ROOM))
        case Induction():
            return type_diagram(shown.grammar, cut)
        case Grammar():
            return type_diagram(shown, cut)
        case ConceptOrder():
            return line_diagram(shown, cut)
        case Diff():
            return diff_diagram(shown, cut)
