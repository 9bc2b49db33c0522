"""The inputs by name: samples, corpus files, and larger ones grown from the corpus."""

import csv
import gzip
import re
import shutil
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import count, islice
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SAMPLES = {
    "english": "samples/english.avm",
    "eight nouns": "samples/eight-nouns.csv",
    "garden": "grammars/garden/script",
}
CORPUS = {
    "flat ERG": "flat/erg2007.avm.gz",
    "nouns": "tables/german-nouns.csv",
    "ERG": "grammars/erg2007/english.tdl",
    "random 100×50": "contexts/small.cxt",
    "celex-like": "contexts/celex-like.cxt.gz",
    "mushroom": "contexts/mushroom.cxt.gz",
}
# Types and lexicon alone: the ERG's own script needs Lisp files that the corpus leaves out.
_ERG_SCRIPT = """\
(lkb-load-lisp (this-directory) "globals.lsp")
(read-tdl-type-files-aux
  (list (lkb-pathname (this-directory) "fundamentals.tdl")
        (lkb-pathname (this-directory) "lextypes.tdl")
        (lkb-pathname (this-directory) "syntax.tdl")
        (lkb-pathname (this-directory) "lexrules.tdl")
        (lkb-pathname (this-directory) "auxverbs.tdl")
        (lkb-pathname (this-directory) "letypes.tdl")))
(read-tdl-lex-file-aux (lkb-pathname (this-directory) "lexicon.tdl"))
"""
_DEFINITION_START = re.compile(r"^(?=[^\s;]+ +:=)", re.MULTILINE)
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')


def copied_entries(text: str, fixed_strings: Container[str] = ()) -> Iterator[str]:
    """The definitions in `text` without end, each time round with new ids and strings."""
    entries = _DEFINITION_START.split(text)[1:]
    yield from entries
    for copy in count(1):
        for entry in entries:
            name, rest = entry.split(" ", 1)
            parts = _STRING.split(rest)
            parts[1::2] = [s if s in fixed_strings else f"{s}{copy}" for s in parts[1::2]]
            yield f"{name}_copy{copy} " + '"'.join(parts)


def grow_flat(size: int, corpus: Path, folder: Path) -> None:
    with (
        gzip.open(corpus / CORPUS["flat ERG"], "rt", encoding="utf-8") as original,
        (folder / "lexicon.avm").open("w", encoding="utf-8") as grown,
    ):
        grown.writelines(islice(copied_entries(original.read()), size))


def copy_grammar(corpus: Path, folder: Path) -> None:
    original = (corpus / CORPUS["ERG"]).parent
    for file in (*original.glob("*.tdl"), original / "lkb" / "globals.lsp"):
        shutil.copyfile(file, folder / file.name)
    (folder / "script").write_text(_ERG_SCRIPT, encoding="utf-8")


def grow_grammar(size: int, corpus: Path, folder: Path) -> None:
    copy_grammar(corpus, folder)
    texts = {file.name: file.read_text(encoding="utf-8") for file in folder.glob("*.tdl")}
    lexicon = texts.pop("lexicon.tdl")
    # An entry cannot change a string that its type has.
    lines = (line for text in texts.values() for line in text.splitlines())
    entries = copied_entries(lexicon, {s for line in lines for s in _STRING.findall(line)})
    with (folder / "lexicon.tdl").open("w", encoding="utf-8") as grown:
        grown.writelines(islice(entries, size))


def grow_table(size: int, corpus: Path, folder: Path) -> None:
    with (corpus / CORPUS["nouns"]).open(encoding="utf-8", newline="") as original:
        header, *rows = csv.reader(original)
    copies = ([f"{lemma}{copy or ''}", *cells] for copy in count() for lemma, *cells in rows)
    with (folder / "nouns.csv").open("w", encoding="utf-8", newline="") as grown:
        writer = csv.writer(grown)
        writer.writerow(header)
        writer.writerows(islice(copies, size))


def new_words(size: int, model: str, corpus: Path, folder: Path) -> None:
    rows = (f"glorp{number}, like: {model}\n" for number in range(size))
    (folder / "words.txt").write_text("".join(rows), encoding="utf-8")


# By name: the file to read, and what writes it.
GENERATED: dict[str, tuple[str, Callable[[Path, Path], None]]] = {
    "flat ERG 30k": ("lexicon.avm", partial(grow_flat, 30_000)),
    "flat ERG 300k": ("lexicon.avm", partial(grow_flat, 300_000)),
    "ERG script": ("script", copy_grammar),
    "ERG 30k": ("english.tdl", partial(grow_grammar, 30_000)),
    "ERG 300k": ("english.tdl", partial(grow_grammar, 300_000)),
    "nouns 100k": ("nouns.csv", partial(grow_table, 100_000)),
    "nouns 1M": ("nouns.csv", partial(grow_table, 1_000_000)),
    "10 words": ("words.txt", partial(new_words, 10, "bee")),
    "100 words": ("words.txt", partial(new_words, 100, "abstract_v1")),
    "1000 words": ("words.txt", partial(new_words, 1000, "abstract_v1")),
}


def path_of(name: str, corpus: Path, store: Path) -> Path:
    """Where the input is. A generated one is written into `store`, unless it is there."""
    if name in SAMPLES:
        return REPOSITORY / SAMPLES[name]
    if name in CORPUS:
        return corpus / CORPUS[name]
    file, write = GENERATED[name]
    folder = store / name.replace(" ", "-")
    if not folder.exists():
        # An interrupted run must not leave half an input for the next.
        draft = folder.with_suffix(".draft")
        draft.mkdir(parents=True, exist_ok=True)
        write(corpus, draft)
        draft.rename(folder)
    return folder / file
