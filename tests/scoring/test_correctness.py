import pytest

from entendre.readings.correctness import is_right, segments_are_right, trees_match
from entendre.records import Element, Frame, Record, Result, Segment

TEXT = "two in Rome"


def rooms(**changes):
    return Segment(**{"attribute": "rooms", "start": 0, "end": 3, **changes})


UNPLACED = {"start": None, "end": None}


@pytest.mark.parametrize(
    ("expected", "found", "right"),
    [
        (rooms(), rooms(value=2), True),
        (rooms(end=4), rooms(), True),
        (rooms(), rooms(end=6), False),
        (rooms(), rooms(mode="-"), False),
        (rooms(), rooms(specifier="double"), False),
        (rooms(value=2), rooms(value=2.0), True),
        (rooms(value=2), rooms(value="2"), False),
        (rooms(value=1), rooms(value=True), False),
        (rooms(value=2), rooms(value=2, end=6), False),
        (rooms(value=2, **UNPLACED), rooms(value=2, end=6), True),
        (rooms(value=None), rooms(value=None), True),
        (rooms(value=None), rooms(value=None, unresolved=True), False),
        (rooms(value={"from": 1, "to": [2]}), rooms(value={"to": [2], "from": 1}), True),
    ],
)
def test_only_what_the_reference_labels_is_judged(expected, found, right):
    reference = Record(text=TEXT, segments=[expected])
    reading = Result(text=TEXT, intent="any", segments=[found])
    assert is_right(reference, reading) is right
    assert segments_are_right(reference, reading) == [right]


def test_words_stand_in_for_spans_when_the_recogniser_heard_another_text():
    reference = Record(text=TEXT, segments=[Segment(attribute="city", start=7, end=11)])
    for words, right in (("rome", True), ("home", False)):
        heard = Result(text=f"uh to in {words}", segments=[Segment(attribute="city", start=9, end=13)])
        assert is_right(reference, heard) is right


def test_a_missing_or_extra_segment_or_another_intent_is_wrong():
    reference = Record(text=TEXT, intent="book", segments=[rooms()])
    assert is_right(reference, Result(text=TEXT, intent="book", segments=[rooms()]))
    assert not is_right(reference, Result(text=TEXT, intent=None, segments=[rooms()]))
    assert not is_right(reference, Result(text=TEXT, intent="book"))
    assert not is_right(reference, Result(text=TEXT, intent="book", segments=[rooms(), rooms(start=7, end=11)]))


def order(*items):
    """One nested frame for each list of segment indices."""
    frames = [Frame("item", [Element("part", index) for index in item]) for item in items]
    segments = [Segment(attribute="part", start=at, end=at + 1) for at in range(4)]
    return Record(text="abcd", segments=segments, frames=[Frame("order", [Element("x", frame=f) for f in frames])])


def test_repeated_frames_must_each_keep_their_own_elements():
    assert is_right(order([0, 1], [2, 3]), order([3, 2], [0, 1]))
    assert not is_right(order([0, 1], [2, 3]), order([0, 3], [2, 1]))


def test_a_shared_frame_may_nest_under_either_parent():
    def shared(name, step):
        roles = zip("ab"[::step], ({"frame": Frame("who", [], id=name)}, {"ref": name}), strict=True)
        return Record(text="", frames=[Frame("want", [Element(role, **filler) for role, filler in roles])])

    assert trees_match(shared(1, 1), shared("F", -1))


def test_a_long_chain_of_doubled_refs_is_compared_without_unfolding_it():
    chain = [Frame("f", [Element("a", ref=n + 1), Element("b", ref=n + 1)], id=n) for n in range(3_000)]
    record = Record(text="", frames=[*chain, Frame("f", [], id=3_000)])
    assert trees_match(record, record)
