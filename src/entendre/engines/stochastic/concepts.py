"""The two levels of section 3: bigrams of concepts, and bigrams of words given the concept.

    P(W, C) = Π over segments  P(concept | previous concept) · Π over its tokens  P(token | previous, concept)

Each segment's tokens start afresh and end with a boundary, so two adjacent segments of one concept stay two.
Words of no meaning form `null` segments. A split `null` is the lead-in of one concept, which must follow it.
The turn's topic, and what the system asked for, are further parents where the data has them.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from entendre.dictionary.dictionary import Dictionary
from entendre.engines.stochastic.options import Options
from entendre.engines.stochastic.stretches import Example, Stretch
from entendre.engines.stochastic.tokens import BOUNDARY, UNKNOWN
from entendre.engines.stochastic.vocabulary import Vocabulary
from entendre.maths.arrays import Floats, Ints, Table, check_offsets, check_range, check_shape, offsets_of, require
from entendre.maths.ngrams import NGrams, check_ngrams, estimate
from entendre.records import MODES, Mode

FREE = -1  # in `leads`: any concept may follow
EDGE_OF_TURN = -1  # as the previous concept, the start; the end is the id after the last concept's


class Concept(NamedTuple):
    """A concept that has an attribute."""

    mode: Mode
    attribute: str
    specifier: str | None


class ConceptModel(NamedTuple):
    """Concept ids run over those with an attribute, and then over the nulls."""

    classes: Ints  # [concept with an attribute]: the ids of its attribute's class and its type's, or -1
    leads: Ints  # [null]: the concept that it leads in to, or FREE
    sequence: NGrams  # P(concept | question, topic, 1 + previous concept)
    words: NGrams  # P(token | previous token, topic, concept), within concepts that have an attribute
    nulls: NGrams  # the same, within nulls
    first_vote: Ints  # rows for each token, then for each topic
    voted: Ints  # the concepts that it speaks for
    votes: Floats


def check_concepts(model: ConceptModel, concepts: int, tokens: int, topics: int) -> None:
    """Refuse a stored model that would lead compiled code outside its arrays."""
    check_shape("concept classes", model.classes, concepts, 2)
    check_shape("nulls", model.leads, None)
    check_range("nulls", model.leads, FREE, concepts)
    require((model.leads == FREE).any() and np.bincount(model.leads - FREE).max() <= len(MODES), "nulls")
    for ngrams in (model.sequence, model.words, model.nulls):
        check_ngrams(ngrams, 3)
    check_shape("votes", model.voted, None)
    check_shape("votes", model.votes, len(model.voted))
    check_range("votes", model.votes, 0, 2)
    check_range("votes", model.voted, 0, concepts)
    check_offsets("votes", model.first_vote, tokens + topics, len(model.voted))


def learn_concepts(
    examples: Sequence[Example],
    situations: Sequence[tuple[int, int]],
    topics: int,
    vocabulary: Vocabulary,
    types: dict[str, int],
    dictionary: Dictionary,
    options: Options,
) -> tuple[list[Concept], ConceptModel]:
    """The concepts and their model. `situations` holds each example's question and topic."""
    concepts = _inventory(examples, dictionary, options)
    number = {concept: index for index, concept in enumerate(concepts)}
    split = options.null == "split"
    nulls: dict[tuple[Mode, int], int] = {("+", lead): 0 for lead in range(FREE, len(concepts) * split)}
    nulls = {null: len(concepts) + index for index, null in enumerate(nulls)}

    moves: list[tuple[int, ...]] = []  # concept, question, topic, 1 + previous concept
    tokens: list[int] = []
    runs: list[tuple[int, ...]] = []  # for each stretch: its length, topic, concept, and what it votes for
    for example, (question, topic) in zip(examples, situations, strict=True):
        stretches = example.stretches
        own = [number[_concept(s, options)] if s.segment else FREE for s in stretches] + [FREE]
        previous, led = EDGE_OF_TURN, False
        for index, stretch in enumerate(stretches):
            lead = own[index + 1] if split else FREE
            concept = own[index]
            if not stretch.segment:
                concept = nulls.setdefault((stretch.mode, lead), len(concepts) + len(nulls))
            if not led:
                moves.append((concept, question, topic, 1 + previous))
            previous, led = concept, not stretch.segment and lead != FREE
            tokens += [*stretch.ids, BOUNDARY]
            runs.append((len(stretch.ids) + 1, topic, concept, concept if stretch.segment else own[index + 1]))
        moves.append((EDGE_OF_TURN, question, topic, 1 + previous))

    classes = np.array(
        [(vocabulary.class_of.get(name, -1), types.get(name, -1)) for _, name, _ in concepts], np.int32
    ).reshape(-1, 2)
    for concept, pair in enumerate(classes.tolist()):
        for token in pair:
            if token >= 0:  # A class serves its concepts even if no example shows it there.
                tokens += [token, BOUNDARY]
                runs.append((2, -1, concept, concept))

    children = np.array(tokens, np.int32)
    lengths, *columns = np.array(runs, np.int32).reshape(-1, 4).T
    topic_of, concept_of, vote_of = (np.repeat(column, lengths) for column in columns)
    parents = np.column_stack([np.roll(children, 1), topic_of, concept_of])
    is_null = concept_of >= len(concepts)
    said = np.array([word.id for example in examples for word in example.words], np.int32)
    rare = np.bincount(said, minlength=vocabulary.size) == 1
    # A value's words depend most on its concept, and the words around values on the topic.
    words, null_words = (
        _bigrams(children[rows], parents[rows], rare, path if topics > 1 else (0, 2), options)
        for rows, path in ((~is_null, (0, 1, 2)), (is_null, (0, 2, 1)))
    )
    sequence = _sequence(np.array(moves, np.int32).reshape(-1, 4), len(concepts) + len(nulls), topics, options)
    votes = _votes(children, topic_of, vote_of, is_null, vocabulary.size, topics, len(concepts))
    leads = np.array([lead for _, lead in nulls], np.int32)
    return concepts, ConceptModel(classes, leads, sequence, words, null_words, *votes)


