"""The public corpora by name, from the folder that holds them."""

import argparse
from collections import Counter
from pathlib import Path

from entendre import formats
from entendre.domain import Corpus

_FOLDERS = ("snips", "dstc2", "sgd-hotels", "nlupp-hotels", "restaurant8k", "clinc150")
_FEW_SHOT = {"snips-70": 70, "snips-10": 10}
_MASSIVE = {"massive-en": "en-US", "massive-fr": "fr-FR"}
_TOP = ("reminder", "navigation", "weather", "reminder-25", "weather-25")
_WITHOUT_DEV = ("nlupp-hotels", "restaurant8k")
_FOLDS = 5
NAMES = (*_FOLDERS, *_FEW_SHOT, *_MASSIVE, *_TOP)


def load(data: str | Path, name: str, split: str) -> Corpus:
    """One split ("train", "dev" or "test"), with its language set."""
    corpus = formats.read(_path(Path(data), name, split), split=split)
    corpus.domain.language = corpus.domain.language or "en"
    if name in _FEW_SHOT and split == "train":
        seen: Counter[object] = Counter()
        first = []
        for record in corpus.records:
            seen[record.intent] += 1
            if seen[record.intent] <= _FEW_SHOT[name]:
                first.append(record)
        corpus.records = first
    return corpus


def train_and_held_out(data: str | Path, name: str, split: str) -> tuple[Corpus, Corpus]:
    """What to train on, and `split`. Where a corpus has no dev split, a fifth of train stands in for it."""
    train = load(data, name, "train")
    if split != "dev" or name not in _WITHOUT_DEV:
        return train, load(data, name, split)
    held_out = Corpus(records=train.records[::_FOLDS], domain=train.domain)
    del train.records[::_FOLDS]
    return train, held_out


def thinned(corpus: Corpus, limit: int | None) -> Corpus:
    """About `limit` records, spread evenly, and one of each label, since a context may expect any."""
    step = -(-len(corpus.records) // limit) if limit else 1
    labels = {(s.attribute, s.specifier): at for at, record in enumerate(corpus.records) for s in record.segments}
    kept = sorted({*range(0, len(corpus.records), step), *labels.values()})
    return Corpus(records=[corpus.records[at] for at in kept], domain=corpus.domain)


def argument_parser(description: str) -> argparse.ArgumentParser:
    """The options that the benchmarks share."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("--vectors", help="as for `entendre train`; quoted figures use the default")
    parser.add_argument("--limit", type=int, help="use only this many records a split, to try the benchmark")
    return parser


def _path(data: Path, name: str, split: str) -> Path:
    if name in _MASSIVE:
        return data / "massive" / f"{_MASSIVE[name]}.jsonl"
    if name not in _TOP:
        return data / ("snips" if name in _FEW_SHOT else name)
    domain, _, samples = name.partition("-")
    if samples and split != "test":
        part = "valid" if split == "dev" else split
        return data / "topv2" / "low_resource_splits" / f"{domain}_{part}_{samples}spis.tsv"
    return data / "topv2" / f"{domain}_{'eval' if split == 'dev' else split}.tsv"
