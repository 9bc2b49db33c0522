"""Verbs and their frames, from the basic dependency trees of a CoNLL-U file.

A frame has the relations, markers and cases of a verb's arguments. All verbs are classed by their
arguments and frames, as in ASIUM (Faure & Nédellec 1998). One verb's occurrences give its lattice
of frames (Basili, Pazienza & Vindigni 1997).
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from difflib import get_close_matches
from math import ceil
from typing import NamedTuple

from typeind.core import Description, Lexicon, LexiconBuilder, Path, Slot, feature_name, nest
from typeind.errors import InputError, Place, Problem, Source, UsageError, keyword
from typeind.formats.conllu_sentences import TreebankWord, read_sentences
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, word_list

# Once may be a slip of the parser, and a frequent verb meets every adjunct a few times.
# Both bounds were chosen by judgement, not fitted.
_DEFAULT_COUNT, _DEFAULT_SHARE = 2, 0.02

_PASSIVE = "pass"
_RELATIONS = (
    *(_PASSIVE, "nsubj", "csubj", "expl", "obj", "iobj"),
    *("ccomp", "xcomp", "obl", "agent", "prt"),
)
"""In the order in which a frame lists them."""
_IGNORABLE = (*_RELATIONS, "case", "marker", "args", "frames")

# Other subtypes count as their relation. The empty ones are adjuncts, or belong to a copula.
_SUBTYPES = {
    "obl:agent": "agent",
    "compound:prt": "prt",
    "dobj": "obj",
    "nsubjpass": "nsubj",
    "csubjpass": "csubj",
    **dict.fromkeys(["obl:tmod", "obl:npmod", "obl:unmarked", "obl:mod", "obl:lmod"], ""),
    **dict.fromkeys(["nsubj:outer", "csubj:outer"], ""),
}
_CLAUSAL = ("csubj", "ccomp", "xcomp")


class Argument(NamedTuple):
    relation: str
    marker: str = ""
    """An adposition, a complementiser or a particle."""
    case: str = ""

    def __str__(self) -> str:
        return "-".join(filter(None, self))


Frame = tuple[Argument, ...]


class _VerbInSentence(NamedTuple):
    lemma: str
    form: str
    sentence: str
    frame: Frame


class _VerbEntry(NamedTuple):
    id: str
    stem: str
    remark: str
    paths: Sequence[Path]
    """Those whose value is `+`."""


def read_conllu(sources: Sequence[Source], options: ReadOptions) -> Lexicon:
    """An entry for each verb or, with `options.verb`, for each occurrence of that verb."""
    ignored = _ignored_parts(options.ignore)
    place = Place(sources[0].name)
    uses, notes = _find_occurrences(sources, ignored)
    if not uses:
        raise InputError("the corpus has no word whose UPOS is VERB", place)
    if options.verb is None:
        rows, note = _entries_of_all_verbs(uses, options.min_count, ignored)
    else:
        rows, note = _entries_of_one_verb(uses, options.verb, options.min_count or 1)
    remarks = tuple(Problem(text, place, "note") for text in (note, *notes))
    return _lexicon(rows, "COUNTS" if options.verb is None else "EXAMPLE", remarks)


def _ignored_parts(names: Sequence[str]) -> frozenset[str]:
    for name in names:
        if name.lower() not in _IGNORABLE:
            raise UsageError(
                f"{keyword('ignore', name)}: for a corpus, choose from {', '.join(_IGNORABLE)}"
            )
    return frozenset(map(str.lower, names))


def _find_occurrences(
    sources: Iterable[Source], ignored: frozenset[str]
) -> tuple[list[_VerbInSentence], list[str]]:
    uses, notes = [], []
    nouns: Counter[bool] = Counter()
    unlemmatised = 0
    for source in sources:
        for text, words in read_sentences(source):
            nouns.update("Case" in word.features for word in words if word.category == "NOUN")
            for verb in (word for word in words if word.category == "VERB"):
                unlemmatised += not verb.lemma
                lemma = verb.lemma or verb.form.lower()
                uses.append(_VerbInSentence(lemma, verb.form, text, _frame_of(verb)))
    if unlemmatised:
        notes.append(f"verbs without a lemma ({unlemmatised:,}) go by their form")
    # In English, `sees him` and `sees Kim` are one frame.
    if nouns[True] < nouns[False]:
        ignored |= {"case"}
        if any(argument.case for use in uses for argument in use.frame):
            notes.append("cases are left out, since most nouns have none")
    frames = {frame: _without(frame, ignored) for frame in {use.frame for use in uses}}
    return [use._replace(frame=frames[use.frame]) for use in uses], notes


def _entries_of_all_verbs(
    uses: Iterable[_VerbInSentence], min_count: int | None, ignored: frozenset[str]
) -> tuple[list[_VerbEntry], str]:
    verbs: dict[str, Counter[Frame]] = {}
    for use in uses:
        verbs.setdefault(use.lemma, Counter())[use.frame] += 1
    rows = []
    rare = 0
    for lemma, frames in verbs.items():
        least = min_count or max(_DEFAULT_COUNT, ceil(_DEFAULT_SHARE * frames.total()))
        arguments = Counter(a for frame in frames.elements() for a in set(frame))
        usual = [a for a in sorted(arguments, key=_argument_order) if arguments[a] >= least]
        counts = [(_frame_name(frame), count) for frame, count in frames.most_common()]
        rare += sum(count < least for _, count in counts)
        paths = [
            *(("args", str(argument)) for argument in usual),
            *(("frames", name) for name, count in counts if count >= least),
        ]
        remark = ", ".join(f"{name} {count}" for name, count in counts)
        rows.append(_VerbEntry(lemma, lemma, remark, [p for p in paths if p[0] not in ignored]))
    threshold = min_count or f"{_DEFAULT_COUNT} (and {_DEFAULT_SHARE:.0%} of the verb's uses)"
    return rows, (
        f"{rare:,} of {sum(map(len, verbs.values())):,} pairs of verb and frame have a count below "
        f"{threshold} and stand only in COUNTS; `min_count` changes this, `verb` shows one verb"
    )


def _entries_of_one_verb(
    uses: Sequence[_VerbInSentence], verb: str, least: int
) -> tuple[list[_VerbEntry], str]:
    verb = unicodedata.normalize("NFC", verb)
    own = [use for use in uses if use.lemma == verb]
    if not own:
        lemmas = [lemma for lemma, _ in Counter(use.lemma for use in uses).most_common()]
        by_form = [use.lemma for use in uses if use.form.lower() == verb.lower()]
        others = ", ".join(by_form[:1] or get_close_matches(verb, lemmas) or lemmas[:5])
        raise UsageError(f"`verb`: no verb has the lemma '{verb}'; the corpus has {others}")
    counts = Counter(use.frame for use in own)
    rows = [
        _VerbEntry(f"{verb}_{number}", use.form, use.sentence, [(str(a),) for a in use.frame])
        for number, use in enumerate(own, 1)
        if counts[use.frame] >= least
    ]
    if not rows:
        most = max(counts.values())
        raise UsageError(f"`min_count={least}`: the commonest frame of '{verb}' has only {most}")
    note = f"each occurrence of '{verb}' is an entry: {len(own):,} in {len(counts):,} frames"
    return rows, note + f", less {len(own) - len(rows):,} below `min_count`" * (least > 1)


def _lexicon(
    rows: Sequence[_VerbEntry], remark_feature: str, notes: tuple[Problem, ...]
) -> Lexicon:
    def describe(paths: frozenset[Path]) -> Description:
        present = [term for path in paths for term in nest(tuple(map(feature_name, path)), ["+"])]
        return [*nest(STEM, word_list(1)), (remark_feature, [Slot(1)]), *present]

    builder = LexiconBuilder(describe)
    for row in rows:
        builder.add(row.id, frozenset(row.paths), (row.stem, row.remark))
    steps = [*STEM, *(step for row in rows for path in row.paths for step in path), remark_feature]
    return builder.lexicon(STEM, {feature_name(step): step for step in steps}, notes)


def _frame_of(verb: TreebankWord) -> Frame:
    """The arguments as they stand: nothing is supplied, and a passive is a frame of its own."""
    arguments = [Argument(_PASSIVE)] if _is_passive(verb) else []
    for word in verb.dependents:
        relation = _SUBTYPES.get(word.relation, word.relation.partition(":")[0])
        if relation == "prt":
            arguments.append(Argument(relation, _name(word)))
        elif relation in _RELATIONS:
            is_clause = relation in _CLAUSAL
            marker = "_".join(_markers(word, "mark" if is_clause else "case"))
            case = "" if is_clause else word.features.get("Case") or ""
            arguments.append(Argument(relation, marker, case.lower().replace(",", "_")))
    return _ordered(arguments)


def _without(frame: Frame, unwanted: Container[str]) -> Frame:
    """`unwanted` holds relations, and maybe `case` and `marker`."""
    return _ordered(
        Argument(relation, marker * ("marker" not in unwanted), case * ("case" not in unwanted))
        for relation, marker, case in frame
        if relation not in unwanted
    )


def _frame_name(frame: Frame) -> str:
    """The arguments with plus signs between them.

    >>> _frame_name((Argument("nsubj", "", "nom"), Argument("obl", "mit", "dat")))
    'nsubj-nom+obl-mit-dat'
    """
    return "+".join(map(str, frame)) or "bare"


def _argument_order(argument: Argument) -> tuple[int, Argument]:
    return _RELATIONS.index(argument.relation), argument


def _ordered(arguments: Iterable[Argument]) -> Frame:
    return tuple(sorted(arguments, key=_argument_order))


def _is_passive(verb: TreebankWord) -> bool:
    marked = (word.relation.endswith(_PASSIVE) for word in verb.dependents)
    return verb.features.get("Voice") == "Pass" or any(marked)


def _markers(word: TreebankWord, relation: str) -> Iterator[str]:
    for marker in word.dependents:
        if marker.relation.partition(":")[0] == relation:
            yield _name(marker)
            yield from (_name(part) for part in marker.dependents if part.relation == "fixed")


def _name(word: TreebankWord) -> str:
    return "_".join((word.lemma or word.form).lower().split())
