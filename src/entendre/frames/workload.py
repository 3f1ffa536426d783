"""How much work rules can be on a turn, known before clingo starts, since nothing can stop it afterwards.

A fact is known by its first term, so conditions that share that variable match together at most as often as
the commonest of them alone. In whatever order clingo takes its conditions, a rule thus tries at most the product
of that count over its groups of conditions.
"""

from collections import Counter
from collections.abc import Sequence
from math import prod
from typing import Any, NamedTuple

from entendre import limits
from entendre.errors import EntendreError
from entendre.frames.facts import RANK, State, Symbols
from entendre.frames.syntax import ANYTHING, Atom, Clause, Variable
from entendre.frames.vocabulary import ACTIONS, FACTS

_TOO_MANY = limits.RULE_MATCHES + 1  # Counts stop here: a chain of helpers can square them at each link.


class Workload(NamedTuple):
    """What a turn needs."""

    rules: list[int]  # those that may fire, and bear on an action
    shared: int  # the most matches that all rules could try on it, were it grounded with other turns


class _Rule(NamedTuple):
    """A clause, with each positive condition as the key under which its facts are counted."""

    head: tuple[str, int]
    place: str
    needs: set[Any]
    groups: list[list[Any]]
    holders: list[list[Any]]  # for each variable of the head, the conditions that hold it
    helpers: set[tuple[str, int]]  # that it asks about, with or without `not`


class Estimator:
    """The workload of clauses, each of which stands after those that it depends on."""

    def __init__(self, clauses: Sequence[Clause], symbols: Symbols) -> None:
        self._rules = [_rule(clause, symbols) for clause in clauses]
        self._widths = Counter(len(rule.groups) for rule in self._rules)

    def of(self, facts: State) -> Workload:
        """Refuse a turn on which the rules could try too many matches."""
        sizes: dict[Any, int] = dict(Counter([fact[0] for fact in facts] + [fact[::2] for fact in facts]))
        present, size = sizes.keys(), sizes.__getitem__
        tried = {}
        for number, rule in enumerate(self._rules):
            if present >= rule.needs:
                matches = tried[number] = prod([max(map(size, group)) for group in rule.groups])
                if rule.head not in ACTIONS:
                    concluded = prod([min(map(size, kinds)) for kinds in rule.holders])
                    sizes[rule.head] = sizes.get(rule.head, 0) + min(matches, concluded, _TOO_MANY)

        rules, wanted = [], set(ACTIONS)
        for number in reversed(tried):
            if self._rules[number].head in wanted:
                rules.append(number)
                wanted |= self._rules[number].helpers
        if sum([tried[number] for number in rules]) > limits.RULE_MATCHES:
            worst = self._rules[max(rules, key=tried.__getitem__)]
            raise EntendreError(
                f"the rule at {worst.place} and the others could match this turn in more than "
                f"{limits.RULE_MATCHES:,} ways; split the turn, or give that rule fewer open conditions"
            )
        most = max(sizes.values(), default=1)
        return Workload(rules, sum([count * most**groups for groups, count in self._widths.items()]))


def _rule(clause: Clause, symbols: Symbols) -> _Rule:
    def kind(atom: Atom) -> Any:
        if atom.signature not in FACTS and atom.predicate != RANK:
            return atom.signature
        last = atom.terms[-1]
        return atom.predicate if isinstance(last, Variable) else (atom.predicate, symbols.term(last))

    groups: dict[object, list[Any]] = {}
    for at, atom in enumerate(clause.present):
        keyed = atom.signature in FACTS or atom.predicate == RANK or len(atom.terms) == 1
        groups.setdefault(atom.terms[:1] if keyed and atom.terms[0] != ANYTHING else at, []).append(kind(atom))
    variables = {term for term in clause.head.terms if isinstance(term, Variable)}
    holders = [[kind(atom) for atom in clause.present if variable in atom.terms] for variable in variables]
    helpers = {atom.signature for atom in (*clause.present, *clause.absent)}
    return _Rule(
        clause.head.signature, clause.place, set(map(kind, clause.present)), [*groups.values()], holders, helpers
    )
