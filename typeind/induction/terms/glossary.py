"""The file of terms: which features play which role, and what each term means."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from importlib.resources import files
from typing import Any, NamedTuple

from typeind.core import feature_name, read_toml
from typeind.errors import InputError, Source
from typeind.fca import not_found

VERSION = 1
NONE, ANY = "none", "*"
DERIVED = (
    "valence",
    "meaning",
    "marker",
    "object-case",
    "subject-case",
    "control",
    "raising",
    "first-complement",
    "complement-form",
)
"""The properties that are worked out from several roles."""

Properties = Mapping[str, str]
"""What is true of an entry or an argument. A property that it lacks is left out."""

_PLACEHOLDER = re.compile(r"\{([^{}]*)\}")
_TABLES = ("features", "values", "parts-of-speech", "classes", "names")


class Term(NamedTuple):
    name: str
    """It may have `{property}` in it, and then stands for one term for each value."""
    conditions: tuple[Properties, ...]
    dimension: str | None = None
    """A term that has one always makes a class."""


@dataclass(frozen=True)
class Glossary:
    order: tuple[str, ...] = ()
    features: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The features that play each role."""
    values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each role, the value that each atom stands for."""
    parts_of_speech: Mapping[str, Term] = field(default_factory=dict)
    terms: Mapping[str, Term] = field(default_factory=dict)

    @cached_property
    def roles(self) -> dict[str, list[str]]:
        """The roles of each feature."""
        roles: dict[str, list[str]] = {}
        for role, features in self.features.items():
            for feature in features:
                roles.setdefault(feature, []).append(role)
        return roles

    def fits(self, term: Term, properties: Properties) -> bool:
        def is_met(name: str, wanted: str) -> bool:
            if name == "is":
                return self.fits(self.terms[wanted], properties)
            found = properties.get(name, NONE)
            return found != NONE if wanted == ANY else found in wanted.split("|")

        return any(all(map(is_met, own, own.values())) for own in term.conditions)

    def supertypes(self, term: Term) -> frozenset[str]:
        """The terms that this one is defined as a kind of."""
        named = {own["is"] for own in term.conditions if "is" in own}
        return frozenset(named).union(*(self.supertypes(self.terms[name]) for name in named))

    def terms_for(self, properties: Properties) -> Iterator[tuple[str, Term]]:
        """Each term that is true of an entry, with its name for that entry."""
        for term in self.terms.values():
            if self.fits(term, properties):
                yield _PLACEHOLDER.sub(lambda p: properties.get(p[1], NONE), term.name), term

    def rank(self, feature: str) -> list[tuple[int, int, str]]:
        """A key that puts features in their usual order, and others by name: F2 before F10."""
        whole = feature.lower()
        parts = [whole] if whole in self.order else re.findall(r"\d+|[^\W\d_]+|.", whole)
        return [
            (self.order.index(part), 0, "")
            if part in self.order
            else (len(self.order), int(part[:9]) if part.isdecimal() else -1, part)
            for part in parts
        ]


@cache
def shipped_glossary() -> Glossary:
    text = files("typeind.induction.terms").joinpath("terms.toml").read_text("utf-8")
    return read_glossary(Source("terms.toml", text), Glossary())


def read_glossary(source: Source, base: Glossary | None = None) -> Glossary:
    """A file of terms, added to the shipped ones. A term of the same name replaces the old one."""
    base, data = base or shipped_glossary(), read_toml(source, "the file of terms")

    def error(cause: str, key: str) -> InputError:
        return InputError(cause, source.place_of(key))

    def table(holder: Mapping[str, Any], key: str) -> dict[str, Any]:
        if not isinstance(found := holder.get(key, {}), dict):
            raise error(f"expected a table [{key}]", key)
        return found

    def words(holder: Mapping[str, Any], key: str) -> list[str]:
        found = holder.get(key, "")
        listed = found.split() if isinstance(found, str) else found
        if not isinstance(listed, list) or not all(isinstance(word, str) for word in listed):
            raise error(f"'{key}' takes names in quotes, such as \"acc accusative\"", key)
        return listed

    def terms_in(listed: Mapping[str, Any], dimension: str | None = None) -> dict[str, Term]:
        found = {}
        for name, given in listed.items():
            conditions = given if isinstance(given, list) else [given]
            if not all(isinstance(own, dict) and _are_texts(own) for own in conditions):
                raise error(f"'{name}' takes conditions, such as {{ case = \"acc\" }}", name)
            found[name] = Term(name, tuple(conditions), dimension)
        return found

    for key in sorted(data.keys() - {"version", "order", *_TABLES}):
        raise error(f"'{key}' is none of version, order, {', '.join(_TABLES)}", key)
    if data.get("version", VERSION) != VERSION:
        raise error(f"this typeind reads files of terms of version {VERSION}", "version")
    features, values = dict(base.features), {role: dict(own) for role, own in base.values.items()}
    for role in table(data, "features"):
        added = map(feature_name, words(data["features"], role))
        features[role] = (*features.get(role, ()), *added)
    for role in table(data, "values"):
        for value in (listed := table(data["values"], role)):
            atoms = (atom.lower() for atom in (value, *words(listed, value)))
            values.setdefault(role, {}).update(dict.fromkeys(atoms, value))
    parts_of_speech = terms_in(table(data, "parts-of-speech"))
    terms = dict(base.terms)
    for dimension in table(data, "classes"):
        terms |= terms_in(table(data["classes"], dimension), dimension)
    terms |= terms_in(table(data, "names"))
    for term in (*parts_of_speech.values(), *terms.values()):
        if fault := _fault(term, terms, [*features, *DERIVED]):
            raise error(f"in '{term.name}': {fault}", term.name)
    # The user's own ways to tell a part of speech are tried first.
    parts_of_speech |= {n: t for n, t in base.parts_of_speech.items() if n not in parts_of_speech}
    order = (*(word.lower() for word in words(data, "order")), *base.order)
    return Glossary(order, features, values, parts_of_speech, terms)


def _are_texts(condition: Mapping[str, object]) -> bool:
    return all(isinstance(value, str) for value in condition.values())


def _fault(
    term: Term, terms: Mapping[str, Term], properties: list[str], within: tuple[str, ...] = ()
) -> str | None:
    named = [*_PLACEHOLDER.findall(term.name), *(name for own in term.conditions for name in own)]
    for name in (name for name in named if name not in (*properties, "is")):
        return not_found(name, "property", properties)
    for other in (own["is"] for own in term.conditions if "is" in own):
        if other not in terms:
            return not_found(other, "term", terms)
        if other in within:
            return f"'{other}' is defined by itself"
        if fault := _fault(terms[other], terms, properties, (*within, other)):
            return fault
    return None
