"""Stems, endings and alternations. This package knows no files.

Word forms differ from word to word, so they make no classes. A *pattern* says how a form is made
from its stem, which it writes as `*`, and words that inflect alike have equal patterns:

>>> from typeind.morphology import find_patterns
>>> vater, apfel = find_patterns([("Vater", ["Vätern"]), ("Apfel", ["Äpfeln"])])
>>> print(vater["Vätern"], apfel["Äpfeln"])
*@a+ä_n *@a+ä_n
>>> vater["Vätern"].apply("Mantel")
'Mänteln'

`lexemes` finds each lexeme's stem, `alignment` compares it with each form, and `pattern` has the
notation. A pattern gives its form back exactly, so nothing is lost.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
