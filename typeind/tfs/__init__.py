"""Typed feature structures: hierarchy, glb, unification and expansion."""
