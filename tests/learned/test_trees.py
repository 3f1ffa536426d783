"""The learned composer."""

import pizza
import pytest
from msgspec.structs import replace

import entendre
from entendre import limits
from entendre.engines.learned.chunks import chunk_of
from entendre.engines.learned.linking import learn_links
from entendre.records import Element, Frame, Record, Segment
from entendre.validation import to_record

ORDER = "two large with ham and one small without olives"
TREE = "order(pizza:pizza(+two +large +ham) pizza:pizza(+one +small -olives))"


@pytest.fixture(scope="module")
def model():
    return entendre.train(pizza.examples(), vectors="none")


def outlines(result):
    return [pizza.outline(frame, result.segments) for frame in result.frames]


def test_repeated_frames_keep_their_own_elements_and_modes(model):
    assert outlines(model.parse(ORDER)) == [TREE]


def test_two_commands_give_two_root_frames(model):
    result = model.parse("get me three small with tuna then deliver to the car park near her office")
    assert result.intent == "order"
    assert outlines(result) == [
        "order(pizza:pizza(+three +small +tuna))",
        "deliver(where:place(place:place(+her)))",
    ]


def test_every_reading_is_a_distinct_well_formed_tree(model):
    result = model.parse("ham two and and small deliver my without large", nbest=8)
    readings = [reading for reading in (result, *result.alternatives) if reading.frames]
    assert len({repr((outlines(reading), [one.attribute for one in reading.segments])) for reading in readings}) > 4
    for reading in readings:
        to_record(reading)


def test_given_segments_are_kept_as_they_are_and_composed(model):
    given = [replace(segment, confidence=None) for segment in model.parse(ORDER).segments]
    given[2] = replace(given[2], mode="~", value="prosciutto")
    given.append(Segment(attribute="coupon", value=5))
    result = model.parse(Record(text=ORDER, segments=given), evidence="segments")
    assert outlines(result) == [TREE.replace("+ham", "~prosciutto")[:-1] + " +5)"]


def test_it_composes_after_the_other_engine():
    assert outlines(entendre.train(pizza.examples(), vectors="none", engine="2+1").parse(ORDER)) == [TREE]


def test_nesting_stops_at_the_limit():
    def nested(depth):
        frame = Frame("box", [], start=4 * depth, end=4 * depth + 3)
        for level in reversed(range(depth)):
            frame = Frame("box", [Element("in", frame=frame)], start=4 * level, end=4 * depth + 3)
        return Record(text="box " * depth + "toy", frames=[frame])

    model = entendre.train([nested(depth) for depth in (1, 2, 3, 6)] * 4, vectors="none")
    assert to_record(model.parse("box " * 3 * limits.DEPTH + "toy")).frames[0].elements


def test_interrupted_shared_and_wordless_elements_are_restored():
    def tree(pieces, ref):
        hotels = [Element("hotel", frame=Frame("hotel", [Element(*one) for one in piece])) for piece in pieces]
        guest = Frame("guest", [Element("name", 1)], id=ref)
        extra = [Element("payer", ref=ref), Element("channel", frame=Frame("phone", []))] if ref else []
        return Frame("book", [hotels[0], Element("guest", frame=guest), *hotels[1:], *extra])

    names = ("city", "name", "stars")
    segments = [Segment(attribute=name, value=name, start=2 * at, end=2 * at + 1) for at, name in enumerate(names)]
    record = Record(text="a b c", segments=segments, frames=[tree([[("city", 0), ("stars", 2)]], "g")])
    tagged = tree([[("city", 0)], [("stars", 2)]], None)
    learn_links([record], [chunk_of(record)]).restore([tagged])
    assert pizza.outline(tagged, segments) == (
        "book(hotel:hotel(+city +stars) guest:guest(+name) channel:phone() payer->2)"
    )
    assert tagged.elements[1].frame.id == 2


@pytest.mark.parametrize("word", ["car", "office"])
def test_given_segments_that_hardly_fit_any_tree_still_get_a_probability(model, word):
    step = len(word) + 1
    for count in range(1, 65):
        segments = [{"attribute": "size", "start": at * step, "end": (at + 1) * step - 1} for at in range(count)]
        result = model.parse({"text": f"{word} " * count, "segments": segments}, evidence="segments")
        assert 0 <= result.confidence <= 1
