"""The long run of the brute-force net: `python -m tests.nets --models 10000`."""

import signal
import sys
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

import click

from tests.nets.models import FEATURES, generate
from tests.nets.net import Disagreement, check
from tests.nets.text import shrink
from tests.nets.variants import EVERY, some_variants

_CPU_SECONDS = 20


def _ran_long(*_):
    raise TimeoutError


def attempt(source, variants):
    """A tally, or the kind of failure and its particulars."""
    signal.setitimer(signal.ITIMER_VIRTUAL, _CPU_SECONDS)
    try:
        return check(source, variants), None, ""
    except Disagreement as failure:
        return Counter(), *failure.args
    except TimeoutError:
        return Counter(["too slow"]), None, ""
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        return Counter(), f"{type(error).__name__} in {Path(frame.filename).name}:{frame.name}", repr(error)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _fails(kind, variants, tree):
    return attempt(str(tree), variants)[1] == kind


@click.command()
@click.option("--models", default=1000, show_default=True)
@click.option("--first", default=0, show_default=True, help="The first seed.")
@click.option(
    "--size", default=3, show_default=True, help="The largest scope. Brute force seldom reaches past 3."
)
@click.option("--with", "features", multiple=True, type=click.Choice(FEATURES), help="In every model.")
@click.option("--every", is_flag=True, help="Turn off each optimisation in turn on every model.")
@click.option("--shrink/--no-shrink", "shrinks", default=True)
@click.option("--stop-after", default=10, show_default=True, help="This many failures.")
@click.option(
    "--keep", type=click.Path(exists=True, path_type=Path), help="A folder for the shrunk failures."
)
def main(models, first, size, features, every, shrinks, stop_after, keep):
    """Compare the engine with brute force on generated models, and shrink each failure."""
    sys.setrecursionlimit(40_000)
    signal.signal(signal.SIGVTALRM, _ran_long)
    total = Counter()
    for seed in range(first, first + models):
        tree = generate(seed, size, features=features)
        variants = EVERY if every else some_variants(seed)
        tally, kind, _ = attempt(str(tree), variants)
        total.update([*tally.elements(), "models"])
        if tally["too slow"]:
            click.echo(f"// seed {seed}: too slow")
        if kind:
            source = str(shrink(tree, partial(_fails, kind, variants)) if shrinks else tree)
            click.echo(f"// seed {seed}: {kind}: {attempt(source, variants)[2]}\n{source}")
            if keep:
                (keep / f"seed_{seed}.rm").write_text(source)
            total["failures"] += 1
            if total["failures"] == stop_after:
                break
    click.echo(dict(total))
    raise SystemExit(bool(total["failures"]))


if __name__ == "__main__":
    main()
