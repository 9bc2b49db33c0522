"""Trigger rules tell a generator when to try an entry that has no semantics."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Slot, WrittenGrammar, did_you_mean, leaves
from typeind.errors import Problem
from typeind.tdl.plan import TRIGGERS

_TRIGGER = ("FLAGS", "TRIGGER")
_MOST_LISTED = 10
"""Each hint takes a pass over the lexicon, and one lost file idles hundreds. By judgement."""


def idle_triggers(written: WrittenGrammar) -> Iterator[Problem]:
    """The rules that call for an entry which the grammar lacks. The engines load them."""
    unknown = [
        (rule, name)
        for rule in written.instances.get(TRIGGERS, {}).values()
        for path, term in leaves(rule.description)
        if path == _TRIGGER and isinstance(term, Slot)
        for name in [rule.strings[term.index]]
        if name.lower() not in written.entries and name.lower() not in written.garbled
    ]
    for rule, name in unknown[:_MOST_LISTED]:
        # Ids share long endings, so only a small change after the same start makes a hint.
        start = name[:2].lower()
        alike = (
            own for own in written.entries if own[:2] == start and abs(len(own) - len(name)) < 3
        )
        cause = f"'{name}' is no entry{did_you_mean(name.lower(), alike)}"
        yield Problem(f"'{rule.name}' triggers nothing: {cause}", rule.place, "warning")
    if rest := unknown[_MOST_LISTED:]:
        message = f"from here on, trigger rules that name no entry: {len(rest):,} more"
        yield Problem(message, rest[0][0].place, "warning")
