"""Pictures and pages: hierarchies, lattices, entries and diffs.

`draw` is the way in, and the ending of the file picks the format. A figure is written as DOT, which
Graphviz turns into SVG, PNG or PDF; AVMs can be LaTeX; and `browser` makes one HTML page of a whole
grammar. Of a large hierarchy only a part is drawn, and the result says how much:

>>> from tempfile import TemporaryDirectory
>>> from typeind.views import draw
>>> with TemporaryDirectory() as folder:
...     draw("samples/abcde.cxt", f"{folder}/top.dot", depth=1)
Drawing(kind='concepts', shown=3, total=9, unit='concepts')
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
