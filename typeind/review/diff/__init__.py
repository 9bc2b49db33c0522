"""Compare two grammars by meaning. `comparison.compare` puts the steps together."""
