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

`registry` has one record for each format, `input_file` tells which a file has, and `inputs` reads
any source. The readers end in one of three ways:

- Tables are a `grid` of cells (from `delimited` text, a `workbook` or `data_frames`). Once `roles`
  has decided what each column is for, `table` makes the entries.
- Word forms (`unimorph`, `paralex`, `form_tables`) are gathered in `lexeme_tables`, which
  `paradigms` turns into a table of patterns.
- Formats with nested values give `records`. `dictionaries` makes those of the senses that `toolbox`
  and `lift` find.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
