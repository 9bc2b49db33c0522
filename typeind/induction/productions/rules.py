"""Write the productions as rules, and the start symbol as the root."""

from __future__ import annotations

from collections import Counter

from typeind.core import (
    ARGS,
    MOTHER,
    Description,
    Mark,
    Production,
    Tag,
    Term,
    Writer,
    describe,
    is_quoted,
    nest,
    rewrite,
)
from typeind.induction.editing import DraftEditor, RuleFile
from typeind.induction.productions.compilation import NO_SLASH, CompiledProductions
from typeind.induction.signature.sorts import plain
from typeind.induction.types.draft import LEXICAL_TOP, Draft
from typeind.tdl import ROOT, ROOTS_FILE, RULES_FILE


class ProductionRules:
    def __init__(self, draft: Draft, compiled: CompiledProductions) -> None:
        """Adds to the draft what the rules need."""
        self._draft, self._compiled = draft, compiled
        self._editor = editor = DraftEditor(draft)
        (self._sign,) = draft.signature.bases[0]
        editor.heading = "Phrases"
        features = draft.signature.spelling.features
        self._daughters = ARGS if ARGS not in features else f"{ARGS} of a rule"
        features[self._daughters] = ARGS
        has_lists = editor.settings.list in draft.parents
        daughters = editor.settings.list if has_lists else editor.settings.top
        phrase = editor.new_type(
            "phrase", [self._sign], [(self._daughters, [daughters])], or_else="-sign"
        )
        self._no_slash = self._add_no_slash(compiled.slash) if compiled.slash else ""
        self._rules, self._roots = RuleFile(draft.signature.spelling.ids), RuleFile()
        for production in compiled.productions:
            mother, *others = self._symbols(production)
            listed = editor.settings.lists.chain(others, [editor.settings.null])
            rule: Description = [phrase, *mother, (self._daughters, listed)]
            self._rules.add(self._name(production), rule, remark=production.text)
        self._roots.add(ROOT, [self._sign, *self._symbols(compiled.start)[0]])
        editor.finish(self._sign)

    def files(self, writer: Writer) -> dict[str, str]:
        return {RULES_FILE: self._rules.text(writer), ROOTS_FILE: self._roots.text(writer)}

    def _add_no_slash(self, slash: str) -> str:
        """It is a sort and no value, so an entry that has it still expands to its input."""
        draft = self._draft
        declared = draft.description(draft.introducers[slash])
        (sort,) = next(term[1] for term in declared if isinstance(term, tuple) and term[0] == slash)
        remark = "A category that is written without a slash has no gap."
        no_slash = self._editor.new_type("no-slash", [str(sort)], remark=remark)
        lacking = [self._compiled.lacking_slash(shape) for shape in draft.packed.shapes]
        if holds_of_all := all(0 in nodes for nodes in lacking):
            self._editor.extend(LEXICAL_TOP, [(slash, [no_slash])])
        for number, (shape, nodes) in enumerate(zip(draft.packed.shapes, lacking, strict=True)):
            paths = shape.paths()
            own = (nest((*paths[n], slash), [no_slash]) for n in nodes if n or not holds_of_all)
            draft.entries[number] = [*draft.entries[number], *(t for terms in own for t in terms)]
        return no_slash

    def _name(self, production: Production) -> str:
        name = "-".join(plain(symbol) or "x" for symbol in production.symbols)
        structure, slash = production.structure, self._compiled.slash
        gap = structure.follow((MOTHER, slash)) if slash else None
        return name + "-slash" * (gap is not None and structure.labels[gap] != NO_SLASH)

    def _symbols(self, production: Production) -> list[Description]:
        """The description of the mother, and of each daughter."""
        structure, order = production.structure, self._draft.packed.feature_order
        structure = structure.pruned(structure.labels)[0]
        nodes = Counter(node for _, node in structure.arcs[0])
        # The mother contains the daughters, and these differ in their words. So where one of them
        # is said to be another, or the mother a value, they only have the same features.
        alike = {
            Tag.numbered(node)
            for position, node in structure.arcs[0]
            if position == MOTHER or nodes[node] > 1
        }
        orth = self._draft.packed.orth_holder[:1]
        features = [f for f in order if self._draft.introducers[f] == self._sign and f not in orth]

        def written(term: Term) -> Description:
            if isinstance(term, Tag) and term in alike:
                return [(feature, [Tag.numbered(f"{term.name}{feature}")]) for feature in features]
            if term == NO_SLASH:
                return [self._no_slash]
            if term is Mark.NULL:
                return [self._editor.settings.null]
            return [
                self._editor.atom(term) if isinstance(term, str) and not is_quoted(term) else term
            ]

        described = rewrite(describe(structure, lambda f: order.get(f, -1)), written)
        symbols = dict(term for term in described if isinstance(term, tuple))
        return [symbols.get(str(n), []) for n in range(len(production.symbols))]
