"""How well the rules that `rules` learns do on entries that they were not learned from.

    python benchmarks/rule_accuracy.py predict german-nouns.csv gender [--seed N]
    python benchmarks/rule_accuracy.py eliminate LEARN.conllu TEST.conllu

`predict` holds out a random tenth, gives the rules nothing but the spelling, and sets them beside
scikit-learn's decision tree, with its default settings, on the same endings.
"""

import argparse
import random

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.tree import DecisionTreeClassifier

import typeind
from typeind.implications.decision_lists import LONGEST_ENDING


def endings(word):
    return [word.lower()[-length:] for length in range(1, LONGEST_ENDING + 1)]


def parts(file, path, seed=0):
    """Nine tenths and one tenth of the words, each with its value."""
    lexicon = typeind.read_lexicon(file)
    pairs = [(lexicon.word(entry), entry.shape[path]) for entry in lexicon]
    random.Random(seed).shuffle(pairs)
    return pairs[len(pairs) // 10 :], pairs[: len(pairs) // 10]


def with_rules(known, test, path="gender"):
    rows, test_rows = ([{"word": w, path: value} for w, value in own] for own in (known, test))
    return typeind.rules(rows, predict=path, held_out=test_rows, id_column="word")


def with_tree(known, test):
    """The tree's accuracy, and its number of leaves."""
    (words, values), (test_words, test_values) = zip(*known, strict=True), zip(*test, strict=True)
    encoder = CountVectorizer(analyzer=endings, binary=True)
    tree = DecisionTreeClassifier(random_state=0).fit(encoder.fit_transform(words), values)
    return tree.score(encoder.transform(test_words), test_values), tree.get_n_leaves()


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", choices=["predict", "eliminate"])
    parser.add_argument("file")
    parser.add_argument("other", help="the path to predict, or the corpus to test on")
    parser.add_argument("--seed", type=int, default=0)
    asked = parser.parse_args()
    if asked.task == "predict":
        known, test = parts(asked.file, asked.other, asked.seed)
        found, (accuracy, leaves) = with_rules(known, test, asked.other), with_tree(known, test)
        print(f"rules: {found.accuracy:.2%} of {found.tested:,}, with {len(found.rules):,} rules")
        print(f"tree:  {accuracy:.2%}, with {leaves:,} leaves")
        print(*found.rules[:20], sep="\n")
    else:
        options = {"format": "tokens", "method": "elimination", "held_out": asked.other}
        found = typeind.rules(asked.file, **options)
        print(f"{len(found.rules):,} rules from {found.entries:,} tokens; of {found.tested:,} more")
        print(f"{found.kept:.2%} keep their tag, and {found.removed:.1%} of wrong candidates go")


if __name__ == "__main__":
    main()
