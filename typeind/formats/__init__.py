"""One module for each lexicon format."""
