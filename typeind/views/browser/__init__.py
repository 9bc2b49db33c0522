"""A hierarchy browser in one HTML page, which needs no server and no network."""

from typeind.views.browser.page import diff_page, hierarchy_page

__all__ = ["diff_page", "hierarchy_page"]
