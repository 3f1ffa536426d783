"""The one compiled call of a parse: from packed turns to the chunks of their likeliest trees."""

import math
from typing import Any, TypeAlias

import numpy as np

from entendre import limits
from entendre.engines.learned.batch import ALLOWED, EXPECTS, PROMPTED, TEXTS, unpack
from entendre.engines.learned.beam import RIVALS, best_trees
from entendre.engines.learned.classifier import ACT_BIAS, classify, is_heard, summarise
from entendre.engines.learned.encoder import inputs_of
from entendre.engines.learned.observation import observe
from entendre.engines.learned.reweighing import LONGEST, reweigh
from entendre.engines.learned.tagger import sentence_of
from entendre.maths.arrays import Doubles, Floats, Ints
from entendre.maths.compiled import kernel, leaf, unchecked
from entendre.maths.linear import softmax
from entendre.maths.recurrent import run
from entendre.maths.scratch import clear, close, open_scratch, take, take_zeros

# A tree's chunks come parents first, and count their owners from its root, 0.
Tree: TypeAlias = tuple[int, int, int, int, float, float]  # turn, path, end of its chunks, root, p, p(stray)
Row: TypeAlias = tuple[int, int, int, int, float]  # of a chunk: label, start, end, owner, p
Score: TypeAlias = tuple[int, int, float]  # turn, output, its score
_FAINT_ACT = -4.5  # log-odds below which an act is not reported


@unchecked
@kernel
def read_turns(
    held: Any, packed: bytes, n: int, width: int, act_total: int, given: bool
) -> tuple[list[Tree], list[Row], list[Score]]:
    """The `n` best trees of each text, their chunks, and the probability of each turn's likely acts.

    With n = 0, the scores are instead the four of each turn that tell whether it is out of scope.
    """
    (lexicon, layout, encoder, tagger, classifier), wording, characters = held.value
    trees, chunks, scored = [(0, 0, 0, 0, 0.0, 0.0)], [(0, 0, 0, 0, 0.0)], [(0, 0, 0.0)]
    trees.pop(), chunks.pop(), scored.pop()  # They were there to give the lists their types.
    batch_scratch, scratch, frame_scratch = open_scratch(), open_scratch(), open_scratch()
    batch = unpack(packed, characters, batch_scratch)
    roots, strength = len(layout.roots), take_zeros(batch_scratch, 4, np.float32)
    prior = take(batch_scratch, roots - (len(classifier.rejection) > 0), np.float32)
    for turn in range(len(batch.turns) - 1):
        likeliest = batch.turns[turn, TEXTS] + batch.turns[turn, PROMPTED]
        stray = -1.0
        for text in range(likeliest, batch.turns[turn + 1, TEXTS]):
            if not 0 < batch.first[text + 1] - batch.first[text] <= limits.WORDS:
                continue
            clear(scratch)
            seen = observe(lexicon, batch, turn, text, scratch)
            outputs = run(encoder.layer, inputs_of(encoder, seen, scratch)[0], scratch)[0]
            if stray < 0:
                summary = summarise(classifier, encoder.slots, batch, turn, seen, outputs, scratch)
                scores = classify(classifier, summary, scratch)
                # Of a recogniser's alternatives, the encoder has seen only the likeliest.
                share = 0.8 + 0.2 * classifier.heard if is_heard(batch, turn) else 0.5
                allowed = batch.numbers[batch.turns[turn, ALLOWED] : batch.turns[turn + 1, EXPECTS]]
                stray = _weigh_roots(scores, share, allowed, classifier.rejection, prior, strength)
                for act in range(act_total):
                    score = share * scores[0, roots + act] + (1 - share) * scores[1, roots + act] - ACT_BIAS
                    if score > _FAINT_ACT:
                        scored.append((turn, act, 1 / (1 + math.exp(-score))))
            if n == 0:
                for index in range(4):
                    scored.append((turn, index, np.float64(strength[index])))
                break
            sentence = sentence_of(seen, outputs, scratch)
            words = batch.words[batch.first[text] : batch.first[text + 1]]
            rivals = RIVALS if len(wording.kinds) and len(words) <= LONGEST else 1
            forest = best_trees(layout, tagger, sentence, prior, width, rivals, given, scratch, frame_scratch)
            if forest.rivals > 1:
                reweigh(wording, layout, tagger, words, seen.marks, forest, scratch)
            for _ in range(min(n, len(forest.p))):
                tree = _likeliest(forest.p)
                for index in range(forest.first[tree] + 1, forest.first[tree + 1]):
                    chunk = forest.chunks[index]
                    start, end = np.int64(words[chunk.low].start), np.int64(words[chunk.high - 1].end)
                    chunks.append((chunk.label, int(start), int(end), chunk.owner, chunk.p))
                root = forest.chunks[forest.first[tree]].label
                trees.append((turn, text - likeliest, len(chunks), root, forest.p[tree], stray))
                forest.p[tree] = -1.0
    close(batch_scratch)
    close(scratch)
    close(frame_scratch)
    return trees, chunks, scored


@leaf
def _likeliest(p: Doubles) -> int:
    best = 0
    for index in range(1, len(p)):
        best = index if p[index] > p[best] else best
    return best


@leaf
def _weigh_roots(
    scores: Floats, share: float, allowed: Ints, rejection: Floats, prior: Floats, strength: Floats
) -> float:
    """Write each root's probability if the turn is in scope, and return the probability that it is not."""
    best = 0
    for root in range(len(prior)):
        prior[root] = -np.inf if len(allowed) else share * scores[0, root] + (1 - share) * scores[1, root]
    for root in allowed:
        prior[root] = share * scores[0, root] + (1 - share) * scores[1, root]
    for root in range(len(prior)):
        best = root if prior[root] > prior[best] else best
    softmax(prior)
    if not len(rejection):
        return 0.0
    odds = rejection[4]
    for model in range(2):
        strength[model], strength[2 + model] = scores[model, best], scores[model, len(prior)]
        odds += rejection[model] * strength[model] + rejection[2 + model] * strength[2 + model]
    return 1 / (1 + math.exp(-odds)) if odds > -50 else 0.0
