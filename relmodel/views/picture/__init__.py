"""Pictures of instances and of models.

An instance is cut into `frames`, each frame becomes a `scene` of boxes and arrows (or `tables`), `style`
makes a `graph` of that, and `layout` has Graphviz place and draw it. Only `layout` needs Graphviz.
"""
