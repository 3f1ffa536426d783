"""Two commands in one breath, for a model that has no example of that."""

import travel


def test_each_command_gets_its_own_frame_and_segments():
    text = "find a hotel in Oslo and will it rain in Rome"
    result = travel.model().parse(text)
    found = [(frame.name, [result.segments[one.segment].text for one in frame.elements]) for frame in result.frames]
    assert found == [("stay", ["Oslo"]), ("weather", ["Rome"])]
    assert [text[one.start : one.end] for one in result.segments] == ["Oslo", "Rome"]


def test_a_conjunction_within_one_command_does_not_cut_it():
    assert [frame.name for frame in travel.model().parse("will it rain in Oslo and in Rome").frames] == ["weather"]
