"""What the terms are defined over: each entry's part of speech, valence, control and so on."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from typing import NamedTuple

from typeind.core import PackedLexicon
from typeind.induction.terms.glossary import NONE, Glossary, Properties
from typeind.induction.terms.signs import NOT_ENTERED, POS, VALENCE, SignReader

_NOT_VALUES = {*NOT_ENTERED, "head", "index", "predicate", "name", "event", POS}
_PHRASES = {"noun": "np", "pronoun": "np", "adjective": "ap", "adverb": "advp", "determiner": "det"}
_PHRASES |= dict.fromkeys(("preposition", "postposition", "adposition"), "pp")
UNKNOWN_PHRASE = "xp"


class Valence(NamedTuple):
    """The signs that an entry asks for."""

    subject: list[int]
    specifier: list[int]
    complements: list[int]


class Roles(SignReader):
    def __init__(self, packed: PackedLexicon, glossary: Glossary) -> None:
        super().__init__(packed, glossary)
        self._phrases: dict[int, str] = {}
        self.guesses_parts_of_speech = False
        """No entry names one, so `properties` has told them by their features."""

    @cached_property
    def properties(self) -> list[Properties]:
        """Those of each shape."""
        roots = self._packed.forest.roots
        found = [self._properties(root) for root in roots]
        if not any(POS in own for own in found) and any("valence" in own for own in found):
            self.guesses_parts_of_speech = True
            for root, own in zip(roots, found, strict=True):
                terms = self.glossary.parts_of_speech.values()
                if told := next((t.name for t in terms if self.glossary.fits(t, own)), None):
                    own |= self._properties(root, told) | {POS: told}
        is_guess = self.guesses_parts_of_speech
        objects = Counter(own.get("complements") for own in found)
        if objects[UNKNOWN_PHRASE] > objects["np"] and not (is_guess and objects["np"]):
            # Without labels or case nothing marks a noun phrase, but it is the commonest object.
            for own in (own for own in found if "complements" in own):
                own["complements"] = own["complements"].replace(UNKNOWN_PHRASE, "np")
        has_marked_pronouns = any(own.get("predicate") == "pronoun" for own in found)
        if any("name" in own for own in found) and not has_marked_pronouns:
            for own in found:
                own.setdefault("name", "unlike-others" if "specifier" not in own else NONE)
        return list(found)

    def arguments(self, root: int) -> list[int]:
        """All that an entry selects."""
        part_of_speech = self.properties[self._packed.forest.owners[root]].get(POS)
        return [node for own in self._valence(root, part_of_speech) for node in own]

    def phrase(self, sign: int) -> str:
        """What an argument is called: `np`, `pp`, `vp`, `s`, or `xp` if nothing tells."""
        if sign not in self._phrases:
            self._phrases[sign] = self._phrase(sign)
        return self._phrases[sign]

    def _properties(self, root: int, part_of_speech: str | None = None) -> dict[str, str]:
        found = self._roles(root)
        part_of_speech = part_of_speech or self.part_of_speech_of(root)
        subject, specifier, complements = self._valence(root, part_of_speech)
        own: dict[str, str | None] = {POS: part_of_speech}
        own |= {role: self.value(root, role) for role in found.keys() - _NOT_VALUES}
        agreeing = {"person": subject, "number": subject, "count": specifier, "gender": specifier}
        for role, signs in agreeing.items():
            own[role] = own.get(role) or (self.value(signs[0], role) if signs else None)
        own["pform"] = own.get("pform") or ("yes" if self._has_object(root) else None)
        for role, signs in (
            ("subject", subject),
            ("specifier", specifier),
            ("complements", complements),
            ("specifies", self._items(root, "specifies")),
        ):
            own[role] = " ".join(map(self.phrase, signs))
        own["subject-case"] = self.value(subject[0], "case") if subject else None
        if subject and self.value(subject[0], "nform") == "expletive":
            own["subject"] = "expletive"
        for modified in self._items(root, "modifies")[:1]:
            own["modifies"] = self.part_of_speech_of(modified) or self.phrase(modified)
        if complements:
            own["first-complement"] = self.phrase(complements[0])
            own["object-case"] = self.value(complements[0], "case")
            own["complement-form"] = self.value(complements[-1], "form")
            forms = self._roles(complements[-1]).get("form", ())
            own["marker"] = "yes" if set(forms) & set(found.get("form", ())) else None
            own |= self._control(root, subject, complements)
        lists = (*found.get("complements", ()), *found.get("arguments", ()))
        own["valence"] = "yes" if complements or any(map(self.is_list, lists)) else None
        has_own = "complements" in found
        own["arguments"] = (
            "yes" if own["valence"] and "arguments" in found and not has_own else None
        )
        own["meaning"] = "own" if self._relations(root) else None
        own["name"] = "yes" if self._in_relations(root, "name") else None
        known = self.glossary.values.get("predicate", {})
        texts = [text.lower() for _, text in self._known_predicates(root)]
        texts += [
            n for node in self._in_relations(root, "predicate")[:1] for n in self._names(node)
        ]
        own["predicate"] = next(filter(None, map(known.get, texts)), None)
        return {name: value for name, value in own.items() if value}

    def _valence(self, sign: int, part_of_speech: str | None) -> Valence:
        subject, specifier, complements = (self._items(sign, role) for role in VALENCE[:3])
        found, arguments = self._roles(sign), self._items(sign, "arguments")
        outer = [*found.get("subject", ()), *found.get("specifier", ())]
        has_own = complements or any(map(self._is_empty, found.get("complements", ())))
        if arguments and not has_own:
            is_adposition = _PHRASES.get(part_of_speech or "") == "pp" and len(arguments) == 1
            takes_outer = not (is_adposition or (outer and all(map(self._is_empty, outer))))
            complements = arguments[takes_outer:]
            if takes_outer and not subject:
                specifier = arguments[:1]
        is_predicate = part_of_speech not in (None, "noun", "pronoun", "determiner")
        if is_predicate and not subject and "subject" not in found:
            # Where there is no SUBJ, as in Sag & Wasow, a predicate's specifier is its subject.
            subject, specifier = specifier, []
        return Valence(subject, specifier, complements)

    def _phrase(self, sign: int) -> str:
        part_of_speech = self.part_of_speech_of(sign)
        if not self._arcs[sign] and part_of_speech:
            return _PHRASES.get(part_of_speech, part_of_speech)
        is_verbal = part_of_speech in ("verb", "complementizer")
        if part_of_speech in _PHRASES:
            return _PHRASES[part_of_speech]
        if not is_verbal and (self.value(sign, "pform") or self._has_object(sign)):
            return "pp"
        if not is_verbal and self.value(sign, "case"):
            return "np"
        is_verbal |= self.value(sign, "form") in self.glossary.values.get("form", {})
        if self._unexpressed(sign) and (is_verbal or not part_of_speech):
            return "vp"
        if is_verbal:
            return "s"
        return "np" if self.value(sign, "nform") == "expletive" else UNKNOWN_PHRASE

    def _has_object(self, sign: int) -> bool:
        return any(self._arcs[node] for node in self._roles(sign).get("pform", ()))

    def _unexpressed(self, sign: int) -> list[int]:
        """The subject that a phrase still lacks."""
        has_subjects = "subject" in self._roles(sign)
        return self._items(sign, "subject" if has_subjects else "specifier")[:1]

    def _control(self, root: int, subject: list[int], complements: list[int]) -> dict[str, str]:
        """Whose index the last complement's subject has, and whether that has a role here too."""
        *objects, predicate = complements
        lacking = self._unexpressed(predicate)
        indices = {index for sign in lacking for index in self._index(sign)}
        if lacking or self.phrase(predicate) != "np":
            indices.update(self._roles(predicate).get("external-argument", ()))
        relations, roles = self._relations(root), self.glossary.roles
        linked = {
            value
            for relation in relations
            for feature, value in self._arcs[relation].items()
            if "event" not in roles.get(feature, ())
        }
        for function, signs in (("object", objects), ("subject", subject)):
            for sign in signs:
                own = set(self._index(sign))
                if sign in lacking or own & indices:
                    has_role = own & linked if relations else sign not in lacking and not own
                    return {"control" if has_role else "raising": function}
        return {}

    def _index(self, sign: int) -> list[int]:
        return self._roles(sign).get("index", [])[:1]
