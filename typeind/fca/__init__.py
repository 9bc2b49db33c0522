"""Formal Concept Analysis: from a table of objects and attributes to a hierarchy, and to rules.

A `Context` says which objects have which attributes. A `Concept` is a set of objects, its extent,
with the attributes that they share, its intent, such that no other object has all of those.
Ordered by inclusion, the concepts form a lattice:

>>> from typeind.fca import Context, lattice
>>> pronouns = Context.from_names({"he": ["3", "sg"], "she": ["3", "sg"], "they": ["3", "pl"]})
>>> top, singular, plural, bottom = lattice(pronouns)
>>> top.intent, top.children
(('3',), (<Concept {he, she} with [3, sg]>, <Concept {they} with [3, pl]>))

`order_of` makes smaller and larger hierarchies than the lattice, and `theory_of` finds the rules
that they stand for. Inside, a set of objects or attributes is a *mask*: an integer with a bit for
each. This package knows no linguistics and no files.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
