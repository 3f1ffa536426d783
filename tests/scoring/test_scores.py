import json

import pytest

from entendre import EntendreError
from entendre.formats.markup import parse_markup
from entendre.records import Element, Frame, Record, Result, Segment
from entendre.scoring import score
from entendre.scoring.figures import Confusion
from entendre.scoring.understanding import count_edits


def intents(*names):
    return [Record(text="x", intent=name) for name in names]


def counts(matches):
    return matches.right, matches.proposed, matches.expected


def test_intents_alone_support_only_intent_figures():
    found = [parse_markup("[x](stray)", name) for name in ("a", "b", None, None, "a")]
    scores = score(intents("a", "a", "b", None, None), found)
    assert (scores.intent_accuracy, scores.sentence_accuracy) == (2 / 5, 2 / 5)
    assert (scores.in_scope_accuracy, scores.out_of_scope_recall) == (1 / 3, 1 / 2)
    assert scores.intent_confusions == [
        Confusion(None, "a", 1),
        Confusion("a", "b", 1),
        Confusion("b", None, 1),
    ]
    assert not {"spans", "triples", "trees", "calibration"} & json.loads(json.dumps(scores.to_dict())).keys()


def test_spans_values_and_triples_are_counted_apart():
    reference = parse_markup("[two](rooms=2) [for three](guests=3) [monday](date=a) [Rome](city) [x](-spa)")
    found = parse_markup("[two](rooms=2) for [three](guests=3) [monday](date=b) [Rome](city=ROM) [x](spa)")
    scores = score([reference], [found])
    assert counts(scores.spans) == counts(scores.triples) == (3, 5, 5)
    assert (scores.value_accuracy, scores.turn_accuracy, scores.intent_accuracy) == (1 / 2, 0, None)
    assert scores.label_confusions == [Confusion("-spa", "spa", 1), Confusion("guests", "guests", 1)]


def test_a_reference_without_spans_has_no_order():
    meanings = [Segment(attribute="city", value="Rome"), Segment(attribute="rooms", value=2)]
    scores = score([Record(text="two in Rome", segments=meanings)], [parse_markup("[two](rooms=2) in [Rome](city)")])
    assert (scores.spans, scores.turn_accuracy, scores.sentence_accuracy) == (None, 1, 1)
    assert scores.understanding.full.rate == 0


def test_a_span_given_to_an_unplaced_reference_segment_is_not_an_error():
    reference = parse_markup("two in [Rome](city)[](rooms=2)")
    assert counts(score([reference], [parse_markup("[two](rooms=2) [in](city) [Rome](city)")]).spans) == (
        1,
        2,
        1,
    )


def test_span_figures_are_withheld_when_a_text_was_misheard():
    scores = score([parse_markup("to [Rome](city)")] * 2, map(parse_markup, ("to [Rome](city)", "[rome](city)")))
    assert (scores.spans, scores.triples.f1) == (None, 1) and "1 of 2" in scores.notes[0]


def test_alignment_costs_are_those_of_sclite_and_not_levenshtein():
    assert count_edits("abcde", "dexyz") == (0, 3, 3)


def test_alignment_finds_a_match_far_from_the_diagonal():
    assert count_edits(range(100), [*range(20, 100), *range(20)]) == (0, 20, 20)


def test_a_turn_too_long_to_align_keeps_its_other_figures():
    records = [Record(text="x", segments=[Segment(attribute="a", value=n) for n in range(1_001)])]
    scores = score(records, records)
    assert (scores.understanding, scores.triples.f1) == (None, 1) and "1,000" in scores.notes[0]


def tree(name, *leaves, **nested):
    return Frame(name, [*map(Element, leaves), *(Element(role, frame=inner) for role, inner in nested.items())])


def test_frames_elements_and_links_follow_the_paper():
    expected = [tree("go", "when", to=tree("place", "city")), tree("yes")]
    found = [tree("go", "when", "how", to=tree("event", "name")), tree("yes")]
    trees = score(*([Record(text="", frames=[frame]) for frame in side] for side in (expected, found))).trees
    assert counts(trees.frames.pooled) == (2, 3, 3)
    assert counts(trees.elements.pooled) == (2, 3, 2)  # Only those of `go`, the right frame.
    assert counts(trees.pairs.pooled) == (2, 4, 3)
    assert counts(trees.links.pooled) == (0, 1, 1)
    assert (trees.frames.by_turn.f1, trees.links.by_turn.recall, trees.exact_match) == (0.75, 0.5, 0.5)
    assert trees.elements.by_turn.f1 == pytest.approx((0.8 + 1) / 2)


def test_frame_spans_count_in_a_figure_of_their_own():
    long, short = (Record(text="abc", frames=[tree("f", x=Frame("g", [], start=0, end=end))]) for end in (3, 2))
    trees = score([long, long], [long, short]).trees
    assert (trees.exact_match, trees.exact_match_with_frame_spans) == (1, 0.5)


def test_calibration_coverage_and_oracle_by_hand():
    others = [Result(text="x", intent=name) for name in "ca"]
    stated = [("a", 1.0), ("a", 0.9), ("b", 0.95), ("b", 0.25)]
    found = [Result(text="x", intent=name, confidence=confidence) for name, confidence in stated]
    found[2].alternatives = others
    scores = score(intents(*"aaaa"), found)
    assert scores.calibration.error == pytest.approx(3 / 4 * (0.95 - 2 / 3) + 1 / 4 * 0.25)
    assert scores.oracle_accuracy == [0.5, 0.5, 0.75]
    assert [(p.coverage, p.accuracy) for p in scores.coverage if p.threshold in (0, 0.9, 0.99)] == [
        (1, 0.5),
        (0.75, 2 / 3),
        (0.25, 1),
    ]


def test_the_guess_that_a_rejected_turn_keeps_is_no_n_best_list():
    rejected = Result(text="x", intent=None, alternatives=[Result(text="x", intent="a")])
    assert score(intents(*"aa"), [rejected, Result(text="x", intent="b")]).oracle_accuracy == []


def test_segments_are_calibrated_one_by_one():
    found = parse_markup("[a](x) [b](y)")
    found.segments[0].confidence, found.segments[1].confidence = 0.8, 0.4
    assert score([parse_markup("[a](x) b")], [found]).segment_calibration.error == pytest.approx(0.3)


def test_scores_that_are_not_probabilities_get_no_calibration():
    scores = score(intents("a"), [Result(text="x", intent="a", confidence=-3.5)])
    assert scores.calibration is None and "between 0 and 1" in scores.notes[0]


def test_ids_pair_records_in_any_order_and_an_error_is_a_wrong_turn():
    references = [Record(id=n, text="x", intent=name) for n, name in enumerate(("a", "b", None))]
    found = [EntendreError("bad"), Record(id="1", text="x", intent="b"), Record(id=0, text="x", intent="a")]
    scores = score(references, found)
    assert (scores.intent_accuracy, scores.sentence_accuracy, scores.failures) == (2 / 3, 2 / 3, 1)


@pytest.mark.parametrize(
    ("references", "hypotheses", "cause"),
    [
        ([], [], "no records"),
        (intents("a", "b"), intents("a"), "2 references and 1 hypotheses"),
        ([Record(text="x")], intents("a"), "no intents, segments or frames"),
        ([Record(id=1, text="x", intent="a")], [Record(id=2, text="x")], "the id 2"),
    ],
)
def test_what_cannot_be_paired_is_refused(references, hypotheses, cause):
    with pytest.raises(EntendreError, match=cause):
        score(references, hypotheses)
