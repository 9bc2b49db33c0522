"""TDL, the notation of DELPH-IN grammars: reading it, editing it and loading whole grammars.

The scanner cuts a file into statements, with comments gone and strings set aside. The parser turns
each distinct body into a description, or, for lint and refactor, into spans of the text. To load a
grammar, a script or top file is first read into a plan of its files; their statements are sorted
into types, entries and rules, and the core expands them. AVM files use the same scanner and parser.

>>> from typeind.tdl import load_grammar
>>> garden = load_grammar("grammars/garden")
>>> garden.hierarchy.subsumes("*top*", "modal-lex"), garden.errors
(True, ())
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
