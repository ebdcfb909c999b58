"""Hold rows against a model: see which fact they break, and have the solver fill in what is open."""

from pathlib import Path

import relmodel

model = relmodel.load(Path(__file__).parent / "lending" / "lending.rm")
first = {"id": 1, "copy": "atlas", "member": "ann", "start": 1, "due": 15}
second = {"id": 2, "copy": "atlas", "member": "bob", "start": 10, "due": 20}
shelves = {"Member": ["ann", "bob"], "Copy": ["atlas"]}

result = model.solve("Lending", given={**shelves, "Loan": [first, second]})
for breach in result.given.breaches:
    print(f"{breach.label} is broken by", *breach.offences[0].places)

# `...` leaves a value to the solver.
result = model.solve("Lending", given={**shelves, "Loan": [first, second | {"start": ...}]})
print("Bob's loan could start on day", dict(result.instance["start"])["Loan$2"])
