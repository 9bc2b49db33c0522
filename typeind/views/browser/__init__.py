"""A hierarchy browser in one HTML page, which needs no server and no network.

Python expands every type, entry and rule, and packs the results into the page as tables. The
scripts in `script/` never unify, so the page cannot disagree with the commands.

>>> from typeind import load_grammar
>>> hierarchy_page({"as written": load_grammar("grammars/garden")}, "garden")[:15].lower()
'<!doctype html>'
"""

from typeind.views.browser.page import diff_page, hierarchy_page

__all__ = ["diff_page", "hierarchy_page"]
