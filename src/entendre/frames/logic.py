"""The second step of annotation (section 3): logic rules, applied in rounds until nothing changes.

In a round, each turn's frames become facts, clingo grounds the rules over many turns at once (every atom
gains the turn as its first term), and the concluded actions are applied. Names and values enter as numbered
constants, so a caller's words are never parsed. Turns of one shape thus have the same facts, and what was
concluded from them is remembered.

A rule tries at most the product, over its positive conditions, of the facts that fit each. A product of 0
leaves the rule out of the round, and a sum past the limit is refused before any grounding.
"""

import logging
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypeAlias

from entendre import limits
from entendre.domain import FrameType, Rules
from entendre.errors import EntendreError
from entendre.frames.actions import Action, apply
from entendre.frames.graph import Graph, Node
from entendre.frames.stretches import value_text
from entendre.frames.syntax import Atom, Clause, Term, Variable, read_clauses
from entendre.frames.vocabulary import ACTIONS, FACTS, check_clauses

Fact: TypeAlias = tuple[str, str, str]  # predicate, its leading terms with their commas, its last term
State: TypeAlias = tuple[Fact, ...]
Conclusion: TypeAlias = tuple[int, int, list[int]]  # the action's rank, its rule, and its nodes' numbers
_LARGEST = 2**31 - 1  # of clingo's integers, which it sorts before every name
_RANKS = {signature: rank for rank, signature in enumerate(ACTIONS)}
_TURNS_AT_ONCE = 256
_MOST_STATES, _SMALL = 2_000, 100  # remembered, and the facts or conclusions that one of them may have


class Program:
    """Checked rules, ready for clingo."""

    def __init__(self, rules: Sequence[Rules], frames: Mapping[str, FrameType]) -> None:
        clauses = [clause for block in rules for clause in read_clauses(block)]
        if len(clauses) > limits.RULES:
            raise EntendreError(f"there are more than {limits.RULES:,} rules; write fewer", clauses[-1].place)
        self._clauses = check_clauses(clauses, frames)
        self._constants: dict[str, str] = {}
        self._texts = [self._print(number, clause) for number, clause in enumerate(self._clauses)]
        self._needs = [[self._kind(atom) for atom in clause.present] for clause in self._clauses]
        self._asked = {atom.predicate for clause in clauses for atom in (*clause.present, *clause.absent)}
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
        states = [tuple(fact for fact in self._facts(graph) if fact[0] in self._asked) for graph in graphs]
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
                yield graph, last

    def _batches(self, states: list[State]) -> Iterator[dict[State, list[int]]]:
        """States to ground together, each with the rules that may fire on it."""
        batch: dict[State, list[int]] = {}
        work = 0
        for state in states:
            matches = self._matches(state)
            batch[state] = list(matches)
            work += sum(matches.values())
            if len(batch) == _TURNS_AT_ONCE or work > limits.RULE_MATCHES:
                yield batch
                batch, work = {}, 0
        if batch:
            yield batch

    def _ground(self, batch: dict[State, list[int]]) -> dict[State, list[Conclusion]]:
        from clingo import Control

        lines = [self._texts[rule] for rule in sorted(set().union(*batch.values()))]
        for turn, (state, rules) in enumerate(batch.items()):
            lines += [f"p_{predicate}({turn},{terms}{last})." for predicate, terms, last in state]
            lines += [f"live({turn},{rule})." for rule in rules]
        control = Control(["--warn=none"])
        control.add("".join(lines))
        control.ground()
        concluded: list[list[Conclusion]] = [[] for _ in batch]
        for atom in control.symbolic_atoms.by_signature("act", 1):
            owner, rule, *terms = str(atom.symbol).removeprefix("act((").removesuffix("))").split(",")
            rank = _RANKS[self._clauses[int(rule)].head.signature]
            nodes = [int(term[1:]) if term[0] == "n" else -1 for term in terms]
            concluded[int(owner)].append((rank, int(rule), nodes))
            if len(concluded[int(owner)]) > limits.RULE_ACTIONS:
                raise EntendreError(
                    f"the rule at {self._clauses[int(rule)].place} and the others conclude more than "
                    f"{limits.RULE_ACTIONS:,} actions on this turn; split the turn, or narrow that rule"
                )
        return dict(zip(batch, map(sorted, concluded), strict=True))

    def _facts(self, graph: Graph) -> Iterator[Fact]:
        unknown: dict[str, str] = {}

        def constant(name: Any) -> str:
            if type(name) is int and abs(name) <= _LARGEST:
                return str(name)
            name = value_text(name)
            return self._constants.get(name) or unknown.setdefault(name, f"u{len(unknown)}")

        if graph.intent is not None:
            yield "intent", "", constant(graph.intent)
        ids = {node: f"n{number}" for number, node in enumerate((*graph.frames, *graph.elements()))}
        for node, name in ids.items():
            first = name + ","
            if node.owner is None:
                yield "frame", first, constant(node.name)
            else:
                yield "element", f"{first}{ids[node.owner]},", constant(node.name)
            if node.target:
                yield "takes", first, ids[node.target]
            if node.anchor is not None:
                yield "evoked", first, f"s{node.anchor}"
                _, _, segment, value = graph.stretches[node.anchor]
                if segment:
                    yield "concept", first, constant(segment.attribute)
                    yield "mode", first, constant(segment.mode)
                    yield "value", first, constant(value)
                    if segment.specifier:
                        yield "specifier", first, constant(segment.specifier)

    def _matches(self, facts: State) -> dict[int, int]:
        """For each rule that may fire on these facts, the most matches that it can try."""
        sizes: dict[Any, int] = Counter([fact[0] for fact in facts] + [fact[::2] for fact in facts])
        matches = {}
        for number, needs in enumerate(self._needs):
            product = 1
            for kind in needs:
                product *= sizes.get(kind, 0)
                if not product:
                    break
            else:
                matches[number] = product
                head = self._clauses[number].head
                sizes[head.signature] = sizes.get(head.signature, 0) + product if head.terms else 1
        if sum(matches.values()) > limits.RULE_MATCHES:
            worst = self._clauses[max(matches, key=matches.__getitem__)]
            raise EntendreError(
                f"the rule at {worst.place} and the others could match this turn in more than "
                f"{limits.RULE_MATCHES:,} ways; split the turn, or give that rule fewer open conditions"
            )
        return matches

    def _kind(self, atom: Atom) -> Any:
        """The key under which `_matches` counts what fits this condition."""
        if atom.signature not in FACTS:
            return atom.signature
        last = atom.terms[-1]
        return atom.predicate if isinstance(last, Variable) else (atom.predicate, self._term(last))

    def _print(self, number: int, clause: Clause) -> str:
        def printed(atom: Atom) -> str:
            return f"p_{atom.predicate}({','.join(['T', *map(self._term, atom.terms)])})"

        body = [f"live(T,{number})", *map(printed, clause.present)]
        body += [f"not {printed(atom)}" for atom in clause.absent]
        for operator, (left, right) in clause.comparisons:
            body.append(f"{self._term(left)}{operator}{self._term(right)}")
            if operator in (">", ">="):
                body.append(f"{self._term(left)}<={_LARGEST}")
        head = printed(clause.head)
        if clause.head.signature in ACTIONS:
            head = f"act((T,{number},{','.join(map(self._term, clause.head.terms))}))"
        return f"{head}:-{','.join(body)}."

    def _term(self, term: Term) -> str:
        if isinstance(term, Variable):
            return "_" if term.name == "_" else f"V{term.name}"
        if isinstance(term, int):
            return str(term)
        return self._constants.setdefault(term, f"c{len(self._constants)}")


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