def _concept(stretch: Stretch, options: Options) -> Concept:
    assert stretch.segment
    specifier = stretch.segment.specifier if options.specifiers == "joint" else None
    return Concept(stretch.mode, stretch.segment.attribute, specifier)


def _inventory(examples: Sequence[Example], dictionary: Dictionary, options: Options) -> list[Concept]:
    """The concepts of the examples, and one for each declared list or pattern that they never affirm."""
    seen = Counter(_concept(s, options) for example in examples for s in example.stretches if s.segment)
    affirmed = {attribute for mode, attribute, _ in seen if mode == "+"}
    declared = [
        Concept("+", name, None)
        for name, lexicon in dictionary.attributes.items()
        if (lexicon.listed or lexicon.patterns or lexicon.everywhere) and name not in affirmed and "+" in lexicon.modes
    ]
    return [*seen, *declared]


def _bigrams(children: Ints, parents: Ints, rare: Table, path: Sequence[int], options: Options) -> NGrams:
    """Words said once are counted again as the unknown word, which so learns where new words stand."""
    again = rare[children] | rare[parents[:, 0]]
    unknown = np.where(rare, UNKNOWN, np.arange(len(rare)))
    children = np.concatenate([children, unknown[children[again]]])
    parents = np.vstack([parents, np.column_stack([unknown[parents[again, 0]], parents[again, 1:]])])
    return estimate(children, parents, size=len(rare), backoff=[path], smoothing=options.smoothing)


def _sequence(moves: Ints, concepts: int, topics: int, options: Options) -> NGrams:
    children = np.where(moves[:, 0] == EDGE_OF_TURN, concepts, moves[:, 0])
    asked = [0] if (moves[:, 1] >= 0).any() else []
    path = (*asked, 2, 1) if topics > 1 else (*asked, 2)
    return estimate(children, moves[:, 1:], size=concepts + 1, backoff=[path], smoothing="witten-bell")


def _votes(
    tokens: Ints, topic_of: Ints, vote_of: Ints, is_null: Table, size: int, topics: int, concepts: int
) -> tuple[Ints, Ints, Floats]:
    """How strongly each token, and each topic, calls for each concept to be tried."""
    inside = tokens != BOUNDARY
    closing = ~inside & ~is_null & (topic_of >= 0)
    voters = np.concatenate([tokens[inside], size + topic_of[closing]]).astype(np.int64)
    choices = np.concatenate([vote_of[inside], vote_of[closing]])
    pairs, counts = np.unique(voters * (concepts + 1) + choices + 1, return_counts=True)
    voter, voted = np.divmod(pairs, concepts + 1)
    votes = np.sqrt(counts / np.bincount(voter, counts)[voter])
    kept = voted > 0
    first = offsets_of(np.bincount(voter[kept], minlength=size + topics))
    return first, (voted[kept] - 1).astype(np.int32), votes[kept].astype(np.float32)
