"""Passes from one Problem to another. Each file says what its pass preserves."""
