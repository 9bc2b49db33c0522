"""Read the output back, expand it, and compare it with the input."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from typeind.core import (
    Defaults,
    Entry,
    Forest,
    Grammar,
    Instance,
    Label,
    Lexicon,
    Mark,
    Structure,
    Template,
    flatten,
    is_literal,
    tracked,
)
from typeind.errors import InputError, LimitError, Problem, Source, VerificationError
from typeind.induction.signature.signature import Signature
from typeind.tdl import read_grammar_texts


def verify(files: Mapping[str, str], lexicon: Lexicon, signature: Signature) -> Grammar:
    """The grammar in `files`, if the LKB would load it and it loses and adds nothing."""
    types, entries = (Source(name, files[name]) for name in ("types.tdl", "lexicon.tdl"))
    try:
        grammar = Grammar(read_grammar_texts(types, entries, signature.settings, files))
    except LimitError:
        raise
    except InputError as error:
        raise VerificationError([Problem(VerificationError.PREFACE), *error.problems]) from None
    if problems := (*grammar.problems, *grammar.written.spelling.faults):
        raise VerificationError([Problem(VerificationError.PREFACE), *problems])
    ids = [definition.name for definition in grammar.written.entries.values()]
    if ids != list(signature.spelling.ids):
        raise VerificationError(f"{VerificationError.PREFACE}: entries are missing or misnamed")
    if signature.is_given:
        _compare_typed(grammar, lexicon)
    else:
        _compare_untyped(grammar, lexicon, signature)
    return grammar


def _compare_typed(grammar: Grammar, lexicon: Lexicon) -> None:
    """All but the root's type must be the same."""
    compared = set()
    for written, entry in zip(grammar.lexicon.entries, lexicon.entries, strict=True):
        if (pair := (id(written.shape), id(entry.shape))) not in compared:
            compared.add(pair)
            found, wanted = (
                Structure((None, *e.shape.labels[1:]), e.shape.arcs) for e in (written, entry)
            )
            _require_equal(entry, found, wanted)
        _require_strings(entry, written.strings == entry.strings)


def _compare_untyped(grammar: Grammar, lexicon: Lexicon, signature: Signature) -> None:
    """Values and sharing must be the same; sorts are no values."""
    system, spelling = grammar.system, signature.spelling
    values: dict[str, Label] = {name.lower(): atom for atom, name in spelling.atoms.items()}
    values[grammar.settings.null] = Mark.NULL
    unsaid: dict[Label, Label] = {Mark.OPEN_LIST: None}
    respelled = {feature: name for feature, name in spelling.features.items() if name != feature}
    defaults = Defaults(system)

    @cache
    def value_of(label: Label) -> Label:
        if not isinstance(label, str) or is_literal(label):
            return label
        found = sorted(grammar.hierarchy.ancestors[label] & values.keys())
        return values[found[0]] if len(found) == 1 else " & ".join(found) or None

    @cache
    def is_blank(type_: str) -> bool:
        constraint = system.unfold(system.constraints[type_], is_blank)
        return not (constraint.shared_nodes() or any(map(value_of, constraint.labels)))

    @cache
    def expected(shape: Structure) -> tuple[Structure, list[int]]:
        labels = list(map(unsaid.get, shape.labels, shape.labels))
        return _telling(shape.with_features(respelled), labels)

    @cache
    def string_pairs(instance: Instance, shape: Structure) -> list[tuple[int | str, int]]:
        """Which written string must equal which of the input's, if the rest is equal."""
        template = Template(
            defaults.resolve(instance.workspace, None)
            if system.with_defaults
            else system.unfold(instance.workspace, is_blank)
        )
        labels = list(map(value_of, template.shape.labels))
        (found, found_slots), (wanted, slots) = _telling(template.shape, labels), expected(shape)
        _require_equal(entry, found, wanted)
        return [(template.fillers[a], b) for a, b in zip(found_slots, slots, strict=True)]

    entries = tracked(lexicon.entries, "entries compared")
    for (definition, instance), entry in zip(grammar.sound_entries(), entries, strict=True):
        for filler, slot in string_pairs(instance, entry.shape):
            text = definition.strings[filler] if isinstance(filler, int) else filler
            _require_strings(entry, text == entry.strings[slot])


def _telling(shape: Structure, labels: list[Label]) -> tuple[Structure, list[int]]:
    """The part that says something with these labels, and the slot that each of its strings had."""
    pruned, old_nodes = shape.pruned(labels)
    slots = {node: slot for slot, node in enumerate(shape.string_nodes)}
    return pruned, [slots[old_nodes[node]] for node in pruned.string_nodes]


def _require_equal(entry: Entry, found: Structure, wanted: Structure) -> None:
    if found != wanted:
        got, given = ({f.attribute for f, _ in flatten(Forest([s]), 0)} for s in (found, wanted))
        raise VerificationError(
            f"{VerificationError.PREFACE}: '{entry.id}' would lose {sorted(given - got)[:3]} "
            f"and gain {sorted(got - given)[:3]}"
        )


def _require_strings(entry: Entry, are_equal: bool) -> None:
    if not are_equal:
        raise VerificationError(
            f"{VerificationError.PREFACE}: a string of '{entry.id}' would change"
        )
