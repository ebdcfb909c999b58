"""Compares relmodel with Alloy on generated models: each verdict, and what is refused.

Brute force shares the type checker and the scope rules with the product; Alloy shares nothing.
"""

import select
import signal
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from itertools import zip_longest
from pathlib import Path

import click

from bench.differences import known_accident, known_difference, only_a_command_is_refused
from bench.tools import EXISTING
from relmodel.engine.outcome import Settings
from relmodel.engine.solve import solve
from relmodel.lower import lower
from relmodel.model import Command, Model
from relmodel.source import ModelError, source_from_text
from relmodel.typecheck import typecheck
from tests.nets.models import generate
from tests.nets.mutants import mutant
from tests.nets.text import Text, shrink

_OUR_SECONDS = 15  # of processor time, on one model
_ALLOY_SECONDS = 4
_MUTATED = 3  # one model in so many


class Alloy:
    """One JVM, replaced if a model keeps it busy for too long."""

    def __init__(self, jar: Path, folder: Path) -> None:
        driver = Path(__file__).with_name("Verdicts.java")
        self._argv = ["java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-cp", str(jar), str(driver)]
        self._model = folder / "generated.als"
        self._start()

    def _start(self) -> None:
        pipe = subprocess.PIPE
        self._process = subprocess.Popen(
            self._argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, text=True
        )
        self.answers("run {}", None)  # so that no model is charged for the start

    def close(self) -> None:
        with self._process:
            self._process.kill()

    def answers(self, source: str, seconds: float | None = _ALLOY_SECONDS) -> list[str]:
        assert self._process.stdout
        self._model.write_text(source)
        print(self._model, file=self._process.stdin, flush=True)
        if select.select([self._process.stdout], [], [], seconds)[0]:
            if not (line := self._process.stdout.readline()):
                raise click.ClickException("Alloy's JVM has stopped")
            return str(line).rstrip("\n").split("\t")
        self.close()
        self._start()
        return ["SLOW"]


def our_answers(source: str) -> list[str]:
    signal.setitimer(signal.ITIMER_VIRTUAL, _OUR_SECONDS)
    try:
        model = typecheck(source_from_text("generated.als", source))
        return [_our_answer(model, command) for command in model.commands]
    except ModelError as error:
        return [f"REFUSED {error.diagnostics[0].message}"]
    except TimeoutError:
        return ["SLOW"]
    except Exception as error:
        return [f"CRASHED {error!r}"]
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _our_answer(model: Model, command: Command) -> str:
    try:
        return solve(lower(model, command, "wrap").problem, Settings()).verdict
    except ModelError as error:
        return f"REFUSED {error.diagnostics[0].message}"


def compare(alloy: Alloy, source: str) -> tuple[list[str], list[tuple[str, str]]]:
    """How each command went, and the pairs of answers, ours first, that differ for no known reason."""
    ours, theirs = our_answers(source), alloy.answers(source)
    if only_a_command_is_refused(ours, theirs):
        return ["a bad scope refuses only its command"], []
    outcomes, unexplained = [], []
    for mine, other in zip_longest(ours, theirs):
        mine, other = mine or ours[0], other or theirs[0]
        if _word(mine) == _word(other):
            outcomes.append(f"both {_word(mine)}")
        elif reason := known_difference(source, mine, other):
            outcomes.append(reason)
        else:
            outcomes.append("DISAGREE")
            unexplained.append((mine, other))
    return outcomes, unexplained


def _word(answer: str) -> str:
    return answer.split()[0]


def _shrunk(alloy: Alloy, tree: Text) -> str:
    def kind(each: Text) -> list[tuple[str, str]]:
        return [(mine[:16], _word(other)) for mine, other in compare(alloy, str(each))[1][:1]]

    wanted = kind(tree)
    return str(shrink(tree, lambda each: kind(each) == wanted))


def _ran_long(*_: object) -> None:
    raise TimeoutError


@click.command()
@click.argument("jar", type=EXISTING)
@click.option("--models", default=1000, show_default=True, help="Each has four commands.")
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option("--stop-after", default=20, show_default=True, help="This many models that disagree.")
def main(jar: Path, models: int, first: int, stop_after: int) -> None:
    """Compare with the Alloy JAR, and print each disagreement, shrunk."""
    sys.setrecursionlimit(40_000)
    signal.signal(signal.SIGVTALRM, _ran_long)
    tally: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder, closing(Alloy(jar, Path(folder))) as alloy:
        for seed in range(first, first + models):
            tree = generate(seed, size=4, commands=4, like_alloy=True)
            tree = mutant(tree, seed) if seed % _MUTATED == 0 else tree
            outcomes, unexplained = compare(alloy, str(tree))
            if unexplained:
                source = _shrunk(alloy, tree)
                if accident := known_accident(source):
                    outcomes = [accident if outcome == "DISAGREE" else outcome for outcome in outcomes]
                else:
                    mine, other = (compare(alloy, source)[1] or unexplained)[0]
                    click.echo(f"// seed {seed}\n// relmodel: {mine}\n// Alloy: {other}\n{source}")
                    stop_after -= 1
            tally.update(outcomes)
            if not stop_after:
                break
    click.echo(f"{tally.total()} commands, to seed {seed}")
    for outcome, number in tally.most_common():
        click.echo(f"{number:8} {outcome}")
    raise SystemExit(bool(tally["DISAGREE"]))


if __name__ == "__main__":
    main()
