"""Starter rules: a head with its complements, its subject or specifier, and its modifiers."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from typeind.core import ARGS, Description, Tag, Writer, comment, grouped, nest
from typeind.errors import Problem, listed
from typeind.induction.editing import DraftEditor, RuleFile
from typeind.induction.syntax.categories import (
    Filler,
    fillers_of,
    how_to_write_items,
    unfilled_items,
)
from typeind.induction.syntax.geometry import (
    ARGUMENTS,
    COMPLEMENTS,
    MODIFIES,
    SPECIFIER,
    SUBJECT,
    SignGeometry,
)
from typeind.induction.syntax.open_lists import ListCloser
from typeind.induction.syntax.order import WordOrder
from typeind.induction.syntax.phrases import KINDS, ORDINALS, PhraseTypes
from typeind.induction.terms.signs import FALSE_ATOMS, TRUE_ATOMS
from typeind.induction.types.draft import Draft
from typeind.tdl import ROOT, ROOTS_FILE, RULES_FILE

_NOMINAL = ("noun", "pronoun", "determiner")
_ATTRIBUTIVE = ("adjective", "numeral", "determiner")
_MARKERS = ("preposition", "postposition", "adposition", "complementizer")


class _Schema(NamedTuple):
    role: str
    is_head_first: bool
    saturated: tuple[str, ...] = ()
    """The mother's lists that are empty."""
    kind: str = ""
    """What the other daughter is called, if the role does not tell."""
    posthead: str | None = None
    """The value of a modifier that may stand on this side."""
    skipped: int = 0
    """The complements before this one, which stay on the list."""
    is_last: bool = False
    """No complement may follow it on the list."""


