"""The answers of an exploration, kept one a line in a JSON file, so that it can go on later."""

from __future__ import annotations

import json
from collections.abc import Sequence
from dataclasses import dataclass

from typeind.core import read_json
from typeind.errors import InputError, Place, Source
from typeind.implications.evidence import Rule

_VERSION = 1


@dataclass(frozen=True)
class Counterexample:
    """A word that the linguist has given against a rule, with all its facts."""

    id: str
    facts: tuple[str, ...]


def write_answers(answers: Sequence[Rule | Counterexample]) -> str:
    records = (
        {"if": answer.premise, "then": answer.alternatives}
        if isinstance(answer, Rule)
        else {"counterexample": answer.id, "facts": answer.facts}
        for answer in answers
    )
    lines = ",".join(f"\n  {json.dumps(record, ensure_ascii=False)}" for record in records)
    return f'{{"version": {_VERSION}, "answers": [{lines}\n]}}\n'


def read_answers(source: Source) -> list[Rule | Counterexample]:
    """Raises `InputError`."""
    match read_json(source):
        case {"version": version, "answers": list(records)} if version == _VERSION:
            return [_answer(record, number, source) for number, record in enumerate(records, 1)]
        case {"version": version, "answers": _} if version != _VERSION:
            cause = f"these answers have version {version}, but this typeind reads {_VERSION}"
        case _:
            cause = "this is not a file of answers; name another with `answers`"
    raise InputError(cause, Place(source.name))


def _answer(record: object, number: int, source: Source) -> Rule | Counterexample:
    match record:
        case {"if": list(premise), "then": list(then)} if all(map(_is_facts, [premise, *then])):
            return Rule(tuple(premise), tuple(map(tuple, then)))
        case {"counterexample": str(name), "facts": list(facts)} if _is_facts(facts):
            return Counterexample(name, tuple(facts))
    cause = f"answer {number} needs lists under 'if' and 'then', or 'counterexample' and 'facts'"
    raise InputError(cause, Place(source.name))


def _is_facts(value: object) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)
