"""Stems, endings and alternations. This package knows no files.

`inflection` analyses the paradigms of a whole lexicon. `segmentation` chooses sets of endings, by
how well `stems` finds that each word fits them; `templates` has first turned reduplication into
prefixes. `harmony` and `classes` group the sets, and `alternations` gathers the `changes` of stems.
`features` reads cells as bundles, with which `syncretism` states each ending once. `citation` finds
the lemma among the forms, `letters` knows the vowels, and `tables` lays out a word's paradigm.
`affixes` tells a word's class from how it begins or ends.

Readers keep forms word by word, before any analysis. A *pattern* says how a form is made from its
stem, which it writes as `*`, and words that inflect alike have equal patterns:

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
