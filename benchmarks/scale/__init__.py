"""Whether time and memory grow faster than the job: each feature on a usual input, and on ten times as much.

    python -m benchmarks.scale [--only SECTION]... [--examples N]

The data is synthetic, so these are timings and say nothing of accuracy. The large corpus has 130,000
examples, 500 intents and 300 attributes; the usual one has a tenth of each. Composers and scorers get a tenth
of the intents of either, and `train`, `convert` and `check` a tenth of what their Python calls get.
Times are processor times on one core. Commands are timed without their start-up,
which has its own table. Memory is the peak above the start of the step. Growth is the ratio of the costs of
one item, so 1 is linear. Needs Linux.
"""
