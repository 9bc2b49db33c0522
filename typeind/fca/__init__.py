"""Formal Concept Analysis."""
