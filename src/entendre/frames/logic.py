"""The second step of annotation (section 3): logic rules, applied in rounds until nothing changes.

In a round, each turn's frames become facts, clingo grounds the rules over many turns at once (every atom
gains the turn as its first term), and the concluded actions are applied. Rules without recursion need no
solving: every atom that grounding leaves is true. What was concluded from some facts is remembered.
"""

import logging
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from entendre import limits
from entendre.domain import FrameType, Rules
from entendre.errors import EntendreError
from entendre.frames.actions import Action, apply
from entendre.frames.facts import RANK, State, Symbols
from entendre.frames.graph import Graph, Node
from entendre.frames.syntax import Atom, Clause, Variable, read_clauses
from entendre.frames.vocabulary import ACTIONS, check_clauses
from entendre.frames.workload import Estimator

Conclusion: TypeAlias = tuple[int, int, list[int]]  # the action's place in a round, its rule, and its nodes' numbers
_PLACES = {signature: place for place, signature in enumerate(ACTIONS)}
_TURNS_AT_ONCE = 256
_MOST_STATES, _SMALL = 2_000, 100  # remembered, and the facts or conclusions that one of them may have


class Program:
    """Checked rules, ready for clingo."""

    def __init__(self, rules: Sequence[Rules], frames: Mapping[str, FrameType]) -> None:
        clauses = [clause for block in rules for clause in read_clauses(block)]
        if len(clauses) > limits.RULES:
            raise EntendreError(f"there are more than {limits.RULES:,} rules; write fewer", clauses[-1].place)
        self._symbols = Symbols(clauses)
        self.reads_values = "value" in self._symbols.asked
        self._clauses = list(map(_with_ranks, check_clauses(clauses, frames)))
        self._texts = [self._print(number, clause) for number, clause in enumerate(self._clauses)]
        self._workload = Estimator(self._clauses, self._symbols)
        self._remembered: dict[State, list[Conclusion]] = {}

    def run(self, graphs: Sequence[Graph]) -> None:
        """Apply the rules to each graph, in place."""
        changed: list[tuple[Graph, Action]] = []
        for _ in range(limits.RULE_ROUNDS if self._clauses else 0):
            changed = list(self._round(graphs))
            graphs = [graph for graph, _ in changed]
            if not graphs:
                return
        for place in dict.fromkeys(action.place for _, action in changed):
            logging.getLogger("entendre").warning(
                "%s: this rule still changed frames after %d rounds; another may undo it",
                place,
                limits.RULE_ROUNDS,
            )

    def _round(self, graphs: Sequence[Graph]) -> Iterator[tuple[Graph, Action]]:
        """Each graph that the round changes, with the last action that did."""
        states = list(map(self._symbols.facts, graphs))
        concluded = {state: self._remembered.get(state) for state in states}
        for batch in self._batches([state for state, found in concluded.items() if found is None]):
            grounded = self._ground(batch)
            concluded.update(grounded)
            if len(self._remembered) > _MOST_STATES:
                self._remembered.clear()
            self._remembered.update(each for each in grounded.items() if max(map(len, each)) <= _SMALL)
        for graph, state in zip(graphs, states, strict=True):
            nodes = [*graph.frames, *graph.elements()]
            actions = [_action(self._clauses[rule], terms, nodes) for _, rule, terms in concluded[state] or ()]
            if last := apply(actions, graph):
                graph.check_size(f"the rule at {last.place} and the others")
                yield graph, last

    def _batches(self, states: list[State]) -> Iterator[dict[State, list[int]]]:
        """States to ground together, each with the rules that may fire on it."""
        batch: dict[State, list[int]] = {}
        work = 0
        for state in states:
            rules, shared = self._workload.of(state)
            if batch and (len(batch) == _TURNS_AT_ONCE or work + shared > limits.RULE_MATCHES):
                yield batch
                batch, work = {}, 0
            batch[state] = rules
            work += shared
        if batch:
            yield batch

    def _ground(self, batch: dict[State, list[int]]) -> dict[State, list[Conclusion]]:
        from clingo import Control

        rules = sorted(set().union(*batch.values()))
        if not rules:
            return {state: [] for state in batch}
        lines = [self._texts[rule] for rule in rules]
        for turn, state in enumerate(batch):
            lines += [f"turn({turn}).", *[f"p_{predicate}({turn},{terms}{last})." for predicate, terms, last in state]]
        control = Control(["--warn=none"])
        control.add("".join(lines))
        control.ground()
        concluded: list[list[Conclusion]] = [[] for _ in batch]
        for atom in control.symbolic_atoms.by_signature("act", 1):
            owner, rule, *terms = str(atom.symbol).removeprefix("act((").removesuffix("))").split(",")
            place = _PLACES[self._clauses[int(rule)].head.signature]
            nodes = [int(term[1:]) if term[0] == "n" else -1 for term in terms]
            concluded[int(owner)].append((place, int(rule), nodes))
            if len(concluded[int(owner)]) > limits.RULE_ACTIONS:
                raise EntendreError(
                    f"the rule at {self._clauses[int(rule)].place} and the others conclude more than "
                    f"{limits.RULE_ACTIONS:,} actions on this turn; split the turn, or narrow that rule"
                )
        return dict(zip(batch, map(sorted, concluded), strict=True))

    def _print(self, number: int, clause: Clause) -> str:
        term = self._symbols.term

        def printed(atom: Atom) -> str:
            return f"p_{atom.predicate}({','.join(['T', *map(term, atom.terms)])})"

        body = [*map(printed, clause.present)] or ["turn(T)"]
        body += [f"not {printed(atom)}" for atom in clause.absent]
        for comparison in clause.comparisons:
            operator, (left, right) = comparison
            bound = self._symbols.rank(right) if comparison.is_ordering and isinstance(right, int) else term(right)
            body.append(f"{term(left)}{operator}{bound}")
        head = printed(clause.head)
        if clause.head.signature in ACTIONS:
            head = f"act((T,{number},{','.join(map(term, clause.head.terms))}))"
        return f"{head}:-{','.join(body)}."


def _with_ranks(clause: Clause) -> Clause:
    """The clause, in which a comparison by order has the rank of its left side there instead."""
    present, comparisons = list(clause.present), list(clause.comparisons)
    for at, comparison in enumerate(comparisons):
        if comparison.is_ordering:
            left, right = comparison.terms
            present.append(Atom(RANK, (left, Variable(str(at)))))
            comparisons[at] = Atom(comparison.predicate, (Variable(str(at)), right))
    return clause._replace(present=present, comparisons=comparisons)


def _action(clause: Clause, numbers: list[int], nodes: list[Node]) -> Action:
    terms: list[Any] = []
    for kind, written, number in zip(ACTIONS[clause.head.signature], clause.head.terms, numbers, strict=True):
        if not isinstance(written, Variable):
            terms.append(written)
        elif number >= 0 and kind in ("X", "E" if nodes[number].owner else "F"):
            terms.append(nodes[number])
        else:
            wanted = {"F": "a frame", "E": "an element", "X": "a frame or an element"}[kind]
            raise EntendreError(
                f"{clause.head.predicate} needs {written.name} to be {wanted}; add a condition that says so",
                clause.place,
            )
    return Action(clause.head.predicate, terms, clause.place)
