"""Add words to a grammar that was induced from paradigms, and so has rules that inflect them."""
