"""Every solution of a problem once, up to the renaming of atoms.

`lens` says what tells solutions apart, `layout` turns them into bit vectors, `canonical` recognises a
renaming, `smallest` is the loop around the solver, and `diverse` samples in place of that loop. `tidy`
shrinks what the lens leaves out.
"""
