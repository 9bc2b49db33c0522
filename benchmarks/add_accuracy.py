"""How well `add` puts back a seeded tenth of a lexicon.

python benchmarks/add_accuracy.py entries GRAMMAR      # given back as `convert` writes them
python benchmarks/add_accuracy.py paradigms NOUNS.csv  # given back with lemma and gender only
python benchmarks/add_accuracy.py forms UNIMORPH.tsv   # with the lemma, then with one form too
"""

import argparse
import csv
import random
import shutil
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import typeind
from typeind.errors import Source
from typeind.extension.verification import extended_grammar


def tenth(count, seed):
    return set(random.Random(seed).sample(range(count), count // 10))


def with_entries(grammar, entries):
    return typeind.Grammar(replace(grammar.written, entries=entries))


def timed_add(words, grammar):
    start = time.process_time()
    result = typeind.add(words, grammar)
    print(f"{result} in {time.process_time() - start:.1f} CPU seconds, without loading")
    written = extended_grammar(grammar, Source("types", ""), Source("new", result.tdl))
    return result, {entry.id: entry for entry in written.lexicon.entries}


def entries(path, seed, folder, encoding=None):
    """The share of the entries taken out that come back with the same expansion and type."""
    whole = typeind.load_grammar(path, with_rules=False, encoding=encoding)
    definitions = list(whole.written.entries.items())
    out = tenth(len(definitions), seed)
    taken = with_entries(whole, dict(d for n, d in enumerate(definitions) if n in out))
    rest = with_entries(whole, dict(d for n, d in enumerate(definitions) if n not in out))
    typeind.convert(taken, folder / "words.avm")
    _, written = timed_add(folder / "words.avm", rest)
    # An id that the LKB would misread comes back respelled, so entries go by their expansion.
    found = {entry[1:] for entry in written.values()}
    same = sum(entry[1:] in found for entry in taken.lexicon.entries)
    known = {entry[1:] for entry in rest.lexicon.entries}
    there = sum(entry[1:] in known for entry in taken.lexicon.entries)
    print(f"identical: {same:,} of {len(out):,}, {same / len(out):.1%}")
    print(f"not written, since an identical entry is still there: {there:,}")
    return same / len(out)


def paradigms(path, seed, folder):
    """The shares of right paradigms: guessed, and by the commonest for the gender."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    out = tenth(len(rows), seed)
    known = [row for n, row in enumerate(rows) if n not in out]
    taken = [row for n, row in enumerate(rows) if n in out]
    tables = {"known": [header, *known], "words": [row[:2] for row in (header, *taken)]}
    for name, table in tables.items():
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(table)
    typeind.induce(folder / "known.csv", folder / "grammar")
    grammar = typeind.load_grammar(folder / "grammar")
    result, written = timed_add(folder / "words.csv", grammar)

    def values(entry):
        paths, shape = entry.shape.paths(), entry.shape
        return frozenset((p, v) for p, v in zip(paths, shape.labels, strict=True) if p)

    # The known rows show how each paradigm expands.
    as_row = {e.shape: row[1:] for e, row in zip(grammar.lexicon.entries, known, strict=True)}
    row_of = {values(typeind.Entry("", shape)): row for shape, row in as_row.items()}
    written |= {entry.id: entry for entry in grammar.lexicon.entries}
    guessed = defaultdict(list)
    for found in (*result.entries, *result.duplicates):
        guessed[found.word].append(row_of.get(values(written[found.id])))
    right = sum(row[1:] in guessed[row[0]] for row in taken) / len(taken)
    by_gender = defaultdict(Counter)
    for row in known:
        by_gender[row[1]][tuple(row[1:])] += 1
    commonest = {counts.most_common(1)[0][0] for counts in by_gender.values()}
    baseline = sum(tuple(row[1:]) in commonest for row in taken) / len(taken)
    print(
        f"right paradigm, of {len(taken):,}: {right:.1%}; commonest for the gender: {baseline:.1%}"
    )
    return right, baseline


def install(folder, result):
    """Put an `Addition` into the files of an induced folder, as a user would."""
    texts = {"types.tdl": result.types_tdl, "lexicon.tdl": result.tdl, **result.supplements}
    for name, text in texts.items():
        file = folder / name
        if name == "irregs.tab":
            old = file.read_text("utf-8").removesuffix('"\n') if file.exists() else '"\n'
            file.write_text(f'{old}{text}"\n', "utf-8")
        else:
            old = file.read_text("utf-8") if file.exists() else "entry\tcell\tform\n"
            file.write_text(old + text, "utf-8")
    script, config = folder / "script", folder / "config.tdl"
    if "irregs.tab" in texts and "irregs.tab" not in script.read_text():
        load = '(load-irregular-spellings (lkb-pathname (this-directory) "irregs.tab"))\n'
        script.write_text(script.read_text() + load)
        config.write_text(config.read_text().replace(":= ./.", ":= irregs.tab."))


def forms(path, seed, folder):
    """The shares of right cells: from lemma and part of speech, and with the form asked for.

    Only cells with a form of one word count. A cell is right if it has just the input's forms.
    """
    whole = typeind.read_lexicon(path)
    out = tenth(len(whole), seed)
    taken = {id(whole[n]) for n in out}
    typeind.induce(whole.filter(lambda entry: id(entry) not in taken), folder / "grammar")
    paradigms = typeind.word_forms(whole)
    gold = {paradigms[n].lemma: paradigms[n].forms for n in sorted(out)}
    rows = {whole[n].id: {"lemma": whole[n].id, "pos": whole[n].structure["POS"]} for n in out}
    shares = []
    for step in ("from the lemma", "with the form asked for", "with all forms"):
        copy = Path(shutil.copytree(folder / "grammar", folder / step))
        start = time.process_time()
        words = [whole[n] for n in sorted(out)]
        words = replace(whole, entries=tuple(words)) if "all" in step else list(rows.values())
        result = typeind.add(words, copy)
        seconds = time.process_time() - start
        install(copy, result)
        made = dict(typeind.word_forms(copy))
        right = [
            set(own) == set(made.get(lemma, {}).get(cell, ()))
            for lemma, cells in gold.items()
            for cell, own in cells.items()
            if own and not any(" " in form for form in own)
        ]
        shares.append(sum(right) / len(right))
        print(f"{step}: {shares[-1]:.1%} of {len(right):,} cells; {result}, {seconds:.1f} s")
        for entry in result.entries:
            if entry.question and (answer := gold[entry.word].get(entry.question.cell)):
                rows[entry.word][entry.question.cell] = "/".join(answer)
    return shares


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["entries", "paradigms", "forms"])
    parser.add_argument("input", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        task = {"entries": entries, "paradigms": paradigms, "forms": forms}[arguments.task]
        task(arguments.input, arguments.seed, Path(scratch))
