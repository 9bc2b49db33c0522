"""Cells as bundles of features, from the tags in their names.

The dimensions are UniMorph's (Sylak-Glassman 2016); a table may also use Leipzig glosses or words.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count
from typing import TypeAlias

Bundle: TypeAlias = dict[str, frozenset[str]]
"""The values that each feature may have."""

_DIMENSIONS = {
    "VFORM": "fin nfin inf=infinitive=infinitiv ptcp=participle=pcp cvb=converb msdr ger=gerund "
    "sup=supine",
    "MOOD": "ind=indicative sbjv=subjunctive=subj=sbj imp=imperative cond=conditional opt=optative "
    "pot=potential jus=jussive quot irr real purp",
    "TENSE": "prs=pres=present pst=past=pret=preterite fut=future aor=aorist impf=imperfect rmt "
    "rct hod immed npst",
    "ASPECT": "pfv=perfective ipfv=imperfective prf=perf=perfect prog=progressive hab iter prosp",
    "VOICE": "act=active pass=passive mid=middle antip caus appl recp refl agfoc pfoc lfoc bfoc",
    "POLARITY": "pos neg=negative",
    "FORCE": "decl int",
    "DEGREE": "cmpr=comparative sprl=superlative",
    "DEF": "indf=indef=indefinite def=definite",
    "CASE": "nom=nominative voc=vocative acc=akk=accusative erg=ergative abs=absolutive "
    "gen=genitive dat=dative ins=inst=instr=instrumental abl=ablative loc=locative ess=essive "
    "all=allative com=comitative prt=partitive trans=translative obl=oblique priv ben frml term "
    "prol eqtv",
    "GEND": "masc=m=masculine fem=f=feminine neut=n=neuter",
    "ANIMACY": "anim inan hum nhum",
    "PER": "1st=1=first 2nd=2=second 3rd=3=third 4th=4",
    "CLUSIVITY": "incl excl",
    "NUM": "sg=sing=singular du=dual pauc pl=plur=plural",
    "POLITENESS": "infm form",
}
_KNOWN = {
    spelling: (feature, value.split("=")[0])
    for feature, values in _DIMENSIONS.items()
    for value in values.split()
    for spelling in value.split("=")
}
_RANKS = {pair: rank for rank, pair in enumerate(dict.fromkeys(_KNOWN.values()))}
_BY_PATTERN = {
    "POSS": re.compile(r"pss\w*"),
    "CASE": re.compile(r"\w+\+(ess|all|abl)"),
    "AGR": re.compile(r"[123][sp]"),
}
_RUN_TOGETHER = re.compile(r"([a-z]*)([123])(sg|pl|du)?")
_OTHER = "CATEGORY"


def bundles_of(cells: Sequence[str]) -> dict[str, Bundle]:
    """A tag that is not known shares a feature with others that no cell has beside it.

    >>> bundle = bundles_of(["prs1sg", "masc/fem.pl"])
    >>> [{feature: sorted(own) for feature, own in b.items()} for b in bundle.values()]
    [{'TENSE': ['prs'], 'PER': ['1st'], 'NUM': ['sg']}, {'GEND': ['fem', 'masc'], 'NUM': ['pl']}]
    """
    bundles: dict[str, Bundle] = {cell: {} for cell in cells}
    unknown: dict[str, list[str]] = {}
    for cell, bundle in bundles.items():
        for tag in _tags(cell):
            feature, values = _meaning(tag)
            if feature and feature not in bundle:
                bundle[feature] = values
            else:
                unknown.setdefault(tag, []).append(cell)
    for tag, having in unknown.items():
        names = (f"{_OTHER}-{number}" if number > 1 else _OTHER for number in count(1))
        feature = next(name for name in names if all(name not in bundles[c] for c in having))
        for cell in having:
            bundles[cell][feature] = frozenset([tag])
    # A form without a possessor is not one with any possessor.
    given = {cell: dict(bundle) for cell, bundle in bundles.items()}
    for cell, own in given.items():
        for wider in given.values():
            if len(wider) == len(own) + 1 and own and own.items() <= wider.items():
                (feature,) = wider.keys() - own.keys()
                bundles[cell][feature] = frozenset([f"no-{feature.lower()}"])
    return {cell: dict(sorted(own.items(), key=_feature_rank)) for cell, own in bundles.items()}


def kind_of_word(bundles: Iterable[Bundle]) -> str:
    """The part of speech that has such cells, if they tell.

    >>> kind_of_word(bundles_of(["inf", "prs.1sg"]).values())
    'verb'
    """
    features = {feature for bundle in bundles for feature in bundle}
    if features & {"VFORM", "MOOD", "TENSE", "ASPECT"}:
        return "verb"
    if "DEGREE" in features:
        return "adjective"
    return "noun" if "CASE" in features and "GEND" not in features else ""


def in_order(feature: str, values: Iterable[str]) -> list[str]:
    """Singular before plural and nominative before dative, as grammars print them."""
    return sorted(values, key=lambda own: (_RANKS.get((feature, own), -1), own))


def bundle_order(bundle: Bundle) -> list[tuple[int, str]]:
    """Case and person vary fastest, as in a school grammar."""
    slow_first = sorted(bundle, key=lambda feature: (feature in ("CASE", "PER"), feature == "NUM"))
    firsts = ((feature, in_order(feature, bundle[feature])[0]) for feature in slow_first)
    return [(_RANKS.get(pair, -1), pair[1]) for pair in firsts]


def rectangles(bundles: Mapping[str, Bundle]) -> list[tuple[list[str], Bundle]]:
    """Join cells into as few bundles as say just these: dative and ablative plural make one."""
    groups = [([cell], bundle) for cell, bundle in bundles.items()]
    for feature in dict.fromkeys(f for bundle in bundles.values() for f in bundle):
        joined: dict[object, tuple[list[str], Bundle]] = {}
        for cells, bundle in groups:
            others = frozenset(item for item in bundle.items() if item[0] != feature)
            key = others if feature in bundle else cells[0]
            if key in joined:
                earlier, shared = joined[key]
                cells = earlier + cells
                bundle = shared | {feature: shared[feature] | bundle[feature]}
            joined[key] = cells, bundle
        groups = list(joined.values())
    return groups


def _feature_rank(item: tuple[str, object]) -> int:
    return [*_DIMENSIONS, item[0]].index(item[0])


def _tags(cell: str) -> Iterator[str]:
    for tag in dict.fromkeys(re.findall(r"[^-\s._;:|,()]+", cell.lower())):
        found = _RUN_TOGETHER.fullmatch(tag)
        is_several = found and (not found[1] or found[1] in _KNOWN)
        yield from filter(None, found.groups()) if found and is_several else [tag]


def _meaning(tag: str) -> tuple[str, frozenset[str]]:
    """The feature, if it is known, and the values."""
    known = [_KNOWN.get(part, ("", part)) for part in re.split(r"[/+]", tag)]
    if known[0][0] and all(feature == known[0][0] for feature, _ in known):
        return known[0][0], frozenset(value for _, value in known)
    feature = next((own for own, pattern in _BY_PATTERN.items() if pattern.fullmatch(tag)), "")
    return feature, frozenset([tag])
