"""Any pattern, list, context or label ends in a result or in our own error. The data is synthetic.

For a longer run, set ENTENDRE_FUZZ to the number of examples.
"""

import json
import os
from contextlib import suppress
from functools import cache

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre import values
from entendre.dialogue import learn_dialogue
from entendre.dictionary.aligner import align
from entendre.dictionary.dictionary import learn_dictionary
from entendre.dictionary.patterns import compile_pattern, matches
from entendre.dictionary.tidy import tidy
from entendre.domain import Attribute, Domain, Entry
from entendre.errors import EntendreError
from entendre.records import MODES, Context, Record, Result, Segment, flat_frame
from entendre.words.tokeniser import split

fuzz = settings(derandomize=True, deadline=None, max_examples=int(os.environ.get("ENTENDRE_FUZZ", 60)))

WORDS = "no not but and or to from between every quarter half a the at in under more sorry will you I May Monday "
WORDS += "tomorrow tonight 2 30 2027 9999 two dozen 7:30 pm hours $ € - . , ? % ° Lyon lion ham é 😀 ½ ͺ 中 "
WORDS += "pas non sans du au et demie"
CHARACTERS = st.characters(exclude_categories=()) | st.sampled_from("\ud800\0\n")
PIECES = st.sampled_from([*WORDS.split(), *[None] * 10]).flatmap(
    lambda word: st.just(word) if word else st.text(CHARACTERS, max_size=3)
)
UNLABELLED = st.just(msgspec.UNSET)
TEXTS = st.lists(st.tuples(PIECES, st.sampled_from([" ", " ", " ", "", "-"])).map("".join), max_size=9).map("".join)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False) | PIECES,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["from", "to", "é"]), inner),
    max_leaves=3,
)
ATTRIBUTES = {kind: Attribute(type=kind, specifiers=["from", "to"]) for kind in values.TYPES} | {
    "closed": Attribute(values=[Entry("Lyon", ["a lion"]), Entry("May"), Entry(2)]),
    "open": Attribute(values=[Entry("ham")], open=True),
    "code": Attribute(patterns=[r"\d+\S?"], everywhere=True),
    "free": Attribute(),
}
NAMES = st.sampled_from(list(ATTRIBUTES))
NOWS = st.sampled_from(["0001-01-01", "9999-12-31T23:59", "2027-03-28T02:30", "2027-03-01T09:00+23:59"]) | PIECES
ZONES = st.sampled_from(["Europe/Paris", "Pacific/Kiritimati", "Europe", "zone.tab", "../UTC", "a" * 300]) | PIECES
CONTEXTS = st.builds(
    Context,
    expects=st.none() | st.lists(NAMES, max_size=2),
    previous=st.none() | st.lists(st.builds(Segment, attribute=NAMES | PIECES, value=JSON), max_size=2),
    now=st.none() | st.none() | NOWS,
    timezone=st.none() | st.none() | ZONES,
    lists=st.none() | st.dictionaries(NAMES, st.lists(JSON, max_size=3) | st.dictionaries(PIECES, st.lists(PIECES))),
)


@st.composite
def turns(draw, values=UNLABELLED, spanless=False):
    """A text with segments over whole words, as an engine gives them."""
    text = draw(TEXTS)
    words, segments, at = split(text), [], 0
    while at < len(words):
        size = draw(st.integers(0, min(3, len(words) - at)))
        if size:
            start, end = words[at].start, words[at + size - 1].end
            span = {} if spanless and draw(st.booleans()) else {"start": start, "end": end, "text": text[start:end]}
            labels = {"mode": draw(st.sampled_from(["+", "+", *MODES])), "attribute": draw(NAMES)}
            specifier = draw(st.sampled_from([None, None, "from", "to"]))
            segments.append(Segment(**labels, **span, specifier=specifier, value=draw(values), confidence=1.0))
        at += size or 1
    return Record(text=text, intent="say", segments=segments)


def learned(records, language):
    domain = Domain(attributes=ATTRIBUTES)
    aligned = align(tidy(records)[0], domain, language)
    dictionary = learn_dictionary(domain, aligned, language)
    return dictionary, learn_dialogue(dictionary, aligned)


@cache
def untaught(language):
    return learned(
        [Record(text="2", intent="say", segments=[Segment(attribute="money", start=0, end=1)])] * 2, language
    )


def check(model, turn, context):
    dictionary, dialogue = model
    try:
        call = dictionary.open_call(context)
    except EntendreError:
        return
    assert all(0 <= start < end <= len(turn.text) for _, start, end in dictionary.list_matches(turn.text, call))
    for segment in turn.segments:
        dictionary.normalise(segment, call)
    result = Result(text=turn.text, intent="say", segments=turn.segments, frames=[flat_frame("say", turn.segments)])
    dialogue.apply(result, call, dictionary)
    bounds = [bound for segment in result.segments for bound in (segment.start, segment.end)]
    assert bounds == sorted(bounds)
    assert all(segment.text == turn.text[segment.start : segment.end] for segment in result.segments)
    assert result.frames == [flat_frame("say", result.segments)]
    json.dumps([segment.value for segment in result.segments], allow_nan=False)
    call.echo()


@fuzz
@given(turns(), st.none() | CONTEXTS, st.sampled_from(["en", "fr", "xx"]))
def test_any_reading_in_any_context_stays_well_formed(turn, context, language):
    check(untaught(language), turn, context)


@settings(fuzz, max_examples=fuzz.max_examples // 3)
@given(st.lists(turns(UNLABELLED | JSON, spanless=True), max_size=4), turns(), st.sampled_from(["en", "fr"]))
def test_any_labels_can_be_learned(examples, turn, language):
    with suppress(EntendreError):
        check(learned(examples, language), turn, None)


SYNTAX = [*"()[]{}|*+?.^$-,", r"\C", r"\b", r"\d", r"\pL", r"\1", "(?i)", "(?=", "(?P<a>", "{1000}", "\\"]


@fuzz
@given(st.lists(st.sampled_from(SYNTAX) | PIECES, max_size=6).map("".join), TEXTS)
def test_any_pattern_matches_within_the_text_or_is_refused(pattern, text):
    with suppress(EntendreError):
        assert all(0 <= start < end <= len(text) for start, end in matches([compile_pattern(pattern, "x")], text))
