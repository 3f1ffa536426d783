"""The tools that people reach for on a CPU, set up as their users commonly do. None is tuned by corpus."""

import random
import re
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from entendre.records import Record, Segment

_TOKEN = re.compile(r"[^\W\d]+|\d+|[^\w\s]")
_SPACED = re.compile(r"\S+")
_NO_INTENT = "(none)"
Label = tuple[str, str, str | None]


class CrfTagger:
    """python-crfsuite on BIO tags: L-BFGS for 100 iterations, with penalties chosen on dev.

    Features are the words within two places, the two word pairs, affixes, shape, and what the system
    asked for. Text is cut at spaces, and also at punctuation if the corpus's spans end there.
    """

    def __init__(self, records: Sequence[Record]) -> None:
        import pycrfsuite

        self._token = _SPACED if all(map(_spans_whole_words, records)) else _TOKEN
        numbers: dict[Label, int] = {}
        trainer = pycrfsuite.Trainer("lbfgs", {"c1": 0.05, "c2": 0.01, "max_iterations": 100}, verbose=False)
        for record in records:
            tokens = list(self._token.finditer(record.text or ""))
            words = [token[0] for token in tokens]
            trainer.append(_features(words, _expects(record)), _tags(tokens, record.segments, numbers))
        self._labels = list(numbers)
        self._tagger = pycrfsuite.Tagger()
        with TemporaryDirectory() as folder:
            path = Path(folder) / "model"
            trainer.train(str(path))
            self._model = path.read_bytes()  # The tagger reads these bytes without owning them.
        self._tagger.open_inmemory(self._model)

    def tag(self, text: str) -> list[str]:
        """The least that slot tagging takes, which is what we are timed against: features and Viterbi."""
        return self._tagger.tag(_features(text.split(), ()))

    def segments(self, record: Record) -> list[Segment]:
        """The tagged spans."""
        tokens = list(self._token.finditer(record.text or ""))
        tags = self._tagger.tag(_features([token[0] for token in tokens], _expects(record)))
        segments: list[Segment] = []
        for token, tag, before in zip(tokens, tags, ["O", *tags], strict=False):
            if tag[0] == "I" and tag[1:] == before[1:]:
                segments[-1].end = token.end()
            elif tag != "O":
                mode, attribute, specifier = self._labels[int(tag[1:])]
                segments.append(
                    Segment(
                        mode=mode,
                        attribute=attribute,
                        specifier=specifier,
                        start=token.start(),
                        end=token.end(),
                    )
                )
        return segments


def tfidf_intents(train: Sequence[Record], test: Sequence[Record]) -> list[str | None]:
    """scikit-learn: a linear SVM on the TF-IDF of words, word pairs and character n-grams.

    Here and in fastText, out of scope is one more class, with no threshold.
    """
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.pipeline import make_pipeline, make_union
    from sklearn.svm import LinearSVC

    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\w+")
    letters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    classifier = make_pipeline(make_union(words, letters), LinearSVC(random_state=0))
    classifier.fit([record.text for record in train], [record.intent or _NO_INTENT for record in train])
    return [None if name == _NO_INTENT else str(name) for name in classifier.predict([r.text for r in test])]


def fasttext_intents(train: Sequence[Record], test: Sequence[Record]) -> list[str | None]:
    """fastText with word pairs, and more epochs on a small corpus, which it otherwise underfits."""
    import fasttext

    intents = list(dict.fromkeys(record.intent or None for record in train))
    # It reads in file order, and corpora are often sorted by intent.
    shuffled = random.Random(0).sample(list(train), len(train))
    lines = (f"__label__{intents.index(record.intent or None)} {_spaced(record)}\n" for record in shuffled)
    with TemporaryDirectory() as folder:
        path = Path(folder) / "train.txt"
        path.write_text("".join(lines), "utf-8")
        epochs = max(25, 100_000 // len(train))
        model = fasttext.train_supervised(
            str(path), lr=0.5, epoch=epochs, wordNgrams=2, bucket=200_000, thread=1, verbose=0
        )
    labels, _ = model.predict([_spaced(record) for record in test])
    return [intents[int(best.removeprefix("__label__"))] for best, *_ in labels]


def _spaced(record: Record) -> str:
    return " ".join(_TOKEN.findall((record.text or "").lower()))


def _expects(record: Record) -> Sequence[str]:
    return (record.context and record.context.expects) or ()


def _spans_whole_words(record: Record) -> bool:
    padded = f" {record.text} "
    return all(s.start is None or padded[s.start] == padded[s.end + 1] == " " for s in record.segments)


def _tags(tokens: Sequence[re.Match[str]], segments: Sequence[Segment], numbers: dict[Label, int]) -> list[str]:
    tags = ["O"] * len(tokens)
    for segment in segments:
        if segment.start is not None:
            number = numbers.setdefault((segment.mode, segment.attribute, segment.specifier), len(numbers))
            inside = [
                at for at, token in enumerate(tokens) if token.end() > segment.start and token.start() < segment.end
            ]
            for at in inside:
                tags[at] = f"{'B' if at == inside[0] else 'I'}{number}"
    return tags


def _features(words: Sequence[str], expects: Sequence[str]) -> list[list[str]]:
    padded = ["<s>", "<s>", *(word.lower() for word in words), "</s>", "</s>"]
    asked = [f"asked={name}" for name in expects]
    rows = []
    for at, written in enumerate(words):
        far_left, left, word, right, far_right = padded[at : at + 5]
        shape = "0" if written.isdigit() else "A" if written[0].isupper() else "a"
        rows.append(
            [
                f"w={word}",
                f"-2={far_left}",
                f"-1={left}",
                f"+1={right}",
                f"+2={far_right}",
                f"-1w={left} {word}",
                f"w+1={word} {right}",
                f"prefix={word[:3]}",
                f"suffix={word[-3:]}",
                f"ending={word[-2:]}",
                f"shape={shape}",
                *asked,
            ]
        )
    return rows
