"""Ways to walk and rebuild terms, shared by the passes. Each visits a shared term once."""

from collections.abc import Callable, Iterable, Iterator, Mapping

from relmodel.kernel.nodes import BINDERS, Node, Op
from relmodel.kernel.problem import Constraint, Problem
from relmodel.source import Span

# How a term's value follows each of its args: it grows with it (1), shrinks (-1), or neither (0).
_DIRECTIONS = {
    Op.NOT: (-1,),
    Op.LONE: (-1,),
    Op.IN: (-1, 1),
    Op.DIFFERENCE: (1, -1),
    Op.OVERRIDE: (1, 0),
    Op.IF: (0, 1, 1),
    Op.ALL: (0, -1, 1),
    **dict.fromkeys((Op.EXISTS, Op.CHOOSE, Op.SOME_SET, Op.COMPREHENSION), (0, 1, 1)),
}
_NEITHER = frozenset({Op.IFF, Op.EQUAL, Op.ONE, Op.LESS, Op.SAME, Op.SINGLETON})


def terms(roots: Iterable[Node]) -> Iterator[Node]:
    """Every term below the roots, once."""
    pending = list(dict.fromkeys(roots))
    seen = set(pending)
    while pending:
        yield (node := pending.pop())
        for arg in node.args:
            if arg not in seen:
                seen.add(arg)
                pending.append(arg)


def conjuncts(formula: Node) -> tuple[Node, ...]:
    return formula.args if formula.op is Op.AND else (formula,)


def factors(node: Node) -> list[Node]:
    return [factor for arg in node.args for factor in factors(arg)] if node.op is Op.PRODUCT else [node]


def separated(constraints: Iterable[Constraint]) -> list[Constraint]:
    """One constraint for each top-level conjunct."""
    return [whole._replace(formula=part) for whole in constraints for part in conjuncts(whole.formula)]


def substituted(node: Node, values: Mapping[Node, Node], spans: dict[Node, Span] | None = None) -> Node:
    """Put closed terms for free variables. New terms are entered in `spans` as the old ones were."""
    memo = dict(values)

    def visit(term: Node) -> Node:
        if term.free.isdisjoint(values):
            return term
        if (result := memo.get(term)) is None:
            if term.op in BINDERS and term.args[0] in values:
                variable, domain, body = term.args
                others = {name: value for name, value in values.items() if name is not variable}
                result = term.with_args((variable, visit(domain), substituted(body, others, spans)))
            else:
                result = term.with_args(tuple([visit(arg) for arg in term.args]))
            memo[term] = result
            if spans and term in spans:
                spans.setdefault(result, spans[term])
        return result

    return visit(node)


def with_formulas(problem: Problem, change: Callable[[Node], Node]) -> Problem:
    constraints = tuple(each._replace(formula=change(each.formula)) for each in problem.constraints)
    return problem._replace(constraints=constraints)


def bottom_up(problem: Problem, rule: Callable[[Node], Node]) -> Problem:
    """Apply a rule to each term, after its args."""
    memo: dict[Node, Node] = {}

    def visit(node: Node) -> Node:
        if (result := memo.get(node)) is None:
            result = memo[node] = rule(node.with_args(tuple([visit(arg) for arg in node.args])))
        return result

    rewritten = with_formulas(problem, visit)
    moved = {new: problem.spans[old] for old, new in memo.items() if new is not old and old in problem.spans}
    return rewritten._replace(spans={**moved, **problem.spans}) if moved else rewritten


def by_polarity(problem: Problem, rule: Callable[[Node, int], Node]) -> Problem:
    """Apply a rule to each term that only helps a constraint (1) or only hurts it (-1) as it grows."""
    memo: dict[tuple[Node, int], Node] = {}

    def visit(node: Node, polarity: int) -> Node:
        if polarity == 0 or not node.args or node.op in _NEITHER:
            return node
        if (result := memo.get((node, polarity))) is None:
            directions = _DIRECTIONS.get(node.op) or (1,) * len(node.args)
            args = [visit(arg, polarity * sign) for arg, sign in zip(node.args, directions, strict=True)]
            result = memo[node, polarity] = rule(node.with_args(tuple(args)), polarity)
        return result

    return with_formulas(problem, lambda formula: visit(formula, 1))
