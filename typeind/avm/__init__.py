"""Untyped feature structures, entries, lexicons and their facts."""
