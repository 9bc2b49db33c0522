"""Starter rules for a lexicon with valence lists."""
