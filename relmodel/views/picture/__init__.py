"""Pictures of instances and of models.

Under a `view`, an instance is cut into `frames`. Each becomes a `scene` of boxes and arrows (or `tables`),
`style` makes a `graph` of that, and `layout`, which alone needs Graphviz, places and draws it.
"""
