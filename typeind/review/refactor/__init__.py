"""Shorten a grammar without changing what it means."""
