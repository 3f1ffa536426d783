"""The concept model, laid out for the one decoder.

A node stands for a token, and an arc joins it to each token that can come just before, so an arc knows both
sides of its word bigram. A label is a concept with the token's place in its segment. Only a shortlist of
concepts is `tried`: first the `named` ones, which have an attribute, and then their nulls.
"""

import math

import numpy as np

from entendre.engines.stochastic.concepts import FREE, ConceptModel
from entendre.engines.stochastic.tokens import BOUNDARY, UNKNOWN
from entendre.limits import ARCS
from entendre.maths.arrays import Floats, Ints, Table
from entendre.maths.backoff import probabilities
from entendre.maths.compiled import leaf
from entendre.maths.decoder import Moves
from entendre.maths.scratch import Scratch, take, take_zeros

# A label is place * concepts tried + the concept's index. A place has a bit for opening, and one for closing.
INSIDE, FIRST, LAST, ALONE = range(4)
_LAST_RESORT = -30.0  # for moves that the model forbids, but without which a beam could leave no path
_MOST_SHORTLISTS = 5  # a long turn tries more concepts, up to this many times as many


@leaf
def choose_concepts(
    model: ConceptModel, tokens: Table, topic_row: int, shortlist: int, scratch: Scratch
) -> tuple[Ints, int]:
    """The concepts to try, ascending, and how many of them have an attribute."""
    concepts, first_vote, voted, strengths = len(model.classes), model.first_vote, model.voted, model.votes
    votes = take_zeros(scratch, concepts, np.float32)
    for index in range(len(tokens) + 1):
        row = tokens[index].id if index < len(tokens) else topic_row
        for item in range(first_vote[row], first_vote[row + 1]):
            votes[voted[item]] += strengths[item]

    wanted = min(shortlist + tokens[len(tokens) - 1].high // 2, _MOST_SHORTLISTS * shortlist, concepts)
    best = take_zeros(scratch, wanted + 1, np.float32)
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

    tried = take(scratch, concepts + len(model.leads), np.int32)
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
def usable(classes: Ints, tokens: Table, first_word: int, concepts: Ints, scratch: Scratch) -> Table:
    """The words, and the classes that one of these concepts admits."""
    kept = take(scratch, len(tokens), tokens.dtype)
    count = 0
    for index in range(len(tokens)):
        token = tokens[index].id
        wanted = not UNKNOWN < token < first_word
        for concept in concepts:
            wanted |= classes[concept, 0] == token or classes[concept, 1] == token
        if wanted:
            kept[count] = tokens[index]
            count += 1
    return kept[:count]


@leaf
def arcs(tokens: Table, scratch: Scratch) -> tuple[Ints, Ints, Ints]:
    """Each arc's source, target and token. Token t has node t + 1; those that end the turn share the last.

    Past the limit on arcs, there are none.
    """
    words = tokens[len(tokens) - 1].high
    latest = take_zeros(scratch, words + 1, np.int32)  # by position: a node that ends there, linked to the others
    ending = take_zeros(scratch, words + 1, np.int32)
    earlier = take_zeros(scratch, len(tokens) + 1, np.int32)
    ending[0] = 1
    size = 0
    for index in range(len(tokens)):
        high = tokens[index].high
        earlier[index + 1], latest[high] = latest[high], index + 1
        ending[high] += 1
        size += ending[tokens[index].low]
    size = size if size <= ARCS else 0
    source, target, token_of = (
        take(scratch, size, np.int32),
        take(scratch, size, np.int32),
        take(scratch, size, np.int32),
    )
    arc = 0
    for final in range(2 if size else 0):
        for index in range(len(tokens)):
            if (tokens[index].high == words) == final:
                node = latest[tokens[index].low]
                for _ in range(ending[tokens[index].low]):
                    source[arc], target[arc], token_of[arc] = node, len(tokens) if final else index + 1, index
                    node = earlier[node]
                    arc += 1
    return source, target, token_of


@leaf
def emissions(
    model: ConceptModel,
    tokens: Table,
    first_word: int,
    source: Ints,
    token_of: Ints,
    topic: int,
    tried: Ints,
    named: int,
    scratch: Scratch,
) -> Floats:
    """log P(token | previous token, topic, concept) for each arc and label, with that of closing there."""
    size, classes, count = len(tried), model.classes, len(source)
    # Each arc needs three bigrams of its token: after the one before, opening a segment, and closing one.
    queries = take_zeros(scratch, (3 * count, 4), np.int32)
    for arc in range(count):
        token, previous = tokens[token_of[arc]].id, tokens[source[arc] - 1].id if source[arc] else BOUNDARY
        queries[2 * arc, 0], queries[2 * arc, 1] = token, previous
        queries[2 * arc + 1, 0], queries[2 * arc + 1, 1] = token, BOUNDARY
        queries[2 * count + arc, 0], queries[2 * count + arc, 1] = BOUNDARY, token
    for row in range(len(queries)):
        queries[row, 2] = topic

    emit = take(scratch, (count, 4 * size), np.float32)
    for nulls in range(2):
        low, high = (named, size) if nulls else (0, named)
        found = probabilities(model.nulls if nulls else model.words, queries, tried[low:high], scratch)
        for arc in range(count):
            token, score = tokens[token_of[arc]].id, tokens[token_of[arc]].score
            for index in range(low, high):
                inside = first = last = -np.inf
                if not UNKNOWN < token < first_word or (
                    not nulls and (classes[tried[index], 0] == token or classes[tried[index], 1] == token)
                ):
                    inside = math.log(found[2 * arc, index - low]) + score
                    first = math.log(found[2 * arc + 1, index - low]) + score
                    last = math.log(found[2 * count + arc, index - low])
                emit[arc, ALONE * size + index], emit[arc, FIRST * size + index] = first + last, first
                emit[arc, INSIDE * size + index], emit[arc, LAST * size + index] = inside, inside + last
    return emit


@leaf
def moves(model: ConceptModel, question: int, topic: int, tried: Ints, named: int, scratch: Scratch) -> Moves:
    """Within a segment, moves are free; between two, they are the concept bigram."""
    size, concepts, leads = len(tried), len(model.classes), model.leads
    # The bigram's histories: the start, and each concept that leaves a choice of what follows.
    history = take(scratch, size + 1, np.int32)
    chosen = take_zeros(scratch, size + 1, np.int32)
    queries = take_zeros(scratch, (size + 1, 4), np.int32)
    history[size], histories = 0, 1
    for index in range(size + 1):
        queries[index, 0] = tried[index] if index < size else model.sequence.size - 1
        queries[index, 1], queries[index, 2] = question, topic
        if index < named or (index < size and leads[tried[index] - concepts] == FREE):
            history[index], chosen[histories] = histories, 1 + tried[index]
            histories += 1
        elif index < size:
            history[index] = -1
    bigram = probabilities(model.sequence, queries, chosen[:histories], scratch)
    for index in range(size + 1):
        for column in range(histories):
            bigram[index, column] = math.log(bigram[index, column])

    first = take(scratch, 4 * size + 2, np.int32)
    entered = take(scratch, 4 * size * (histories + 2), np.int32)
    score = take(scratch, len(entered), np.float32)
    final = take(scratch, 4 * size, np.float32)
    count = 0
    for label in range(4 * size + 1):
        first[label] = count
        place, left = (label // size, label % size) if label < 4 * size else (LAST, size)
        column = history[left]
        if not place & LAST:
            final[label] = -np.inf
            count = _add(entered, score, count, INSIDE * size + left, LAST * size + left, 0.0)
            continue
        if left < size:
            final[label] = bigram[size, column] if column >= 0 else _LAST_RESORT
        after_null = named <= left < size
        for index in range(named if after_null and named else size):
            if column >= 0 or leads[tried[left] - concepts] == tried[index]:
                move = _LAST_RESORT if after_null and not named else bigram[index, column] if column >= 0 else 0.0
                count = _add(entered, score, count, FIRST * size + index, ALONE * size + index, move)
    first[4 * size + 1] = count
    return Moves(first, entered[:count], score[:count], final)


@leaf
def _add(entered: Ints, scores: Floats, count: int, staying: int, closing: int, score: float) -> int:
    entered[count], entered[count + 1] = staying, closing
    scores[count] = scores[count + 1] = score
    return count + 2
