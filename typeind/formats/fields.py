"""Dictionaries from the field: many fields, of which few are grammar."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from typeind.core import FIRST, REST, Lexicon, Path, feature_name
from typeind.errors import Place, Problem, UsageError
from typeind.formats.headers import header_path, split_header
from typeind.formats.numbering import made_distinct
from typeind.formats.options import ReadOptions
from typeind.formats.records import Record, Statement, Text, assemble

_PRESENT = Text("+", False)
_REPEATED_PERCENT = 10


class Sense(NamedTuple):
    headword: str
    fields: Mapping[str, Sequence[str]]
    """The values of each field that has any."""
    position: int


def read_senses(
    senses: Sequence[Sense],
    locate: Callable[[int], Place],
    options: ReadOptions,
    *,
    grammatical: Collection[str],
    glosses: Collection[str],
    warnings: Sequence[Problem],
) -> Lexicon:
    """An entry for each sense, with its grammatical fields as atoms and its glosses as strings."""
    file = Place(locate(senses[0].position).file)
    uses = Counter(name for sense in senses for name in sense.fields)
    ignored = _named("`ignore`", options.ignore, uses, file)
    strings = _named("`strings`", options.strings, uses, file)
    atoms = _named("`atoms`", options.atoms, uses, file)
    if both := strings & atoms:
        raise UsageError(f"{min(both)} is named by both `strings` and `atoms`")
    atoms = (atoms | {*grammatical} - strings) - ignored
    strings = (strings | {*glosses}) - atoms - ignored
    paths = {name: split_header(name) for name in uses if name in atoms | strings}
    members = {name: _members(name, senses) for name in atoms}

    def statements(sense: Sense) -> Iterator[Statement]:
        for name, path in paths.items():
            values = list(dict.fromkeys(sense.fields.get(name, ())))
            if name in atoms and members[name]:
                yield from (((*path, *members[name][value]), _PRESENT) for value in sorted(values))
            elif values:
                text = "; ".join(values) if name in strings else " + ".join(sorted(values))
                yield path, Text(text, name in strings)

    remarks = list(warnings)
    classified = ", ".join(name for name in uses if name in atoms) or "no field"
    kept = ", ".join(name for name in uses if name in strings) or "no field"
    summary = f"classified by {classified}; kept on the entries: {kept}"
    if left_out := [name for name, _ in uses.most_common() if name not in {*paths, *ignored}]:
        summary += (
            f"; left out: {', '.join(left_out)} "
            "(`atoms` FIELD classifies by one, `strings` FIELD keeps it on the entries)"
        )
    remarks.append(Problem(summary, file, "note"))
    records = [Record(sense.headword, list(statements(sense)), sense.position) for sense in senses]
    return assemble(records, locate, ReadOptions(), other_orth=("HEADWORD",), warnings=remarks)


def _members(name: str, senses: Sequence[Sense]) -> dict[str, Path]:
    """A field that is often repeated lists properties, and each becomes a feature."""
    all_values = [sense.fields[name] for sense in senses if name in sense.fields]
    repeated = sum(1 for values in all_values if len(set(values)) > 1)
    if not repeated or 100 * repeated < _REPEATED_PERCENT * len(all_values):
        return {}
    distinct = list(dict.fromkeys(value for values in all_values for value in values))
    features = made_distinct(list(map(feature_name, distinct)), "-", (FIRST, REST))
    return {value: (feature,) for value, feature in zip(distinct, features, strict=True)}


def _named(option: str, names: Sequence[str], fields: Collection[str], file: Place) -> set[str]:
    named = set()
    for name in names:
        wanted = header_path(name.removeprefix("\\"))
        below = {field for field in fields if header_path(field)[: len(wanted)] == wanted}
        if not below:
            raise UsageError(f"{option}: {file} has no field '{name}'; it has {', '.join(fields)}")
        named |= below
    return named
