"""A CoNLL-U corpus as its tokens, each with the two words and tags on either side of it.

This is the window of Lindberg and Eineborg, as Cussens (1998) describes it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from typeind.core import Description, Lexicon, LexiconBuilder, feature_name, nest, tracked
from typeind.errors import InputError, Place, Source, UsageError, keyword
from typeind.formats.conllu_sentences import read_sentences
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, word_list

TAG = "tag"
_OFFSETS = {"-2": -2, "-1": -1, "": 0, "+1": 1, "+2": 2}
_FEATURES = {kind + name: (kind, at) for name, at in _OFFSETS.items() for kind in (TAG, "word")}
_GROUPS = {"words": "word", "tags": TAG}
_BEFORE, _AFTER, _UNTAGGED = "START", "END", "_"
_DEFAULT_COUNT = 5
"""A rarer word supports no rule, and would only widen the context. Chosen by judgement."""


def read_tokens(sources: Sequence[Source], options: ReadOptions) -> Lexicon:
    """An entry for each word: `s12_3` is the third of the twelfth sentence."""
    features = _kept_features(options.ignore)
    found = (s.words for source in sources for s in read_sentences(source, needs_trees=False))
    sentences = list(filter(None, found))
    if all(word.category == _UNTAGGED for words in sentences for word in words):
        raise InputError("the corpus has no word with a UPOS", Place(sources[0].name))
    counts = Counter(word.form.lower() for words in sentences for word in words)
    least = options.min_count or _DEFAULT_COUNT

    def describe(window: tuple[str, ...]) -> Description:
        values = zip(map(feature_name, features), window, strict=True)
        facts = (term for feature, value in values if value for term in nest((feature,), [value]))
        return [*nest(STEM, word_list(1)), *facts]

    builder = LexiconBuilder(describe)
    for number, words in enumerate(tracked(sentences, "sentences cut into windows"), 1):
        tags = ["" if word.category == _UNTAGGED else word.category for word in words]
        forms = [form if counts[form := word.form.lower()] >= least else "" for word in words]
        rows = {TAG: ["", _BEFORE, *tags, _AFTER, ""], "word": ["", "", *forms, "", ""]}
        for at, word in enumerate(words):
            window = tuple(rows[kind][at + 2 + offset] for kind, offset in features.values())
            builder.add(f"s{number}_{at + 1}", window, [word.form])
    return builder.lexicon(STEM, {feature_name(name): name for name in (*STEM, *features)})


def _kept_features(ignore: Sequence[str]) -> dict[str, tuple[str, int]]:
    names = [name.strip().lower() for text in ignore for name in text.split(",")]
    for name in names:
        if name not in _FEATURES | _GROUPS:
            choices = ", ".join(_GROUPS | _FEATURES)
            raise UsageError(f"{keyword('ignore', name)}: for tokens, choose from {choices}")
    kinds = {_GROUPS.get(name) for name in names}
    return {f: own for f, own in _FEATURES.items() if f not in names and own[0] not in kinds}


def tag_sequence(attributes: Iterable[str]) -> str:
    """Facts of a token as a row of words and tags, with the token itself in brackets.

    >>> tag_sequence(["tag-2:DET", "word-2:the", "tag:NOUN"])
    'the/DET _ [NOUN]'
    """
    places: dict[int, list[str]] = {0: []}
    for feature, _, value in (attribute.partition(":") for attribute in attributes):
        if feature.lower() in _FEATURES:
            kind, at = _FEATURES[feature.lower()]
            places.setdefault(at, []).insert(kind == TAG, value)
    texts = {at: "/".join(places.get(at, ())) or "_" for at in range(min(places), max(places) + 1)}
    return " ".join(text if at else f"[{text}]" for at, text in texts.items())
