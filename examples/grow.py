"""A claim that holds in the written scope, and fails in a larger one."""

import relmodel

model = relmodel.loads("""
sig Service { calls: set Service }
fact Acyclic { no s: Service | s in s.^calls }
check AtMostThreeHops { no calls.calls.calls.calls } for 3
""")

for result in (model.solve(), model.solve(grow=60)):
    print(result.verdict, result.searched.summary)
