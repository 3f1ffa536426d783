"""The machinery: the automaton against Python's regular expressions, and phrases drawn from the rules."""

import json
import random
import re
from datetime import datetime
from functools import cache
from itertools import product
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre import values
from entendre.errors import EntendreError
from entendre.values.automaton import Automaton
from entendre.values.grammar import grammar_of
from entendre.values.notation import Capture, Chain, Choice, parse
from entendre.values.recogniser import Recogniser, recogniser
from entendre.values.scanner import MARKS
from entendre.words.tokeniser import tokenise

NOWS = [datetime(2027, 3, 1, 9), datetime(2027, 3, 28, 1, 30, tzinfo=ZoneInfo("Europe/Paris")), datetime.max]
FIGURES = [
    "0",
    "2",
    "07",
    "12",
    "31",
    "99",
    "250",
    "2027",
    "9999",
    "2.5",
    "1,200",
    "8.30",
    "18:35",
    "8:05:59",
]
FIGURES += ["1/2", "1/0", "03/04", "03/04/27", "11,2018"]


def random_rule(generator, depth):
    """The same expression in our notation and as a regular expression."""
    if depth == 0:
        return (generator.choice("ab"),) * 2
    (ours, theirs), (ours2, theirs2) = random_rule(generator, depth - 1), random_rule(generator, depth - 1)
    return generator.choice(
        [
            (f"({ours} {ours2})", f"(?:{theirs}{theirs2})"),
            (f"({ours} | {ours2})", f"(?:{theirs}|{theirs2})"),
            (f"({ours}? {ours2})", f"(?:{theirs}?{theirs2})"),
        ]
    )


def test_the_automaton_matches_and_captures_as_a_backtracker_does():
    generator = random.Random(0)
    symbols = {word: frozenset([frozenset(word), frozenset("ab")]) for word in "ab"}
    for _ in range(200):
        (first, pattern), (second, pattern2) = random_rule(generator, 2), random_rule(generator, 2)
        automaton = Automaton([(1, parse(f"x={first} y={second}", None, None))], symbols)
        expression = re.compile(f"({pattern})({pattern2})")
        for words in map(list, product("ab", repeat=5)):
            end, _, parts = automaton.longest(words, 0)
            matches = (expression.fullmatch("".join(words[:length])) for length in range(5, 0, -1))
            match = next(filter(None, matches), None)
            assert end == (match.end() if match else 0)
            assert [said.replace(" ", "") for _, said in parts] == (list(match.groups()) if match else [])


def draw(node, grammar, generator):
    """The words of a random match."""
    if isinstance(node, Chain):
        return draw(node.head, grammar, generator) + draw(node.tail, grammar, generator)
    if isinstance(node, Choice):
        return draw(generator.choice(node.options), grammar, generator)
    if isinstance(node, Capture):
        return draw(node.node, grammar, generator)
    if node is None:
        return []
    return [generator.choice(words_of(node, grammar))]


@cache
def words_of(terminal, grammar):
    candidates = sorted({*terminal, *FIGURES, "x"})
    return [word for word in candidates if not word[0].isupper() and terminal in grammar.symbols[word]]


def phrases(language, rule, count):
    grammar, generator = grammar_of(language), random.Random(0)
    return [draw(grammar.tree(rule), grammar, generator) for _ in range(count)]


def check(type, text, language):
    for now in NOWS:
        value = values.read(type, text, language=language, now=now, past=len(text) % 2 == 0)
        json.dumps(value, allow_nan=False)
        if type == "date" and isinstance(value, dict) and None not in value.values():
            assert value["from"] <= value["to"], text
    previous = 0
    for start, end, value in values.find(type, text, language=language, now=NOWS[0]):
        assert previous <= start < end <= len(text) and value is not None
        previous = end


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("type", values.TYPES)
def test_whatever_the_rules_match_is_a_value_or_none(language, type):
    for words in phrases(language, f"Any{type.capitalize()}", 300):
        check(type, " ".join(words), language)


WORDS = [*FIGURES, *sorted(grammar_of("en").symbols), *sorted(grammar_of("fr").symbols), "9" * 400, "٣", "²"]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)), st.sampled_from(["en", "fr", "xx"]))
def test_any_text_is_a_value_or_none(words, language):
    for type, separator in product(values.TYPES, (" ", "")):
        check(type, separator.join(words), language)


def recognised(language, text):
    """The types that the table gives the whole text."""
    table = recogniser(language)
    symbols = dict(zip(table.keys.tolist(), table.symbols.tolist(), strict=True))
    state = 0
    for key, shape in tokenise([text]).table[["key", "shape"]].tolist():
        state = table.next[state, symbols.get(key, symbols.get(shape, 0))]
        if state < 0:
            return set()
    return {type for bit, type in enumerate(values.TYPES) if table.accepts[state] >> bit & 1}


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("type", sorted(set(values.TYPES) - {"datetime"}))
def test_the_recogniser_accepts_what_the_grammar_does(language, type):
    for words in phrases(language, type.capitalize(), 60):
        text = " ".join(word for word in words if word not in MARKS)
        if set("½¼¾").isdisjoint(text) and not re.search(r"[a-z]\$", text):  # The tokeniser cuts these otherwise.
            assert type in recognised(language, text), text


def test_the_recogniser_tells_types_apart():
    assert recognised("fr", "14h30") == {"time", "datetime", "duration"}
    assert recognised("en", "7 p.m.") == {"time", "datetime"}
    assert recognised("en", "2027-03-05") == {"date", "datetime"}
    assert recognised("xx", "42") == {"number"}
    assert recognised("en", "the hotel") == set()


def test_a_recogniser_that_leads_out_of_its_table_is_refused():
    table = recogniser("xx")
    with pytest.raises(EntendreError, match="value recogniser"):
        Recogniser(table.keys, table.symbols, np.full_like(table.next, len(table.next)), table.accepts)
