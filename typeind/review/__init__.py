"""Questions about a grammar."""
