"""List and count a model's instances, each once, and ask questions of them."""

import relmodel

model = relmodel.loads("""
sig Person { manager: lone Person, salary: one Int }
fact { no p: Person | p in p.^manager }
run Company { one p: Person | no p.manager } for 4
""")

count = model.count("Company", by="Person,manager")
print(f"{count.total} organisation charts:", {atoms: number for (_, atoms), number in count.sizes.items()})

for chart in model.instances("Company", by="Person,manager", require="#Person = 4"):
    print("managers:", chart.eval("#Person.manager"), sorted(chart["manager"]))

print("Three that differ most:")
for company in model.instances("Company", diverse=True, instances=3):
    print(company, end="\n\n")
