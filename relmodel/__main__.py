"""The `relmodel` program. It starts a worker before anything else, so that both import side by side."""

import gc
import os
import signal
import sys
from contextlib import suppress

from relmodel.cli import INTERRUPTED, SUBCOMMANDS


def main() -> None:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # closed by whoever started us
            setattr(sys, name, open(os.devnull, mode))  # noqa: SIM115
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
        signal.signal(signal.SIGINT, signal.SIG_IGN)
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
