"""How well `add` learns a word from sentences, with one word at a time taken out of a grammar.

python benchmarks/learning_accuracy.py GRAMMAR SENTENCES

A word is a spelling with an entry in some parse of an unstarred sentence. All its entries are taken
out, and `add` gets its sentences in which the whole grammar knows every word, whether they parse or
not. It is right if a type of the word is among those proposed for an entry of that spelling.
"""

import argparse
import time
from collections import Counter, defaultdict
from dataclasses import replace

import typeind
from typeind.parsing import Parser


def stems_in(tree):
    if not tree.daughters:
        yield " ".join(tree.words)
    for daughter in tree.daughters:
        yield from stems_in(daughter)


def main():
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("grammar")
    arguments.add_argument("sentences")
    given = arguments.parse_args()
    whole = typeind.load_grammar(given.grammar)
    tried = typeind.parse(whole, file=given.sentences, explain=False)
    lookup, suites = Parser(whole).lookup, defaultdict(list)
    for own in (own for own in tried if not own.unknown_words):
        for stem in {s for form in lookup.words(own.sentence) for s in lookup.analyses(form)}:
            suites[stem].append("*" * own.is_starred + own.sentence)
    trees = (tree for own in tried if not own.is_starred for tree in own.trees)
    words = sorted({word for tree in trees for word in stems_in(tree)})
    types, ids = defaultdict(set), defaultdict(set)
    for entry in whole.entries:
        word = whole.lexicon.word(entry).lower()
        types[word].add(entry.shape.labels[0])
        ids[word].add(entry.id.lower())
    places, start = Counter(), time.process_time()
    for word in words:
        kept = {id_: own for id_, own in whole.written.entries.items() if id_ not in ids[word]}
        rest = typeind.Grammar(replace(whole.written, entries=kept))
        entries = typeind.add(None, rest, sentences=suites[word.split()[-1]]).entries
        proposed = [
            own.type.lower() for e in entries if e.word.lower() == word for own in (e, *e.rivals)
        ]
        place = next((n for n, type_ in enumerate(proposed, 1) if type_ in types[word]), 0)
        places[place] += 1
        if not 1 <= place <= 3:
            found = "; ".join(f"{e.word}: {e.type}" for e in entries) or "nothing"
            print(
                f"{word} ({', '.join(sorted(types[word]))}): place {place or '-'}; {found}",
                flush=True,
            )
    three = places[1] + places[2] + places[3]
    print(
        f"{len(words)} words: {places[1] / len(words):.0%} first, {three / len(words):.0%} among "
        f"the first three; {(time.process_time() - start) / len(words):.1f} CPU seconds each"
    )


if __name__ == "__main__":
    main()
