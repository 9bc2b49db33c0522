"""How well `add` puts back a seeded tenth of a lexicon.

python benchmarks/add_accuracy.py entries GRAMMAR      # given back as `convert` writes them
python benchmarks/add_accuracy.py paradigms NOUNS.csv  # given back with lemma and gender only
"""

import argparse
import csv
import random
import tempfile
import time
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path

import typeind
from typeind.errors import Source
from typeind.extension.entries import extended_grammar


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


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=["entries", "paradigms"])
    parser.add_argument("input", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        task = entries if arguments.task == "entries" else paradigms
        task(arguments.input, arguments.seed, Path(scratch))
