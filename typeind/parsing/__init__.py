"""A grammar's rules at work: what they take, what they make, and how they change a spelling.

`rules` finds each rule's daughters, `signs` unifies them with words and phrases, and `affixes`
takes a word form back to its stems. `faults` tells what would keep a grammar from parsing.

`parser` takes `sentences` through `lookup` to the `chart`, whose `edges` hold the small signs of
`restriction`. It ends with `trees`, or with the nearest of the `misses`.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
