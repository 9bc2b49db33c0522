"""The signature: which sorts and atoms there are, and which features each sort has.

An untyped lexicon only implies it. If `sing` and `plur` are values of NUM, they get a sort `num`,
and the sort of the nodes that have NUM introduces that feature. A grammar brings its own.

>>> import typeind
>>> types = {type_.name: type_ for type_ in typeind.induce("samples/uther.avm").types}
>>> print(types["sing"].tdl)
sing := num.
"""
