"""Semantic structure beyond a hierarchy, after Priss (2005), "Linguistic Applications of FCA".

`relations` lifts a relation between entries, such as meronymy, to classes. `facets` finds the
divisions that cross each other below a synset, and the senses that its words regularly have too.

>>> import typeind
>>> [facet.name for facet in typeind.facets("samples/wordnet.xml", below="relative").facets]
['relative', 'person']
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
