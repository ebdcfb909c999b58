"""SAT solvers behind one interface: the only user of PySAT and of outside programs."""

from relmodel.sat.choice import DEFAULT, NAMES, PARTNER, open_solver
from relmodel.sat.solver import Solver, SolverFailed

__all__ = ["DEFAULT", "NAMES", "PARTNER", "Solver", "SolverFailed", "open_solver"]
