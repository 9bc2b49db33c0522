"""What the name of a column suggests that it holds. The cells have the last word.

The lists were written from the headers of common formats and data sets, not fitted.
"""

from __future__ import annotations

import re

from typeind.formats.paths import is_named_as_string, split_header

_SPELLINGS = (
    *("headword", "head word", "word", "orth", "orthography", "spelling", "word form", "wordform"),
    *("wort", "woord", "mot", "palabra", "palavra", "parola", "слово"),
)
_LEMMAS = ("lemma", "lexeme", "citation form", "lexical unit", "entry", "form", "root", "stem")
LEMMA_HEADER = re.compile(
    r"(lemma|lexeme?|lemme|lema|лемма)( id)?|head ?word|(citation|dictionary|base)( ?form)?"
    r"|infinitive|grundform|verb|noun|adjective"
)
"""In a table of forms, where `form` and `word` may be the inflected ones."""
_CITATION_CELL = re.compile(r"inf|infinit(iv|ivo|o|if)|sg|singular|nom(inative)?( sg| singular)?")
_KEY = re.compile(r"(.* )?(id|guid|uuid)|no|nr|num|number|index|key|ref|code|")
_CLASS = re.compile(r"(.* )?(pos|upos|ps|tag|cat|category|class|type|gender|part of speech)")
_MEANING = re.compile(r"\b(gloss(es)?|(definition|translation|meaning)s?)\b|(description|english)$")
_MEANINGS_IN_OTHER_LANGUAGES = (
    *("bedeutung", "übersetzung", "glosse", "betekenis", "vertaling", "signification", "glose"),
    *("traduction", "significado", "traducción", "tradução", "glosa", "significato", "traduzione"),
    *("glossa", "перевод", "толкование"),
)
_NO_CELL = re.compile(
    r"\b(phon\w*|ipa|pronunc\w*|translit\w*|roman\w*|pinyin|tone|syllab\w*|morph\w*|segment\w*"
    r"|variants?|etym\w*|origin|source|proto|cognates?|synonyms?|antonyms?|dialect|vernacular"
    r"|class|declension|conjugation|root|headword|words|ids?)\b"
)
_CELL = re.compile(
    r"\b(sg|pl|du|sing|plur|singular|plural|dual|first|second|third|[123](sg|pl|du|s|p)"
    r"|nom|gen|dat|acc|abl|voc|loc|ins|erg|abs|obl|oblique|construct|(in)?def(inite)?"
    r"|(nomin|d|accus|akkus|abl|voc|loc|erg|compar|superl|imper|indic|neg|caus)ative?|genitive?"
    r"|instrumental|partitive|possessive|diminutive|masc|fem|neut|masculine|feminine|neuter"
    r"|prs|pres|present|pst|past|pret|preterite?|fut|future|aorist|(im)?perf(ect|ective)?|i?pfv"
    r"|inf|infinit(ive?|ivo|o|if)|ptcp|participle|gerund|supine|imp|ind|sbjv|subjunctive|passive"
    r"|conjunctive|conditional|optative|progressive|volitional|singulier|pluriel|singolare|plurale"
    r"|einzahl|mehrzahl|enkelvoud|meervoud)\b|^((base|plain|dictionary)( ?form)?|grundform)$"
)


def words_of(header: str) -> str:
    """A header in lower case, with a space between its words.

    >>> words_of("Part_Of_Speech"), words_of("entryID"), words_of("No.")
    ('part of speech', 'entry id', 'no')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join(split_header(header)))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def word_rank(header: str) -> int | None:
    """0 for a name of the spelling, more for one of a lemma or a root, and else `None`."""
    name = words_of(header)
    return 0 if name in _SPELLINGS else _LEMMAS.index(name) + 1 if name in _LEMMAS else None


def names_lemmas(header: str) -> bool:
    """Whether a column with this name holds words as a dictionary lists them."""
    name = words_of(header).removesuffix("s")
    is_cited = LEMMA_HEADER.fullmatch(name) or _CITATION_CELL.fullmatch(name)
    return bool(is_cited) or word_rank(name) is not None


def names_key(header: str) -> bool:
    return _KEY.fullmatch(words_of(header)) is not None


def names_class(header: str) -> bool:
    return _CLASS.fullmatch(words_of(header)) is not None


def names_meaning(header: str) -> bool:
    name = words_of(header)
    return name.endswith(_MEANINGS_IN_OTHER_LANGUAGES) or _MEANING.search(name) is not None


def names_text(header: str) -> bool:
    path, name = split_header(header.upper()), words_of(header)
    is_prose = name.endswith(("description", "english", *_MEANINGS_IN_OTHER_LANGUAGES))
    return bool(path) and (is_prose or is_named_as_string(path))


def names_cell(header: str) -> bool | None:
    """Whether this is the name of a paradigm's cell; `None` if the name does not tell.

    >>> [names_cell(header) for header in ("gen.sg", "plural class", "Phonetic", "Dutch")]
    [True, False, False, None]
    """
    name = re.sub(r"(?<=[a-z])(?=[0-9])", " ", words_of(header))
    if not name or names_text(header) or _NO_CELL.search(name):
        return False
    return _CELL.search(name) is not None or None
