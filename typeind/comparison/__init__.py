"""Compare type hierarchies by the entries that their types hold.

Two grammars seldom use the same names, so a type is known by its *extent*, the set of entries below
it. `diff` aligns the entries, matches the types by their extents and constraints, and reports what
differs. `report_of` puts that into words. Given one grammar, `diff` compares it with the types that
its own lexicon induces, and suggests edits for the generalisations that it misses:

>>> import typeind
>>> result = typeind.diff("grammars/garden", method="aoc")
>>> [(s.existing_type, s.shared) for s in result.suggestions if s.existing_type]
[('modal-lex', ('CAT.HEAD.AUX yes', 'CAT.HEAD.VFORM fin'))]

An extent of at least two entries, and not all, is a *class*. `evaluate` scores a method of
induction by the classes of hand-written grammars that it recovers, and `train` fits a model to
them.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
