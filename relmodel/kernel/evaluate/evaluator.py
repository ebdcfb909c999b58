"""Turns each term into a Python closure once, and runs it on a solution."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from relmodel.kernel.evaluate import algebra, measures
from relmodel.kernel.evaluate.binders import Code, Oracle, Scope, binder
from relmodel.kernel.evaluate.guards import Planner
from relmodel.kernel.evaluate.lasso import Lasso, temporal
from relmodel.kernel.evaluate.sets import EMPTY, Lazy, Table, between, listed
from relmodel.kernel.nodes import BINDERS, TEMPORAL, Node, Op
from relmodel.kernel.problem import Rows, Solution, TooLarge

_MEMO_ENTRIES = 1 << 14  # per term

_UNARY: dict[Op, Callable[[Any], Any]] = {
    Op.NOT: operator.not_,
    Op.SOME: lambda rows: algebra.some(rows) if isinstance(rows, Lazy) else bool(rows),
    Op.LONE: lambda rows: measures.none_one_or_many(rows) <= 1,
    Op.ONE: lambda rows: measures.none_one_or_many(rows) == 1,
    Op.IDENTITY: algebra.identity,
    Op.SINGLETON: lambda number: frozenset(((number,),)),
    Op.TRANSPOSE: algebra.transpose,
    Op.CLOSURE: algebra.closure,
    Op.CLOSURE_ABOVE: algebra.closure,
    Op.COUNT: measures.count,
    Op.SUM: measures.total,
}
_BINARY: dict[Op, Callable[[Any, Any], Any]] = {
    Op.IFF: operator.eq,
    Op.IN: measures.subset,
    Op.EQUAL: measures.equal,
    Op.LESS: operator.lt,
    Op.SAME: operator.eq,
    Op.INTERSECT: algebra.intersect,
    Op.DIFFERENCE: algebra.difference,
    Op.OVERRIDE: algebra.override,
    Op.PRODUCT: algebra.product,
    Op.DOMAIN: algebra.restrict_first,
    Op.RANGE: algebra.restrict_last,
    Op.ADD: operator.add,
    Op.SUBTRACT: operator.sub,
    Op.MULTIPLY: operator.mul,
    Op.SHIFT_LEFT: measures.shift,
    Op.SHIFT_RIGHT: lambda number, places: measures.shift(number, -places),
}


class Evaluator:
    """The value of any term in one solution.

    `oracle` is asked about quantifiers that have too many values to try, and its witnesses are verified.
    `divided_by_zero` says whether evaluation has met a zero divisor.
    """

    def __init__(self, solution: Solution, oracle: Oracle | None = None) -> None:
        self._oracle = oracle
        self._planner = Planner()
        self._plain: dict[Node, Code] = {}
        self._memoised: dict[Node, Code] = {}
        self._memos: list[dict[Any, Any]] = []
        self.load(solution)

    def load(self, solution: Solution) -> None:
        """Move on to another solution. This is cheaper than a new evaluator for the same terms."""
        self._solution, self._lasso = solution, Lasso(solution)
        self.divided_by_zero = False
        for memo in self._memos:
            memo.clear()

    def value(self, node: Node, bindings: Mapping[Node, Rows] = {}, state: int = 0) -> bool | int | Rows:
        """`bindings` gives the free variables, and `state` is a position on the unrolled trace."""
        try:
            result = self._shared(node)({None: state} | dict(bindings))
            return result if isinstance(result, int) else frozenset(listed(result))
        except TooLarge as error:
            error.terms.append(node)
            raise

    def _code(self, node: Node, free: int, timed: bool) -> Code:
        """Code for a term inside one that varies with `free` variables, and if `timed` with the state.

        Only a term that varies with less than that, or that is used twice, can meet the same values again.
        """
        if node.args and (len(node.free) < free or timed > bool(node.timing) or node in self._plain):
            return self._shared(node)
        return self._unshared(node)

    def _unshared(self, node: Node) -> Code:
        if (code := self._plain.get(node)) is None:
            code = self._plain[node] = self._compile(node)
        return code

    def _shared(self, node: Node) -> Code:
        if (code := self._memoised.get(node)) is None:
            code = self._memoised[node] = self._remember(node, self._unshared(node))
        return code

    def _remember(self, node: Node, code: Code) -> Code:
        memo: dict[Any, Any] = {}
        self._memos.append(memo)
        inputs = [*node.free, None] if node.timing else [*node.free]
        key_of: Callable[[Scope], Any] = operator.itemgetter(*inputs) if inputs else type
        joinable = node.arity > 1

        def remembered(scope: Scope) -> Any:
            key = key_of(scope)
            if (value := memo.get(key)) is None:
                try:
                    value = code(scope)
                except TooLarge as error:
                    error.terms.append(node)
                    raise
                if len(memo) > _MEMO_ENTRIES:
                    memo.clear()
                value = memo[key] = Table(value) if joinable and type(value) is frozenset else value
            return value

        return remembered

    def _compile(self, node: Node) -> Code:
        op, free, timed = node.op, len(node.free), bool(node.timing)
        if op in BINDERS:
            return binder(
                node,
                lambda term: self._code(term, free, timed),
                lambda term: self._code(term, free + 1, timed),
                self._planner,
                self._oracle,
            )
        if op in TEMPORAL:
            return temporal(node, [self._shared(arg) for arg in node.args], lambda: self._lasso)
        args = [self._code(arg, free, timed) for arg in node.args]
        if op is Op.AND or op is Op.OR:
            return _connective(args, op is Op.OR)
        if not args:
            return self._leaf(node)
        first, last = args[0], args[-1]
        if unary := _UNARY.get(op):
            return lambda scope: unary(first(scope))
        if binary := _BINARY.get(op):
            return lambda scope: binary(first(scope), last(scope))
        match op:
            case Op.JOIN:
                return _join(first, last, node.args[0].arity == 1, node.args[1].arity == 1)
            case Op.UNION:
                return lambda scope: algebra.union(*[arg(scope) for arg in args])
            case Op.IF:
                return lambda scope: args[1](scope) if first(scope) else last(scope)
            case Op.DIVIDE | Op.REMAINDER:
                divide = measures.quotient if op is Op.DIVIDE else measures.remainder
                return lambda scope: divide(first(scope), self._divisor(last(scope)))
            case Op.WRAP | Op.UNSIGNED:
                modulus = 1 << node.data
                offset = modulus // 2 if op is Op.WRAP else 0
                return lambda scope: (first(scope) + offset) % modulus - offset
        raise NotImplementedError(op)

    def _divisor(self, number: int) -> int:
        self.divided_by_zero |= number == 0
        return number

    def _leaf(self, node: Node) -> Code:
        match node.op:
            case Op.VARIABLE:
                return operator.itemgetter(node)
            case Op.RELATION:
                name = node.data.name
                return self._remember(
                    node, lambda scope: self._solution.states[self._lasso.fold(scope[None])][name]
                )
            case Op.CONSTANT:
                value: Any = Table(node.data[1])
            case Op.INTEGERS:
                value = between(node.data)
            case Op.SUCCESSOR:
                value = algebra.successor(node.data)
            case _:
                value = node.data
        return lambda scope: value


def _connective(args: list[Code], decisive: bool) -> Code:
    def connective(scope: Scope) -> bool:
        for arg in args:
            value: bool = arg(scope)
            if value is decisive:
                return value
        return not decisive

    return connective


def _join(left: Code, right: Code, left_unary: bool, right_unary: bool) -> Code:
    """Most joins follow a field from one atom, which is one look-up."""
    if not left_unary and not right_unary:
        return lambda scope: algebra.join(left(scope), right(scope))
    start, field = (left, right) if left_unary else (right, left)

    def follow(scope: Scope) -> Any:
        atoms, rows = start(scope), field(scope)
        if type(rows) is Table and not isinstance(atoms, Lazy) and len(atoms) == 1:
            (atom,) = atoms
            return (rows.by_first if left_unary else rows.by_last).get(atom, EMPTY)
        return algebra.join(atoms, rows) if left_unary else algebra.join(rows, atoms)

    return follow
