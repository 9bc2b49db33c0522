"""What holds in a lexicon: its concepts and its rules, without making types.

Each entry is an object, and each of its facts, such as `gender:masc`, an attribute. An implication
says that what has some facts has certain others. `rules` lists those that no entry breaks:

>>> from typeind.implications import explore, rules
>>> print(rules("samples/abcde.cxt", method="inheritance").rules[0])
c -> a

A lexicon is only a sample, so `explore` asks the linguist which of them hold of the language:

>>> print(explore("samples/abcde.cxt").question.rule)
c -> a

With `predict`, `rules` learns an ordered list that tells one path's value from the rest, and for a
corpus it learns which tags a context rules out.

`concepts` gives the hierarchy that a class of rules leaves possible, and `viewed` narrows the
input to a scale or a neighbourhood, or joins it with another lexicon.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
