"""The job of drawing, which a worker does because Graphviz lets no other thread run."""

from collections.abc import Iterator

from relmodel.instance import Instance
from relmodel.views.html.fragments import instance_html
from relmodel.views.picture.frames import View
from relmodel.workers.job import Context


def draw(instance: Instance, view: View, mark: str, note: str, context: Context) -> Iterator[str]:
    yield instance_html(instance, view, mark, note=note)
