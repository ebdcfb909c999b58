"""What formats have in common that can write nothing until they have seen every result."""

from typing import TextIO

from relmodel.instance import Instance, Result
from relmodel.source.render import printable
from relmodel.views.captions import heading
from relmodel.views.picture.view import WHOLE
from relmodel.views.report import Report


class GatheringReport(Report):
    """Says each verdict on the error stream as it comes. `view` may be set before the end."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        super().__init__(out, err)
        self.view = WHOLE
        self._instances: list[Instance] = []
        self._results: list[Result[Instance]] = []

    def instance(self, result: Result[Instance], instance: Instance, number: int | None) -> None:
        self._instances.append(instance)

    def result(self, result: Result[Instance], count: int | None) -> None:
        self._results.append(result._replace(instances=tuple(self._instances)))
        self._instances = []
        print(printable(heading(result)), file=self.err, flush=True)

    def close(self) -> None:
        if schemas := [instance.schema for result in self._results for instance in result.instances[:1]]:
            self.err.writelines(self.view.warnings(schemas))
        if self._results:
            self.out.buffer.write(self.document(self._results))
            self.out.flush()

    def document(self, results: list[Result[Instance]]) -> bytes:
        raise NotImplementedError
