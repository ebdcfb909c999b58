"""Messages over a pipe. Reading is unbuffered, so that `select` tells whether one is waiting."""

import io
import os
import pickle
from typing import Any

from relmodel.workers.job import deep_recursion

_HEADER = 8


def send(pipe: int, message: object) -> None:
    with deep_recursion():
        try:
            body = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
        except RecursionError:  # from Python 3.12, C code has a lower limit that cannot be raised
            pickle._Pickler(buffer := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(message)
            body = buffer.getvalue()
    rest = memoryview(len(body).to_bytes(_HEADER) + body)
    while rest:
        rest = rest[os.write(pipe, rest) :]


def receive(pipe: int) -> Any:
    """The next message, or None if the other end is gone."""
    try:
        body = _read(pipe, int.from_bytes(_read(pipe, _HEADER)))
    except EOFError:
        return None
    with deep_recursion():
        return pickle.loads(body)


def _read(pipe: int, size: int) -> bytearray:
    data = bytearray()
    while len(data) < size:
        if not (more := os.read(pipe, min(size - len(data), 1 << 16))):
            raise EOFError
        data += more
    return data
