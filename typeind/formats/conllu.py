"""Verbs and their frames from a treebank.

All verbs are classed by their arguments and frames, as in ASIUM (Faure & Nédellec 1998). One
verb's occurrences give its lattice of frames (Basili, Pazienza & Vindigni 1997).
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache
from math import ceil
from typing import NamedTuple

from typeind.core import (
    Description,
    Entry,
    Lexicon,
    ListNotation,
    Mark,
    Path,
    Slot,
    Structure,
    build,
    feature_name,
    nest,
)
from typeind.errors import InputError, Place, Problem, Source, UsageError, keyword
from typeind.formats.frames import RELATIONS, Frame, argument_order, frame_name, frame_of, without
from typeind.formats.headers import STEM
from typeind.formats.options import ReadOptions
from typeind.formats.treebank import read_sentences

# Once may be a slip of the parser, and a frequent verb meets every adjunct a few times.
_DEFAULT_COUNT, _DEFAULT_SHARE = 2, 0.02
_IGNORABLE = (*RELATIONS, "case", "marker", "args", "frames")


class _Use(NamedTuple):
    lemma: str
    form: str
    sentence: str
    frame: Frame


class _Row(NamedTuple):
    id: str
    stem: str
    remark: str
    paths: Sequence[Path]
    """Those whose value is `+`."""


def read_conllu(sources: Sequence[Source], options: ReadOptions) -> Lexicon:
    """An entry for each verb or, with `options.verb`, for each occurrence of that verb."""
    ignored = _check(options)
    place = Place(sources[0].name)
    uses, notes = _find_uses(sources, ignored)
    if not uses:
        raise InputError("the corpus has no word whose UPOS is VERB", place)
    if options.verb is None:
        rows, note = _verbs(uses, options.min_count, ignored)
    else:
        rows, note = _occurrences(uses, options.verb, options.min_count or 1)
    remarks = tuple(Problem(text, place, "note") for text in (note, *notes))
    return _lexicon(rows, "COUNTS" if options.verb is None else "EXAMPLE", remarks)


def _check(options: ReadOptions) -> frozenset[str]:
    """Returns what is to be ignored."""
    if options.id_column or options.strings or options.atoms:
        raise UsageError("`id_column`, `strings` and `atoms` are not for corpora")
    if options.min_count is not None and options.min_count < 1:
        raise UsageError("`min_count` must be at least 1")
    for name in options.ignore:
        if name.lower() not in _IGNORABLE:
            raise UsageError(
                f"{keyword('ignore', name)}: for a corpus, choose from {', '.join(_IGNORABLE)}"
            )
    return frozenset(map(str.lower, options.ignore))


def _find_uses(sources: Iterable[Source], ignored: frozenset[str]) -> tuple[list[_Use], list[str]]:
    uses, notes = [], []
    nouns: Counter[bool] = Counter()
    unlemmatised = 0
    for source in sources:
        for text, words in read_sentences(source):
            nouns.update("Case" in word.features for word in words if word.category == "NOUN")
            for verb in (word for word in words if word.category == "VERB"):
                unlemmatised += not verb.lemma
                uses.append(_Use(verb.lemma or verb.form.lower(), verb.form, text, frame_of(verb)))
    if unlemmatised:
        notes.append(f"verbs without a lemma ({unlemmatised:,}) go by their form")
    # In English, `sees him` and `sees Kim` are one frame.
    if nouns[True] < nouns[False]:
        ignored |= {"case"}
        if any(argument.case for use in uses for argument in use.frame):
            notes.append("cases are left out, since most nouns have none")
    frames = {frame: without(frame, ignored) for frame in {use.frame for use in uses}}
    return [use._replace(frame=frames[use.frame]) for use in uses], notes


def _verbs(
    uses: Iterable[_Use], min_count: int | None, ignored: frozenset[str]
) -> tuple[list[_Row], str]:
    verbs: dict[str, Counter[Frame]] = {}
    for use in uses:
        verbs.setdefault(use.lemma, Counter())[use.frame] += 1
    rows = []
    rare = 0
    for lemma, frames in verbs.items():
        least = min_count or max(_DEFAULT_COUNT, ceil(_DEFAULT_SHARE * frames.total()))
        arguments = Counter(a for frame in frames.elements() for a in set(frame))
        usual = [a for a in sorted(arguments, key=argument_order) if arguments[a] >= least]
        counts = [(frame_name(frame), count) for frame, count in frames.most_common()]
        rare += sum(count < least for _, count in counts)
        paths = [
            *(("args", str(argument)) for argument in usual),
            *(("frames", name) for name, count in counts if count >= least),
        ]
        remark = ", ".join(f"{name} {count}" for name, count in counts)
        rows.append(_Row(lemma, lemma, remark, [p for p in paths if p[0] not in ignored]))
    threshold = min_count or f"{_DEFAULT_COUNT} (and {_DEFAULT_SHARE:.0%} of the verb's uses)"
    return rows, (
        f"{rare:,} of {sum(map(len, verbs.values())):,} pairs of verb and frame have a count below "
        f"{threshold} and stand only in COUNTS; `min_count` changes this, `verb` shows one verb"
    )


def _occurrences(uses: Sequence[_Use], verb: str, least: int) -> tuple[list[_Row], str]:
    verb = unicodedata.normalize("NFC", verb)
    own = [use for use in uses if use.lemma == verb]
    if not own:
        lemmas = [lemma for lemma, _ in Counter(use.lemma for use in uses).most_common()]
        by_form = [use.lemma for use in uses if use.form.lower() == verb.lower()]
        others = ", ".join(by_form[:1] or get_close_matches(verb, lemmas) or lemmas[:5])
        raise UsageError(f"`verb`: no verb has the lemma '{verb}'; the corpus has {others}")
    counts = Counter(use.frame for use in own)
    rows = [
        _Row(f"{verb}_{number}", use.form, use.sentence, [(str(a),) for a in use.frame])
        for number, use in enumerate(own, 1)
        if counts[use.frame] >= least
    ]
    if not rows:
        most = max(counts.values())
        raise UsageError(f"`min_count={least}`: the commonest frame of '{verb}' has only {most}")
    note = f"each occurrence of '{verb}' is an entry: {len(own):,} in {len(counts):,} frames"
    return rows, note + f", less {len(own) - len(rows):,} below `min_count`" * (least > 1)


def _lexicon(rows: Sequence[_Row], remark_feature: str, notes: tuple[Problem, ...]) -> Lexicon:
    @cache
    def shape_of(paths: frozenset[Path]) -> tuple[Structure, tuple[int, ...]]:
        description: Description = nest(STEM, ListNotation().chain([[Slot(0)]], [Mark.NULL]))
        description.append((remark_feature, [Slot(1)]))
        for path in paths:
            description += nest(tuple(map(feature_name, path)), ["+"])
        return build(description)

    entries = []
    for row in rows:
        shape, slots = shape_of(frozenset(row.paths))
        entries.append(Entry(row.id, shape, tuple((row.stem, row.remark)[slot] for slot in slots)))
    steps = [*STEM, *(step for row in rows for path in row.paths for step in path), remark_feature]
    return Lexicon(tuple(entries), STEM, {feature_name(step): step for step in steps}, notes)
