"""Any PySAT solver as a DIMACS program: `python -m relmodel.sat.standalone NAME FILE`.

Some of them cannot pause or resume. In a process of their own they can still be stopped.
"""

import sys

from pysat.solvers import Solver


def main(name: str, path: str) -> None:
    with open(path) as file, Solver(name=name) as solver:
        file.readline()
        for line in file:
            solver.add_clause([int(word) for word in line.split()[:-1]])
        if solver.solve():
            print("s SATISFIABLE\nv", *(solver.get_model() or ()), 0)
        else:
            print("s UNSATISFIABLE")


if __name__ == "__main__":
    main(*sys.argv[1:])
