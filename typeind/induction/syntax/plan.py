"""Decide, before the types are chosen, whether a lexicon gets starter rules."""

from __future__ import annotations

from typeind.errors import UsageError
from typeind.induction.inducer import Inducer
from typeind.induction.syntax.geometry import SignGeometry
from typeind.induction.syntax.order import WordOrder
from typeind.induction.syntax.phrases import ARGS
from typeind.induction.syntax.starter import StarterRules
from typeind.induction.types.draft import Draft

NO_RULES = "none"


class StarterPlan:
    def __init__(self, inducer: Inducer, word_order: str | None, *, is_selected: bool) -> None:
        """`is_selected` says that the method chooses its types, and does so without defaults.

        The inducer is told which values the rules will unify.
        """
        self.why_not: str | None = None
        self._geometry: SignGeometry | None = None
        if word_order and word_order.lower() == NO_RULES:
            return
        self._order = WordOrder.of(word_order or "")
        geometry = SignGeometry(inducer.packed, inducer.roles)
        self.why_not = _obstacle(geometry, inducer, is_selected)
        if self.why_not and word_order:
            raise UsageError(f"`word_order` is for starter rules, but {self.why_not}")
        if not self.why_not:
            self._geometry, inducer.unified = geometry, geometry.selected_nodes()

    def rules_for(self, draft: Draft) -> StarterRules | None:
        return StarterRules(draft, self._geometry, self._order) if self._geometry else None


def _obstacle(geometry: SignGeometry, inducer: Inducer, is_selected: bool) -> str | None:
    signature = inducer.signature
    if not geometry.has_valence:
        return "the lexicon has no valence lists, such as SUBJ, COMPS or SUBCAT"
    if geometry.selected is None:
        return "the items of the valence lists have no feature that an entry has"
    if not inducer.packed.orth:
        return "the entries have no spelling"
    if ARGS in signature.introducers and ARGS not in geometry.features_at(()):
        return f"the lexicon has its own use for {ARGS}, where rules keep their daughters"
    if not is_selected:
        return "starter rules go with the methods maxent and compact, without defaults"
    return None
