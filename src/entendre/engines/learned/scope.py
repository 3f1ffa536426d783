"""Telling what is out of scope, with or without examples of it.

Off-topic sentences are bundled for each language. Those that share little with the corpus are learned as out
of scope, beside the corpus's own such examples. A logistic regression on held-out turns then weighs the best
intent's scores against the out-of-scope scores. Rejecting a turn that was in scope is the worse error, so
it expects few turns to be out of scope, unless the corpus has examples of them.
"""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from entendre.languages import facts
from entendre.maths.arrays import Floats
from entendre.maths.logistic import fit_logistic
from entendre.words.tokeniser import split_all, tokenise

_EXPECTED = 0.1  # the share of turns out of scope
_EXPECTED_WITH_EXAMPLES = 0.25
_MANY = 100  # held-out turns, from which a rare loss can be measured
_MOST_LOST = 0.002  # without examples: the share of held-out turns, beyond one, that may be rejected
_CAUTION = 1.0  # log-odds; the final model's scores are not quite those of the networks that were tried
_PRIOR = (-0.3, -0.3, 0.3, 0.3, -3.0)
_FIRMNESS = (10.0, 10.0, 10.0, 10.0, 0.3)
_COMMON = 4  # A word in this many off-topic sentences tells nothing of their topic.


def off_topic(language: str, texts: Sequence[str]) -> list[str]:
    """The bundled sentences of which the corpus has under half of the topical words."""
    sentences: list[str] = (facts(language, "off_topic") or facts("en", "off_topic"))["sentences"]
    spoken = [{word.folded[:5] for word in words} for words in split_all(sentences)]
    counts = Counter(word for words in spoken for word in words)
    known = {word[:5] for word in tokenise(list(set(" ".join(texts).split()))).spelled()}
    topical = [{word for word in words if counts[word] < _COMMON} for words in spoken]
    return [sentence for sentence, words in zip(sentences, topical, strict=True) if 2 * len(words & known) < len(words)]


def fit_rejection(strengths: Floats, stray: Sequence[bool], with_examples: bool) -> Floats:
    """The coefficients that give the odds of a turn's being out of scope."""
    outside = np.array(stray, bool)
    strays, others = int(outside.sum()), int((~outside).sum())
    if not strays or not others:
        return np.array(_PRIOR, np.float32)
    # Both kinds weigh the same in the fit, which makes the most of few points; the share then shifts the odds.
    weights = np.where(outside, 1 / strays, 1 / others) * min(others, 4 * strays)
    *slopes, intercept = fit_logistic(strengths, outside, (*_PRIOR[:-1], 0.0), _FIRMNESS, weights)
    share = _EXPECTED_WITH_EXAMPLES if with_examples else _EXPECTED
    intercept += math.log(share / (1 - share))
    if not with_examples and others > _MANY:
        odds = np.sort((strengths[~outside] * slopes).sum(axis=1))
        intercept = min(intercept, -odds[-2 - int(_MOST_LOST * others)] - _CAUTION)
    return np.array([*slopes, intercept], np.float32)
