"""The loops around the solver: search, shrink, enumerate, cores and proofs."""
