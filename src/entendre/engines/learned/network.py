"""The engine's weights: as compiled code reads them, and as a model file holds them."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.engines.learned.classifier import Classifier
from entendre.engines.learned.encoder import TYPE_ROOM, Encoder
from entendre.engines.learned.labels import MOVE, Layout
from entendre.engines.learned.marks import SOURCES, Automaton
from entendre.engines.learned.observation import Lexicon
from entendre.engines.learned.tagger import Tagger
from entendre.maths.arrays import Floats, Ints, Keys, check_range, check_shape, require
from entendre.maths.hashing import index_of
from entendre.maths.lanes import LANES
from entendre.maths.recurrent import Recurrent
from entendre.maths.sparse import StoredSparse
from entendre.values.recogniser import Recogniser
from entendre.words.vectors import Vectors


class Network(NamedTuple):
    """Everything that compiled code needs to read a turn."""

    lexicon: Lexicon
    layout: Layout
    encoder: Encoder
    tagger: Tagger
    classifier: Classifier


class StoredLexicon(Struct):
    """What is fixed before training starts."""

    vectors: Vectors
    phrases: StoredSparse
    recogniser: Recogniser

    def unpack(self, attributes: int) -> Lexicon:
        """The form that compiled code reads."""
        self.phrases.check(2 * attributes)
        check_range("value types", self.recogniser.accepts, 0, 1 << TYPE_ROOM)
        symbols = index_of(self.recogniser.keys, self.recogniser.symbols)
        automaton = Automaton(symbols, self.recogniser.next, self.recogniser.accepts)
        return Lexicon(self.vectors.unpack(), self.phrases.unpack(), automaton)


class Weights(Struct):
    """What training finds."""

    row_keys: Keys
    rows: Floats
    projection: Floats
    layer: Recurrent
    parts: Floats
    tag_sparse: StoredSparse
    moves: Floats
    trust: Floats
    turn_sparse: StoredSparse
    by_vector: Floats
    by_state: Floats
    rejection: Floats

    def unpack(self, lexicon: Lexicon, layout: Layout, parts: int, types: Ints, acts: int) -> Network:
        """The form that compiled code reads, once every shape is known to fit."""
        marks, outputs = 4 * (TYPE_ROOM + len(types)), len(layout.roots) + acts
        check_shape("row keys", self.row_keys, None)
        check_shape("rows", self.rows, marks + len(self.row_keys), None)
        check_shape("recurrent layer", self.layer.carrying, 2, None, None)
        dimensions, inputs = lexicon.pieces.table.shape[1], self.rows.shape[1]
        units = self.layer.carrying.shape[1]
        require(inputs % LANES == 0 and units % LANES == 0, "layer sizes")
        check_shape("projection", self.projection, dimensions, inputs)
        check_shape("recurrent layer", self.layer.entering, 2, inputs, 2 * units)
        check_shape("recurrent layer", self.layer.carrying, 2, units, 2 * units)
        check_shape("recurrent layer", self.layer.bias, 2, 2 * units)
        check_shape("tag weights", self.parts, parts, 2 * units)
        check_shape("move weights", self.moves, layout.first[-1, MOVE])
        check_shape("mark weights", self.trust, 2 * SOURCES)
        check_shape("turn weights", self.by_vector, outputs, dimensions)
        check_shape("turn weights", self.by_state, outputs, 2 * units)
        check_shape("rejection", self.rejection, 5 if len(self.rejection) and len(layout.roots) > 1 else 0)
        self.tag_sparse.check(parts)
        self.turn_sparse.check(outputs)
        slots = index_of(self.row_keys, marks + np.arange(len(self.row_keys)))
        return Network(
            lexicon,
            layout,
            Encoder(slots, self.rows, self.projection, self.layer),
            Tagger(self.parts, self.tag_sparse.unpack(), self.moves, self.trust, types),
            Classifier(self.turn_sparse.unpack(), self.by_vector, self.by_state, self.rejection),
        )
