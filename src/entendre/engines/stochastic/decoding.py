"""Concept decoding (section 3): the concept model, laid out for the one decoder.

A node stands for a token, and an arc joins it to each token that can come just before, so an arc knows both
sides of its word bigram. A label is a concept with the token's place in its segment: alone, first, inside or
last. Only a shortlist of concepts is tried, those that the sentence's tokens and its topic vote for.
"""

import math

import numpy as np

from entendre.engines.stochastic.concepts import FREE, ConceptModel
from entendre.engines.stochastic.tokens import BOUNDARY, UNKNOWN
from entendre.maths.arrays import Doubles, Floats, Ints, Table
from entendre.maths.compiled import inner, kernel, leaf
from entendre.maths.decoder import Moves, best_paths, posteriors, search
from entendre.maths.ngrams import NGrams, fill

# A segment of path number `path`, and the probability that this concept has exactly these words.
FOUND = np.dtype(
    [(name, "i4") for name in ("path", "concept", "low", "high", "start", "end")] + [("p", "f8")]
)

BEAM, WIDTH = 12.0, 24
# A label is place * concepts tried + the concept's index. A place has a bit for opening, and one for closing.
_INSIDE, _FIRST, _LAST, _ALONE = range(4)
_LAST_RESORT = -30.0  # for moves that the model forbids, but without which a beam could leave no path
_MOST_SHORTLISTS = 4  # a long turn tries more concepts, up to this many times as many


@kernel
def decode(
    model: ConceptModel,
    tokens: Table,
    first_word: int,
    question: int,
    topic: int,
    topic_row: int,
    shortlist: int,
    beam: float,
    width: int,
    n: int,
) -> tuple[float, Doubles, Table]:
    """log P(words | topic), the probability of each of the `n` best paths' segmentation, and FOUND rows.

    There is at least one token. Paths that differ only in their classes or nulls have the same segmentation.
    """
    tried, named = _shortlist(model, tokens, topic_row, shortlist)
    tokens = _usable(model, tokens, first_word, tried[:named])
    source, target, token_of = _arcs(tokens)
    emit = _emissions(model, tokens, first_word, source, token_of, topic, tried, named)
    edges = search(source, target, emit, _moves(model, question, topic, tried, named), beam, width)
    _, offsets, steps = best_paths(edges, n)
    likelihood, probability, share = posteriors(edges)

    wholes = np.empty(len(offsets) - 1, np.float64)
    found = np.empty(len(steps), FOUND)
    segments = np.empty(tokens[len(tokens) - 1].high, FOUND)
    segment_at = np.empty(len(segments), np.int32)
    mass = np.empty((edges[len(edges) - 1].target + 1 if len(edges) else 1, 2), np.float64)
    count = 0
    for path in range(len(wholes)):
        size = _segments(
            edges, steps[offsets[path] : offsets[path + 1]], tokens, token_of, len(tried), segments
        )
        for index in range(size):
            for word in range(segments[index].low, segments[index].high):
                segment_at[word] = index
        wholes[path] = _weigh(
            edges, probability, share, tokens, token_of, len(tried), named, segments, segment_at, mass
        )
        for index in range(size):
            if segments[index].concept < named:
                found[count] = segments[index]
                found[count].path, found[count].concept = path, tried[segments[index].concept]
                count += 1
    return likelihood, wholes, found[:count]


