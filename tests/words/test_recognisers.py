"""Recognisers' formats, on invented examples. Real output is tested with the speech package."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from entendre.errors import EntendreError
from entendre.words.heard import hear
from entendre.words.recognisers import READERS, as_asr

MESH = """name turn
numaligns 3
posterior 2
align 0 <s> 2
align 2 rooms 2
align 1 two 1.4 *DELETE* 0.6
reference 1 two
info 1 two 0.1 0.2 -1 -1 : :
"""
HTK = """# words on links
VERSION=1.0 lmscale=2 wdpenalty=-1 base=10
NODES=3 LINKS=3
I=0 t=0
I=1
I=2
J=0 START=0 END=1 WORD="new" acoustic=-1 language=-0.5
J=1 S=1 E=2 W=caf\\303\\251 a=-1 l=0
J=2 S=0 E=2 W=newark a=-2 l=-2
"""
SPHINX = """start=3
end=0
N=6\tL=6
I=0\tt=0.9\tW=rooms\tv=1
I=1\tt=0.2\tW='em\tv=1
I=2\tt=0.2\tW=two\tv=2
I=3\tt=0.0\tW=!SENT_START\tv=1
I=4\tt=0.7\tW=!NULL\tv=1
I=5\tt=0.7\tW=nowhere\tv=1
J=0\tS=3\tE=1\ta=-1\tp=0.25
J=1\tS=3\tE=2\ta=-90\tp=0.75
J=2\tS=1\tE=0\ta=-1\tp=0.25
J=3\tS=2\tE=4\ta=-1\tp=0.75
J=4\tS=4\tE=0\ta=-1\tp=0.75
J=5\tS=2\tE=5\ta=-1\tp=0
"""
SEGMENT = {"id": 0, "start": 0.0, "end": 1.5, "avg_logprob": -0.3, "words": None}
GOOGLE = {
    "results": [
        {"alternatives": [{"transcript": "two", "confidence": 0.6}, {"transcript": "to", "confidence": 0}]},
        {"alternatives": [{}]},
        {"alternatives": [{"transcript": " rooms"}]},
    ]
}
STREAMED = [
    {"alternatives": [{"transcript": "two"}], "isFinal": True},
    {"alternatives": [{"transcript": "ro"}]},
]
CHANNEL = {"alternatives": [{"transcript": "two", "confidence": 0.9}, {"transcript": "to", "confidence": 0.6}]}
VOSK_LIST = [{"text": " two", "confidence": 250 + math.log(3)}, {"text": "to", "confidence": 250}]
VOSK_WORDS = [{"word": "two", "conf": 0.5, "start": 0, "end": 1}, {"word": "rooms", "conf": 1.0}]

OUTPUTS = [
    ("srilm", MESH, [("two rooms", 0.7), ("rooms", 0.3)]),
    # Scores of -5 and -7 in base 10, over a language scale of 2.
    ("htk", HTK, [("new café", 0.909), ("newark", 0.091)]),
    ("htk", SPHINX, [("two rooms", 0.75), ("'em rooms", 0.25)]),
    ("htk", "base=0\nN=2 L=2\nJ=0 S=0 E=1 W=a a=0.1\nJ=1 S=0 E=1 W=b a=0.4", [("b", 0.8), ("a", 0.2)]),
    ("htk", "N=2 L=1\nI=0 W=two\nI=1 W=rooms\nJ=0 S=0 E=1", [("two rooms", 1)]),
    ("htk", "N=1 L=0\nI=0 W=!NULL", [("", 1)]),
    ("htk", "prscale=2\nN=2 L=2\nJ=0 S=0 E=1 W=a a=-1 r=-1\nJ=1 S=0 E=1 W=b a=-2", [("b", 0.731), ("a", 0.269)]),
    ("vosk", {"alternatives": VOSK_LIST}, [("two", 0.75), ("to", 0.25)]),
    ("vosk", {"alternatives": [{"text": "", "confidence": 1.0}]}, [("", 1)]),
    ("vosk", {"text": "two rooms", "result": VOSK_WORDS}, [("two rooms", 0.75), ("rooms", 0.25)]),
    ("vosk", {"partial": "two ro"}, [("two ro", 1)]),
    (
        "whisper",
        {"text": " Two rooms.", "segments": [SEGMENT | {"text": " Two rooms."}]},
        [("Two rooms.", 1)],
    ),
    ("whisper", {"segments": [SEGMENT | {"text": " Two."}, SEGMENT | {"text": " No."}]}, [("Two. No.", 1)]),
    ("whisper", {"transcription": [{"text": " Two"}, {"text": " ro"}, {"text": "oms"}]}, [("Two rooms", 1)]),
    ("whisper", {"result": {"language": "en"}, "transcription": [{"text": " [BLANK_AUDIO]"}]}, [("", 1)]),
    ("vosk", {"partial": "two [unk] rooms"}, [("two rooms", 1)]),
    ("deepgram", {"type": "TurnInfo", "event": "EndOfTurn", "transcript": "two"}, [("two", 1)]),
    ("google", {"name": "7", "done": True, "response": {"results": STREAMED}}, [("two", 1)]),
    ("google", {"metadata": {"totalBilledDuration": "1s"}}, [("", 1)]),
    ("google", GOOGLE, [("two rooms", 0.75), ("to rooms", 0.25)]),
    ("google", {"results": STREAMED}, [("two", 1)]),
    ("google", {"totalBilledTime": "1s"}, [("", 1)]),
    ("deepgram", {"results": {"channels": [CHANNEL]}}, [("two", 0.6), ("to", 0.4)]),
    ("deepgram", {"type": "Results", "channel": CHANNEL}, [("two", 0.6), ("to", 0.4)]),
]


@pytest.mark.parametrize(("name", "output", "paths"), OUTPUTS)
def test_an_output_is_recognised_by_its_shape_and_read(name, output, paths):
    assert as_asr(output) == {name: output}
    assert [(text, round(p, 3)) for text, p in hear({name: output}, paths=4).paths] == paths


def test_json_needs_no_name_within_asr():
    assert hear(GOOGLE).paths == hear({"google": GOOGLE}).paths
    assert hear({"text": "two"}).paths == [("two", 1.0)]


@pytest.mark.parametrize(
    "data",
    [
        "two rooms",
        "N=2 L=1",
        {"text": "two"},
        {"text": "two", "segments": [{"attribute": "rooms", "text": "two", "start": 0, "end": 3}]},
        {"text": "two", "alternatives": [{"text": "two", "confidence": 0.1}]},
        {"asr": {}, "results": []},
        {"context": {}},
        {"results": {"transcripts": []}},
    ],
)
def test_records_results_and_utterances_are_no_recogniser_output(data):
    assert as_asr(data) is None


@pytest.mark.parametrize(
    ("asr", "message"),
    [
        ({"srilm": MESH.replace("1.4", "-1")}, "line 6: .*negative"),
        ({"srilm": MESH.replace(" 0.6", "")}, "line 6: .*lacks its probability"),
        ({"srilm": MESH.replace("numaligns 3", "numaligns 4")}, "3 bins of the 4"),
        ({"srilm": MESH + MESH}, "second mesh"),
        ({"htk": HTK.replace("a=-2", "a=nan")}, "line 9: 'nan' is not a finite"),
        ({"htk": HTK.replace("S=0 E=2", "S=2 E=0")}, "cycle"),
        ({"htk": HTK.replace("S=0 E=2", "S=0 E=7")}, "line 9: .*no I= line"),
        ({"htk": HTK[: HTK.index("J=2")]}, "2 links of the 3"),
        ({"htk": HTK + HTK}, "second lattice"),
        ({"htk": "N=2 L=900000\n"}, "900,000 arcs"),
        ({"htk": SPHINX.replace("start=3", "start=5")}, "no path"),
        ({"htk": SPHINX.replace("end=0", "end=9")}, "no path"),
        ({"htk": "turn.slf"}, "give a lattice's text"),
        ({"htk": {}}, "as one string"),
        ({"google": {"error": {"code": 403}}}, "Google answered with an error"),
        ({"google": {"name": "7"}}, "no response yet"),
        ({"deepgram": {"err_code": "Bad Request"}}, "neither"),
        ({"vosk": {"result": [{"word": "a", "conf": -1}]}}, "negative"),
    ],
)
def test_a_faulty_output_is_named(asr, message):
    with pytest.raises(EntendreError, match=message):
        hear(asr)


def assert_heard_or_refused(asr):
    try:
        paths = hear(asr, paths=2).paths
    except EntendreError:
        return
    assert 0 < paths[0][1] <= 1


PIECES = [
    "",
    " ",
    "\n",
    "=",
    "-",
    "0",
    "9",
    "1e9",
    "1e-320",
    '"',
    "'",
    "\\",
    "\\377",
    "\ud800",
    "align ",
    "p=",
]


@settings(derandomize=True, deadline=None)
@given(
    st.sampled_from([output[:2] for output in OUTPUTS[:6]]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.sampled_from(PIECES)), max_size=3),
)
def test_damaged_text_is_heard_or_refused(output, edits):
    name, text = output
    for where, length, piece in edits:
        start = int(where * len(text))
        text = text[:start] + piece + text[start + length :]
    assert_heard_or_refused({name: text})


KEYS = "text segments result results alternatives channel channels transcript confidence conf word response name"
JSON = st.recursive(
    st.none() | st.floats() | st.sampled_from(["", "a b"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, deadline=None)
@given(JSON)
def test_any_json_is_heard_or_refused(data):
    for asr in [as_asr(data) or {}, *({name: data} for name in READERS)]:
        assert_heard_or_refused(asr)
