"""Attribute exploration: ask the linguist which of a lexicon's rules hold of the language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import combinations, islice
from pathlib import Path
from typing import NamedTuple, Unpack

from typeind.core import (
    Fact,
    FileName,
    Grammar,
    Label,
    as_path,
    check_choice,
    public,
    read_bytes,
    read_unicode,
    write_file,
)
from typeind.errors import InputError, OutputError, Place, Problem, UsageError
from typeind.fca import Implication, Knowledge, as_names, conjectures, mask_of, members
from typeind.formats import InputOptions, read_facts, rule_text
from typeind.implications.answers import Counterexample, read_answers, write_answers
from typeind.implications.evidence import Rule, with_evidence
from typeind.implications.observations import (
    Observable,
    Observations,
    as_input,
    named_files,
    observe,
)

_METHODS = ("horn", "aoc", "observational")


@dataclass(frozen=True)
class Question:
    """Does the rule hold of every word? Step 1 asks of implications, step 2 of disjunctions."""

    step: int
    rule: Rule

    @property
    def given(self) -> tuple[str, ...]:
        """The facts that every counterexample has. In step 2 it has no others."""
        return (*self.rule.premise, *self.rule.implied)


@public(InputOptions)
def explore(
    source: Observable,
    *,
    answers: FileName | None = None,
    method: str = "aoc",
    **options: Unpack[InputOptions],
) -> Exploration:
    """Begin an exploration, or go on with the one in the file `answers`.

    Args:
        source: A `Context`, or whatever `read_lexicon` takes: files, dicts or loaded objects.
        answers: A JSON file, to which each answer is saved at once.
        method: With `aoc`, implications are asked first and then disjunctions. `horn` stops after
            the implications, and `observational` asks about attribute concepts too.
        **options: How to read the input; see `read_lexicon`.

    Raises:
        InputError: If a saved answer is malformed, or no longer true of the lexicon.
    """
    check_choice("method", method, _METHODS)
    source, file = as_input(source), None if answers is None else as_path(answers)
    warnings: list[Problem] = []
    inquiry = _Inquiry(observe(source, options, warnings.append), method)
    inputs = source.written.files if isinstance(source, Grammar) else named_files(source)
    return Exploration(inquiry, file, list(inputs), warnings)


class Exploration:
    """Answer `question` until it is None. Each answer is saved at once, if there is a file."""

    def __init__(
        self, inquiry: _Inquiry, file: Path | None, inputs: list[Path], warnings: list[Problem]
    ) -> None:
        self._inquiry, self._file, self._inputs = inquiry, file, inputs
        self.warnings = tuple(warnings)
        self._saved = self._on_disk()
        if file and self._saved is not None:
            for number, answer in enumerate(read_answers(read_unicode(file)), 1):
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
        """Say that the rule in question holds of the language."""
        self._inquiry.accept(self._asked()[0])
        self._save()

    def reject(self, name: str, facts: Iterable[str] | None = None) -> None:
        """Give a counterexample with all of its facts; by default, those that are `given`.

        Raises `InputError` if it does not break this rule, or breaks an accepted one.
        """
        rule, question = self._asked()
        if not isinstance(name, str) or not name.strip():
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
        write_file(as_path(path), self.theory, inputs=inputs, force=force, seal="theory")

    def _asked(self) -> tuple[Implication, Question]:
        if pending := self._inquiry.pending():
            return pending
        raise UsageError("there is no question left")

    def _attributes(self, facts: Iterable[str]) -> int:
        texts = as_names(facts, "facts")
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


class _AddedWord(NamedTuple):
    id: str
    row: int


class _Inquiry:
    """An exploration in masks, without its file. `data` is the lexicon with the counterexamples."""

    def __init__(self, lexicon: Observations, method: str) -> None:
        self._lexicon = self.data = lexicon
        self._method = method
        self._knowledge = Knowledge(lexicon.rivals)
        self._answers: list[Implication | _AddedWord] = []
        self._skipped: set[Implication] = set()
        self._waiting: Iterator[tuple[int, Implication]] | None = None
        self._passed = 0
        self._current: tuple[Implication, Question] | None = None

    def __getstate__(self) -> dict[str, object]:
        # A generator does not pickle. `pending` makes a new one, and skips those `_passed`.
        return vars(self) | {"_waiting": None}

    @property
    def answers(self) -> tuple[Rule | Counterexample, ...]:
        return tuple(
            Counterexample(answer.id, self.data.names(answer.row))
            if isinstance(answer, _AddedWord)
            else self._rule(answer)
            for answer in self._answers
        )

    @property
    def skipped(self) -> int:
        return len(self._skipped)

    def pending(self) -> tuple[Implication, Question] | None:
        if self._current:
            return self._current
        if self._waiting is None:
            found = conjectures(self.data.context, self.data.weights, self._method)
            self._waiting = islice(found, self._passed, None)
        for step, conjecture in self._waiting:
            self._passed += 1
            if (rule := self._knowledge.unsettled(conjecture)) and rule not in self._skipped:
                shown = self._knowledge.essential(rule.premise)
                question = Question(step, with_evidence(self.data, rule, shown))
                self._current = rule._replace(premise=shown), question
                return self._current
        return None

    def attributes(self, facts: Iterable[Fact[Label]]) -> int:
        """Raises `InputError` for a fact that the lexicon does not have."""
        numbers = []
        for fact in facts:
            if (number := self.data.attribute(fact)) is None:
                raise InputError(self.data.unknown(fact))
            numbers.append(number)
        return mask_of(numbers)

    def accept(self, rule: Implication) -> None:
        """Raises `InputError` if an entry breaks the rule."""
        if broken := rule.conditional().exceptions(self.data.context.columns, self.data.everyone):
            entries = ", ".join(self.data.examples(broken))
            raise InputError(f"the accepted rule '{self._rule(rule)}' is not true of {entries}")
        self._knowledge.rules.append(rule)
        self._answers.append(rule)
        self._current = None

    def add_example(self, name: str, row: int, against: Implication | None = None) -> None:
        """Raises `InputError` if it breaks an accepted rule, or does not break `against`."""
        if clash := self._knowledge.clash(row):
            raise InputError(f"{name} cannot have both {' and '.join(self.data.names(clash)[:2])}")
        for rule in self._knowledge.rules:
            if rule.is_broken_by(row):
                raise InputError(f"{name} breaks the accepted rule '{self._rule(rule)}'")
        if against and not against.is_broken_by(row):
            lacking = " and ".join(self.data.names(against.premise & ~row))
            cause = f"lacks {lacking}" if lacking else "meets the conclusion"
            raise InputError(f"{name} is no counterexample: it {cause}")
        self._answers.append(_AddedWord(name, row))
        self._start_again()

    def skip(self, rule: Implication) -> None:
        self._skipped.add(self._knowledge.unsettled(rule) or rule)
        self._current = None

    def undo(self) -> None:
        if isinstance(self._answers.pop(), Implication):
            self._knowledge.rules.pop()
        self._start_again()

    def theory(self) -> str:
        """The accepted rules and what goes without asking, as the text of a theory file."""
        names, rules = self.data.context.attributes, self._knowledge.rules
        lines = [str(self._rule(rule)) for rule in rules]
        named = {
            m for rule in rules for own in (rule.premise, *rule.alternatives) for m in members(own)
        }
        for group in map(members, self._knowledge.rivals):
            lines += [rule_text((names[a], names[b]), ()) for a, b in combinations(group, 2)]
            named.update(group)
        lines += [rule_text([name], [()]) for m, name in enumerate(names) if m not in named]
        return "".join(f"{line}\n" for line in lines)

    def _rule(self, rule: Implication) -> Rule:
        return Rule(self.data.names(rule.premise), tuple(map(self.data.names, rule.alternatives)))

    def _start_again(self) -> None:
        lexicon = self._lexicon
        added = [answer for answer in self._answers if isinstance(answer, _AddedWord)]
        rows = [
            *zip(lexicon.context.rows, lexicon.entries, strict=True),
            *((example.row, [at]) for at, example in enumerate(added, len(lexicon.ids))),
        ]
        ids = [*lexicon.ids, *(example.id for example in added)]
        self.data = Observations(lexicon.facts, ids, rows)
        self._waiting = self._current = None
        self._passed = 0
