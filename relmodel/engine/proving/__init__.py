"""Claims about traces of any length: proofs by PDR, and plain induction."""
