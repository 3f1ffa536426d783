"""A network being trained: its first weights, and passes of descent over them."""

import math
from collections.abc import Callable

import numpy as np
from msgspec.structs import replace

from entendre.engines.learned.batch import Batch
from entendre.engines.learned.classifier import Classifier
from entendre.engines.learned.descent import descend
from entendre.engines.learned.echoes import StoredEchoes
from entendre.engines.learned.encoder import TYPE_ROOM, Encoder
from entendre.engines.learned.labels import COLUMN, MOVE, OUT_OF_SCOPE, Inventory
from entendre.engines.learned.marks import LISTED, TYPED
from entendre.engines.learned.network import Network, Weights
from entendre.engines.learned.observation import Lexicon
from entendre.engines.learned.optimiser import Optimiser, Rates, Targets
from entendre.engines.learned.tagger import ACROSS, Tagger
from entendre.engines.learned.tagger_descent import compose_all
from entendre.maths.arrays import Floats, Ints, Keys, Longs
from entendre.maths.hashed import as_stored
from entendre.maths.hashing import index_of
from entendre.maths.linear import padded
from entendre.maths.quantised import Quantised, times
from entendre.maths.recurrent import Recurrent

RATES = Rates(
    dense=0.003,
    rows=0.1,
    parts=0.05,
    tag_sparse=0.05,
    moves=0.1,
    turn_sparse=0.2,
    echoes=0.5,
    by_vector=3.0,
    by_state=0.15,
    margin=1.0,
    turn_margin=1.0,
    drop_word=0.15,
    drop_vector=0.05,
    drop_mark=0.4,
    drop_context=0.25,
    drop_input=0.3,
    drop_output=0.2,
    drop_turn=0.1,
    group=8.0,
)
_INPUTS = 64
_STEP = 512  # examples between two changes of pace, at most
_CELLS = 12  # of each hashed model, for each word of the corpus


class Learner:
    """Holds the weights and the optimiser's state."""

    def __init__(
        self,
        inventory: Inventory,
        attributes: list[str],
        types: Ints,
        acts: int,
        echoes: StoredEchoes,
        heard: float,
        words: int,
        units: int,
        row_keys: Keys,
        vectors: Quantised,
        random: np.random.Generator,
    ) -> None:
        self._layout, tag_parts = inventory.lay_out(attributes), inventory.tag_parts()
        dimensions, parts = vectors.table.shape[1], int(tag_parts.max()) + 1
        self._row_keys = row_keys
        marks, outputs = 4 * (TYPE_ROOM + len(attributes)), padded(len(inventory.roots) + acts)
        shapes = [(dimensions, _INPUTS), (2, _INPUTS, 2 * units), (2, units, 2 * units), (2, 2 * units)]
        dense = _zeros(4, sum(map(math.prod, shapes)))
        projection, *layer = _views(dense[0], shapes)
        projection[:] = random.normal(0, 0.2, projection.shape)
        layer[0][:] = random.normal(0, 1 / math.sqrt(_INPUTS), layer[0].shape)
        layer[1][:] = random.normal(0, 0.5 / math.sqrt(units), layer[1].shape)
        layer[2][:, :units] = np.linspace(-0.5, 0.5, units)  # Some units forget soon, and some late.
        rows = _zeros(marks + len(row_keys), _INPUTS)
        if not dimensions:
            rows[marks:] = random.normal(0, 0.1, rows[marks:].shape)
        slots = index_of(row_keys, marks + np.arange(len(row_keys)))
        self._encoder = Encoder(slots, rows, vectors, projection, Recurrent(*layer))

        trust = _zeros(ACROSS + 1)
        trust[ACROSS] = -6.0
        trust[2 * LISTED : 2 * LISTED + 2] = 3.0  # Lists given with a call count, even if training had none.
        trust[2 * TYPED : 2 * TYPED + 2] = 1.0
        moves = self._layout.first[-1, MOVE]
        columns = self._layout.first[:, COLUMN]
        cells = min(_CELLS * words, 1 << 24) + (1 << 15) + 64 * int(max(np.diff(columns).max(), outputs))
        part_rows = random.normal(0, 0.02, (parts, 2 * units)).astype(np.float32)
        self._tagger = Tagger(
            _zeros(int(columns[-1]) * 2 * units), np.zeros((1, cells), np.int16), _zeros(moves), trust, types
        )
        self._echoes = replace(echoes, weights=echoes.weights.copy())
        rejects = inventory.labels[inventory.roots[-1]] == OUT_OF_SCOPE
        never = np.array([0, 0, 0, 0, -50] if rejects else [], np.float32)
        heads = _zeros(outputs, dimensions), _zeros(outputs, 2 * units)
        self._classifier = Classifier(
            np.zeros((1, cells), np.int16), vectors, *heads, never, self._echoes.unpack(outputs), heard
        )

        slope, *layer_slopes = _views(dense[1], shapes)
        self._optimiser = Optimiser(
            dense=dense,
            projection=slope,
            layer=Recurrent(*layer_slopes),
            tag_parts=tag_parts,
            part_rows=part_rows,
            rows=np.ones(len(rows), np.float32),
            parts=np.ones(parts, np.float32),
            moves=np.ones(moves, np.float32),
            trust=np.ones(len(trust), np.float32),
            heads=np.ones(2 * outputs, np.float32),
            echoes=np.full(echoes.weights.size, 0.1, np.float32),
            tagging=np.full(cells, 0.1, np.float32),
            classifying=np.full(cells, 0.1, np.float32),
            noise=random.random(1 << 16, np.float32),
            clock=np.array([0, random.integers(1 << 40)]),
        )

    def study(
        self, lexicon: Lexicon, batch: Batch, targets: Targets, order: Longs, pace: Callable[[float], float]
    ) -> None:
        """Learn from the examples in `order`. `pace` maps the share of them done to a share of the full rates."""
        network = Network(lexicon, self._layout, self._encoder, self._tagger, self._classifier)
        step = min(_STEP, len(order) // 50 + 1)
        for start in range(0, len(order), step):
            examples = order[start : start + step]
            descend(network, self._optimiser, RATES, batch, targets, examples, pace(start / len(order)))

    def weights(self) -> Weights:
        """A copy of the weights as they now stand."""
        encoder, tagger, classifier = self._encoder, self._tagger, self._classifier
        compose_all(self._layout, self._optimiser.tag_parts, self._optimiser.part_rows, tagger.matrices)
        vectors, by_vector = classifier.vectors, classifier.by_vector.copy()
        if len(by_vector) <= by_vector.shape[1]:  # The product is smaller than the vectors.
            vectors, by_vector = times(vectors, by_vector.T), by_vector[:0]
        return Weights(
            self._row_keys,
            encoder.rows.copy(),
            times(encoder.vectors, encoder.projection),
            Recurrent(*(array.copy() for array in encoder.layer)),
            tagger.matrices.copy(),
            as_stored(tagger.hashed),
            tagger.moves.copy(),
            tagger.trust.copy(),
            as_stored(classifier.hashed),
            vectors,
            by_vector,
            classifier.by_state.copy(),
            classifier.rejection.copy(),
            replace(self._echoes, weights=self._echoes.weights.copy()),
            classifier.heard,
        )


def _zeros(*shape: int) -> Floats:
    return np.zeros(shape, np.float32)


def _views(flat: Floats, shapes: list[tuple[int, ...]]) -> list[Floats]:
    cuts = np.cumsum([math.prod(shape) for shape in shapes])[:-1]
    return [part.reshape(shape) for part, shape in zip(np.split(flat, cuts), shapes, strict=True)]
