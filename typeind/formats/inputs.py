"""What every function takes as its source: files, data in memory, or what was loaded before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypeGuard, Unpack, cast

from typeind.core import (
    NOTHING_LEFT_OUT,
    FileName,
    Files,
    Grammar,
    LeftOut,
    Lexicon,
    Reading,
    as_path,
    as_paths,
    check_depth,
    grammar_of,
    paused_collector,
    public,
    read_unicode,
    refuse,
    reporting_unreadable,
    sound_part,
)
from typeind.errors import Source, UsageError
from typeind.formats.avm import check_values_named, reshaped
from typeind.formats.cldf import cldf_files
from typeind.formats.data_frames import DataFrame, grid_of_frame, is_frame
from typeind.formats.input_file import InputFile, data_set_format
from typeind.formats.lexeme_tables import joined_readings
from typeind.formats.options import ReadOptions
from typeind.formats.paralex import paralex_files
from typeind.formats.paths import existing_path
from typeind.formats.productions import joined_productions
from typeind.formats.reading_file import read_reading, unused_lines
from typeind.formats.registry import ENTRY_OPTIONS, FORMATS, chosen_format, format_of
from typeind.formats.table import read_grid
from typeind.tdl import GrammarLike, GrammarOptions, is_grammar, open_grammar

Dicts: TypeAlias = Iterable[Mapping[str, Any]] | Mapping[str, Mapping[str, Any]]
Input: TypeAlias = GrammarLike | Lexicon | Dicts | DataFrame


class InputOptions(GrammarOptions, total=False):
    """See `read_lexicon`."""

    format: str | None
    sheet: str | None
    min_count: int | None
    verb: str | None
    orth: str | None
    id_column: str | None
    strings: Sequence[str]
    atoms: Sequence[str]
    ignore: Sequence[str]
    reading: FileName | Reading | None


@dataclass(frozen=True)
class Read:
    """A lexicon with its origin."""

    lexicon: Lexicon
    grammar: Grammar | None
    """The grammar that the lexicon was expanded from, if any; its labels are then types."""
    files: Sequence[Path]
    """All that it was read from, which no output may replace."""

    @property
    def left_out(self) -> LeftOut:
        return self.grammar.left_out if self.grammar else NOTHING_LEFT_OUT


@public(InputOptions)
def read_lexicon(source: Input, **options: Unpack[InputOptions]) -> Lexicon:
    """The entries of a flat lexicon, or the expanded entries of a grammar.

    Args:
        source: A file, a folder or a list of them; dicts, one for each entry; a pandas DataFrame;
            or a `Lexicon`, a `Grammar` or an `Induction`.
        format: The name of the files' format, whatever their ending.
        encoding: That of the files that have no byte-order mark; by default UTF-8.
        sheet: The name or number of a workbook's sheet.
        id_column: The column, key or marker that names the entries.
        orth: The path of the spelling.
        strings: Paths whose values stay on their entries and make no types.
        atoms: Paths whose values make types, even if they look like strings.
        ignore: Paths to leave out, with all that is below them.
        reading: What each column or field is: a reading file, or a lexicon's `reading`.
        min_count: How often a verb must have a frame in a corpus; for tokens, how often a
            word must occur to be a fact.
        verb: Read the occurrences of this one verb from a corpus.
        settings: For a grammar's files, as in `load_grammar`.
        on_errors: For a faulty grammar, as in `load_grammar`.

    Raises:
        InputError: If the source is malformed.
        UsageError: If an option does not apply to the source, or names what it does not have.

    >>> rows = [{"word": "dog", "agr.num": "sg"}, {"word": "dogs", "agr.num": "pl"}]
    >>> read_lexicon(rows)["dogs"].structure["AGR.NUM"]
    'pl'
    """
    return read(source, options).lexicon


@paused_collector()
@reporting_unreadable()
def read(source: Input, options: InputOptions) -> Read:
    if isinstance(source, Iterator):
        source = list(source)
    reading, file, text = _given_reading(options)
    options = {**options, "reading": reading}
    if names_files(source):
        result = _read_paths(as_paths(source), options)
    else:
        result = _read_object(source, options)
    if reading != Reading():
        lexicon = result.lexicon
        warnings = (*lexicon.warnings, *unused_lines(reading, lexicon.reading, text))
        files = [*result.files, *([file] if file else [])]
        result = replace(result, lexicon=replace(lexicon, warnings=warnings), files=files)
    check_depth(result.lexicon)
    if orth := options.get("orth"):
        path = existing_path(result.lexicon, orth, "orth")
        result = replace(result, lexicon=replace(result.lexicon, orth=path))
    return result


def names_files(source: object) -> TypeGuard[Files]:
    """Is this source a file or a list of files, and not something in memory?"""
    if isinstance(source, str | PathLike):
        return True
    is_list = isinstance(source, Sequence | Set)
    return is_list and not any(isinstance(item, Mapping) for item in cast(Iterable[object], source))


def names_grammar(path: Path) -> bool:
    return is_grammar(path) and not data_set_format(path)


def wordnet_files(source: object, options: InputOptions) -> Sequence[Path]:
    """The files of a source that is a wordnet, and otherwise none."""
    paths = as_paths(source) if names_files(source) else []
    named = {str(options.get("format") or format_of(path)).lower() for path in paths}
    return paths if named == {"wordnet"} else []


def reading_options(options: InputOptions) -> ReadOptions:
    return ReadOptions(
        encoding=options.get("encoding"),
        id_column=options.get("id_column"),
        strings=tuple(options.get("strings", ())),
        atoms=tuple(options.get("atoms", ())),
        ignore=tuple(options.get("ignore", ())),
        min_count=options.get("min_count"),
        verb=options.get("verb"),
        sheet=options.get("sheet"),
        reading=_given_reading(options)[0],
    )


def _given_reading(options: InputOptions) -> tuple[Reading, Path | None, Source | None]:
    """The user's reading, with its file and that file's text if it is in one."""
    given = options.get("reading")
    if given is None or isinstance(given, Reading):
        return given or Reading(), None, None
    text = read_unicode(file := as_path(given))
    return read_reading(text), file, text


def _read_paths(paths: Sequence[Path], options: InputOptions) -> Read:
    reading, format_ = reading_options(options), options.get("format")
    if format_ is None and any(map(names_grammar, paths)):
        if not all(map(names_grammar, paths)):
            raise UsageError("a grammar and a flat lexicon cannot be read together")
        _refuse_for_grammars(reading)
        grammar = sound_part(open_grammar(paths, options), options.get("on_errors"))
        return Read(grammar.lexicon, grammar, grammar.written.files)
    refuse({"settings": options.get("settings")}, "is for grammars, but this is a flat lexicon")
    files = [InputFile(path, reading, format_) for path in paths]
    _share_forms(files)
    _check_options(files, reading)
    parts = list(_lexicons(files))
    packages = (file.path for file in files if file.format.name == "paralex")
    tables = [table for path in packages for table in paralex_files(path)]
    tables += (t for file in files if file.format.name == "cldf" for t in cldf_files(file.path))
    if len(parts) > 1 and any(part.is_typed for part in parts):
        raise UsageError("a wordnet and a flat lexicon cannot be read together")
    lexicon = parts[0] if len(parts) == 1 else _joined(parts)
    return Read(lexicon, grammar_of(lexicon), [*paths, *tables])


def _share_forms(files: Sequence[InputFile]) -> None:
    """A part of a table of forms may be too short to be recognised, but it has the same header."""
    headers = [file.grid.rows[:1] for file in files if file.format.name == "forms"]
    for file in files if headers else ():
        if file.format.has_cells and file.grid.rows[:1] in headers:
            file.format = FORMATS["forms"]


def _refuse_for_grammars(reading: ReadOptions) -> None:
    if reading != ReadOptions(reading.encoding):
        raise UsageError(
            "`id_column`, `strings`, `atoms`, `ignore`, `sheet`, `reading`, `min_count` and `verb` "
            "are not for grammars"
        )


def _check_options(files: Sequence[InputFile], reading: ReadOptions) -> None:
    """An option for one kind of file needs one such file; the others must suit every file."""
    if reading.sheet is not None and not any(file.is_workbook for file in files):
        raise UsageError("`sheet` is for workbooks (.xlsx)")
    for name, what in (("min_count", "corpora"), ("verb", "corpora that are read as verbs")):
        is_obeyed = any(name in file.format.options for file in files)
        if getattr(reading, name) is not None and not is_obeyed:
            raise UsageError(f"`{name}` is for {what} (.conllu)")
    given = [name for name in ENTRY_OPTIONS if getattr(reading, name) not in (None, ())]
    for file in files:
        if any(name not in file.format.options for name in given):
            raise UsageError(file.format.refusal.format(file.name))


def _lexicons(files: Sequence[InputFile]) -> Iterator[Lexicon]:
    for format_, run in groupby(files, lambda file: file.format):
        group = list(run)
        if format_.reads_together:
            yield format_.read(*group)
        else:
            yield from map(format_.read, group)


def _joined(parts: list[Lexicon]) -> Lexicon:
    spellings: dict[str, str] = {}
    for part in parts:
        spellings |= {f: text for f, text in part.spellings.items() if f not in spellings}
    return Lexicon(
        tuple(entry for part in parts for entry in part.entries),
        next((part.orth for part in parts if part.orth), None),
        spellings,
        tuple(warning for part in parts for warning in part.warnings),
        reading=joined_readings([part.reading for part in parts]),
        phrase_structure=joined_productions([part.phrase_structure for part in parts]),
    )


def _read_object(source: object, options: InputOptions) -> Read:
    reading = reading_options(options)
    about_files = ("encoding", "settings", "sheet", "min_count", "verb", "format")
    unused = {name: options.get(name) for name in about_files}
    reason = "is for reading files, but this source is loaded already"
    if is_frame(source):
        refuse(unused | {"format": None}, reason)
        return Read(_read_frame(source, reading, options.get("format")), None, ())
    refuse(unused, reason)
    if isinstance(grammar := getattr(source, "grammar", source), Grammar):
        _refuse_for_grammars(reading)
        lexicon = source if isinstance(source, Lexicon) else grammar.lexicon
        return Read(lexicon, grammar, grammar.written.files)
    if isinstance(source, Lexicon):
        refuse({"id_column": reading.id_column}, reason)
        check_values_named(source, reading)
        return Read(reshaped(source, reading), None, ())
    if not isinstance(source, Iterable):
        raise UsageError(
            "expected the name of a file, dicts, a DataFrame, a Lexicon or a Grammar, "
            f"but got {type(source).__name__}"
        )
    from typeind.formats.json_entries import read_dicts

    return Read(read_dicts(source, reading), None, ())


def _read_frame(frame: DataFrame, reading: ReadOptions, format_: str | None) -> Lexicon:
    """As in a file, `format` says whether the cells are values or word forms."""
    from typeind.formats.form_tables import has_word_forms, read_forms

    known = [name for name, record in FORMATS.items() if record.has_cells]
    chosen = format_ and chosen_format("`format`", format_, known)
    grid = grid_of_frame(frame)
    has_forms = chosen == "forms" if chosen else has_word_forms(grid, reading)
    return read_forms([grid], reading) if has_forms else read_grid(grid, reading)
