"""Induce lexical types for a sheet of new words, below the types of an existing grammar."""
