"""The steps from a lexicon to a draft, for each method."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence, Set
from functools import cached_property, partial
from itertools import chain

from typeind.core import (
    Fact,
    Label,
    Lexicon,
    PackedLexicon,
    Progress,
    encode,
    grammar_of,
    ignore_progress,
    leaves,
    unnamed,
)
from typeind.errors import InputError, LimitError, Problem
from typeind.fca import ORDER_METHODS, TYPE_LIMIT, ConceptOrder, order_of
from typeind.induction.productions.compilation import CompiledProductions
from typeind.induction.productions.signature import signature_with_rules
from typeind.induction.selection import compact, maxent
from typeind.induction.selection.classes import ClassHierarchy, arrange
from typeind.induction.selection.context import BasicClass, GivenClass, WeightedContext
from typeind.induction.selection.default_tree import grow_default_tree
from typeind.induction.selection.dimensions import basic_classes
from typeind.induction.selection.names_file import NamesFile
from typeind.induction.selection.options import SelectionOptions, Selector
from typeind.induction.selection.requests import RequestedClasses
from typeind.induction.selection.theories import classes_of, order_for
from typeind.induction.signature.induced import induce_signature
from typeind.induction.signature.signature import given_signature
from typeind.induction.terms.glossary import Glossary, shipped_glossary
from typeind.induction.terms.roles import Roles
from typeind.induction.terms.signs import POS
from typeind.induction.types.defaults import open_atoms, use_defaults
from typeind.induction.types.draft import Draft
from typeind.induction.types.headings import headings
from typeind.induction.types.values import (
    ValueTypes,
    concept_value_types,
    phrase_types,
    recurring_value_types,
)

SELECTORS: dict[str, Callable[[WeightedContext, SelectionOptions], Selector]] = {
    "compact": compact.selector,
    "maxent": maxent.selector,
}
"""The methods that weigh each concept."""
METHODS = (*SELECTORS, *ORDER_METHODS)

_GLB_PRICES = (1, 4, 16, 64, 256, 1024)
"""In statements. A glb starts at the price of one; the fourfold steps only keep retries few."""
_AGREE_BY_CHANCE = 2
"""So few entries may well have one case or number; by judgement."""


class Inducer:
    """One lexicon with its signature and context, from which each method makes its draft."""

    def __init__(
        self,
        lexicon: Lexicon,
        requests: NamesFile | None = None,
        glossary: Glossary | None = None,
        given_classes: Sequence[GivenClass] = (),
        productions: CompiledProductions | None = None,
        kept: Set[str] | None = None,
    ) -> None:
        """`kept` are the types that a grammar's rules need, if those are to stay."""
        if not lexicon.entries:
            hint = "; name the grammar's script, or its lexicon file too" * lexicon.is_typed
            raise InputError(f"there are no lexical entries to induce from{hint}")
        self.given = given = grammar_of(lexicon)
        """The grammar that the lexicon was expanded from, if it is typed."""
        glossary = glossary or shipped_glossary()
        self.packed = packed = PackedLexicon(lexicon, glossary.rank)
        self._given_classes = given_classes
        self.roles = Roles(packed, glossary)
        self.has_productions = productions is not None
        if productions:
            self.signature = signature_with_rules(productions, packed)
        elif given:
            self.signature = given_signature(given, packed, kept)
        else:
            self.signature = induce_signature(packed)
        self.requested = RequestedClasses(requests or NamesFile(), packed, self.signature)
        self.warnings = self.requested.warnings
        self.unified: Collection[int] = range(len(packed.forest.labels)) if productions else ()
        """The nodes that rules will unify with others."""

    def draft_by(
        self, method: str, options: SelectionOptions, progress: Progress = ignore_progress
    ) -> tuple[str, Draft]:
        """The draft, and the method that made it, which differs if that was left to `auto`."""
        progress("Choosing classes")
        if options.defaults:
            return method, self.draft_with_defaults(options)
        if method in SELECTORS:
            classes = self.select(method, options)
            progress("Stating types and entries")
            return method, self.draft(classes)
        try:
            order = order_for(self.full_context, method, options)
        except LimitError as error:
            raise LimitError(f"{error}; `method='compact'` works at any size") from None
        classes = classes_of(self.full_context, order, options.min_entries)
        progress("Stating types and entries")
        return order.method, self.draft_of_order(order, classes, options)

    @cached_property
    def _meanings(self) -> frozenset[int]:
        """What stays on the entries, unless a names file asks for a class by its predicate."""
        asked = (
            path for own in self.requested.kept.values() for path, _ in leaves(own.constraints)
        )
        is_wanted = not set(self.roles.features_of("predicate")).isdisjoint(chain(*asked))
        return frozenset() if is_wanted else self.roles.meanings

    @cached_property
    def context(self) -> WeightedContext:
        """Without the facts that only one entry has."""
        return self._context_of(keep_all=False)

    @cached_property
    def full_context(self) -> WeightedContext:
        return self._context_of(keep_all=True)

    def _context_of(self, keep_all: bool) -> WeightedContext:
        packed, forest = self.packed, self.packed.forest
        string_facts = {} if keep_all else self.roles.string_facts
        singletons = {shape for shape, weight in enumerate(packed.weights) if weight == 1}
        encoding = encode(
            forest,
            forest.roots,
            opaque=packed.orth_nodes if keep_all else packed.orth_nodes | self._meanings,
            hierarchy=self.given.hierarchy if self.given else None,
            needed=self._needed,
            singletons=() if keep_all or self._given_classes else singletons,
            further=string_facts,
            with_features=keep_all,
        )
        having: dict[str, set[int]] = {}
        for shape, root in enumerate(forest.roots):
            for feature in forest.arcs[root].keys() & self.signature.lexical_features.keys():
                having.setdefault(feature, set()).add(shape)
        having = dict(sorted(having.items()))
        required = list(self.signature.required)
        for number, shapes in enumerate(self.requested.kept):
            for shape in shapes:
                required[shape] |= {unnamed("kept", number)}
        context = WeightedContext(
            encoding,
            packed.weights,
            required,
            self.requested.forbidden,
            having.values(),
            is_typed=self.given is not None,
            string_facts=string_facts,
        )
        context.is_table &= not any("valence" in own for own in self.roles.properties)
        context.basic = basic_classes(context, self.roles, packed, self._given_classes)
        return context

    @cached_property
    def _needed(self) -> set[int | tuple[int, str]] | None:
        """The nodes and arcs that typed entries would have to state if they had no lexical types.

        The rest follows from their values' types, so no class could save it.
        """
        if not self.given:
            return None
        packed, forest = self.packed, self.packed.forest
        nothing = encode(forest, forest.roots, opaque=set(forest.roots))
        classes = arrange(WeightedContext(nothing, packed.weights, self.signature.required), {}, 1)
        too_many = len(packed.lexicon.entries) + 1
        return Draft(packed, self.signature, classes, ValueTypes(), too_many).describer.needed

    def select(self, method: str, options: SelectionOptions) -> ClassHierarchy:
        """Glbs are only estimated during selection, so their price rises until they are few."""
        context, least = self.context, options.min_entries
        selector = SELECTORS[method](context, options)
        basic = [b for b in context.basic if b.dimension and b.detail <= options.detail]
        # A basic class leaves what it does not say to small leaves, which `min_entries` forbids.
        basic *= method == "maxent" and not least
        other_types = 0 if self.given else len(self.signature.parents)
        for price in _GLB_PRICES:
            chosen = selector(price)
            if least:
                chosen = {e: reason for e, reason in chosen.items() if context.weight(e) >= least}
            classes = arrange(context, chosen, max(least, 2), not least, basic)
            if not classes.has_more_glbs_than_types(other_types):
                break
        return classes

    def draft(self, classes: ClassHierarchy) -> Draft:
        """The classes as types, with a value type for each phrase and each value that recurs."""
        packed, signature = self.packed, self.signature
        drafted = partial(
            Draft,
            packed,
            signature,
            classes,
            left_to_entries=self._left_to_entries,
            meanings=self._meanings,
        )
        if self.given:
            return self._tidied(drafted(ValueTypes(), 2))
        # A production's daughter is a whole word, which cannot also be of a type such as `np`.
        phrases = (
            ValueTypes() if self.has_productions else phrase_types(packed, signature, self.roles)
        )
        draft = drafted(phrases, 2)
        values = recurring_value_types(packed, signature, draft.written(), phrases, self.unified)
        return self._tidied(drafted(values, 2, draft) if values.users else draft)

    def _left_to_entries(self, basic: BasicClass, shapes: list[int]) -> list[Fact[Label]]:
        """Predicates; and that the only two verbs are singular is no fact about verbs."""
        is_few = self.packed.weight(shapes) <= _AGREE_BY_CHANCE and not self.given
        is_chance = is_few and basic.dimension in (POS, "valence")
        inflection = self.roles.inflection(shapes[0]) if is_chance else []
        return [*self.roles.open_values(shapes[0]), *inflection]

    def draft_with_defaults(self, options: SelectionOptions) -> Draft:
        """Without value types, since the defaults of a value's type do not apply."""
        atoms = open_atoms(self.packed, self.signature.node_types)
        open_paths = {path for own in atoms for path in own}
        classes = grow_default_tree(self.context, open_paths, options.detail, _GLB_PRICES[0])
        draft = Draft(self.packed, self.signature, classes, ValueTypes(), 2)
        use_defaults(draft, atoms)
        return self._tidied(draft)

    def draft_of_order(
        self, order: ConceptOrder, classes: ClassHierarchy, options: SelectionOptions
    ) -> Draft:
        """Under the methods that keep all concepts, those of substructures become types too."""
        values = ValueTypes()
        if (
            not (self.given or self.has_productions)
            and order.method in ("aoc", "lattice", "horn")
            and not options.min_entries
        ):
            of_values = partial(order_of, method=order.method, limit=TYPE_LIMIT)
            values = concept_value_types(self.packed, self.signature, of_values)
        draft = Draft(self.packed, self.signature, classes, values, 1)
        has_bottom = order.method == "lattice" and not order.extent_masks[-1]
        if left_out := len(draft.impossible) + has_bottom:
            what = "the bottom concept is" if left_out == 1 else f"{left_out:,} concepts are"
            message = f"{what} left out: no entry could belong there"
            self.warnings.append(Problem(message, severity="note"))
        return self._tidied(draft)

    def _tidied(self, draft: Draft) -> Draft:
        kept = self.requested.kept
        for type_, shapes in draft.shapes.items() if kept else ():
            if (request := kept.get(frozenset(shapes))) and type_ in draft.reasons:
                draft.reasons[type_] = f"{request.place} asks for it"
                # Where two types have the same entries, the lower one takes the name.
                draft.requested = {
                    t: other for t, other in draft.requested.items() if other is not request
                }
                draft.requested[type_] = request
        draft.given_names = {t: own.name for t, own in draft.requested.items() if own.name}
        draft.given_names |= self.requested.names_of_values(
            draft.values.parents, draft.values.own_types
        )
        draft.tidy(has_phrases=bool(self.unified))
        draft.headings = headings(draft)
        return draft
