"""`relations`, for a wordnet or a dictionary."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Unpack

from typeind.core import public, refuse
from typeind.errors import Problem, UsageError, keyword
from typeind.fca import not_found
from typeind.formats import Input, InputOptions, Wordnet, open_wordnet, wordnet_files
from typeind.semantics.lifting import Relation, lifted
from typeind.semantics.references import CrossReferences

_VAGUE = 1_000
"""A synset with more hyponyms, such as *abstraction*, says little of a part. By judgement."""


@dataclass(frozen=True)
class Relations:
    relations: tuple[Relation, ...]
    warnings: tuple[Problem, ...] = field(repr=False)


@public(InputOptions)
def relations(
    source: Input,
    *,
    relation: Sequence[str] = (),
    below: str | None = None,
    **options: Unpack[InputOptions],
) -> Relations:
    """Lift relations between entries to classes, and find where their inheritance breaks.

    Args:
        source: A wordnet, or a dictionary or table with a field that refers to other entries.
        relation: A wordnet's relations, by default those of meronymy; or the fields that refer,
            by default those that LIFT and MDF have for that.
        below: Of a wordnet, only the links from this synset and its hyponyms.
        **options: How to read the source; see `read_lexicon`.
    """
    source = list(source) if isinstance(source, Iterator) else source
    if files := wordnet_files(source, options):
        return _of_wordnet(open_wordnet(files, options), relation, below)
    refuse({"below": below}, "is for wordnets (.xml)")
    found = CrossReferences(source, relation, options)
    each = (lifted(name, found.hierarchy, links) for name, links in found.links.items())
    return Relations(tuple(each), tuple(found.warnings))


def _of_wordnet(wordnet: Wordnet, names: Sequence[str], below: str | None) -> Relations:
    part = wordnet if below is None else wordnet.subtree(below)
    # A file may give either direction of a part-whole link, or both.
    known = {*wordnet.relations, *map(_converse, wordnet.relations)}
    for name in (name for name in names if name not in known):
        raise UsageError(
            f"{keyword('relation', name)}: {not_found(name, 'relation', sorted(known))}"
        )
    if not (names := names or sorted(name for name in known if name.startswith("mero"))):
        others = ", ".join(sorted(known)) or "no other relation either"
        raise UsageError(f"the wordnet has no meronyms; for `relation`, it has {others}")
    sizes = Counter(chain.from_iterable(wordnet.hierarchy.ancestors.values()))
    vague = {sort for sort, size in sizes.items() if size > _VAGUE}
    found = []
    for name in names:
        links = {source: {*own} for source, own in wordnet.relations.get(name, {}).items()}
        converse = wordnet.relations.get(_converse(name), {}) if _converse(name) != name else {}
        for target, sources in converse.items():
            for source in sources:
                links.setdefault(source, set()).add(target)
        links = {source: own for source, own in links.items() if source in part.hypernyms}
        found.append(lifted(name, wordnet.hierarchy, links, vague))
    return Relations(tuple(found), part.warnings)


def _converse(name: str) -> str:
    return {"mero": "holo", "holo": "mero"}.get(name[:4], name[:4]) + name[4:]
