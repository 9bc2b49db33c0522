"""Feature structures, lexicons, type hierarchies and grammars: what all jobs share.

A *description* is what the notation says, and a *structure* is the graph that this comes to. Either
can be taken apart into *facts*, such as `AGR.NUM sg`. A *lexicon* holds entries, and a *grammar*
adds types, whose constraints a *workspace* unifies into a structure.

>>> from typeind import parse_avm
>>> from typeind.core import Forest, flatten
>>> singular = parse_avm("[ AGR #1 & [ NUM sg ], SUBJ.AGR #1 ]")
>>> third = singular.unify(parse_avm("[ SUBJ.AGR.PER 3rd ]"))
>>> third["AGR.PER"], singular.subsumes(third)
('3rd', True)
>>> [str(fact) for fact, _ in flatten(Forest([singular]), 0)]
['AGR = SUBJ.AGR', 'AGR.NUM sg']
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
