"""Turn classes into types: say on each what its entries share and its parents do not say.

The result is a `Draft`, a grammar whose new types have no names yet.

>>> import typeind
>>> print(typeind.induce("samples/uther.avm").explain("np-lex").tdl)
np-lex := sign &
  [ CAT np,
    HEAD.AGR.PERS third ].
"""
