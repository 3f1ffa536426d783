"""The engine's weights: as compiled code reads them, and as a model file holds them."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from entendre.engines.learned.classifier import Classifier
from entendre.engines.learned.echoes import StoredEchoes, find_echoes
from entendre.engines.learned.encoder import TYPE_ROOM, Encoder
from entendre.engines.learned.labels import COLUMN, MOVE, Layout
from entendre.engines.learned.marks import Automaton, StoredPhrases
from entendre.engines.learned.observation import Lexicon
from entendre.engines.learned.tagger import ACROSS, Tagger
from entendre.maths.arrays import Floats, Halves, Ints, Keys, check_range, check_shape, require
from entendre.maths.hashed import in_units
from entendre.maths.hashing import index_of
from entendre.maths.lanes import LANES
from entendre.maths.linear import padded
from entendre.maths.quantised import Quantised, check_quantised
from entendre.maths.recurrent import Recurrent
from entendre.values.recogniser import Recogniser


class Network(NamedTuple):
    """Everything that compiled code needs to read a turn."""

    lexicon: Lexicon
    layout: Layout
    encoder: Encoder
    tagger: Tagger
    classifier: Classifier


class StoredLexicon(Struct):
    """What is fixed before training starts."""

    piece_keys: Keys
    piece_squares: Floats
    phrases: StoredPhrases
    recogniser: Recogniser

    def unpack(self, attributes: int) -> Lexicon:
        """The form that compiled code reads."""
        self.phrases.check(attributes)
        check_shape("pieces", self.piece_keys, None)
        check_shape("pieces", self.piece_squares, len(self.piece_keys))
        check_range("value types", self.recogniser.accepts, 0, 1 << TYPE_ROOM)
        symbols = index_of(self.recogniser.keys, self.recogniser.symbols)
        automaton = Automaton(symbols, self.recogniser.next, self.recogniser.accepts)
        return Lexicon(index_of(self.piece_keys), self.piece_squares, self.phrases.unpack(), automaton)


class Weights(Struct):
    """What training finds. The pretrained vectors are kept only as their products with learned matrices."""

    row_keys: Keys
    rows: Floats
    input_vectors: Quantised
    layer: Recurrent
    matrices: Floats
    tag_hashed: Halves
    moves: Floats
    trust: Floats
    turn_hashed: Halves
    turn_vectors: Quantised
    by_vector: Floats
    by_state: Floats
    rejection: Floats
    echoes: StoredEchoes | None = None  # Format 1 has neither of these.
    heard: float = 0.0

    def unpack(self, lexicon: Lexicon, layout: Layout, types: Ints, acts: int) -> Network:
        """The form that compiled code reads, once every shape is known to fit."""
        marks, outputs = 4 * (TYPE_ROOM + len(types)), padded(len(layout.roots) + acts)
        check_shape("row keys", self.row_keys, None)
        check_shape("rows", self.rows, marks + len(self.row_keys), None)
        check_shape("recurrent layer", self.layer.entering, None, None, None)
        blocks, width, gates = self.layer.entering.shape
        pieces, inputs, states = len(lexicon.piece_squares), self.rows.shape[1], blocks * gates // 2
        require(width % LANES == 0 and gates % (2 * LANES) == 0 and inputs and gates, "layer sizes")
        require(blocks % 2 == 0 and blocks // 2 * width == inputs, "layer sizes")
        check_quantised("input vectors", self.input_vectors, pieces, inputs)
        check_shape("recurrent layer", self.layer.carrying, blocks, gates // 2, gates)
        check_shape("recurrent layer", self.layer.bias, blocks, gates)
        check_shape("tag weights", self.matrices, int(layout.first[-1, COLUMN]) * states)
        check_shape("move weights", self.moves, layout.first[-1, MOVE])
        check_shape("mark weights", self.trust, ACROSS + 1)
        check_shape("turn weights", self.by_vector, outputs if len(self.by_vector) else 0, None)
        dimensions = self.by_vector.shape[1] if len(self.by_vector) else outputs
        check_quantised("turn vectors", self.turn_vectors, pieces, dimensions)
        check_shape("turn weights", self.by_state, outputs, states)
        check_shape("rejection", self.rejection, 5 if len(self.rejection) and len(layout.roots) > 1 else 0)
        widest = np.diff(layout.first[:, COLUMN]).max()
        for hashed, window in ((self.tag_hashed, widest), (self.turn_hashed, outputs)):
            require(hashed.shape == (1, hashed.size) and window < hashed.size < 1 << 31, "hashed weights")
        require(0 <= self.heard <= 1, "share of examples heard")
        echoes = (self.echoes or find_echoes([], [], 0)).unpack(outputs)
        slots = index_of(self.row_keys, marks + np.arange(len(self.row_keys)))
        return Network(
            lexicon,
            layout,
            Encoder(slots, self.rows, self.input_vectors, np.zeros((0, inputs), np.float32), self.layer),
            Tagger(self.matrices, in_units(self.tag_hashed), self.moves, self.trust, types),
            Classifier(
                in_units(self.turn_hashed),
                self.turn_vectors,
                self.by_vector,
                self.by_state,
                self.rejection,
                echoes,
                float(self.heard),
            ),
        )
