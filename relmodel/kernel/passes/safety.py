"""A goal that a finite run of steps can meet, restated as reaching a state, with nothing looking back.

Every trace of the problem gives one of the result, which reaches the target. Constraints that look
arbitrarily far ahead, such as fairness, are left out, so the converse need not hold.
"""

from relmodel.kernel import build
from relmodel.kernel.build import make
from relmodel.kernel.extent import Extents
from relmodel.kernel.nodes import BINDERS, PAST, TRUE, Node, Op, Relation
from relmodel.kernel.passes.normalise import connected, normalise
from relmodel.kernel.problem import Bound, Box, Column, Problem
from relmodel.kernel.rewrite import conjuncts, separated

_FIRST_STATE = make(Op.NOT, make(Op.BEFORE, TRUE))
_MOST_REMEMBERED = 256  # integers per variable


class _Unsupported(Exception):
    """A past operator depends on a variable whose values cannot be listed."""


def as_reachability(problem: Problem) -> Problem | None:
    """The last constraint is `eventually target`; None if the goal has no such form."""
    constraints = separated(normalise(problem).constraints)
    goals = [each for each in constraints if each.kind == "goal" and _looks_far(each.formula)]
    targets = [target for each in goals if (target := _reached(each.formula, _FIRST_STATE))]
    if not targets:
        return None
    target = targets[0] if len(targets) == 1 else build.conjunction(map(build.once, targets))
    kept = [each for each in constraints if not _looks_far(_inside_always(each.formula))]
    history = _History(problem)
    try:
        kept = [each._replace(formula=history.without_past(each.formula, {})) for each in kept]
        target = history.without_past(target, {})
    except _Unsupported:
        return None
    kept += [goals[0]._replace(formula=rule, kind="fact") for rule in history.rules]
    kept.append(goals[0]._replace(formula=make(Op.EVENTUALLY, target)))
    return problem._replace(bounds=tuple(history.extents.bounds.values()), constraints=tuple(kept))


def _looks_far(formula: Node) -> bool:
    return formula.timing is not None and formula.timing.future


def _inside_always(formula: Node) -> Node:
    return formula.args[0] if formula.op is Op.ALWAYS else formula


def _reached(formula: Node, here: Node) -> Node | None:
    """What some state meets exactly when the formula holds in some state that meets `here`."""
    if not _looks_far(formula):
        return connected(Op.AND, [here, formula])
    match formula:
        case Node(Op.OR, parts):
            ways = [way for part in parts if (way := _reached(part, here))]
            return connected(Op.OR, ways) if len(ways) == len(parts) else None
        case Node(Op.AND, parts):
            far, near = ([part for part in parts if _looks_far(part) == wanted] for wanted in (True, False))
            return _reached(far[0], connected(Op.AND, [here, *near])) if len(far) == 1 else None
        case Node(Op.EVENTUALLY, (later,)):
            moment = [part for part in conjuncts(here) if part.timing]
            since = TRUE if moment in ([], [_FIRST_STATE]) else build.once(build.conjunction(moment))
            return _reached(
                later, connected(Op.AND, [since, *(part for part in conjuncts(here) if not part.timing)])
            )
        case Node(Op.AFTER, (following,)):
            return _reached(following, make(Op.BEFORE, here))
        case Node(Op.UNTIL, (meanwhile, later)) if not _looks_far(meanwhile):
            waiting = make(Op.BEFORE, make(Op.SINCE, meanwhile, make(Op.AND, meanwhile, here)))
            return _reached(later, make(Op.OR, here, waiting))
    return None


class _History:
    """Each past operator gets a relation that holds the bindings for which it held one state ago."""

    def __init__(self, problem: Problem) -> None:
        self.extents = Extents(problem)
        self.rules: list[Node] = []
        self._memo: dict[object, Node] = {}

    def without_past(self, node: Node, ranges: dict[Node, Column | None]) -> Node:
        if node.timing is None or not node.timing.past:
            return node
        variables = sorted(node.free, key=lambda variable: variable.data)
        key = (node, *(ranges[variable] for variable in variables))
        if key not in self._memo:
            inner = ranges
            if node.op in BINDERS:
                listed = None if node.op is Op.SOME_SET else self.extents.columns(node.args[1])[0]
                inner = {**ranges, node.args[0]: listed}
            last = len(node.args) - 1
            args = [
                self.without_past(arg, inner if place == last else ranges)
                for place, arg in enumerate(node.args)
            ]
            plain = (
                self._remembered(node.op, args, variables, ranges)
                if node.op in PAST
                else node.with_args(tuple(args))
            )
            self._memo[key] = plain
        return self._memo[key]

    def _remembered(
        self, op: Op, args: list[Node], variables: list[Node], ranges: dict[Node, Column | None]
    ) -> Node:
        box = _listed([ranges[variable] for variable in variables]) or (Column((0,)),)
        declared = Relation(f"(history {len(self.extents.bounds)})", len(box), mutable=True)
        self.extents.bounds[declared] = Bound(declared, (), (box,), role="hidden")
        history = build.relation(declared)
        held = history
        for variable in variables[:-1]:
            held = make(Op.JOIN, variable, held)
        held = make(Op.IN, variables[-1], held) if variables else make(Op.SOME, held)
        now = args[0] if op is Op.BEFORE else make(Op.OR, args[1], make(Op.AND, args[0], held))
        bindings = now
        for variable, column in reversed(list(zip(variables or [build.variable(0, "i")], box, strict=True))):
            bindings = make(Op.COMPREHENSION, variable, build.constant(1, zip(column.atoms)), bindings)
        self.rules += [
            build.empty(history),
            make(Op.ALWAYS, make(Op.EQUAL, make(Op.PRIME, history), bindings)),
        ]
        return held if op is Op.BEFORE else now


def _listed(columns: list[Column | None]) -> Box:
    box = []
    for column in columns:
        if column is None or column.size - len(column.atoms) > _MOST_REMEMBERED:
            raise _Unsupported
        box.append(Column(tuple(dict.fromkeys((*column.atoms, *column.integers)))))
    return tuple(box)
