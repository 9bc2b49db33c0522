"""From a lexicon to a grammar."""
