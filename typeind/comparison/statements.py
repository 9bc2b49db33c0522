"""What a definition says, in a form that its layout has no effect on."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from typeind.core import Default, Description, Part, Path, Slot, Tag


class Statement(NamedTuple):
    """The path has this type, or shares its node with that other path."""

    path: Path
    value: str | Path
    persistence: str = ""
    """That of a default; a hard statement has none."""

    @property
    def is_parent(self) -> bool:
        return not self.path and isinstance(self.value, str)

    def __str__(self) -> str:
        value = self.value if isinstance(self.value, str) else f"= {'.'.join(self.value)}"
        return f"{'.'.join(self.path)} {value}"


def statements(parts: Iterable[Part], features: Mapping[str, str], top: str) -> list[Statement]:
    """With strings and defaults, sorted, and with `features` renamed."""
    found: set[Statement] = set()
    for description, literals in parts:
        tagged: dict[tuple[Tag, str], set[Path]] = {}
        waiting: list[tuple[Path, Description, str]] = [((), description, "")]
        for path, terms, persistence in waiting:
            if not terms:
                found.add(Statement(path, top, persistence))
            for term in terms:
                if isinstance(term, tuple):
                    waiting.append(((*path, features.get(term[0], term[0])), term[1], persistence))
                elif isinstance(term, Default):
                    waiting.append((path, term.description, term.persistence))
                elif isinstance(term, Tag):
                    tagged.setdefault((term, persistence), set()).add(path)
                else:
                    value = literals[term.index] if isinstance(term, Slot) else str(term)
                    found.add(Statement(path, value, persistence))
        for (_, persistence), paths in tagged.items():
            first, *others = sorted(paths, key=lambda path: (len(path), path))
            found.update(Statement(first, other, persistence) for other in others)
            if not others:
                found.add(Statement(first, top, persistence))
    return sorted(found, key=lambda said: (said.path, str(said.value), said.persistence))
