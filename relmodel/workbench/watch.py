"""Loads a model again whenever its file, or a module that it opens, is saved."""

import asyncio
import os
from collections.abc import AsyncIterator, Iterable

from relmodel.api.model import Model, load
from relmodel.source import ModelError
from relmodel.views.report import complaint

_TICK = 0.04  # seconds


async def versions(path: str) -> AsyncIterator[Model | ModelError]:
    """The model as it is now, and then after each save."""
    watched = {path}
    while True:
        stamps = _stamps(watched | {os.path.dirname(path) or "."})
        version = await asyncio.to_thread(_load, path)
        if isinstance(version, Model):
            watched = {source.name for source in version.typed.sources}
            stamps = {name: stamp for name, stamp in stamps.items() if name in watched}
        else:  # the folder stays watched too, as the cause may be a file that is yet to be made
            watched |= {diagnostic.span.source.name for diagnostic in version.diagnostics}
        stamps = _stamps(watched) | stamps
        yield version
        latest = stamps
        while True:  # until there is a change, and the editor has finished writing it
            await asyncio.sleep(_TICK)
            earlier, latest = latest, _stamps(stamps)
            if stamps != latest == earlier:
                break


def _load(path: str) -> Model | ModelError:
    try:
        return load(path)
    except ModelError as refusal:
        return refusal
    except OSError as error:
        return ModelError([complaint(path, f"cannot read `{path}`: {error.strerror}")])
    except Exception as error:
        return ModelError([complaint(path, f"relmodel has a fault ({error!r}); please report it")])


def _stamps(paths: Iterable[str]) -> dict[str, tuple[int, ...]]:
    def stamp(path: str) -> tuple[int, ...]:
        try:
            status = os.stat(path)
        except OSError:
            return ()
        return status.st_mtime_ns, status.st_size, status.st_ino

    return {path: stamp(path) for path in paths}
