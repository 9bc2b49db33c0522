"""Induce TDL type hierarchies from untyped lexicons with Formal Concept Analysis.

Whatever a command does, the function of the same name does too. The public names are listed in
`__init__.pyi` and imported on first use, so that the command starts quickly.
"""

import sys
from importlib import import_module

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)

if "IPython" in sys.modules:
    import_module("typeind.views.notebook").register()
