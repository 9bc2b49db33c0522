"""Induce a grammar's lexical types anew, in a copy that still parses and generates.

A rule selects its daughter by type as well as by value, so equal values are not enough. The types
that anything but the lexicon needs stay (`kept_types.py`), and each entry stays below exactly those
of them that it was below. The new types go between the two (`rewriting.py`).
"""
