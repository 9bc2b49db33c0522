"""A refactoring is a list of steps, from which the user may choose."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from typeind.errors import UnknownNameError
from typeind.fca import not_found

IMPLIED, NEW, RENAME = "implied", "new", "rename"


@dataclass(frozen=True)
class RefactoringStep:
    """One change, which can be made without the others."""

    id: str
    """Its kind and the name of a definition, such as `new:mass-noun-lex` or `implied:dog`."""
    file: str
    line: int
    description: str
    saving: int
    """In statements."""

    @property
    def kind(self) -> str:
        return self.id.partition(":")[0]


def steps_named(steps: Sequence[RefactoringStep], names: Sequence[str]) -> set[RefactoringStep]:
    """Each name is an id, or a kind for all of its steps."""
    wanted, ids = {name.lower() for name in names}, [step.id.lower() for step in steps]
    for name in sorted(wanted - {IMPLIED, NEW, *ids}):
        raise UnknownNameError(not_found(name, "step", ids))
    return {step for step in steps if wanted & {step.id.lower(), step.kind}}
