"""From one trace to its neighbours: another configuration, another first state, and a fork."""

import relmodel

model = relmodel.loads("""
sig Lamp {}
var sig On in Lamp {}
pred toggle[l: Lamp] { On' = (l in On => On - l else On + l) }
fact { always some l: Lamp | toggle[l] }
run Blink {} for 2 but 4 steps
""")


def lit(trace):
    return [trace.eval("#On", state) for state in range(4)]


trace = model.solve("Blink", require="#Lamp = 2 and no On").instance
print("lamps lit in each state:", lit(trace))
print("forks after state 1:", [lit(other) for other in trace.forks(1)])

# The requirement stays unless it is replaced.
print("other first states:", sorted(lit(other)[0] for other in trace.others("first state", require=())))
print("other numbers of lamps:", [other.eval("#Lamp") for other in trace.others("configuration", require=())])
