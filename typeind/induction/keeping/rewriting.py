"""Edit the files of the copy: gather the types in one file, and give entries their new bodies."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Set
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath

from typeind.core import Definition, WrittenGrammar, grouped, quote
from typeind.errors import InputError
from typeind.induction.keeping.kept_types import replaced_types
from typeind.tdl import (
    TDL_SCANNER,
    Edit,
    GrammarCopier,
    absolute,
    aligned,
    apply_edits,
    end_of,
    read_grammar_file,
    scan,
)

TYPES_FILE = "types.tdl"

_LINE_REMARK = re.compile(r"[ \t]*(?:;[^\n]*)?")
_CODING = re.compile(r"\A[ \t]*;[^\n]*(?:coding[:=]|-\*-)[^\n]*")
_QUOTED = re.compile(r'"([^"\s]+)"')
_PATHNAME = r'\(lkb-pathname\s*\([\w-]+(?:\s*"[^"\n]*")?\)\s*"(?:[^"\n]*/)?{}"\s*\)'


class CopyEditor:
    def __init__(self, copier: GrammarCopier) -> None:
        self._copier, self._folder, self._written = copier, copier.folder, copier.written
        self._edits: dict[str, list[Edit]] = {}
        self._name_of = {source: self._folder.name_of(source) for source in self._folder.sources}

    @cached_property
    def _in_use(self) -> set[Path]:
        """The files that any of the folder's loaders reads."""
        variants = self._copier.variants.values()
        return {*self._folder.loaded, *(absolute(p) for own in variants for p in own.written.files)}

    @cached_property
    def _code(self) -> dict[str, str]:
        """The text of the code beside the files in use. Other folders may hold other grammars."""
        folders, texts = {path.parent for path in self._in_use}, {}
        for path in (path for path in self._folder.code_files if path.parent in folders):
            with suppress(InputError):
                text = read_grammar_file(path, self._copier.encoding).text
                texts[self._folder.name_of(path)] = text
        return texts

    def words_elsewhere(self) -> set[str]:
        """Those of settings, Lisp code and optional TDL files; not of backups and old copies."""
        loaders = (text for name, text in self._code.items() if name not in self._name_of.values())
        named = {Path(name).stem for text in loaders for name in _QUOTED.findall(text)}
        named -= {path.stem for path in self._in_use}
        idle = {
            path
            for path in self._folder.code_files
            if path.suffix == ".tdl" and path not in self._in_use and path.stem not in named
        }
        return self._folder.words_elsewhere(but=idle)

    def restate(self, bodies: Mapping[str, str]) -> None:
        """Give these entries, by lower-case id, new bodies. Comments between entries stay."""
        for id_, body in bodies.items():
            entry = self._written.entries[id_]
            docstrings = "".join(
                f'\n  ""{quote(text)}""'.replace("\\\n", "\n") for text in entry.docstrings
            )
            text = f"{entry.name} :={body.removesuffix('.')}{docstrings}."
            edits = self._edits.setdefault(self._name_of[entry.source.name], [])
            edits.append(Edit(entry.start, end_of(entry), text))

    def with_types(self, kept: Set[str], new_types: str) -> dict[str, bytes]:
        """All files of the copy. The kept types come with their comments, in the order loaded."""
        written, contents = self._written, dict(self._copier.contents)
        parts = [part for own in written.types.values() for part in own]
        lasting = {id(part) for part in parts if part.name.lower() in kept}
        parts += _superseded(written, parts)
        parts.sort(key=lambda d: (self._folder.loaded.index(absolute(d.source.name)), d.start))
        files = grouped(parts, lambda part: self._name_of[part.source.name])
        home = next((n for n in files if PurePosixPath(n).name == TYPES_FILE), next(iter(files)))
        texts, emptied = [], []
        for name, own in files.items():
            source = own[0].source.text
            cuts = list(_with_comments(own, has_own_header=name == home))
            if not aligned(apply_edits(source, cuts), TDL_SCANNER).strip():
                emptied.append(name)
                cuts[-1] = cuts[-1]._replace(end=len(source))
            moved = (cut for part, cut in zip(own, cuts, strict=True) if id(part) in lasting)
            text = "".join(source[start:end] for start, end, _ in moved)
            heading = f";;; From {name}\n\n" * (len(files) > 1)
            texts.append(heading + _CODING.sub("", text).strip("\n"))
            self._edits[name] = [*cuts, *self._edits.get(name, ())]
        text = "\n\n".join(filter(None, [*texts, new_types.strip("\n")])) + "\n"
        self._edits[home][0] = self._edits[home][0]._replace(text=text)
        # Files that the user named one by one have no loader that could be told of a change.
        named = set(written.absolute_paths)
        emptied = [name for name in emptied if self._folder.root / name not in named]
        target = PurePosixPath(home).with_name(TYPES_FILE).as_posix()
        target = target if home in emptied and target not in contents else home
        obsolete = self._redirect(home, target, [name for name in emptied if name != home])
        for name in emptied:
            if name != home:
                notice = f"; The types of this file are in {target}.\n"
                self._edits[name] = [Edit(0, len(files[name][0].source.text), notice)]
        for name, edits in self._edits.items():
            contents[name] = self._copier.edited(name, sorted(edits))
        contents[target] = contents.pop(home)
        return {name: data for name, data in contents.items() if name not in obsolete}

    def _redirect(self, home: str, target: str, emptied: list[str]) -> set[str]:
        """Have the loaders read the one file. Returns the emptied files that none names now."""
        leaves = self._folder.leaf_files(self._copier.encoding)
        obsolete = set(emptied)
        for name, text in self._code.items():
            if name in emptied or name == home:
                continue
            edits = [
                Edit(*own.span(1), TYPES_FILE if "." in own[1] else PurePosixPath(TYPES_FILE).stem)
                for own in _mentions(home, text)
                if target != home
            ]
            for other in emptied:
                cuts = [] if self._folder.root / other in leaves else list(_unlisting(other, text))
                edits += cuts
                if any(_mentions(other, apply_edits(text, cuts))):
                    obsolete.discard(other)
            if edits:
                self._edits.setdefault(name, []).extend(edits)
        return obsolete


