"""From a lexicon to a grammar that says each thing once.

The steps have a folder or a module each:

1. `signature` finds the sorts of the values, and the type that introduces each feature.
2. `selection` chooses which sets of entries, among all that share some facts, become classes.
3. `types` states what each class and each entry adds to what it inherits.
4. `naming` names the new types, and `rendering` writes them as TDL.
5. `verification` reads that TDL back, expands it and compares it with the input.

`rule_plan` adds the rules that the input allows: from `inflection`, `productions` or `syntax`.
With `keeping`, a grammar keeps its own.

>>> import typeind
>>> result = typeind.induce("samples/uther.avm")
>>> [(type_.name, type_.examples) for type_ in result.types if type_.kind == "lexical"]
[('np-lex', ('knights', 'Uther')), ('vp-lex', ('sleep', 'sleeps'))]
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
