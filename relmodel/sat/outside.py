"""A solver that is a program: it is given a DIMACS file, and answers as in the SAT Competition."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

from relmodel.sat.solver import Solver, SolverFailed


class Outside(Solver):
    """Each search without a budget runs the program afresh on all the clauses.

    A program cannot be held to a budget, so searches with one go to `assistant`. Those are the many small
    ones that polish an answer.
    """

    def __init__(self, name: str, command: Sequence[str], assistant: Solver) -> None:
        self._name = name
        self._command = command
        self._assistant = assistant
        self._clauses: list[Sequence[int]] = []
        self._shared = 0  # how many of the clauses the assistant has
        self._evidence: list[int] | None = None  # the program's model or core; None if it was not asked

    def add(self, clauses: Iterable[Sequence[int]]) -> None:
        self._clauses.extend(map(tuple, clauses))

    def solve(self, assumptions: Sequence[int] = (), conflicts: int | None = None) -> bool | None:
        self._evidence = None
        if conflicts is not None:
            self._assistant.add(self._clauses[self._shared :])
            self._shared = len(self._clauses)
            return self._assistant.solve(assumptions, conflicts)
        model = self._run([*self._clauses, *zip(assumptions)])
        self._evidence = list(assumptions) if model is None else model
        return model is not None

    def model(self) -> list[int]:
        return self._assistant.model() if self._evidence is None else self._evidence

    def core(self) -> list[int]:
        return self._assistant.core() if self._evidence is None else self._evidence

    def prefer(self, literals: Sequence[int]) -> None:
        self._assistant.prefer(literals)

    @property
    def conflicts(self) -> int:
        return self._assistant.conflicts

    def proof(self) -> Iterator[str]:
        raise SolverFailed(f"the solver `{self._name}` gives no proofs")

    def close(self) -> None:
        self._clauses = []
        self._assistant.close()

    def _run(self, clauses: list[Sequence[int]]) -> list[int] | None:
        """The program's model, or None if it says that there is none."""
        variables = max(map(abs, chain.from_iterable(clauses)), default=0)
        try:
            # If this process is killed, the one that started it finds the folder by this name.
            with tempfile.TemporaryDirectory(prefix=f"relmodel-{os.getpid()}-") as folder:
                path = Path(folder, "problem.cnf")
                with path.open("w") as file:
                    file.write(f"p cnf {variables} {len(clauses)}\n")
                    file.writelines(" ".join(map(str, (*clause, "0\n"))) for clause in clauses)
                ended = subprocess.run(
                    [*self._command, path], stdin=subprocess.DEVNULL, capture_output=True, errors="replace"
                )
        except OSError as error:
            raise SolverFailed(f"the solver `{self._name}` could not be run: {error.strerror}") from None
        lines = [words for line in ended.stdout.splitlines() if (words := line.split())]
        answers = [words[1:] for words in lines if words[0] == "s"]
        if answers == [["UNSATISFIABLE"]] and ended.returncode in (0, 20):
            return None
        if answers != [["SATISFIABLE"]] or ended.returncode not in (0, 10):
            raise SolverFailed(f"the solver `{self._name}` {_how_it_ended(ended)}")
        true = {word for words in lines if words[0] == "v" for word in words}
        model = [number if str(number) in true else -number for number in range(1, variables + 1)]
        if any(map(set(model).isdisjoint, clauses)):
            raise SolverFailed(f"the solver `{self._name}` gave an assignment that breaks a clause")
        return model


def _how_it_ended(ended: subprocess.CompletedProcess[str]) -> str:
    status = ended.returncode
    how = f"was killed by signal {-status}" if status < 0 else f"gave no verdict (exit status {status})"
    return ": ".join([how, *ended.stderr.strip().splitlines()[-1:]])
