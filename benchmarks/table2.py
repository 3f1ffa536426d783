"""The 2+1-level model: the paper's Table 2 on three corpora."""

from benchmarks.corpora import NAMES, argument_parser, thinned, train_and_held_out
from entendre.papers.table2 import table2

CORPORA = ("sgd-hotels", "nlupp-hotels", "massive-fr")


def main() -> None:
    """Print a table for each corpus."""
    parser = argument_parser(__doc__)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--corpora", nargs="+", default=CORPORA, choices=NAMES)
    given = parser.parse_args()
    for name in given.corpora:
        train, test = (thinned(each, given.limit) for each in train_and_held_out(given.data, name, given.split))
        print(f"\n### {name}\n\n{table2(train, test, vectors=given.vectors).markdown()}", flush=True)


if __name__ == "__main__":
    main()
