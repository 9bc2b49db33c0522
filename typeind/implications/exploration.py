"""Ask the linguist which of a lexicon's rules hold of the language."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from typeind.core import (
    FileName,
    Grammar,
    Lexicon,
    as_paths,
    public,
    read_bytes,
    read_source,
    write_file,
)
from typeind.errors import InputError, OutputError, Place, Problem, UsageError
from typeind.fca import Context, Implication
from typeind.formats import Input, InputOptions, read_facts
from typeind.implications.answers import read_answers, write_answers
from typeind.implications.exploring import Counterexample, Inquiry, Question
from typeind.implications.finding import Rule
from typeind.implications.observing import observe

_METHODS = ("horn", "aoc", "observational")


@public(InputOptions)
def explore(
    source: Input | Context,
    *,
    answers: FileName | None = None,
    method: str = "aoc",
    **options: Unpack[InputOptions],
) -> Exploration:
    """Begin an exploration, or go on with the one in the file `answers`.

    `horn` stops after the implications; `observational` asks about attribute concepts too.
    """
    if method not in _METHODS:
        raise UsageError(f"there is no method '{method}'; choose from {', '.join(_METHODS)}")
    warnings: list[Problem] = []
    inquiry = Inquiry(observe(source, options, warnings.append), method)
    inputs = [] if isinstance(source, Context | Lexicon | Grammar) else as_paths(source)
    return Exploration(inquiry, None if answers is None else Path(answers), inputs, warnings)


class Exploration:
    """Answer `question` until it is None. Each answer is saved at once, if there is a file."""

    def __init__(
        self, inquiry: Inquiry, file: Path | None, inputs: list[Path], warnings: list[Problem]
    ) -> None:
        self._inquiry, self._file, self._inputs = inquiry, file, inputs
        self.warnings = tuple(warnings)
        self._saved = self._on_disk()
        if file and self._saved is not None:
            for number, answer in enumerate(read_answers(read_source(file)), 1):
                try:
                    self._replay(answer)
                except InputError as error:
                    cause = f"answer {number}: {error.problems[0].message}; correct or remove it"
                    raise InputError(cause, Place(str(file))) from None

    def __repr__(self) -> str:
        return f"<Exploration with {len(self.answers)} answers>"

    @property
    def question(self) -> Question | None:
        pending = self._inquiry.pending()
        return pending[1] if pending else None

    @property
    def answers(self) -> tuple[Rule | Counterexample, ...]:
        """The accepted rules and the counterexamples, in the order in which they were given."""
        return self._inquiry.answers

    @property
    def skipped(self) -> int:
        return self._inquiry.skipped

    @property
    def facts(self) -> tuple[str, ...]:
        """All facts that a counterexample may have."""
        return self._inquiry.data.context.attributes

    @property
    def theory(self) -> str:
        """What is accepted, as the text of a theory file."""
        return self._inquiry.theory()

    def accept(self) -> None:
        self._inquiry.accept(self._asked()[0])
        self._save()

    def reject(self, name: str, facts: Iterable[str] | None = None) -> None:
        """Give a counterexample with all of its facts; by default, those that are `given`.

        Raises `InputError` if it does not break this rule, or breaks an accepted one.
        """
        rule, question = self._asked()
        if not name.strip():
            raise InputError("a counterexample needs a name")
        row = self._attributes(question.given if facts is None else facts)
        self._inquiry.add_example(name.strip(), row, rule)
        self._save()

    def skip(self) -> None:
        """Leave the question open until the next run."""
        self._inquiry.skip(self._asked()[0])

    def undo(self) -> None:
        """Take back the last answer."""
        if not self.answers:
            raise UsageError("there is no answer to take back")
        self._inquiry.undo()
        self._save()

    def write(self, path: FileName, *, force: bool = False) -> None:
        """Write `theory` to a file."""
        inputs = [*self._inputs, *filter(None, [self._file])]
        write_file(Path(path), self.theory, inputs=inputs, force=force)

    def _asked(self) -> tuple[Implication, Question]:
        if pending := self._inquiry.pending():
            return pending
        raise UsageError("there is no question left")

    def _attributes(self, facts: Iterable[str]) -> int:
        texts = [facts] if isinstance(facts, str) else facts
        return self._inquiry.attributes(fact for text in texts for fact in read_facts(text))

    def _replay(self, answer: Rule | Counterexample) -> None:
        if isinstance(answer, Counterexample):
            self._inquiry.add_example(answer.id, self._attributes(answer.facts))
        else:
            alternatives = tuple(map(self._attributes, answer.alternatives))
            self._inquiry.accept(Implication(self._attributes(answer.premise), alternatives))

    def _on_disk(self) -> bytes | None:
        return read_bytes(self._file) if self._file and self._file.exists() else None

    def _save(self) -> None:
        if self._file is None:
            return
        if self._on_disk() not in (self._saved, None):
            cause = "this file has changed since it was read, so the last answer is not saved"
            raise OutputError(cause, Place(str(self._file)))
        content = write_answers(self.answers).encode()
        # Whatever the user has edited in the file was read, and so is kept.
        write_file(self._file, content, inputs=(), force=True)
        self._saved = content
