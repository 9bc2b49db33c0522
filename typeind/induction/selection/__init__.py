"""Choose which concepts become classes.

Entries are the objects of a formal context, and facts are its attributes. A concept is all the
entries that share some facts, and a lexicon has far more concepts than anyone would write types.
A method gives the extents to keep, and `arrange` orders them and puts each entry in one.

>>> import typeind
>>> nouns = typeind.read_lexicon("samples/eight-nouns.csv")
>>> few, all_ = (typeind.induce(nouns, method=m).after.types for m in ("compact", "lattice"))
>>> few < all_
True
"""
