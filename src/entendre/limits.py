"""Sizes past which input is refused. The manual states each of them."""

CHARACTERS = 50_000  # in one utterance or prompt
WORDS = 5_000  # in one utterance
DEPTH = 16  # of frames within frames
READINGS = 100  # asked for with nbest
HYPOTHESES = 1_000  # in a recogniser's n-best list
ARCS = 200_000  # in a confusion network or lattice
CALL_PHRASES = 100_000  # in one call's context.lists