class StarterRules:
    """Adds its types to the draft."""

    def __init__(self, draft: Draft, geometry: SignGeometry, order: WordOrder) -> None:
        self._geometry, self._order = geometry, order
        self._outer = SUBJECT if geometry.selectors.get(SUBJECT) else SPECIFIER
        """The list that holds a verb's subject."""
        self._editor = editor = DraftEditor(draft)
        self.notes: list[Problem] = []
        closer = ListCloser(editor)
        self._open = {
            own: self._close(closer, own) for own in dict.fromkeys(geometry.sources.values())
        }
        self._of_clauses = list(geometry.finite_verb())
        also = [geometry.head_path, geometry.paths.get(MODIFIES), geometry.posthead]
        also += [path for path, _ in self._of_clauses]
        self._types = types = PhraseTypes(editor, geometry, filter(None, also))
        self._rules, self._roots = RuleFile(draft.signature.spelling.ids), RuleFile()
        self._rules.add_text(comment(order.remark))
        self.names: list[str] = []
        if geometry.realises:
            self.names += [self._rules.add(*rule) for rule in types.realisations()]
        for role, source in geometry.sources.items():
            self._add_rules(role, source)
        self._add_root()
        if items := unfilled_items(geometry):
            message = f"no rule fills the items {listed(items)}; {how_to_write_items(geometry)}"
            self.notes.append(Problem(message, severity="note"))
        editor.finish(types.sign)

    def files(self, writer: Writer) -> dict[str, str]:
        return {RULES_FILE: self._rules.text(writer), ROOTS_FILE: self._roots.text(writer)}

    def _add_rules(self, role: str, source: str) -> None:
        heads, silent = self._geometry.heads(source), self._open[source]
        pairs = [
            (own, head) for head, pos in heads.items() for own in self._schemas(role, head, pos)
        ]
        for schema, users in grouped(pairs, lambda pair: pair[0]).items():
            # A word that says nothing of a list would fit any rule that does not name its heads.
            is_general = len(users) == len(heads) and not silent
            for head in [None] if is_general else [head for _, head in users]:
                if not schema.skipped or schema.skipped < self._geometry.most_complements(head):
                    named = [head] if head else [own for _, own in users]
                    for item, filler in self._fillers(schema, source, named):
                        self._add_rule(schema, head, item, filler)

    def _fillers(
        self, schema: _Schema, source: str, heads: Iterable[str | None]
    ) -> Sequence[tuple[str, Filler | None]]:
        """Unification matches an item that has features; a bare atom needs a rule of its own."""
        geometry = self._geometry
        if geometry.selected is not None:
            return [("", None)]
        start, stop = schema.skipped, None
        if source == ARGUMENTS and schema.role == COMPLEMENTS:
            start += geometry.has_one_list
        elif source == ARGUMENTS and (schema.saturated or geometry.realises):
            stop = 1
        lists = (own for head in heads for own in geometry.lists(source, head))
        items = geometry.atoms_at((), (item for own in lists for item in own[start:stop]))
        return [(item, filler) for item in items for filler in fillers_of(item, geometry)]

    def _close(self, closer: ListCloser, role: str) -> list[int]:
        """Returns the entries whose list stays open."""
        geometry, heads = self._geometry, self._geometry.heads(role)
        silent = closer.close(geometry.paths[role], geometry.silent_on(role))
        if free := [root for root in silent if None in heads or geometry.head_of(root) in heads]:
            words, feature = ", ".join(geometry.examples(free)[:3]), geometry.paths[role][-1]
            message = (
                f"the rules let anything fill the {feature} of entries that leave it open, such as "
                f"{words}; '{feature} < >' would close it"
            )
            self.notes.append(Problem(message, severity="note"))
        return silent

    def _schemas(
        self, role: str, head: str | None, part_of_speech: str | None
    ) -> Iterator[_Schema]:
        order = self._order
        is_verb = part_of_speech in ("verb", None)
        is_split = order.splits_verb_phrase and is_verb
        fixed = {"preposition": True, "postposition": False}
        before_object = fixed.get(part_of_speech or "", order.follows_verb("O"))
        is_nominal = part_of_speech in _NOMINAL or (role, self._outer) == (SPECIFIER, SUBJECT)
        before_outer = order.determiner == "ND" if is_nominal else order.follows_verb("S")
        if role == COMPLEMENTS:
            yield from self._complements(before_object, (self._outer,) * is_split)
        elif role in (SUBJECT, SPECIFIER):
            yield _Schema(role, before_outer, (COMPLEMENTS,) * (is_nominal or not is_split))
        elif role == ARGUMENTS and is_split:
            yield _Schema(SUBJECT, before_outer)
        elif role == ARGUMENTS:
            yield from self._complements(before_object)
            if part_of_speech in _MARKERS:
                yield _Schema(SUBJECT, before_object, (ARGUMENTS,), "object")
            else:
                yield _Schema(SUBJECT, before_outer, (ARGUMENTS,), SPECIFIER * is_nominal)
        elif self._geometry.has_posthead(head) and (sides := self._sides_by_posthead()):
            yield from (_Schema(role, side, (COMPLEMENTS,), posthead=own) for side, own in sides)
        else:
            for side in self._sides_of_modifier(part_of_speech):
                yield _Schema(role, side, (COMPLEMENTS,))

    def _complements(self, is_head_first: bool, saturated: tuple[str, ...] = ()) -> list[_Schema]:
        """Complements are spoken in the list's order, so a final head takes the last one first.

        TDL cannot speak of a list's last item, so each length of list has a rule.
        """
        most = 1 if is_head_first else min(self._geometry.most_complements(), len(ORDINALS))
        return [
            _Schema(COMPLEMENTS, is_head_first, saturated, skipped=n, is_last=n + 1 < most)
            for n in range(max(most, 1))
        ]

    def _sides_of_modifier(self, part_of_speech: str | None) -> list[bool]:
        """Whether the head comes first."""
        if part_of_speech in _ATTRIBUTIVE:
            return [self._order.adjective == "NA"]
        if part_of_speech in ("adverb", None):
            return [False, True]
        return [self._order.follows_verb("O")]

    def _sides_by_posthead(self) -> list[tuple[bool, str]]:
        """Whether the head comes first, with the lexicon's atom for that."""
        geometry = self._geometry
        atoms = geometry.atoms_at(geometry.posthead or (), geometry.selectors[MODIFIES])
        return [
            (side, atom)
            for side, wanted in ((False, FALSE_ATOMS), (True, TRUE_ATOMS))
            for atom in [own for own in atoms if own.lower() in wanted][:1]
        ]

    def _add_rule(
        self, schema: _Schema, head: str | None, item: str, filler: Filler | None
    ) -> None:
        types, atom, kind = self._types, self._editor.atom, schema.kind or KINDS[schema.role]
        tags = Tag("head"), Tag(kind)
        of_head: Description = [tags[0]]
        of_other: Description = [tags[1]]
        names = ["head", ORDINALS[schema.skipped] + kind]
        is_modifier = schema.role == MODIFIES
        selecting, selected = (of_other, of_head) if is_modifier else (of_head, of_other)
        if head:
            selecting += nest(self._geometry.head_path or (), [atom(head)])
            names[is_modifier] = atom(head)
        if filler:
            selecting += types.wanting(schema.role, schema.skipped, [atom(item)])
            # Every headed phrase says that its other daughter has all its complements.
            selected += self._description_of(filler, implied=None if is_modifier else COMPLEMENTS)
            label = atom(item)
            if len(list(fillers_of(item, self._geometry))) > 1:
                label = f"{atom(filler.head)}-{label}"
            names[not is_modifier] = label if is_modifier else f"{label}-{names[1]}"
        if is_modifier:
            of_other += types.saturated([ARGUMENTS])
        if schema.posthead:
            of_other += nest(self._geometry.posthead or (), [atom(schema.posthead)])
        step = 1 if schema.is_head_first else -1
        description: Description = [
            types.of_kind(schema.role, schema.skipped),
            *types.saturated(schema.saturated),
            *(types.wanting(schema.role, schema.skipped, None) if schema.is_last else ()),
            (ARGS, types.closed([[tag] for tag in tags[::step]])),
            (types.head, of_head),
            (types.other, of_other),
        ]
        self.names.append(self._rules.add("-".join([*names[::step], "rule"]), description))

    def _description_of(self, filler: Filler, implied: str | None) -> Description:
        types, geometry = self._types, self._geometry
        own = nest(geometry.head_path or (), [self._editor.atom(filler.head)])
        own += types.saturated(role for role in filler.saturated if role != implied)
        outer = ARGUMENTS if geometry.has_one_list else self._outer
        if filler.lacks_subject and outer in geometry.valence:
            own += nest(geometry.valence[outer], types.closed([[]]))
        return own

    def _add_root(self) -> None:
        types, atom = self._types, self._editor.atom
        description: Description = [
            types.phrase if self._geometry.realises else types.sign,
            *(term for path, value in self._of_clauses for term in nest(path, [atom(value)])),
            *types.saturated(self._geometry.valence),
        ]
        self._roots.add(ROOT, description, remark="What a whole sentence must be.")
