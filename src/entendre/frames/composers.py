"""The paper's composers, by name: written rules, and the three Bayesian networks."""

from collections.abc import Sequence
from typing import TypeAlias

from msgspec import structs

from entendre.domain import Domain
from entendre.errors import EntendreError
from entendre.frames.networks import Compact, Factored, TwoLevel
from entendre.frames.projection import project
from entendre.frames.recomposition import Projected, Recomposer, learn_recomposer
from entendre.frames.rules import RulesComposer
from entendre.frames.stretches import cut
from entendre.progress import Progress, silent
from entendre.records import Record, flat_frame

Composer: TypeAlias = RulesComposer | Compact | Factored | TwoLevel
NETWORKS: dict[str, type[Compact | Factored | TwoLevel]] = {
    "compact": Compact,
    "factored": Factored,
    "two-level": TwoLevel,
}
NAMES = ("rules", *NETWORKS)
_TURNS_AT_ONCE = 1_000


def train_composer(name: str, records: Sequence[Record], domain: Domain, progress: Progress = silent) -> Composer:
    """The composer of this name. A network learns from trees: the records' own, or those that rules give."""
    if name not in NAMES:
        raise EntendreError(f"there is no composer {name!r}; choose learned, {', '.join(NAMES)}")
    if name == "rules":
        return _rules(domain)
    progress("Counting branches", 0, 1)
    network = NETWORKS[name].train(*project_corpus(records, domain))
    progress("Counting branches", 1, 1)
    return network


def annotate(domain: Domain, records: Sequence[Record], progress: Progress = silent) -> list[Record]:
    """The records with the frames that the domain's units and rules give to their segments."""
    composer = _rules(domain)
    annotated = []
    for start in range(0, len(records), _TURNS_AT_ONCE):
        batch = records[start : start + _TURNS_AT_ONCE]
        for record, frames in zip(batch, composer.trees(batch), strict=True):
            annotated.append(structs.replace(record, frames=frames, intent=frames[0].name if frames else None))
        progress("Annotating", len(annotated), len(records))
    return annotated


def with_trees(records: Sequence[Record], domain: Domain) -> list[Record]:
    """The records, in which any without trees has those of the domain's rules, or else its intent's frame."""
    flat = [record for record in records if record.frames is None]
    if domain.frames:
        filled = iter(annotate(domain, flat))
    else:
        filled = (
            structs.replace(each, frames=[flat_frame(each.intent, each.segments)]) if each.intent else each
            for each in flat
        )
    return [next(filled) if record.frames is None else record for record in records]


def project_corpus(records: Sequence[Record], domain: Domain) -> tuple[list[Projected], Recomposer]:
    """The branches of every record that has trees, and the recomposer learned from them."""
    records = [record for record in with_trees(records, domain) if record.frames]
    if not records:
        raise EntendreError(
            "no example has frames or an intent, and no frame of the domain is evoked; "
            "a Bayesian network needs one of these to learn from"
        )
    forests = [record.frames or [] for record in records]
    turns: list[Projected] = [
        (stretches, project(frames, stretches), frames[0].name)
        for frames, stretches in zip(forests, cut(records), strict=True)
    ]
    return turns, learn_recomposer(turns, forests, RulesComposer.of(domain) if domain.rules else None)


def _rules(domain: Domain) -> RulesComposer:
    if not domain.frames:
        raise EntendreError("the domain has no `frames` for rules to compose; declare some, as in docs/frames.md")
    return RulesComposer.of(domain)
