"""What Python programs, and the command line, call. `relmodel` itself exports the public names.

`model`, `search` and `instance` run where the question is asked. `answer` and what it imports run where
it is answered, which may be a worker; only they load the engine.
"""
