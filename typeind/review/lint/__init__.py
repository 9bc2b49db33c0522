"""Find what a grammar says needlessly."""
