"""What descent is given: the right answers, the rates, and its own memory."""

from typing import NamedTuple

from entendre.maths.arrays import Floats, Ints, Longs
from entendre.maths.recurrent import Recurrent

SMALL = 0.003  # A slope below this changes nothing worth its time.


class Targets(NamedTuple):
    """The right answers. Rows of `examples` give the root's position (-1 if unlabelled), and two offsets."""

    examples: Ints  # columns: root, first frame, first act
    frames: Ints  # columns: holder, low, high, first tag
    tags: Ints
    acts: Ints
    own: Ints  # by word: the attribute and the end of a labelled segment that starts there
    act_count: int


class Optimiser(NamedTuple):
    """What descent remembers."""

    dense: Floats  # rows: the projection and the recurrent layer, their gradient, and Adam's two means
    projection: Floats  # this and `layer` are views of the gradient
    layer: Recurrent
    tag_parts: Ints
    part_rows: Floats
    rows: Floats  # from here to `classifying`, AdaGrad's sums of squares
    parts: Floats
    moves: Floats
    trust: Floats
    heads: Floats
    echoes: Floats
    tagging: Floats
    classifying: Floats
    noise: Floats  # uniform random numbers
    clock: Longs  # examples seen, and a place in `noise`


class Rates(NamedTuple):
    """How fast each kind of weight learns, and how often each kind of input is hidden."""

    dense: float
    rows: float
    parts: float
    tag_sparse: float
    moves: float
    turn_sparse: float
    echoes: float
    by_vector: float
    by_state: float
    margin: float
    turn_margin: float
    drop_word: float
    drop_vector: float
    drop_mark: float
    drop_context: float
    drop_input: float
    drop_output: float
    drop_turn: float
    group: float
