"""The inputs by name: samples, corpus files, and larger ones grown from the corpus."""

import csv
import gzip
import random
import re
import shutil
from collections.abc import Callable, Container, Iterator
from functools import partial
from itertools import count, groupby, islice
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
SAMPLES = {
    "english": "samples/english.avm",
    "eight nouns": "samples/eight-nouns.csv",
    "garden": "grammars/garden/script",
    "garden sentences": "grammars/garden/sentences.txt",
    "English paradigms": "samples/english-verbs.unimorph.tsv",
}
CORPUS = {
    "flat ERG": "flat/erg2007.avm.gz",
    "nouns": "tables/german-nouns.csv",
    "ERG": "grammars/erg2007/english.tdl",
    "Abui": "grammars/abui/lkb/script",
    "Abui sentences": "grammars/abui/sentences.txt",
    "Faroese paradigms": "lexicons/unimorph/fao-nouns.tsv",
    "random 100×50": "contexts/small.cxt",
    "celex-like": "contexts/celex-like.cxt.gz",
    "mushroom": "contexts/mushroom.cxt.gz",
}
# Types, lexicon and roots alone: the ERG's own script needs Lisp files that the corpus leaves out.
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
(read-tdl-psort-file-aux (lkb-pathname (this-directory) "roots.tdl"))
"""
_DEFINITION_START = re.compile(r"^(?=[^\s;]+ +:=)", re.MULTILINE)
_STRING = re.compile(r'"((?:[^"\\]|\\.)*)"')
_MOST_COPIES = 20
# A noisy table is about as wide as a dictionary's, and most of its shapes occur once.
_COLUMNS, _CLASSES, _OWN_CELLS, _NOISE = 20, 120, 4, 0.1


def copied_entries(text: str, fixed_strings: Container[str] = ()) -> Iterator[str]:
    """The definitions in `text` without end, each time round with new ids, strings and shapes."""
    entries = _DEFINITION_START.split(text)[1:]
    yield from entries
    for copy in count(1):
        for entry in entries:
            name, rest = entry.split(" ", 1)
            parts = _STRING.split(rest)
            parts[1::2] = [s if s in fixed_strings else f"{s}{copy}" for s in parts[1::2]]
            rest = '"'.join(parts).replace("[", f"[ EDITION edition{copy},", 1)
            yield f"{name}_copy{copy} {rest}"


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
    with (folder / "fundamentals.tdl").open("a", encoding="utf-8") as types:
        types.write("\nedition := *top*.\nsign_min :+ [ EDITION edition ].\n")
        types.writelines(f"edition{copy} := edition.\n" for copy in range(1, _MOST_COPIES))
    # An entry cannot change a string that its type has.
    lines = (line for text in texts.values() for line in text.splitlines())
    entries = copied_entries(lexicon, {s for line in lines for s in _STRING.findall(line)})
    with (folder / "lexicon.tdl").open("w", encoding="utf-8") as grown:
        grown.writelines(islice(entries, size))


def grow_table(size: int, corpus: Path, folder: Path) -> None:
    with (corpus / CORPUS["nouns"]).open(encoding="utf-8", newline="") as original:
        header, *rows = csv.reader(original)
    copies = (
        [f"{lemma}{copy or ''}", *cells, f"edition{copy}"]
        for copy in count()
        for lemma, *cells in rows
    )
    write_table(folder / "nouns.csv", [*header, "edition"], islice(copies, size))


def write_table(file: Path, header: list[str], rows: Iterator[list[str]]) -> None:
    with file.open("w", encoding="utf-8", newline="") as table:
        writer = csv.writer(table)
        writer.writerow(header)
        writer.writerows(rows)


def noisy_rows(shapes: int) -> Iterator[list[str]]:
    """Words with a few stray cells, until so many differ. Class sizes follow Zipf's law."""
    chance = random.Random(0)
    values = [[f"{chr(97 + n)}{own}" for n in range(2 + own % 7)] for own in range(_COLUMNS)]

    def varied(cells: list[str], columns: Container[int]) -> list[str]:
        return [chance.choice(values[n]) if n in columns else own for n, own in enumerate(cells)]

    classes = [[own[0] for own in values]]
    while len(classes) < _CLASSES:
        classes.append(varied(chance.choice(classes), chance.sample(range(_COLUMNS), _OWN_CELLS)))
    sizes = [1 / rank for rank in range(1, _CLASSES + 1)]
    seen: set[tuple[str, ...]] = set()
    words = count()
    while len(seen) < shapes:
        strays = [column for column in range(_COLUMNS) if chance.random() < _NOISE]
        cells = varied(chance.choices(classes, sizes)[0], strays)
        seen.add(tuple(cells))
        yield [f"word{next(words)}", *cells]


def noisy_table(shapes: int, corpus: Path, folder: Path) -> None:
    header = ["word", *(f"F{column}" for column in range(_COLUMNS))]
    write_table(folder / "table.csv", header, noisy_rows(shapes))


def noisy_grammar(shapes: int, corpus: Path, folder: Path) -> None:
    import typeind

    noisy_table(shapes, corpus, folder)
    typeind.induce(folder / "table.csv", folder / "grammar", force=True)


def tenth_of_paradigms(corpus: Path, folder: Path) -> None:
    lines = (corpus / CORPUS["Faroese paradigms"]).read_text(encoding="utf-8").splitlines(True)
    paradigms = groupby(filter(str.strip, lines), lambda line: line.split("\t")[0])
    kept = ["".join(forms) for _, forms in paradigms][::10]
    (folder / "nouns.tsv").write_text("".join(kept), encoding="utf-8")


def varied_sentences(size: int, corpus: Path, folder: Path) -> None:
    """Distinct sentences: the test suite's, each with one word replaced."""
    text = (corpus / CORPUS["Abui sentences"]).read_text(encoding="utf-8")
    sentences = [line.lstrip("*").split() for line in text.splitlines() if line.strip()]
    words, chance = [word for own in sentences for word in own], random.Random(0)
    lines: dict[str, None] = {}
    while len(lines) < size:
        sentence = chance.choice(sentences).copy()
        sentence[chance.randrange(len(sentence))] = chance.choice(words)
        lines[" ".join(sentence) + "\n"] = None
    (folder / "sentences.txt").write_text("".join(lines), encoding="utf-8")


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
    "1k shapes": ("table.csv", partial(noisy_table, 1_000)),
    "10k shapes": ("table.csv", partial(noisy_table, 10_000)),
    "3k shapes": ("table.csv", partial(noisy_table, 3_000)),
    "30k shapes": ("table.csv", partial(noisy_table, 30_000)),
    "grammar of 1k shapes": ("grammar", partial(noisy_grammar, 1_000)),
    "grammar of 10k shapes": ("grammar", partial(noisy_grammar, 10_000)),
    "200 paradigms": ("nouns.tsv", tenth_of_paradigms),
    "100 sentences": ("sentences.txt", partial(varied_sentences, 100)),
    "1000 sentences": ("sentences.txt", partial(varied_sentences, 1000)),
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
