"""Bring new words into an existing grammar, which itself stays as it is.

`add` writes each word under one of the grammar's own lexical types. It takes the known entries that
share most of the word's facts, lets those with the same ending vote for a type, and fills in what
they usually state. A word may also name an entry to follow:

>>> import typeind
>>> print(typeind.add("thon, like: she, case: acc", "grammars/garden").entries[0].tdl)
thon := pronoun-lex &
  [ STEM < "thon" >,
    CAT.HEAD [ AGR 3sg,
               CASE acc ] ].

For an induced grammar, `intake` also declares the values, features and leaf types that the words
need. `induce_onto`, in the package `onto`, does that for any grammar, and maps a table's columns to
its paths. Both read their output back, and expand it with the grammar, before they write anything.

| Step | Modules |
|---|---|
| read the words and the grammar | `inputs`, `words`, `target` |
| choose a type | `placing`, by facts (`choice`), a label (`categories`) or sentences (`learning`) |
| fill the gaps | `guessing`, `patterns` |
| declare what is new | `intake`, with `signature` and `leaves`; or only a `proposal` |
| write | `entries`, `layout`, `verification` |
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
