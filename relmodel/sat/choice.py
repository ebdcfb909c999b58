"""From what a user writes after `--solver` to a solver."""

import sys

from relmodel.sat.embedded import BACKENDS, Embedded
from relmodel.sat.solver import Solver, SolverFailed

DEFAULT = "cadical195"
PARTNER = "glucose42"  # joins in on a second core; solvers/race.py compares the candidates
STANDALONE = (
    "cadical103",
    "ergo",
    "gluecard3",
    "gluecard4",
    "kissat404",
    "lingeling",
    "maplechrono",
    "maplecm",
    "maplesat",
    "mergesat3",
    "minicard",
    "minisatep",
)
NAMES = tuple(sorted([*BACKENDS, *STANDALONE]))


def open_solver(name: str | None = None, proof: bool = False) -> Solver:
    """`name` is one of NAMES, or else the command line of a DIMACS program."""
    name = DEFAULT if name is None else name
    backend = BACKENDS.get(name)
    if proof and not (backend and backend.proves):
        provers = ", ".join(other for other in BACKENDS if BACKENDS[other].proves)
        raise SolverFailed(f"the solver `{name}` gives no proofs here; these do: {provers}")
    if backend:
        return Embedded(backend, proof)
    from relmodel.sat.outside import Outside

    return Outside(name, _command(name), Embedded(BACKENDS[DEFAULT]))


def _command(name: str) -> list[str]:
    import shlex
    import shutil

    if name in STANDALONE:
        return [sys.executable, "-P", "-m", "relmodel.sat.standalone", name]
    try:
        words = [name] if shutil.which(name) else shlex.split(name)
    except ValueError:
        words = []
    if not words or not shutil.which(words[0]):
        raise SolverFailed(f"`{name}` is neither a program that can be run nor one of {', '.join(NAMES)}")
    return words
