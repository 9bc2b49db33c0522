"""Reading lexicons from the files that linguists have, and writing them again.

Whatever the format, a reader gives a `Lexicon`. Its main decision is which values are *atoms*,
which classify words, and which are *strings*, which stay on their entries. In a table, each row is
an entry and each header a path:

>>> from typeind.formats import convert, read_lexicon
>>> nouns = read_lexicon("samples/eight-nouns.csv")
>>> len(nouns), nouns[0].structure["GENDER"]
(8, 'masc')
>>> print(convert([{"word": "dog", "agr": {"num": "sg"}}], to="csv").content.decode(), end="")
STEM,agr.num
dog,sg

`registry` has one record for each format, and `inputs` picks the reader for a source. Tables go
from a `grid` of cells by way of their `columns` to a `table` of entries; paradigms are first turned
into such a table. Formats with nested values or fields give `records`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
