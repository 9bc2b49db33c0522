"""Extend a grammar by a table of words that says more than the grammar can yet.

A *mapping* gives each kind of row one of the grammar's lexical types, and each column a path.
Features and values that the grammar lacks are declared, and the classes that induction finds among
the words of each type become its subtypes.

>>> import typeind
>>> result = typeind.induce_onto("samples/garden-words.csv", "grammars/garden")
>>> list(result.files)
['new-types.tdl', 'new-lexicon.tdl', 'mapping.toml']
"""