def _superseded(written: WrittenGrammar, parts: list[Definition]) -> list[Definition]:
    """The definitions of types that were defined again, and the addenda that went with them."""
    replaced = replaced_types(written)
    names = {own.name.lower() for own in replaced}
    in_force = {(own.source.name, own.start) for own in parts}
    sources = {own.source.name: own.source for own in (*replaced, *parts) if replaced}
    return replaced + [
        Definition(own.name, [], (), source, own.start, own.end)
        for source in sources.values()
        for own in scan(source, TDL_SCANNER)
        if own.operator == ":+" and own.name.lower() in names
        if (source.name, own.start) not in in_force
    ]


def _with_comments(definitions: Iterable[Definition], has_own_header: bool) -> Iterator[Edit]:
    """Cuts that take each of a file's definitions with the comments above and beside it."""
    start = after = 0
    for own in definitions:
        text = own.source.text
        if not after and not has_own_header:
            after = 0 if aligned(text[: own.start], TDL_SCANNER).strip() else own.start
        start = start if own.start == after else own.start
        remark = _LINE_REMARK.match(text, end := end_of(own))
        end = remark.end() if remark else end
        yield Edit(start, end, "")
        start, after = end, own.end


def _mentions(file: str, text: str) -> Iterator[re.Match[str]]:
    """The strings that name a file. An `:include` may leave out its ending."""
    path = PurePosixPath(file)
    yield from re.finditer(rf'["/]({re.escape(path.name)})"', text)
    if path.suffix == ".tdl":
        yield from re.finditer(rf':include\s*"(?:[^"\n]*/)?({re.escape(path.stem)})"', text, re.I)


def _unlisting(file: str, text: str) -> Iterator[Edit]:
    """Cuts of an `:include`, and of a pathname that is not the first in a script's list."""
    path = PurePosixPath(file)
    name = re.escape(path.name)
    include = rf'^[ \t]*:include\s*"(?:[^"\n]*/)?(?:{name}|{re.escape(path.stem)})"\s*\.[ \t]*\n?'
    yield from (Edit(*own.span(), "") for own in re.finditer(include, text, re.M))
    listed = {own.end() for own in re.finditer(_PATHNAME.format(r'[^"\n]*'), text)}
    for own in re.finditer(rf"(?<=\))\s*{_PATHNAME.format(name)}", text):
        is_live = ";" not in text[text.rfind("\n", 0, own.start()) + 1 : own.start()]
        if own.start() in listed and is_live:
            yield Edit(*own.span(), "")
