"""What a linguist would call an entry: its part of speech, and terms such as *transitive*.

Grammars keep the same things in different places. The `glossary`, which is a data file, says which
features play which role, `signs` finds them, and `roles` gives each entry properties such as
`complements = "np"`, whatever its geometry. The glossary's terms are defined over those.

>>> import typeind
>>> typeind.induce("samples/english.avm").explain("object-raising-verb-lex").examples
('believed', 'expects')
"""
