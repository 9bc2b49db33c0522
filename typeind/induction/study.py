"""One lexicon, prepared once, from which each method makes its draft."""

from __future__ import annotations

from functools import cached_property, partial

from typeind.core import Grammar, Lexicon, PackedLexicon, encode
from typeind.errors import InputError, Problem
from typeind.fca import TYPE_LIMIT, ConceptOrder, order_of
from typeind.induction.selection import compact
from typeind.induction.selection.classes import Classes, arrange
from typeind.induction.selection.context import Population
from typeind.induction.selection.default_tree import grow_default_tree
from typeind.induction.selection.requests import Steering, Wishes
from typeind.induction.selection.tuning import Selector, Tuning
from typeind.induction.signature.given import given_ontology
from typeind.induction.signature.induced import induce_signature
from typeind.induction.types.defaults import open_atoms, use_defaults
from typeind.induction.types.draft import Draft
from typeind.induction.types.values import ValueTypes, concept_value_types, paying_value_types

_GLB_PRICES = (1, 4, 16, 64, 256, 1024)


class Study:
    def __init__(
        self, lexicon: Lexicon, given: Grammar | None, wishes: Wishes | None = None
    ) -> None:
        """`given` is the grammar that the lexicon was expanded from, if it is typed."""
        if not lexicon.entries:
            raise InputError("there are no lexical entries to induce from")
        self.given = given
        self.packed = packed = PackedLexicon(lexicon)
        self.ontology = given_ontology(given, packed) if given else induce_signature(packed)
        self.steering = Steering(wishes or Wishes(), packed, self.ontology)
        self.notes: list[Problem] = []

    @cached_property
    def population(self) -> Population:
        """Without the facts that only one entry has."""
        return self._populate(keep_all=False)

    @cached_property
    def whole_population(self) -> Population:
        return self._populate(keep_all=True)

    def _populate(self, keep_all: bool) -> Population:
        packed, forest = self.packed, self.packed.forest
        encoding = encode(
            forest,
            forest.roots,
            opaque=packed.orth_nodes,
            hierarchy=self.given.hierarchy if self.given else None,
            needed=self._needed,
            singletons=() if keep_all else {s for s, n in enumerate(packed.weights) if n == 1},
            with_features=keep_all,
        )
        having: dict[str, set[int]] = {}
        for shape, root in enumerate(forest.roots):
            for feature in forest.arcs[root].keys() & self.ontology.lexical_features.keys():
                having.setdefault(feature, set()).add(shape)
        having = dict(sorted(having.items()))
        duties = list(self.ontology.duties)
        for number, shapes in enumerate(self.steering.kept):
            for shape in shapes:
                duties[shape] |= {f"%kept-{number}"}
        return Population(
            encoding, packed.weights, duties, self.steering.forbidden, having.values()
        )

    @cached_property
    def _needed(self) -> set[int | tuple[int, str]] | None:
        """Value types imply most of a typed entry. This is what it must say under a bare type."""
        if not self.given:
            return None
        packed, forest = self.packed, self.packed.forest
        nothing = encode(forest, forest.roots, opaque=set(forest.roots))
        classes = arrange(Population(nothing, packed.weights, self.ontology.duties), {}, 1)
        too_many = len(packed.lexicon.entries) + 1
        return Draft(packed, self.ontology, classes, ValueTypes(), too_many).stater.needed

    def select(self, selector: Selector, min_entries: int = 0) -> Classes:
        """Glbs are only estimated during selection, so their price rises until they are few."""
        for price in _GLB_PRICES:
            chosen, weight = selector(price), self.population.weight
            if min_entries:
                chosen = {
                    extent: why for extent, why in chosen.items() if weight(extent) >= min_entries
                }
            classes = arrange(self.population, chosen, max(min_entries, 2), not min_entries)
            if not classes.has_more_glbs_than_types():
                break
        return classes

    def draft(self, classes: Classes) -> Draft:
        """With the value types that pay."""
        draft = Draft(self.packed, self.ontology, classes, ValueTypes(), 2)
        if not self.given:
            values = paying_value_types(self.packed, self.ontology, draft.written())
            draft = (
                Draft(self.packed, self.ontology, classes, values, 2, draft)
                if values.parents
                else draft
            )
        return self._tidied(draft)

    def draft_with_defaults(self, tuning: Tuning) -> Draft:
        """Without value types, since the defaults of a value's type do not apply."""
        population, price = self.population, compact.type_price(self.population, tuning.detail)
        atoms = open_atoms(self.packed, self.ontology.node_types)
        classes = grow_default_tree(
            population,
            arrange(population, {}, 1),
            compact.select(population, price, _GLB_PRICES[0]),
            {path for own in atoms for path in own},
            price,
        )
        draft = Draft(self.packed, self.ontology, classes, ValueTypes(), 2)
        use_defaults(draft, atoms)
        return self._tidied(draft)

    def draft_of_order(self, order: ConceptOrder, classes: Classes, tuning: Tuning) -> Draft:
        """The full concept orders have one for the substructures too."""
        values = ValueTypes()
        if not self.given and order.method in ("aoc", "lattice", "horn") and not tuning.min_entries:
            of_values = partial(order_of, method=order.method, limit=TYPE_LIMIT)
            values = concept_value_types(self.packed, self.ontology, of_values)
        draft = Draft(self.packed, self.ontology, classes, values, 1)
        has_bottom = order.method == "lattice" and not order.extent_masks[-1]
        if left_out := len(draft.impossible) + has_bottom:
            what = "the bottom concept is" if left_out == 1 else f"{left_out:,} concepts are"
            message = f"{what} left out: no entry could belong there"
            self.notes.append(Problem(message, severity="note"))
        return self._tidied(draft)

    def _tidied(self, draft: Draft) -> Draft:
        kept = self.steering.kept
        for type_, shapes in draft.shapes.items() if kept else ():
            if (wish := kept.get(frozenset(shapes))) and type_ in draft.reasons:
                draft.reasons[type_] = f"{wish.place} asks for it"
                # Where two types have the same entries, the lower one takes the name.
                draft.wished = {t: other for t, other in draft.wished.items() if other is not wish}
                draft.wished[type_] = wish
        draft.tidy()
        return draft
