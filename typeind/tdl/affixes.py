"""Read affixes, letter sets and tables of irregular forms."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from typeind.core import Affix, Definition, IrregularForm, Letters, Spelling, WrittenGrammar, folded
from typeind.errors import InputError, Problem, Source
from typeind.tdl.plan import LEXICAL_RULES, read_grammar_file
from typeind.tdl.scanner import TDL_SCANNER

_SIDE = r"(?:[^\s)\\]|\\.)"
_PATTERN = re.compile(r"\(((?:[^)\\]|\\.)*)\)", re.DOTALL)
_WORD = re.compile(rf"{_SIDE}+")
_LETTER = re.compile(r"\\(.)|([!?].|[^*])")
_LETTER_SET = re.compile(r"%\s*\(\s*[\w-]+\s*\(\s*([!?]\S)\s(.*)\)\s*\)", re.DOTALL)
_MAY_HAVE_LETTER_SET = re.compile(r"%\s*\(")
_LINE = re.compile(r"[^\r\n]+")


def read_spelling(
    written: WrittenGrammar,
    sources: Iterable[Source],
    encoding: str | None,
    table: Source | None = None,
) -> Spelling:
    """`sources` are the TDL files: a letter set may stand in one that defines nothing.

    `table` has irregular forms that are in no file.
    """
    spelling = Spelling()
    for source in sources:
        if _MAY_HAVE_LETTER_SET.search(source.text):
            _read_letter_sets(source, spelling)
    for rule in written.rules:
        if rule.source.text.find("%", rule.start, rule.end) >= 0:
            _read_affix(rule, spelling)
    if written.instances.get(LEXICAL_RULES):
        _read_tables(written, encoding, spelling)
    if table:
        spelling.irregular_forms += _IrregularTable(table, True, spelling.faults).forms("")
    return spelling


def _read_letter_sets(source: Source, spelling: Spelling) -> None:
    for piece in TDL_SCANNER.finditer(source.text):
        if found := _LETTER_SET.fullmatch(piece[0]):
            letters = re.sub(r"\\(.)|\s", r"\1", folded(found[2]))
            spelling.letter_sets[found[1].lower()] = letters
        elif _MAY_HAVE_LETTER_SET.match(piece[0]):
            message = "expected a name of one letter, as in '%(letter-set (!c bdg))'"
            spelling.faults.append(Problem(message, source.place(piece.start())))


def _read_affix(rule: Definition, spelling: Spelling) -> None:
    source = rule.source
    pieces = TDL_SCANNER.finditer(source.text, rule.start, rule.end)
    piece = next((own for own in pieces if own[0][0] == "%" and own[0][1].isalpha()), None)
    if piece is None:
        return
    patterns = []
    for pattern in _PATTERN.finditer(source.text, *piece.span()):
        sides, place = _WORD.findall(folded(pattern[1])), source.place(pattern.start())
        if len(sides) != 2:
            message = f"'{rule.name}' has the pattern {pattern[0]}; expected two parts, as in (* s)"
            spelling.faults.append(Problem(message, place))
            continue
        stem, form = map(_letters, sides)
        if undefined := [s for s in (*stem, *form) if len(s) > 1 and s not in spelling.letter_sets]:
            name = undefined[0]
            message = (
                f"'{rule.name}' uses the letter set {name}, which is not defined; "
                f"for the character {name[0]} itself, write \\{name[0]}"
            )
            spelling.faults.append(Problem(message, place))
            continue
        patterns.append((stem, form))
    spelling.affixes[rule.name.lower()] = Affix(piece[0][1] in "pP", tuple(patterns))


def parse_affix(text: str) -> Affix:
    """An affix as it prints itself, with its capitals."""
    sides = (_WORD.findall(pattern)[:2] for pattern in _PATTERN.findall(text))
    pairs = ((_letters(own[0]), _letters(own[-1])) for own in sides if own)
    return Affix(text.startswith("%prefix"), tuple(pairs))


def _letters(side: str) -> Letters:
    return tuple(quoted or plain for quoted, plain in _LETTER.findall(side))


def _read_tables(written: WrittenGrammar, encoding: str | None, spelling: Spelling) -> None:
    if named := written.parameters.get("irregular-forms"):
        suffix = written.parameters.get("rule-suffix")
        for path in (path for path in map(Path, named.words) if not path.is_dir()):
            try:
                source = read_grammar_file(path, encoding, named.place)
            except InputError as error:
                spelling.faults += [Problem(p.message, p.place, "warning") for p in error.problems]
                continue
            table = _IrregularTable(source, written.engine == "lkb", spelling.faults)
            spelling.irregular_forms += table.forms("".join(suffix.words if suffix else ()))


class _IrregularTable:
    """Lines of a form, a rule and a stem. The LKB reads them all as one Lisp string."""

    def __init__(self, source: Source, is_for_lkb: bool, faults: list[Problem]) -> None:
        self.source, self.is_for_lkb, self.faults = source, is_for_lkb, faults

    def forms(self, rule_suffix: str) -> Iterator[IrregularForm]:
        quotes = 0
        for found in _LINE.finditer(self.source.text):
            line = found[0]
            if line.lstrip().startswith('"'):
                quotes, line = quotes + 1, line.lstrip()[1:]
            if line.lstrip().startswith(";"):
                continue
            is_quoted = quotes == 1
            if line.rstrip().endswith('"'):
                quotes, line = quotes + 1, line.rstrip()[:-1]
            if not (words := folded(line).split()):
                continue
            if len(words) < 3 or (len(words) > 3 and words[3][0] != ";"):
                self.warn("expected a form, a rule and a stem, each of one word", found.start())
                continue
            if self.is_for_lkb and not is_quoted:
                self.warn("the LKB reads only the lines between two double quotes", found.start())
                self.is_for_lkb = False
            elif self.is_for_lkb and folded(line).split(" ")[:3] != words[:3]:
                self.warn("the LKB needs exactly one space between the words", found.start())
            place = self.source.place(found.start())
            yield IrregularForm(words[0], (words[1] + rule_suffix).lower(), words[2], place)

    def warn(self, message: str, offset: int) -> None:
        self.faults.append(Problem(message, self.source.place(offset), "warning"))
