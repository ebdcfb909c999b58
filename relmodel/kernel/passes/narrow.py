"""Rewrite what is spelt with all of `Int`, `univ` or `iden` so that they need not be listed.

Preserves the meaning of each constraint. A join takes only the part of the wide side that the other side
can meet, and a variable ranges only over what its guards allow.
"""

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.extent import ANY_INTEGER, Extents
from relmodel.kernel.nodes import FALSE, FORMULA, TRUE, Node, Op
from relmodel.kernel.passes.guards import allowed_values
from relmodel.kernel.problem import Problem
from relmodel.kernel.rewrite import bottom_up


def narrow(problem: Problem) -> Problem:
    return bottom_up(problem, _Narrower(problem).rule)


def _fresh(*around: Node) -> Node:
    """A variable that is free in none of the terms."""
    return build.variable(
        min((name.data.serial for node in around for name in node.free), default=0) - 1, "i"
    )


def _has_identity(node: Node) -> bool:
    return node.op is Op.IDENTITY or (node.op is Op.UNION and any(arg.op is Op.IDENTITY for arg in node.args))


class _Narrower:
    def __init__(self, problem: Problem) -> None:
        self.wide = Extents(problem).wide
        named = build.constant(1, [(atom,) for atom in problem.atoms])
        self.anything = make(Op.UNION, named, build.integers(ANY_INTEGER))

    def rule(self, node: Node) -> Node:
        args, wide = node.args, self.wide
        match node.op:
            case Op.JOIN:
                return self.join(*args)
            case Op.DOMAIN:
                return self.restricted(args[1], args[0], Op.DOMAIN)
            case Op.RANGE:
                return self.restricted(args[0], args[1], Op.RANGE)
            case Op.CLOSURE if wide(args[0]):
                return self.closure(args[0])
            case Op.ALL | Op.EXISTS | Op.COMPREHENSION | Op.SUM_OVER if wide(args[1]):
                return node.with_args((args[0], allowed_values(node, self.anything, wide), args[2]))
            case Op.COUNT if args[0].op is Op.INTEGERS:
                return build.literal(max(0, args[0].data.stop - args[0].data.start))
            case Op.SOME if wide(args[0]):
                return self.each(Op.EXISTS, args[0], None)
            case Op.IN if wide(args[0]):
                return self.each(Op.ALL, args[0], args[1])
            case Op.EQUAL if wide(args[0]) or wide(args[1]):
                return make(Op.AND, self.rule(make(Op.IN, *args)), self.rule(make(Op.IN, *args[::-1])))
        return node

    def each(self, op: Op, part: Node, whole: Node | None) -> Node:
        """`some part`, or `part in whole`, as a quantifier, which the solver can settle with one witness."""
        if part.op is Op.UNION:
            cases = [make(Op.IN, arg, whole) if whole else make(Op.SOME, arg) for arg in part.args]
            return make(Op.AND if whole else Op.OR, *map(self.rule, cases))
        atom = _fresh(part, whole or FALSE)
        if part.op is Op.IDENTITY:
            member, part = make(Op.PRODUCT, atom, atom), part.args[0]
        elif part.arity == 1:
            member = atom
        else:
            return make(Op.IN, part, whole) if whole else make(Op.SOME, part)
        return self.rule(make(op, atom, part, make(Op.IN, member, whole) if whole else TRUE))

    def join(self, left: Node, right: Node) -> Node:
        if right.op is Op.IDENTITY:
            return self.restricted(left, right.args[0], Op.RANGE)
        if left.op is Op.IDENTITY:
            return self.restricted(right, left.args[0], Op.DOMAIN)
        if _has_identity(right):
            return make(Op.UNION, *[self.join(left, part) for part in right.args])
        if _has_identity(left):
            return make(Op.UNION, *[self.join(part, right) for part in left.args])
        if self.wide(right) and not self.wide(left):
            ends = left
            while ends.arity > 1 and right.arity > 1:
                ends = make(Op.JOIN, self.anything, ends)
            right = self.restricted(right, ends, Op.DOMAIN) if right.arity > 1 else right
        elif self.wide(left) and not self.wide(right):
            starts = right
            while starts.arity > 1 and left.arity > 1:
                starts = make(Op.JOIN, starts, self.anything)
            left = self.restricted(left, starts, Op.RANGE) if left.arity > 1 else left
        return make(Op.JOIN, left, right)

    def restricted(self, node: Node, allowed: Node, side: Op) -> Node:
        """`allowed <: node` or `node :> allowed`, pushed down to where the wide set stands."""
        if node.arity == 1:
            return make(Op.INTERSECT, node, allowed)
        args, first = node.args, side is Op.DOMAIN
        match node.op if self.wide(node) else None:
            case Op.UNION | Op.IF:
                parts = [self.restricted(arg, allowed, side) if arg.arity != FORMULA else arg for arg in args]
                return make(node.op, *parts)
            case Op.INTERSECT | Op.DIFFERENCE:
                return make(node.op, self.restricted(args[0], allowed, side), args[1])
            case Op.PRODUCT | Op.DOMAIN | Op.RANGE:
                place = int(node.op is Op.DOMAIN or (node.op is Op.PRODUCT and not first))
                return make(
                    node.op, *args[:place], self.restricted(args[place], allowed, side), *args[place + 1 :]
                )
            case Op.TRANSPOSE:
                return make(Op.TRANSPOSE, self.restricted(args[0], allowed, Op.RANGE if first else Op.DOMAIN))
            case Op.IDENTITY:
                return make(Op.IDENTITY, make(Op.INTERSECT, args[0], allowed))
            case Op.COMPREHENSION if first:
                return make(node.op, args[0], make(Op.INTERSECT, args[1], allowed), args[2])
            case Op.COMPREHENSION if node.arity == 2 and args[2].op is Op.COMPREHENSION:
                (outer, starts, _), (inner, ends, body) = args, args[2].args
                if outer not in ends.free and inner not in starts.free and inner is not outer:
                    flipped = make(node.op, inner, ends, self.rule(make(node.op, outer, starts, body)))
                    return make(Op.TRANSPOSE, self.restricted(flipped, allowed, Op.DOMAIN))
            case Op.SUCCESSOR if not self.wide(allowed):
                atom, values = _fresh(), build.integers(node.data)
                moved = make(Op.ADD, make(Op.SUM, atom), build.literal(1 if first else -1))
                neighbour = make(Op.INTERSECT, make(Op.SINGLETON, moved), values)
                pairs = make(Op.COMPREHENSION, atom, make(Op.INTERSECT, allowed, values), neighbour)
                return pairs if first else make(Op.TRANSPOSE, pairs)
        return make(side, allowed, node) if first else make(side, node, allowed)

    def closure(self, step: Node) -> Node:
        if step.op is Op.TRANSPOSE:
            return make(Op.TRANSPOSE, self.closure(step.args[0]))
        if step.op is Op.SUCCESSOR:
            low, high, values = build.variable(-1, "i"), build.variable(-2, "j"), build.integers(step.data)
            above = make(Op.COMPREHENSION, high, values, make(Op.LESS, make(Op.SUM, low), make(Op.SUM, high)))
            return make(Op.COMPREHENSION, low, values, above)
        if step.op is Op.UNION and _has_identity(step):
            loops = [arg for arg in step.args if arg.op is Op.IDENTITY]
            moves = build.union(2, [arg for arg in step.args if arg.op is not Op.IDENTITY])
            return make(Op.UNION, make(Op.CLOSURE, moves), *loops)
        return make(Op.CLOSURE, step)
