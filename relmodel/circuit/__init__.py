"""Gates, counters, bit vectors and CNF in numpy, with no notion of a relation.

A literal is `2 * variable + sign`. Variable 0 is constant, so 0 is false, 1 is true and `^ 1` negates.
"""
