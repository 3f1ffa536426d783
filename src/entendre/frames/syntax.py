"""Written rules, read by clingo's parser and kept only if they are plain clauses.

Rules may come from a stranger's model file. Nothing that was written reaches the grounder: it gets the
clauses below, printed again, and they cannot express a script, a file, a function, arithmetic or a choice.
"""

import re
from typing import Any, NamedTuple, TypeAlias

from entendre import limits
from entendre.domain import Rules
from entendre.errors import EntendreError


class Variable(NamedTuple):
    """A rule's variable; `_` matches anything."""

    name: str


Term: TypeAlias = Variable | str | int  # `city` and `"city"` are the same name
ANYTHING = Variable("_")
LARGEST = 2**31 - 1  # of clingo's integers. Its parser wraps a larger one round, without a word.


class Atom(NamedTuple):
    """A predicate and its terms, or a comparison such as `!=` and its two sides."""

    predicate: str
    terms: tuple[Term, ...]

    @property
    def signature(self) -> tuple[str, int]:
        return self.predicate, len(self.terms)

    @property
    def is_ordering(self) -> bool:
        return self.predicate in ("<", "<=", ">", ">=")


class Clause(NamedTuple):
    """`head` holds when all of `present` do, none of `absent` does, and the `comparisons` are true."""

    head: Atom
    present: list[Atom]
    absent: list[Atom]
    comparisons: list[Atom]
    place: str


# A string that is never closed matches too, with no `closed`, so that no text is scanned twice.
_STRING = r'"(?:[^"\\\n\0]|\\["\\n])*(?P<closed>")?'
_COMMENT_OR_STRING = re.compile(r"%\*(?s:.*?)(?:\*%|\Z)|%.*|" + _STRING)
_FOREIGN = re.compile(r'[^ -~\t\r\n]|["#&@]|\.\.')
_NUMBER = re.compile(r"(?<![\w'])(?:0x[0-9a-fA-F]+|0o[0-7]+|0b[01]+|[1-9]\d*)")
_OPERATORS = (">", "<", "<=", ">=", "!=", "=")  # in the order of clingo's ComparisonOperator
_SHAPE = "write `conclusion :- condition, not condition, X != Y.`, as in docs/frames.md"


def read_clauses(rules: Rules) -> list[Clause]:
    """The clauses of one block of rules."""
    from clingo import ast

    statements: list[Any] = []
    messages: list[str] = []
    text = _screen(rules)
    try:
        # Without the space, a text that starts with "asp" is read as a ground program, in another language.
        ast.parse_string(" " + text, statements.append, logger=lambda _, message: messages.append(message))
    except RuntimeError:
        found = re.match(r"<string>:(\d+):\S* error: (.*)", messages[0] if messages else "")
        line, problem = (int(found[1]), found[2]) if found else (1, "syntax error")
        last = text.rstrip().count("\n") + 1
        raise EntendreError(f"{problem} in a rule; {_SHAPE}", _place(rules, min(line, last))) from None
    # The parser opens every text with `#program base.`
    return [_clause(each, _place(rules, each.location.begin.line)) for each in statements[1:]]


def _place(rules: Rules, line: int) -> str:
    return f"{rules.file or 'rules'}:{rules.line + line - 1}"


def _screen(rules: Rules) -> str:
    """The text without its comments, once it is safe to parse.

    The parser itself opens included files, recurses on long terms, and cuts other scripts' letters in two.
    """
    written = rules.text.encode(errors="replace").decode()
    text = _COMMENT_OR_STRING.sub(lambda found: _blank(found[0]) if found[0][0] == "%" else found[0], written)
    bare = re.sub(_STRING, lambda found: "s" if found["closed"] else '"', text)
    if foreign := _FOREIGN.search(bare):
        raise EntendreError(
            f"a rule holds {foreign[0]!r}; rules have no directives, scripts or intervals, "
            'and a name with other characters than a-z, 0-9 and _ goes between "quotes"',
            _place(rules, bare.count("\n", 0, foreign.start()) + 1),
        )
    for count, statement in enumerate(re.finditer(r"[^.\s][^.]*", bare)):
        if len(statement[0]) > limits.RULE_CHARACTERS or count == limits.RULES:
            raise EntendreError(
                f"the limit is {limits.RULES:,} rules of {limits.RULE_CHARACTERS:,} characters each; "
                "write fewer or shorter rules",
                _place(rules, bare.count("\n", 0, statement.start()) + 1),
            )
    for number in _NUMBER.finditer(bare):
        if int(number[0], 0) > LARGEST:
            raise EntendreError(
                f'a rule holds the number {number[0][:40]}, and the limit is {LARGEST:,}; put it between "quotes"',
                _place(rules, bare.count("\n", 0, number.start()) + 1),
            )
    return text


def _blank(comment: str) -> str:
    return " " + "\n" * comment.count("\n")


def _clause(statement: Any, place: str) -> Clause:
    try:
        _expect(statement, "Rule")
        _expect(statement.head, "Literal")
        if statement.head.sign:
            raise _refusal(statement.head)
        clause = Clause(_atom(statement.head.atom), [], [], [], place)
        for literal in statement.body:
            _expect(literal, "Literal")
            condition, sign = literal.atom, literal.sign
            if condition.ast_type.name == "Comparison" and not sign:
                clause.comparisons.append(_comparison(condition))
            elif sign > 1:
                raise _refusal(literal)
            else:
                (clause.absent if sign else clause.present).append(_atom(condition))
        return clause
    except EntendreError as error:
        raise error.at(place) from None


def _atom(node: Any) -> Atom:
    _expect(node, "SymbolicAtom")
    symbol = node.symbol
    _expect(symbol, "Function")
    return Atom(symbol.name, tuple(map(_term, symbol.arguments)))


def _comparison(node: Any) -> Atom:
    if len(node.guards) != 1:
        raise _refusal(node)
    guard = node.guards[0]
    comparison = Atom(_OPERATORS[guard.comparison], (_term(node.term), _term(guard.term)))
    if comparison.is_ordering and not isinstance(comparison.terms[1], int):
        raise EntendreError(
            f"{str(node)!r} compares by order, to which rules are blind; use = or !=, or end it with a number"
        )
    return comparison


def _term(node: Any) -> Term:
    if node.ast_type.name == "Variable":
        return Variable(node.name)
    if node.ast_type.name == "UnaryOperation" and re.fullmatch(r"-\d+", str(node)):
        return int(str(node))
    _expect(node, "SymbolicTerm")
    symbol = node.symbol
    kind = symbol.type.name
    term: Term = symbol.number if kind == "Number" else symbol.string if kind == "String" else symbol.name
    return term


def _expect(node: Any, kind: str) -> None:
    if node.ast_type.name != kind:
        raise _refusal(node)


def _refusal(node: Any) -> EntendreError:
    return EntendreError(
        f"{str(node)[:80]!r} cannot stand in a rule, which has no functions, arithmetic, choices or "
        f"constraints; {_SHAPE}"
    )
