"""The `relmodel` program. It starts a worker before anything else, so that both import side by side."""

import gc
import os
import sys
from contextlib import suppress

from relmodel.cli import INTERRUPTED, SUBCOMMANDS


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    preload = SUBCOMMANDS[arguments[0]][1] if arguments and arguments[0] in SUBCOMMANDS else None
    pool = None
    try:
        gc.disable()
        if preload and "--help" not in arguments:
            from relmodel.workers.pool import Pool

            pool = Pool(preload)
            pool.start_worker()
        from relmodel.cli.main import run

        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
        status = run(arguments, pool)
    except KeyboardInterrupt:
        status = INTERRUPTED
    finally:
        if pool:
            pool.close()
    if not preload:
        sys.exit(status)
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)  # taking the interpreter apart would cost a tenth of a small check


if __name__ == "__main__":
    main()
