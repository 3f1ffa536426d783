"""The paper's composers, by name: written rules, and the three Bayesian networks."""

from collections.abc import Sequence
from typing import TypeAlias

from entendre.domain import Domain
from entendre.errors import EntendreError
from entendre.frames.annotation import annotator, with_trees
from entendre.frames.networks import Compact, Factored, TwoLevel
from entendre.frames.projection import project
from entendre.frames.recomposition import Projected, Recomposer, learn_recomposer
from entendre.frames.rules import RulesComposer
from entendre.frames.stretches import cut
from entendre.progress import Progress, silent
from entendre.records import Record

Composer: TypeAlias = RulesComposer | Compact | Factored | TwoLevel
NETWORKS: dict[str, type[Compact | Factored | TwoLevel]] = {
    "compact": Compact,
    "factored": Factored,
    "two-level": TwoLevel,
}
NAMES = ("rules", *NETWORKS)


def train_composer(name: str, records: Sequence[Record], domain: Domain, progress: Progress = silent) -> Composer:
    """The composer of this name. A network learns from trees: the records' own, or those that rules give."""
    if name not in NAMES:
        raise EntendreError(f"there is no composer {name!r}; choose learned, {', '.join(NAMES)}")
    if name == "rules":
        return annotator(domain)
    progress("Counting branches", 0, 1)
    network = NETWORKS[name].train(*project_corpus(records, domain))
    progress("Counting branches", 1, 1)
    return network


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
