"""Skolemisation at the top: an existential that needs one witness in all becomes a relation.

Preserves the solutions, up to the added relations. Their values are what a reader is shown as witnesses.
"""

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.extent import ANY_INTEGER, Extents
from relmodel.kernel.nodes import Node, Op, Relation
from relmodel.kernel.problem import Bound, Constraint, Problem
from relmodel.kernel.rewrite import conjuncts, factors, substituted

# With this polarity, the last arg of the operator has to hold in just one state.
_IN_ONE_STATE = {
    True: frozenset({Op.AFTER, Op.BEFORE, Op.EVENTUALLY, Op.UNTIL, Op.SINCE}),
    False: frozenset({Op.AFTER, Op.BEFORE, Op.ALWAYS, Op.RELEASES}),
}
_EXISTENTIAL = {True: (Op.EXISTS, Op.SOME_SET), False: (Op.ALL,)}


def name_witnesses(problem: Problem) -> Problem:
    extents, spans = Extents(problem), dict(problem.spans)

    def witness_for(binder: Node, constraint: Constraint, outermost: bool) -> Node | None:
        variable, domain, _ = binder.args
        box = extents.columns(domain)
        if any(column.integers == ANY_INTEGER for column in box):
            return None
        relation = Relation(f"${variable.data.name}${len(extents.bounds)}", variable.arity)
        determined = _determined_columns(binder) if binder.op is Op.SOME_SET else (0,)
        bound = Bound(relation, (), (box,), determined, "hidden", variable.data.name)
        if constraint.kind == "goal":
            bound = bound._replace(role="parameter" if outermost else "witness")
        extents.bounds[relation] = bound
        spans[build.relation(relation)] = spans.get(binder, constraint.span)
        return build.relation(relation)

    def named(constraint: Constraint) -> Constraint:
        parameters = list(problem.parameters) if constraint.kind == "goal" else []

        def visit(node: Node, positive: bool, memo: dict[tuple[Node, bool], Node]) -> Node:
            if (result := memo.get((node, positive))) is not None:
                return result
            result = node
            if node.op in (Op.AND, Op.OR, Op.NOT):
                inner = positive ^ (node.op is Op.NOT)
                result = node.with_args(tuple([visit(arg, inner, memo) for arg in node.args]))
            elif node.op in _IN_ONE_STATE[positive]:
                result = node.with_args((*node.args[:-1], visit(node.args[-1], positive, {})))
            elif node.op in _EXISTENTIAL[positive]:
                variable, domain, body = node.args
                if is_parameter := variable in parameters[:1]:
                    del parameters[0]
                if witness := witness_for(node, constraint, is_parameter):
                    fits = [] if node.op is Op.SOME_SET else [make(Op.SOME, witness)]
                    fits.append(make(Op.IN, witness, domain))
                    body = visit(substituted(body, {variable: witness}, spans), positive, memo)
                    result = (
                        make(Op.AND, *fits, body)
                        if positive
                        else build.implication(make(Op.AND, *fits), body)
                    )
            memo[node, positive] = result
            return result

        return constraint._replace(formula=visit(constraint.formula, True, {}))

    constraints = tuple(map(named, problem.constraints))
    return problem._replace(bounds=tuple(extents.bounds.values()), constraints=constraints, spans=spans)


def _determined_columns(binder: Node) -> tuple[int, ...]:
    """The last column, if the body says `lone v`, or `all a: A, b: B | lone b.(a.v)` of `v: A -> B -> C`."""
    variable, domain, body = binder.args

    def says_lone(formula: Node, image: Node, rest: list[Node]) -> bool:
        for part in conjuncts(formula):
            if part.op is Op.AND and says_lone(part, image, rest):
                return True
            if part.op in (Op.LONE, Op.ONE) and part.args[0] is image and image.arity == 1:
                return True
            if part.op is Op.ALL and image.arity > 1 and part.args[1] is rest[0] and rest[0].arity == 1:
                key = part.args[0]
                if key not in image.free | domain.free and says_lone(
                    part.args[2], make(Op.JOIN, key, image), rest[1:]
                ):
                    return True
        return False

    return (variable.arity - 1,) if says_lone(body, variable, factors(domain)) else ()
