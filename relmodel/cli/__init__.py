"""The command line: the only user of click, and a thin layer over the API.

This file is read before the first worker starts, so it imports nothing.
"""

# Each subcommand: its click command as "module:name", and what a worker should import for it, if it
# wants one started at once.
SUBCOMMANDS: dict[str, tuple[str, str | None]] = {
    "check": ("relmodel.cli.execute:check", "relmodel.api.answer"),
    "run": ("relmodel.cli.execute:run", "relmodel.api.answer"),
    "count": ("relmodel.cli.count:count", "relmodel.api.listing"),
    "induct": ("relmodel.cli.induct:induct", "relmodel.api.induction"),
    "repl": ("relmodel.cli.repl:repl", None),
    "commands": ("relmodel.cli.commands:commands", None),
    "diff": ("relmodel.cli.diff:diff", "relmodel.api.difference"),
    "mutate": ("relmodel.cli.mutate:mutate", "relmodel.api.mutation"),
    "cnf": ("relmodel.cli.cnf:cnf", "relmodel.api.dimacs"),
    "diagram": ("relmodel.cli.diagram:diagram", None),
    "serve": ("relmodel.cli.serve:serve", None),
}

OK = 0
NOT_OK = 1
REFUSED = 2
UNDECIDED = 3
FAULT = 70
INTERRUPTED = 130
CLOSED_PIPE = 141
