"""SAT solvers behind one interface: the only user of PySAT and of outside programs."""

from relmodel.sat.choice import DEFAULT, NAMES, open_solver
from relmodel.sat.solver import Solver, SolverFailed

__all__ = ["DEFAULT", "NAMES", "Solver", "SolverFailed", "open_solver"]
