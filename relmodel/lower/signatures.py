"""Signatures as relations: their bounds, and the constraints for what bounds cannot say."""

from collections.abc import Iterable, Mapping
from typing import Literal

from relmodel.kernel import build
from relmodel.kernel.build import conjunction, make
from relmodel.kernel.nodes import Node, Op, Relation
from relmodel.kernel.problem import Bound, Column, Constraint
from relmodel.lower.atoms import Share
from relmodel.lower.formulas import MULTIPLICITY, disjoint, in_every_state
from relmodel.lower.scopes import Sizes
from relmodel.model import INT, NONE, SEQ_INT, STRING, UNIV, Model, Sig


class Signatures:
    """`columns` has the atoms that each signature may hold; those in `fixed` always hold them all."""

    def __init__(
        self,
        model: Model,
        sizes: Sizes,
        shares: Mapping[Sig, Share],
        strings: tuple[str, ...],
        integers: range,
        indices: range,
    ) -> None:
        self._sizes, self._shares = sizes, shares
        self.bounds: list[Bound] = []
        self.constraints: list[Constraint] = []
        self.fixed = {INT, SEQ_INT, STRING, NONE, *(sig for sig in shares if shares[sig].fixed)}
        tops = [sig for sig in model.sigs if sig.parent is UNIV]
        self.atoms = (*(atom for sig in tops for atom in shares[sig].possible), *strings)
        self.columns = {sig: Column(share.possible) for sig, share in shares.items()}
        self.columns |= {NONE: Column(), STRING: Column(strings), UNIV: Column(self.atoms, integers)}
        self.columns |= {INT: Column((), integers), SEQ_INT: Column((), indices)}
        self.terms = {
            NONE: build.constant(1),
            INT: build.integers(integers),
            SEQ_INT: build.integers(indices),
        }
        texts = Share(strings, strings)
        self.terms[STRING] = self._relation("String", texts, False, "hidden") if strings else self.terms[NONE]
        extensions = [sig for sig in model.sigs if sig.parent]
        self._declare(extensions)
        constants = [sig for sig in (STRING, INT) if self.columns[sig].size]
        self.terms[UNIV] = self.union(tops + constants)
        for sig in model.sigs:
            if sig.subset_of:
                self._subset(sig)
            self._multiplicity(sig)
            if sig.children:
                self._family(sig)

    def union(self, sigs: Iterable[Sig]) -> Node:
        return build.union(1, [self.terms[sig] for sig in sigs])

    def column(self, sigs: Iterable[Sig]) -> Column:
        """The atoms that any of the signatures may hold."""
        columns = [self.columns[sig] for sig in sigs]
        atoms = dict.fromkeys(atom for column in columns for atom in column.atoms)
        # `seq/Int` lies within `Int`, so the longest range holds the others.
        return Column(tuple(atoms), max((c.integers for c in columns), key=lambda r: r.stop - r.start))

    def _declare(self, sigs: list[Sig]) -> None:
        # An atom never changes its kind, so it can leave an extension only by leaving the parent.
        mutable: set[Sig] = set()
        for sig in sigs:
            if sig.var and sig not in self.fixed and (sig.parent is UNIV or sig.parent in mutable):
                mutable.add(sig)
            if not self._is_union(sig):
                self.terms[sig] = self._relation(sig.label, self._shares[sig], sig in mutable, "set")
        for sig in reversed(sigs):
            if self._is_union(sig):
                self.terms[sig] = self.union(sig.children)

    def _is_union(self, sig: Sig) -> bool:
        return sig.abstract and bool(sig.children) and sig not in self.fixed

    def _relation(self, name: str, share: Share, mutable: bool, role: Literal["set", "hidden"]) -> Node:
        relation = Relation(name, 1, mutable)
        certain = set(share.certain)
        open_atoms = tuple(atom for atom in share.possible if atom not in certain)
        boxes = ((Column(open_atoms),),) if open_atoms else ()
        self.bounds.append(Bound(relation, tuple((atom,) for atom in share.certain), boxes, (), role, name))
        return build.relation(relation)

    def _subset(self, sig: Sig) -> None:
        column = self.columns[sig] = self.column(sig.subset_of)
        parents = self.union(sig.subset_of)
        settled = self.fixed.issuperset(sig.subset_of)
        if sig.is_union:
            self.terms[sig] = parents
            if settled:
                self.fixed.add(sig)
            return
        relation = Relation(sig.label, 1, sig.var)
        determined = (0,) if sig.multiplicity in ("one", "lone") else ()
        self.bounds.append(Bound(relation, (), ((column,),), determined, "set", sig.label))
        self.terms[sig] = build.relation(relation)
        if not settled:
            names = " + ".join(parent.label for parent in sig.subset_of)
            self._require(make(Op.IN, self.terms[sig], parents), sig, f"{sig.label} is a subset of {names}")

    def _multiplicity(self, sig: Sig) -> None:
        if sig.multiplicity is None:
            return
        if share := self._shares.get(sig):
            enough = sig.multiplicity == "lone" or share.certain
            if enough and (sig.multiplicity == "some" or len(share.possible) <= 1):
                return
        words = {"one": "exactly", "lone": "at most", "some": "at least"}[sig.multiplicity]
        formula = make(MULTIPLICITY[sig.multiplicity], self.terms[sig])
        self._require(formula, sig, f"there is {words} one {sig.label}")

    def _family(self, parent: Sig) -> None:
        whole = self.terms[parent]
        homes = []
        for child in parent.children:
            share, term = self._shares[child], self.terms[child]
            if share.fixed:
                continue
            home = term
            label = f"{child.label} extends {parent.label}"
            if term.timing and (share.contested or self._counted(child) or not self._is_union(parent)):
                home = self._relation(f"{child.label} in some state", share, False, "hidden")
                present = make(Op.EQUAL, term, make(Op.INTERSECT, whole, home))
                self._require(make(Op.IN, term, home) if self._is_union(parent) else present, child, label)
            elif not self._is_union(parent) and parent not in self.fixed:
                self._require(make(Op.IN, term, whole), child, label)
            if share.contested:
                homes.append(home)
            if self._counted(child):
                self._count(child, home)
        if len(homes) > 1:
            label = f"the extensions of {parent.label} share no atom"
            self._require(conjunction(disjoint(homes)), parent, label)
        if parent.abstract and parent in self.fixed:
            covered = sum(len(self._shares[child].certain) for child in parent.children)
            if covered < len(self._shares[parent].certain):
                label = f"{parent.label} is abstract, so each of its atoms is in an extension"
                self._require(make(Op.IN, whole, self.union(parent.children)), parent, label)

    def _counted(self, sig: Sig) -> bool:
        """Whether the signature's size needs a constraint, beyond its bounds and its multiplicity."""
        most, exact = self._sizes.most[sig], sig in self._sizes.exact
        if (
            most == 1
            and not sig.var
            and (sig.multiplicity == "one" or (sig.multiplicity == "lone" and not exact))
        ):
            return False
        if exact:
            return True
        # A child that may be as large as its parent is kept in bounds by the parent's own limit.
        return len(self._shares[sig].possible) > most and most < self._sizes.most[sig.parent or sig]

    def _count(self, sig: Sig, home: Node) -> None:
        most, exact = self._sizes.most[sig], sig in self._sizes.exact
        if most == 1:
            formula = make(Op.ONE if exact else Op.LONE, home)
        elif exact:
            formula = make(Op.SAME, make(Op.COUNT, home), build.literal(most))
        else:
            formula = make(Op.LESS, make(Op.COUNT, home), build.literal(most + 1))
        label = f"the scope allows {'exactly' if exact else 'at most'} {most} {sig.label}"
        self.constraints.append(Constraint(formula, self._sizes.place(sig), "scope", label))

    def _require(self, formula: Node, sig: Sig, label: str) -> None:
        self.constraints.append(Constraint(in_every_state(formula), sig.span, "declaration", label))
