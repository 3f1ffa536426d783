"""Sizes past which input is refused. The manual states each of them."""

CHARACTERS = 50_000  # in one utterance or prompt
WORDS = 5_000  # in one utterance
DEPTH = 16  # of frames within frames
READINGS = 100  # asked for with nbest
HYPOTHESES = 1_000  # in a recogniser's n-best list
ARCS = 200_000  # in a confusion network or lattice
CALL_PHRASES = 100_000  # in one call's context.lists
HEARD_CHARACTERS = 2_000_000  # in all the alternatives of one turn together
RULES = 2_000  # logic rules in a domain
RULE_CHARACTERS = 1_000  # in one logic rule
RULE_ROUNDS = 16  # in which logic rules are applied to a turn
RULE_MATCHES = 1_000_000  # that all logic rules together might try, in one round on one turn
RULE_ACTIONS = 10_000  # that they conclude there
ALIASED_CHARACTERS = 2_000_000  # that the aliases of one YAML file repeat
SAMPLES = 10_000  # asked of one template
BRANCH_CLASSES = 20_000  # of a Bayesian network's hidden variable
LINE_CHARACTERS = 20_000_000  # in one line of a stream of requests
REQUEST_BYTES = 8 * 2**20  # in the body of one HTTP request
REQUEST_SECONDS = 30  # that a caller may take to send one request, by default
MESSAGE_BYTES = 2**20  # in one request from Rasa or event from Wyoming
REQUEST_DEPTH = 64  # of JSON arrays and objects within one another, in a request
REQUEST_CONTAINERS = 500_000  # JSON arrays and objects in a request
BATCH = 10_000  # records in one HTTP request
ALIGNED_SEGMENTS = 1_000  # in one turn, for the understanding error rate
AUDIO_SECONDS = 600  # in one audio file, which is one turn
SAMPLED_CHARACTERS = 20_000_000  # drawn from all the templates of one domain
