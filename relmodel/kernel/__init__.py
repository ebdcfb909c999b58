"""Relational formulas and bounds, with no notion of a signature."""
