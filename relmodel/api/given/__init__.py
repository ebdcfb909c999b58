"""A user's own data, from files or from Python, read against a model and then judged by it.

`sources` reads tables, `catalogue` finds what they are about, `census` turns cells into atoms, and
`verdict`, with `offences`, answers a command for the data.
"""

from collections.abc import Sequence

from relmodel.api.given.catalogue import Catalogue
from relmodel.api.given.census import Census
from relmodel.api.given.sources import read_tables
from relmodel.lower.data import Data
from relmodel.model import Model


def read_given(model: Model, given: object, partial: str | Sequence[str]) -> Data:
    """Raises ModelError, with the file and the line where there is one."""
    if isinstance(given, Data):
        return given
    states, loop, warnings = read_tables(given)
    catalogue = Catalogue(model)
    listings = [catalogue.listings(tables) for tables in states]
    census = Census(model, listings, loop, catalogue.partial(partial))
    return census.data((*warnings, *dict.fromkeys(catalogue.warnings)))
