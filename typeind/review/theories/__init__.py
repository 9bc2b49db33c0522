"""The rules behind a lexicon: finding them, checking them, and asking about them."""
