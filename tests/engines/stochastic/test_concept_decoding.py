"""The compiled layout against the paper's formula, summed over every segmentation of a short sentence."""

import itertools
import math
import random
from collections import defaultdict
from functools import cache

import pytest

from entendre.dictionary.dictionary import learn_dictionary
from entendre.domain import Attribute, Domain, Entry
from entendre.engines.stochastic import Options, train_stochastic
from entendre.engines.stochastic.concepts import FREE
from entendre.engines.stochastic.decoding import decode
from entendre.engines.stochastic.tokens import BOUNDARY, UNKNOWN
from entendre.maths.backoff import log_probabilities
from entendre.maths.compiled import kernel
from entendre.maths.scratch import close, open_scratch
from entendre.records import Record, Segment

WORDS = ["ka", "lo", "mi", "nu", "two"]
DOMAIN = Domain(attributes={"x": Attribute(values=[Entry("ka lo"), Entry("mi")], open=True)})


@kernel
def decoded(model, tokens, first_word, first_topic, floor):
    """Topic 1, with every concept tried and no beam."""
    scratch = open_scratch()
    likelihood, wholes, found = decode(
        model, tokens, first_word, -1, 1, first_topic, 100, math.inf, 1 << 30, 30, floor, scratch
    )
    kept = likelihood, wholes.copy(), found.copy()
    close(scratch)
    return kept


def random_records(seed):
    draw = random.Random(seed)
    for _ in range(40):
        text, segments = "", []
        for _ in range(draw.randint(1, 4)):
            words = " ".join(draw.choices(WORDS, k=draw.randint(1, 2)))
            if label := draw.choice(["+x", "-x", "+y", None, None]):
                span = {"start": len(text), "end": len(text) + len(words)}
                segments.append(Segment(mode=label[0], attribute=label[1], **span))
            text += words + " "
        yield Record(text=text, segments=segments, intent=draw.choice("ab"))


def enumerate_segmentations(engine, tokens, topic):
    model, named = engine.model, len(engine.concepts)
    rows = [dict(zip(tokens.dtype.names, row, strict=True)) for row in tokens.tolist()]
    length = rows[-1]["high"]

    @cache
    def probability(name, child, *parents):
        return math.exp(log_probabilities(getattr(model, name), [child], [parents])[0])

    def spell(concept, low, high, previous=BOUNDARY):
        name = "words" if concept < named else "nulls"
        if low == high:
            return probability(name, BOUNDARY, previous, topic, concept)
        return sum(
            math.exp(row["score"])
            * probability(name, row["id"], previous, topic, concept)
            * spell(concept, row["high"], high, row["id"])
            for row in rows
            if row["low"] == low and row["high"] <= high
            if not UNKNOWN < row["id"] < engine.vocabulary.first_word
            or (concept < named and row["id"] in model.classes[concept])
        )

    def move(left, entered):
        if left >= named and model.leads[left - named] != FREE:
            return float(entered == model.leads[left - named])
        if left >= named and named <= entered < end:
            return 0.0
        return probability("sequence", entered, -1, topic, left + 1)

    end = named + len(model.leads)
    totals = defaultdict(float)

    def extend(low, left, weight, found):
        if low == length:
            totals[found] += weight * move(left, end)
        for high, concept in itertools.product(range(low + 1, length + 1), range(end)):
            if step := move(left, concept):
                more = ((concept, low, high),) if concept < named else ()
                extend(high, concept, weight * step * spell(concept, low, high), found + more)

    extend(0, -1, 1.0, ())
    return totals


@pytest.mark.parametrize("null", ["split", "single"])
@pytest.mark.parametrize("text", ["ka", "ka lo mi", "two mi zzz", "nu ka lo two"])
def test_likelihood_and_probabilities_match_enumeration(null, text):
    records = list(random_records(len(text)))
    dictionary = learn_dictionary(DOMAIN, records, "en")
    engine = train_stochastic(records, dictionary, DOMAIN, Options(null=null))
    vocabulary = engine.vocabulary
    tokens = vocabulary.tokens(text, dictionary)
    arguments = engine.model, tokens, vocabulary.first_word, vocabulary.size
    likelihood, wholes, found = decoded(*arguments, -math.inf)

    totals = enumerate_segmentations(engine, tokens, topic=1)
    total = sum(totals.values())
    assert likelihood == pytest.approx(math.log(total), abs=1e-4)
    assert len(wholes) >= 4
    unwanted = decoded(*arguments, likelihood + 1e-3)
    assert unwanted[0] == likelihood
    assert len(unwanted[1]) == len(unwanted[2]) == 0
    for path, whole in enumerate(wholes):
        rows = found[found["path"] == path]
        spans = tuple(rows[["concept", "low", "high"]].tolist())
        assert whole == pytest.approx(totals[spans] / total, rel=1e-3, abs=1e-7)
        for span, probability in zip(spans, rows["p"], strict=True):
            holding = sum(weight for others, weight in totals.items() if span in others)
            assert probability == pytest.approx(holding / total, rel=1e-3, abs=1e-7)
