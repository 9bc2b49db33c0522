"""Keeping a hand-written grammar sound and short.

`check` reports a grammar's certain faults, and `lint` its likely ones. Over the years a grammar
also comes to state what it inherits anyway, and to repeat in several definitions what one
supertype could say. `lint` reports such places too, and `refactor` mends those that
can be mended without changing what the grammar means, and renames types and features: it edits the
text of the definitions, loads the result, and compares it with the original.

>>> from typeind.maintenance import lint, refactor
>>> lint("grammars/garden").findings[0].fix
"move [ CAT.HEAD [ VFORM fin, AUX yes ] ] to 'modal-lex'"
>>> refactor("grammars/garden").new_types[0].name
'count-determiner-lex'
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
