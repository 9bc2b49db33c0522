"""From a lexicon to a verified grammar, step by step."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from types import MappingProxyType

from typeind.avm.lexicon import Lexicon
from typeind.errors import InputError, LimitError, Problem, UsageError
from typeind.induction.classes import Classes, arrange
from typeind.induction.draft import Draft
from typeind.induction.encoding import encode
from typeind.induction.given import given_ontology
from typeind.induction.material import Material
from typeind.induction.methods import TYPE_LIMIT, TYPED_ORDERS, compact
from typeind.induction.ontology import Ontology
from typeind.induction.population import Population
from typeind.induction.rendering import Rendering
from typeind.induction.result import Induction, Size
from typeind.induction.signature import induce_signature
from typeind.induction.value_types import ValueTypes, concept_value_types, paying_value_types
from typeind.induction.verification import verify
from typeind.tfs.closure import GLB_LIMIT
from typeind.tfs.grammar import Grammar

METHODS = ("compact", *TYPED_ORDERS)
SLOW_TO_LOAD = 20_000
"""With more types and glbs than this, the classic LKB needs over 19 s, and soon minutes."""

Progress = Callable[[str], None]


def induce_grammar(
    lexicon: Lexicon, method: str, given: Grammar | None, progress: Progress
) -> Induction:
    """`given` is the grammar that the lexicon was expanded from, if it is typed."""
    if method not in METHODS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(METHODS)}")
    if not lexicon.entries:
        raise InputError("there are no lexical entries to induce from")
    progress("Finding the signature")
    material = Material(lexicon)
    ontology = given_ontology(given, material) if given else induce_signature(material)
    progress("Choosing classes")
    warnings = [*lexicon.warnings, *_warnings(material)]
    if method in TYPED_ORDERS:
        draft = _draft_of_order(material, ontology, given, method, warnings)
    else:
        classes = _compact_classes(populate(material, ontology, given, keep_all=False))
        progress("Stating types and entries")
        draft = Draft(material, ontology, classes, ValueTypes(), 2)
        if (
            not given
            and (values := paying_value_types(material, ontology, draft.written())).parents
        ):
            draft = Draft(material, ontology, classes, values, 2)
    draft.tidy()
    progress("Writing TDL")
    rendering = Rendering(draft)
    progress("Verifying")
    grammar = verify(rendering.files, lexicon, ontology)
    if len(rendering.types) + grammar.glbs > SLOW_TO_LOAD:
        glbs = f"{'over ' * (grammar.glbs >= GLB_LIMIT)}{grammar.glbs:,}"
        message = (
            f"{len(rendering.types):,} types and {glbs} glbs are more than the LKB loads in "
            "reasonable time" + "; try --method compact" * (method in TYPED_ORDERS)
        )
        warnings.append(Problem(message, severity="warning"))
    return Induction(
        method,
        rendering.types,
        rendering.appropriateness(grammar.system.appropriate),
        _size(given, given.count_statements())
        if given
        else Size(len(lexicon.entries), 0, 0, lexicon.count_statements()),
        _size(grammar, rendering.statements),
        MappingProxyType(rendering.files),
        tuple(warnings),
        grammar,
    )


def _size(grammar: Grammar, statements: int) -> Size:
    return Size(len(grammar.instances), len(grammar.hierarchy.parents), grammar.glbs, statements)


def populate(
    material: Material, ontology: Ontology, given: Grammar | None, *, keep_all: bool
) -> Population:
    """Unless `keep_all` is set, a fact that only one entry has is left out."""
    forest, weights = material.forest, material.weights
    needed = None
    if given:
        # Value types imply most of a typed entry; see what it must still say under a bare type.
        bare = Population(
            encode(forest, forest.roots, opaque=set(forest.roots)), weights, ontology.duties
        )
        needed = Draft(
            material, ontology, arrange(bare, [], 1), ValueTypes(), _NO_CLASS
        ).stater.needed
    encoding = encode(
        forest,
        forest.roots,
        opaque=material.orth_nodes,
        hierarchy=given.hierarchy if given else None,
        needed=needed,
        singletons=() if keep_all else {shape for shape, n in enumerate(weights) if n == 1},
        with_features=keep_all,
    )
    return Population(encoding, weights, ontology.duties)


_NO_CLASS = 1 << 62


def _compact_classes(population: Population) -> Classes:
    """The count of glbs during selection is an estimate; raise their price until it holds."""
    price = compact.GLB_PRICE
    while True:
        classes = arrange(population, compact.select(population, price), 2)
        if not classes.has_more_glbs_than_types() or price > _HIGHEST_GLB_PRICE:
            return classes
        price *= 4


_HIGHEST_GLB_PRICE = 1000


def _draft_of_order(
    material: Material,
    ontology: Ontology,
    given: Grammar | None,
    method: str,
    warnings: list[Problem],
) -> Draft:
    population = populate(material, ontology, given, keep_all=True)
    try:
        extents = [c.extent for c in TYPED_ORDERS[method](population.context()).concepts]
        values = (
            ValueTypes() if given else concept_value_types(material, ontology, TYPED_ORDERS[method])
        )
    except LimitError as error:
        raise LimitError(
            f"{error}; the LKB cannot load {TYPE_LIMIT:,} types in reasonable time, "
            "so use --method compact"
        ) from None
    if not all(extents):
        message = "the bottom concept is left out: no entry could belong to it"
        warnings.append(Problem(message, severity="note"))
    return Draft(material, ontology, arrange(population, extents, 1), values, 1)


def _warnings(material: Material) -> Iterator[Problem]:
    if not material.orth:
        message = "no orthography was found, so the LKB cannot look words up; name it with --orth"
        yield Problem(message, severity="warning")
    entries = material.lexicon.entries
    if max("".join([text for entry in entries for text in entry.strings]), default="") > "\uffff":
        first = next(e for e in entries if max("".join(e.strings), default="") > "\uffff")
        message = (
            f"the LKB cannot store characters above U+FFFF, which '{first.id}' has in a string"
        )
        yield Problem(message, severity="warning")
