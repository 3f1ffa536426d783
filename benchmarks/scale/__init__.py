"""Whether time and memory grow faster than the job: each feature on a usual input, and on ten times as much.

    python -m benchmarks.scale [--only SECTION]... [--examples N]

The data is synthetic, so these are timings and say nothing of accuracy. The large corpus has 130,000
examples, 500 intents and 300 attributes; the usual one has a tenth of each. Composers, scorers and
`convert` get a tenth of either, and the commands that train a hundredth.

Times are processor times on one core, for one item of the large input. Commands are timed without
start-up and loading, which have their own rows; HTTP counts the server's side, one request at a time.
Memory is the peak above the start of the step. Growth is the ratio of the costs of one item, through
the interface where it is worst, so 1 is linear. Needs Linux.
"""
