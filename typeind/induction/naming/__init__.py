"""Name the new types after what is true of their entries.

`vocabulary` has a word for each fact, and `names` picks the few words that set a type apart.

>>> import typeind
>>> [type_.name for type_ in typeind.induce("samples/uther.avm").types][-2:]
['np-lex', 'vp-lex']
"""
