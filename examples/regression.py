"""Keep a counterexample as a predicate, and see that a repair rules it out."""

from pathlib import Path

import relmodel

sketch = relmodel.load(Path(__file__).parent / "lending" / "sketch.rm")
kept = sketch.solve("OneHolder").instance.predicate("LentTwice")
print(kept)

repair = "fact { all disj a, b: Loan | a.copy = b.copy implies (a.due <= b.start or b.due <= a.start) }"
print("before the repair:", sketch.extended(kept).solve("LentTwice").verdict)
print("after the repair:", sketch.extended(kept).extended(repair).solve("LentTwice").verdict)
