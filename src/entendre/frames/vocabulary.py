"""What rules may ask and conclude, and the checks that a set of clauses keeps to it."""

from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from graphlib import CycleError, TopologicalSorter

from entendre.domain import FrameType
from entendre.errors import EntendreError
from entendre.frames.syntax import ANYTHING, Atom, Clause, Variable

# The kinds of terms: a frame F, an element E, either X, the name of a frame f, of an element e, of
# either x, or anything else.
FACTS = {
    ("frame", 2): "Ff",
    ("element", 3): "EFe",
    ("takes", 2): "EF",
    ("intent", 1): ".",
    ("evoked", 2): "X.",
    ("concept", 2): "X.",
    ("specifier", 2): "X.",
    ("mode", 2): "X.",
    ("value", 2): "X.",
}
# In the order in which one round applies them.
ACTIONS = {
    ("create", 1): "f",
    ("create", 2): "fX",
    ("create", 3): "FeX",
    ("rename", 2): "Xx",
    ("move", 2): "EF",
    ("link", 2): "EF",
    ("link", 3): "FeF",
    ("merge", 2): "FF",
    ("delete", 1): "X",
}


def check_clauses(clauses: Sequence[Clause], frames: Mapping[str, FrameType]) -> list[Clause]:
    """The clauses, each after those that it depends on."""
    roles = dict.fromkeys(role for frame in frames.values() for role in frame.elements)
    names = {"f": ("frame", frames), "e": ("element", roles), "x": ("frame or element", {**frames, **roles})}
    helpers = {clause.head.signature for clause in clauses} - ACTIONS.keys()
    for clause in clauses:
        try:
            _check_predicates(clause, helpers)
            _check_variables(clause)
            for atom in (clause.head, *clause.present, *clause.absent):
                kinds = FACTS.get(atom.signature) or ACTIONS.get(atom.signature, "")
                for kind, term in zip(kinds, atom.terms, strict=False):
                    if kind in names and (atom is clause.head or not isinstance(term, Variable)):
                        _check_name(term, *names[kind])
                    elif kind in "FEX" and not isinstance(term, Variable):
                        raise EntendreError(
                            f"{term!r} stands where {atom.predicate} needs a variable; write one, such as X"
                        )
        except EntendreError as error:
            raise error.at(clause.place) from None
    return _in_order(clauses)


def _check_predicates(clause: Clause, helpers: set[tuple[str, int]]) -> None:
    head = clause.head
    if head.signature in helpers and any(head.predicate == name for name, _ in (*FACTS, *ACTIONS)):
        raise EntendreError(f"a rule cannot conclude {_named(head)}; the actions are {_listed(ACTIONS)}")
    for atom in (*clause.present, *clause.absent):
        if atom.signature not in FACTS and atom.signature not in helpers:
            raise EntendreError(f"no rule defines {_named(atom)}, and the facts are {_listed(FACTS)}")


def _check_variables(clause: Clause) -> None:
    bound = {term for atom in clause.present for term in atom.terms} - {ANYTHING}
    needed = [term for atom in (clause.head, *clause.comparisons) for term in atom.terms]
    needed += [term for atom in clause.absent for term in atom.terms if term != ANYTHING]
    for term in needed:
        if isinstance(term, Variable) and term not in bound:
            raise EntendreError(f"nothing says what {term.name} is; add a condition without `not` that holds it")


def _check_name(term: object, what: str, known: Mapping[str, object]) -> None:
    if isinstance(term, Variable):
        raise EntendreError(f"an action names its {what} with the variable {term.name}; write the name")
    if term not in known:
        near = get_close_matches(str(term)[:80], list(known), n=1)
        remedy = f"did you mean {near[0]!r}?" if near else "declare it under `frames`"
        raise EntendreError(f"a rule names the unknown {what} {str(term)[:80]!r}; {remedy}")


def _in_order(clauses: Sequence[Clause]) -> list[Clause]:
    """Without recursion, grounding alone gives the one answer, and its work can be bounded beforehand."""
    needs: TopologicalSorter[tuple[str, int]] = TopologicalSorter()
    used = set(ACTIONS)
    for clause in clauses:
        conditions = [atom.signature for atom in (*clause.present, *clause.absent)]
        needs.add(clause.head.signature, *conditions)
        used.update(conditions)
    for clause in clauses:
        if clause.head.signature not in used:
            raise EntendreError(
                f"{_named(clause.head)} is neither used nor an action; the actions are {_listed(ACTIONS)}",
                clause.place,
            )
    try:
        rank = {signature: index for index, signature in enumerate(needs.static_order())}
    except CycleError as error:
        looping = next(clause for clause in clauses if clause.head.signature in error.args[1])
        raise EntendreError(
            f"{_named(looping.head)} depends on itself; conclude an action, and let the next round go on",
            looping.place,
        ) from None
    return sorted(clauses, key=lambda clause: rank[clause.head.signature])


def _named(atom: Atom) -> str:
    return f"{atom.predicate}/{len(atom.terms)}"


def _listed(signatures: Mapping[tuple[str, int], str]) -> str:
    return ", ".join(f"{name}/{terms}" for name, terms in signatures)
