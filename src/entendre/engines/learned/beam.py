"""The likeliest trees of each turn, found top-down, compiled.

A tree's probability is that of its root, times that of the tagging of each of its frames' words. So the root
and the segments are decided together. Each round tags one more frame of every tree in the beam. For flat
meaning there is one round, and the result is the exact n-best.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from entendre import limits
from entendre.engines.learned.batch import ALLOWED, EXPECTS, GRAMS, PROMPTED, TEXTS, Packed, unpack
from entendre.engines.learned.classifier import ACT_BIAS, classify, summarise
from entendre.engines.learned.encoder import inputs_of, place_in
from entendre.engines.learned.labels import ALONE, BEGIN, END, HELD, Layout
from entendre.engines.learned.marks import GIVEN
from entendre.engines.learned.observation import Observation, observe
from entendre.engines.learned.tagger import Tagger, emissions, trellis_of
from entendre.maths.arrays import Doubles, Floats, Ints, Table
from entendre.maths.compiled import inner, kernel, leaf, unchecked
from entendre.maths.decoder import best_paths, posteriors
from entendre.maths.linear import softmax
from entendre.maths.recurrent import run
from entendre.maths.tables import with_room

# What `read_turns` finds. A tree's chunks come parents first, and count their owners from its root, 0.
Tree: TypeAlias = tuple[int, int, int, int, float, float]  # turn, path, end of its chunks, root, p, p(stray)
Row: TypeAlias = tuple[int, int, int, int, float]  # of a chunk: label, start, end, owner, p
Found: TypeAlias = tuple[list[Tree], list[Row], list[tuple[int, int, float]], list[float]]

# Trees in the beam share their chunks: each links to the one made before it, and to the next frame to tag.
_LINK = np.dtype(
    [
        *((name, "i8") for name in ("label", "low", "high", "owner", "depth", "before", "waiting", "rank")),
        ("p", "f8"),
    ]
)
_HYPOTHESIS = np.dtype([("score", "f8"), ("last", "i8"), ("waiting", "i8")])
_FAINT_ACT = -4.5  # log-odds below which an act is not reported
_UNCOVERED = 12.0  # the cost of leaving a given segment's word out of a frame


@unchecked
@kernel
def read_turns(held: Any, packed: Packed, n: int, width: int, act_total: int, given: bool) -> Found:
    """The `n` best trees of each text, their chunks, and each turn's acts as (turn, act, probability).

    With n = 0, it gives instead the four scores of each turn that tell whether it is out of scope.
    """
    network, batch = held.value, unpack(*packed)
    trees, chunks, acts, strengths = [(0, 0, 0, 0, 0.0, 0.0)], [(0, 0, 0, 0, 0.0)], [(0, 0, 0.0)], [0.0]
    trees.pop(), chunks.pop(), acts.pop(), strengths.pop()  # They were there to give the lists their types.
    rejection, roots = network.classifier.rejection, len(network.layout.roots)
    links, strength = np.empty(64, _LINK), np.zeros(4, np.float32)
    prior = np.empty(roots - (len(rejection) > 0), np.float32)
    for turn in range(len(batch.turns) - 1):
        likeliest = batch.turns[turn, TEXTS] + batch.turns[turn, PROMPTED]
        stray = -1.0
        for text in range(likeliest, batch.turns[turn + 1, TEXTS]):
            if not 0 < batch.first[text + 1] - batch.first[text] <= limits.WORDS:
                continue
            seen = observe(network.lexicon, batch, turn, text)
            outputs = run(network.encoder.layer, inputs_of(network.encoder, seen)[0])[0]
            if stray < 0:
                scores = classify(
                    network.classifier,
                    summarise(network.classifier.vectors, network.encoder.slots, batch, turn, seen, outputs),
                )
                # Of a recogniser's alternatives, the encoder has seen only the likeliest.
                share = 0.5 if batch.turns[turn + 1, GRAMS] == batch.turns[turn, GRAMS] else 0.8
                allowed = batch.numbers[batch.turns[turn, ALLOWED] : batch.turns[turn + 1, EXPECTS]]
                stray = _weigh_roots(scores, share, allowed, rejection, prior, strength)
                for act in range(act_total):
                    score = share * scores[0, roots + act] + (1 - share) * scores[1, roots + act] - ACT_BIAS
                    if score > _FAINT_ACT:
                        acts.append((turn, act, 1 / (1 + math.exp(-score))))
            found, links = _best_trees(network.layout, network.tagger, seen, outputs, prior, links, width, given)
            words = batch.words[batch.first[text] :]
            for rank in range(min(n, len(found))):
                at, start = found[rank].last, len(chunks)
                for _ in range(links[at].rank):
                    chunks.append((0, 0, 0, 0, 0.0))
                while links[at].rank:
                    link = links[at]
                    begins, ends = int(np.int64(words[link.low].start)), int(np.int64(words[link.high - 1].end))
                    chunks[start + link.rank - 1] = link.label, begins, ends, links[link.owner].rank, link.p
                    at = link.before
                trees.append((turn, text - likeliest, len(chunks), links[at].label, math.exp(found[rank].score), stray))
        for index in range(4 if n == 0 else 0):
            strengths.append(strength[index] * (1.0 if stray >= 0 else 0.0))
    return trees, chunks, acts, strengths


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


@inner
def _best_trees(
    layout: Layout,
    tagger: Tagger,
    seen: Observation,
    outputs: Floats,
    prior: Floats,
    links: Table,
    width: int,
    given: bool,
) -> tuple[Table, Table]:
    beam, following = np.empty(width + 4, _HYPOTHESIS), np.empty(width + 4, _HYPOTHESIS)
    links = with_room(links, len(beam))
    size = used = _plant(layout, prior, len(outputs), beam, links)
    margin = 7.0 if width <= 2 else 14.0
    waiting = True
    while waiting:
        kept = 0
        for index in range(size):
            score, last, frame = beam[index].score, beam[index].last, beam[index].waiting
            if kept == width and score <= following[width - 1].score:
                break
            if frame < 0:
                kept = _admit(following[:width], kept, score, last, frame)
                continue
            holder, low, high = links[frame].label, links[frame].low, links[frame].high
            emit = emissions(layout, tagger, seen, outputs, holder, low, high)
            edges = trellis_of(layout, tagger, holder, emit, margin)
            total, probability, share = posteriors(edges)
            if _constrain(layout, links, frame, seen.marks, given, emit):
                edges = trellis_of(layout, tagger, holder, emit, 4 * margin)
                _, probability, share = posteriors(edges)
            scores, offsets, steps = best_paths(edges, width)
            for path in range(len(scores)):
                reached = score + min(scores[path] - total, 0.0)
                if kept == width and reached <= following[width - 1].score:
                    break
                links = with_room(links, used + high - low)
                tags = steps[offsets[path] : offsets[path + 1]]
                used, newest, top = _link_chunks(layout, links, used, last, frame, edges, tags, probability, share)
                kept = _admit(following[:width], kept, reached, newest, top)
        beam, following, size = following, beam, kept
        waiting = False
        for index in range(size):
            waiting |= beam[index].waiting >= 0
    return beam[:size], links


@leaf
def _plant(layout: Layout, prior: Floats, words: int, beam: Table, links: Table) -> int:
    """Start a tree from each of the likeliest roots, and return how many."""
    size = 0
    for root in range(len(prior)):
        if prior[root] > 0 and (size < len(beam) or math.log(prior[root]) > beam[size - 1].score):
            size = _admit(beam, size, np.float64(math.log(prior[root])), root, -1)
    for index in range(size):
        link, root = links[index], beam[index].last
        link.label, link.low, link.high, link.p = layout.roots[root], 0, words, prior[root]
        link.depth, link.waiting, link.rank = 1, -1, 0
        beam[index].last = index
        beam[index].waiting = index if _holds(layout, link.label) else -1
    return size


@leaf
def _holds(layout: Layout, label: int) -> bool:
    return bool(layout.first[label + 1, HELD] > layout.first[label, HELD])


@leaf
def _admit(beam: Table, size: int, score: float, last: int, waiting: int) -> int:
    """Insert a hypothesis in order; a full beam loses its worst."""
    place = min(size, len(beam) - 1)
    while place > 0 and beam[place - 1].score < score:
        beam[place] = beam[place - 1]
        place -= 1
    beam[place].score, beam[place].last, beam[place].waiting = score, last, waiting
    return min(size + 1, len(beam))


@leaf
def _link_chunks(
    layout: Layout,
    links: Table,
    used: int,
    last: int,
    frame: int,
    edges: Table,
    steps: Ints,
    probability: Doubles,
    share: Doubles,
) -> tuple[int, int, int]:
    """Add the chunks of one tagging of a frame. Return the links used, the last one, and the next frame."""
    owner = links[frame]
    waiting, low, chance = owner.waiting, 0, 1.0
    for word in range(len(steps)):
        tag = edges[steps[word]].label - 1
        if tag < 0:
            continue
        if tag % 4 == ALONE or tag % 4 == BEGIN:
            low, chance = word, 1.0
        else:
            chance *= share[steps[word]]
        if tag % 4 == ALONE or tag % 4 == END:
            link = links[used]
            link.label = layout.held[layout.first[owner.label, HELD] + tag // 4]
            link.low, link.high = owner.low + low, owner.low + word + 1
            link.owner, link.depth, link.before, link.waiting = frame, owner.depth + 1, last, waiting
            link.rank = links[last].rank + 1
            link.p = min(owner.p * chance * probability[steps[word]] / share[steps[word]], 1.0)
            waiting = used if _holds(layout, link.label) else waiting
            last, used = used, used + 1
    return used, last, waiting


@leaf
def _constrain(layout: Layout, links: Table, frame: int, marks: Table, given: bool, emit: Floats) -> bool:
    """Forbid frames past the greatest depth, and whatever contradicts given segments. Say if any was."""
    link = links[frame]
    deepest = link.depth >= limits.DEPTH - 1
    if not (given or deepest):
        return False
    labels = layout.held[layout.first[link.label, HELD] : layout.first[link.label + 1, HELD]]
    index = 0  # Given segments are the first marks, in order.
    for word in range(link.low, link.high):
        while index < len(marks) and marks[index].source == GIVEN and marks[index].high <= word:
            index += 1
        covered = index < len(marks) and marks[index].source == GIVEN and marks[index].low <= word
        row = emit[word - link.low]
        row[0] -= _UNCOVERED * covered
        for held in range(len(labels)):
            attribute = layout.attribute[labels[held]]
            for place in range(4):
                if attribute < 0:
                    cuts = covered and (
                        (place <= BEGIN and word > marks[index].low)
                        or ((place == ALONE or place == END) and word < marks[index].high - 1)
                    )
                    fits = not (deepest or cuts)
                elif covered:
                    low, high = marks[index].low, marks[index].high
                    fits = attribute == marks[index].what and place == place_in(low, high, word)
                else:
                    fits = not given
                if not fits:
                    row[1 + 4 * held + place] = -np.inf
    return True
