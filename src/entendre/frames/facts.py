"""A turn's frames as facts for clingo.

Names and values enter as numbered constants, so a caller's words are never parsed, and turns of one shape have
the same facts. A number also gets a RANK among the numbers that the rules compare with: clingo's own integers
have 32 bits and no fractions, and it never frees a symbol that it has met.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, TypeAlias

from entendre.frames.graph import Graph
from entendre.frames.stretches import value_text
from entendre.frames.syntax import LARGEST, Clause, Term, Variable

Fact: TypeAlias = tuple[str, str, str]  # predicate, its leading terms with their commas, its last term
State: TypeAlias = tuple[Fact, ...]
RANK = "Rank"  # No rule can write a predicate with a capital.


class Symbols:
    """The constants of some rules, and the facts that those rules ask about."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        conditions = [atom for clause in clauses for atom in (*clause.present, *clause.absent)]
        comparisons = [atom for clause in clauses for atom in clause.comparisons]
        atoms = (*conditions, *comparisons, *(clause.head for clause in clauses))
        written = dict.fromkeys(term for atom in atoms for term in atom.terms if not isinstance(term, Variable))
        self._constants: dict[object, str] = {term: f"c{number}" for number, term in enumerate(written)}
        self.asked = {atom.predicate for atom in conditions}
        ordered = [atom for atom in comparisons if atom.is_ordering]
        self._bounds = sorted({bound for atom in ordered if isinstance(bound := atom.terms[1], int)})
        stated = [term for clause in clauses for term in clause.head.terms] + [atom.terms[0] for atom in ordered]
        self._stated = {self._constants[term]: term for term in stated if isinstance(term, int)}

    def term(self, term: Term) -> str:
        """A rule's term, as clingo gets it."""
        if isinstance(term, Variable):
            return "_" if term.name == "_" else f"V{term.name}"
        return self._constants[term]

    def rank(self, number: float) -> int:
        """An integer that compares with the rank of any rule's bound as the number does with that bound."""
        return bisect_left(self._bounds, number) + bisect_right(self._bounds, number)

    def facts(self, graph: Graph) -> State:
        """What the rules can know of a graph. Its nodes are numbered frames first, then elements."""
        asked, known = self.asked, self._constants
        unknown: dict[object, str] = {}
        numbers: dict[str, float] = dict(self._stated)

        def constant(name: object) -> str:
            return known.get(name) or unknown.setdefault(name, f"u{len(unknown)}")

        found = [("intent", "", constant(graph.intent))] if graph.intent is not None and "intent" in asked else []
        ids = {node: f"n{number}" for number, node in enumerate((*graph.frames, *graph.elements()))}
        for node, name in ids.items():
            first = name + ","
            if node.owner is None and "frame" in asked:
                found.append(("frame", first, constant(node.name)))
            elif node.owner and "element" in asked:
                found.append(("element", f"{first}{ids[node.owner]},", constant(node.name)))
            if node.target and "takes" in asked:
                found.append(("takes", first, ids[node.target]))
            if node.anchor is None:
                continue
            if "evoked" in asked:
                found.append(("evoked", first, f"s{node.anchor}"))
            _, _, segment, value = graph.stretches[node.anchor]
            if segment is None:
                continue
            for predicate, said in (
                ("concept", segment.attribute),
                ("mode", segment.mode),
                ("specifier", segment.specifier),
            ):
                if said and predicate in asked:
                    found.append((predicate, first, constant(said)))
            if "value" in asked:
                found.append(("value", first, constant(_as_written(value))))
                if type(value) in (int, float):
                    numbers[found[-1][2]] = value
        if self._bounds:
            found += [(RANK, symbol + ",", str(self.rank(number))) for symbol, number in numbers.items()]
        return tuple(found)


def _as_written(value: Any) -> str | int:
    """A value as a rule writes it: a whole number bare, and anything else between quotes."""
    return value if type(value) is int and abs(value) <= LARGEST else value_text(value)
