"""From a Problem to a circuit. Each term is visited about once, with a table of all its bindings."""
