"""Apply the written rules to every written entry, and compare the words with the input's."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from typeind.core import Grammar, tracked
from typeind.errors import Source, VerificationError
from typeind.morphology import InflectedWord
from typeind.parsing import PHRASES_FILE, PHRASES_HEADER, Inflector
from typeind.tdl import read_tab_separated


def verify_forms(
    grammar: Grammar,
    files: Mapping[str, str],
    respelled: Iterable[tuple[str, str, str]],
    words: Sequence[InflectedWord],
) -> None:
    """Every rule that fits is applied, so this also shows that no other string is a word."""
    names = {(kind, name.lower()): original for kind, name, original in respelled}
    phrases = read_tab_separated(Source(PHRASES_FILE, files.get(PHRASES_FILE, "")), PHRASES_HEADER)
    made = Inflector(grammar, names, phrases or ()).paradigms(grammar.written.entries)
    for word, (lemma, forms) in zip(tracked(words, "paradigms verified"), made, strict=True):
        for cell in forms.keys() | word.forms.keys():
            found, given = forms.get(cell), word.forms.get(cell)
            if found != given and (found is None or given is None or set(found) != set(given)):
                raise VerificationError(
                    f"{VerificationError.PREFACE}: in {cell}, '{lemma}' would have "
                    f"{', '.join(found or ['no form'])} for {', '.join(given or ['none'])}"
                )
