"""Turn the productions of an NLTK or PATR-II grammar into TDL rules.

`compilation` rewrites them as the engines need them, `signature` induces sorts that hold them as
well as the words, and `rules` writes them.
"""
