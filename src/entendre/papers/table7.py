"""Table 7 of Meurs, Lefèvre & de Mori: each composer's frames, elements and links, under each condition.

One engine decodes the segments for every row. As in the paper, the networks see words and segments only:
the engine's intent is kept from them.
"""

import os
from collections.abc import Sequence
from typing import Any, NamedTuple

from msgspec import UNSET
from msgspec.structs import replace

from entendre import api, formats
from entendre.dictionary.aligner import align
from entendre.dictionary.tidy import tidy
from entendre.domain import Corpus
from entendre.errors import EntendreError
from entendre.frames.annotation import with_trees
from entendre.frames.composers import NETWORKS, Composer, project_corpus, train_composer
from entendre.model.turns import Evidence
from entendre.papers.markdown import table
from entendre.progress import Progress, silent
from entendre.records import Record, Result
from entendre.scoring import score
from entendre.scoring.figures import Rates, Trees, share
from entendre.scoring.understanding import count_edits
from entendre.words.tokeniser import split_all

CONDITIONS: dict[str, Evidence] = {"REF": "segments", "SLU": "text", "ASR + SLU": "1best"}
_LEGEND = (
    "REF: reference segments. SLU: segments decoded from the text. "
    "ASR + SLU: segments decoded from the recogniser's best words."
)


class Row(NamedTuple):
    """One composer under one condition."""

    condition: str
    composer: str
    trees: Trees


class Table7(NamedTuple):
    """The rows, and each condition's error rates, which are the paper's Table 5."""

    rows: list[Row]
    concept_errors: dict[str, float]
    word_errors: dict[str, float]

    def markdown(self) -> str:
        """Rates averaged by turn, as the paper's appear to be, and then pooled."""
        by_turn, pooled = [], []
        for condition, composer, trees in self.rows:
            parts = (trees.frames, trees.elements, trees.links)
            by_turn.append([condition, composer, *(_rates(part.by_turn) for part in parts)])
            totals = (f"{trees.pairs.pooled.f1:.3f}", f"{trees.exact_match:.3f}")
            pooled.append([condition, composer, *(_rates(part.pooled) for part in parts), *totals])
        headings = ["data", "composer", "frames", "elements", "links"]
        errors = [
            f" {kind} error rate: {', '.join(f'{name} {rate:.1%}' for name, rate in rates.items())}."
            for kind, rates in (("Concept", self.concept_errors), ("Word", self.word_errors))
            if rates
        ]
        return "\n".join(
            [
                "Precision / recall / F, averaged by turn:\n",
                table(headings, by_turn, names=2),
                "\nPrecision / recall / F, pooled:\n",
                table([*headings, "F of all (frame, element) pairs", "exact tree"], pooled, names=2),
                f"\n{_LEGEND}{''.join(errors)}",
            ]
        )


def table7(
    train: Any,
    test: Any,
    *,
    language: str | None = None,
    vectors: str | os.PathLike[str] | None = None,
    seed: int = 0,
    engine: str = "default",
    progress: Progress = silent,
) -> Table7:
    """Train on one corpus and score on another. Each is a path, a list of paths, or a Corpus."""
    corpus, held_out = _corpus(train, "train"), _corpus(test, "test")
    domain, language = corpus.domain, language or corpus.domain.language or "en"
    examples, references = (
        with_trees(align(tidy(each.records)[0], domain, language), domain) for each in (corpus, held_out)
    )
    references = [record for record in references if record.frames]
    if not references:
        raise EntendreError("no test record has frames or an intent, so there is no tree to score; label some")

    projected = project_corpus(examples, domain)
    composers: dict[str, Composer] = {name: network.train(*projected) for name, network in NETWORKS.items()}
    # Rules cannot be scored against trees that they made themselves.
    if domain.frames and all(record.frames is not None for record in held_out.records):
        composers["rules"] = train_composer("rules", examples, domain)
    model = api.train(
        corpus,
        language=language,
        vectors=vectors,
        seed=seed,
        engine=engine,
        composer="learned",
        progress=progress,
    )

    found = Table7([], {}, {})
    for done, (condition, evidence) in enumerate(CONDITIONS.items()):
        records = [record for record in references if (record.asr if evidence == "1best" else record.text)]
        if records:
            learned = list(model.parse_many(records, evidence=evidence))
            trees = {name: _composed(composer, learned) for name, composer in composers.items()}
            _add_rows(found, condition, records, {**trees, "learned": learned})
            if evidence == "1best" and all(record.text for record in records):
                found.word_errors[condition] = _word_error_rate(records, learned)
        progress("Scoring", done + 1, len(CONDITIONS))
    return found


def _corpus(data: Any, split: str) -> Corpus:
    if isinstance(data, Corpus):
        return data
    return formats.read([data] if isinstance(data, str | os.PathLike) else data, split=split)


def _composed(composer: Composer, results: Sequence[Result]) -> list[Result]:
    readings = [replace(result, intent=UNSET, frames=[]) for result in results]
    return [
        replace(reading, intent=frames[0].name if frames else None, frames=frames)
        for reading, [(_, frames)] in zip(readings, composer.compose([[each] for each in readings], 1), strict=True)
    ]


def _add_rows(into: Table7, condition: str, records: list[Record], results: dict[str, list[Result]]) -> None:
    for name, found in results.items():
        scores = score(records, found)
        if scores.trees is None:
            raise EntendreError("the test records have no trees to score; give them `frames`")
        into.rows.append(Row(condition, name, scores.trees))
        if scores.understanding:
            into.concept_errors[condition] = scores.understanding.full.rate


def _word_error_rate(records: list[Record], results: list[Result]) -> float:
    said, heard = (
        [[word.folded for word in words] for words in split_all([turn.text or "" for turn in turns])]
        for turns in (records, results)
    )
    return share(sum(map(sum, map(count_edits, said, heard))), sum(map(len, said)))


def _rates(rates: Rates) -> str:
    return f"{rates.precision:.2f} / {rates.recall:.2f} / {rates.f1:.3f}"