@inner
def _shortlist(model: ConceptModel, tokens: Table, topic_row: int, shortlist: int) -> tuple[Ints, int]:
    """The concepts to try, ascending, and how many of them have an attribute."""
    concepts = len(model.classes)
    votes = np.zeros(concepts, np.float32)
    for index in range(len(tokens) + 1):
        row = tokens[index].id if index < len(tokens) else topic_row
        for item in range(model.first_vote[row], model.first_vote[row + 1]):
            votes[model.voted[item]] += model.votes[item]

    wanted = min(shortlist + tokens[len(tokens) - 1].high // 2, _MOST_SHORTLISTS * shortlist, concepts)
    best = np.zeros(wanted + 1, np.float32)
    for concept in range(concepts):
        if votes[concept] > best[wanted - 1]:
            place = wanted - 1
            while place > 0 and best[place - 1] < votes[concept]:
                best[place] = best[place - 1]
                place -= 1
            best[place] = votes[concept]
    least = best[wanted - 1]
    ties = 0
    for place in range(wanted):
        ties += best[place] == least

    tried = np.empty(concepts + len(model.leads), np.int32)
    count = 0
    for concept in range(concepts):
        if votes[concept] > least or (votes[concept] == least and ties > 0):
            ties -= votes[concept] == least
            tried[count], votes[concept] = concept, -1.0
            count += 1
    named = count
    for null in range(len(model.leads)):
        if model.leads[null] == FREE or votes[model.leads[null]] < 0:
            tried[count] = concepts + null
            count += 1
    return tried[:count], named


@leaf
def _admits(model: ConceptModel, concept: int, token: int) -> bool:
    return bool(model.classes[concept, 0] == token or model.classes[concept, 1] == token)


@inner
def _usable(model: ConceptModel, tokens: Table, first_word: int, concepts: Ints) -> Table:
    """The words, and the classes that one of these concepts admits."""
    kept = np.empty(len(tokens), tokens.dtype)
    count = 0
    for index in range(len(tokens)):
        usable = not UNKNOWN < tokens[index].id < first_word
        for concept in concepts:
            usable = usable or _admits(model, concept, tokens[index].id)
        if usable:
            kept[count] = tokens[index]
            count += 1
    return kept[:count]


@inner
def _arcs(tokens: Table) -> tuple[Ints, Ints, Ints]:
    """Each arc's source, target and token. Token t has node t + 1; those that end the turn share the last."""
    words = tokens[len(tokens) - 1].high
    latest = np.zeros(words + 1, np.int32)  # by position: a node that ends there, linked to the others
    ending = np.zeros(words + 1, np.int32)
    earlier = np.zeros(len(tokens) + 1, np.int32)
    ending[0] = 1
    size = 0
    for index in range(len(tokens)):
        high = tokens[index].high
        earlier[index + 1], latest[high] = latest[high], index + 1
        ending[high] += 1
        size += ending[tokens[index].low]
    source, target, token_of = np.empty(size, np.int32), np.empty(size, np.int32), np.empty(size, np.int32)
    arc = 0
    for final in range(2):
        for index in range(len(tokens)):
            if (tokens[index].high == words) == final:
                node = latest[tokens[index].low]
                for _ in range(ending[tokens[index].low]):
                    source[arc], target[arc], token_of[arc] = node, len(tokens) if final else index + 1, index
                    node = earlier[node]
                    arc += 1
    return source, target, token_of


@inner
def _emissions(
    model: ConceptModel,
    tokens: Table,
    first_word: int,
    source: Ints,
    token_of: Ints,
    topic: int,
    tried: Ints,
    named: int,
) -> Floats:
    size = len(tried)
    emit = np.empty((len(source), 4 * size), np.float32)
    scores = np.empty((3, size), np.float32)
    parents = np.zeros(3, np.int32)
    parents[1] = topic
    work = np.empty((len(model.words.nodes), named), np.float32)
    null_work = np.empty((len(model.nulls.nodes), size - named), np.float32)
    for arc in range(len(source)):
        token = tokens[token_of[arc]]
        is_class = UNKNOWN < token.id < first_word
        previous = tokens[source[arc] - 1].id if source[arc] else BOUNDARY
        # Opening and closing a segment depend on the token alone, and its arcs are consecutive.
        for query in range(1 if arc and token_of[arc] == token_of[arc - 1] else 3):
            parents[0] = previous if query == 0 else BOUNDARY if query == 1 else token.id
            child = BOUNDARY if query == 2 else token.id
            _score(model.words, child, parents, work, tried[:named], scores[query, :named])
            if not is_class:
                _score(model.nulls, child, parents, null_work, tried[named:], scores[query, named:])
        for index in range(size):
            inside = first = last = np.float32(-np.inf)
            if not is_class or (index < named and _admits(model, tried[index], token.id)):
                inside, first = scores[0, index] + token.score, scores[1, index] + token.score
                last = scores[2, index]
            emit[arc, _ALONE * size + index], emit[arc, _FIRST * size + index] = first + last, first
            emit[arc, _INSIDE * size + index], emit[arc, _LAST * size + index] = inside, inside + last
    return emit


@leaf
def _score(ngrams: NGrams, child: int, parents: Ints, work: Floats, chosen: Ints, out: Floats) -> None:
    fill(ngrams, child, parents, work, chosen)
    for index in range(len(out)):
        out[index] = math.log(work[len(work) - 1, index])


@inner
def _moves(model: ConceptModel, question: int, topic: int, tried: Ints, named: int) -> Moves:
    size, concepts = len(tried), len(model.classes)
    # The bigram's rows: the start, and each concept after which it chooses.
    row_of = np.empty(size + 1, np.int32)
    chosen = np.zeros(size + 1, np.int32)
    row_of[size], rows = 0, 1
    for index in range(size):
        row_of[index] = -1
        if index < named or model.leads[tried[index] - concepts] == FREE:
            row_of[index], chosen[rows] = rows, 1 + tried[index]
            rows += 1
    bigram = np.empty((size + 1, rows), np.float32)
    work = np.empty((len(model.sequence.nodes), rows), np.float32)
    parents = np.zeros(3, np.int32)
    parents[0], parents[1] = question, topic
    for index in range(size + 1):
        child = tried[index] if index < size else model.sequence.size - 1
        _score(model.sequence, child, parents, work, chosen[:rows], bigram[index])

    first = np.empty(4 * size + 2, np.int32)
    entered = np.empty(4 * size * (rows + 2), np.int32)
    score = np.empty(len(entered), np.float32)
    final = np.empty(4 * size, np.float32)
    count = 0
    for label in range(4 * size + 1):
        first[label] = count
        place, left = (label // size, label % size) if label < 4 * size else (_LAST, size)
        row = row_of[left]
        if not place & _LAST:
            final[label] = -np.inf
            entered[count], entered[count + 1] = _INSIDE * size + left, _LAST * size + left
            score[count] = score[count + 1] = 0.0
            count += 2
            continue
        if left < size:
            final[label] = bigram[size, row] if row >= 0 else _LAST_RESORT
        after_null = named <= left < size
        for index in range(named if after_null and named else size):
            if row >= 0 or model.leads[tried[left] - concepts] == tried[index]:
                entered[count], entered[count + 1] = _ALONE * size + index, _FIRST * size + index
                move = bigram[index, row] if row >= 0 else 0.0
                score[count] = score[count + 1] = _LAST_RESORT if after_null and not named else move
                count += 2
    first[4 * size + 1] = count
    return Moves(first, entered[:count], score[:count], final)


@leaf
def _segments(edges: Table, steps: Ints, tokens: Table, token_of: Ints, size: int, segments: Table) -> int:
    """Write a path's segments, nulls included, with their index among the concepts tried; count them."""
    count = 0
    for step in steps:
        token = tokens[token_of[edges[step].arc]]
        place = edges[step].label // size
        if place & _FIRST:
            segment = segments[count]
            segment.concept, segment.low, segment.start = edges[step].label % size, token.low, token.start
            segment.p = 0.0
            count += 1
        segments[count - 1].high, segments[count - 1].end = token.high, token.end
    return count


@leaf
def _weigh(
    edges: Table,
    probability: Doubles,
    share: Doubles,
    tokens: Table,
    token_of: Ints,
    size: int,
    named: int,
    segments: Table,
    segment_at: Ints,
    mass: Doubles,
) -> float:
    """Set each segment's probability, and return that of them all, summed over classes and kinds of null.

    `mass[state]` is the chance, given the state, that the path agrees so far: wholly, and in this segment.
    """
    for state in range(len(mass)):
        mass[state, 0] = mass[state, 1] = 0.0
    mass[0, 0] = 1.0
    for index in range(len(edges)):
        edge = edges[index]
        if edge.arc >= 0:
            token = tokens[token_of[edge.arc]]
            segment = segments[segment_at[token.low]]
            place, concept = edge.label // size, edge.label % size
            opens, closes = place & _FIRST != 0, place & _LAST != 0
            if min(concept, named) != min(segment.concept, named) or token.high > segment.high:
                continue
            if opens != (token.low == segment.low) or closes != (token.high == segment.high):
                continue
            so_far = 1.0 if opens else mass[edge.source, 1]
            mass[edge.target, 1] += share[index] * so_far
            if closes:
                segment.p += probability[index] * so_far
        mass[edge.target, 0] += share[index] * mass[edge.source, 0]
    return float(mass[len(mass) - 1, 0])
