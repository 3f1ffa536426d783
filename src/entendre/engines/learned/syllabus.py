"""Everything that can be studied of a corpus, and the order in which it is."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from entendre.dictionary.call import Call
from entendre.dictionary.dictionary import Dictionary
from entendre.engines.learned.acts import Act, key_of
from entendre.engines.learned.batch import pack, unpack
from entendre.engines.learned.chunks import Chunk
from entendre.engines.learned.labels import Inventory
from entendre.engines.learned.lessons import Lesson, targets_of
from entendre.engines.learned.requests import request_for
from entendre.engines.learned.variation import Variation
from entendre.engines.turn import Turn
from entendre.maths.arrays import Doubles, Longs
from entendre.records import Record
from entendre.words.characters import CHARACTERS
from entendre.words.heard import Heard


def example_turn(record: Record) -> Turn:
    """An example's text, with as much of its context as is learned from."""
    return Turn(record.text or "", Call(record.context and replace(record.context, lists=None, intents=None)))


class Syllabus:
    """The lessons: first one for each example, then `variants` of each, then what was heard of each."""

    def __init__(
        self,
        records: Sequence[Record],
        roots: Sequence[Chunk],
        heard: Sequence[Heard | None],
        untagged: range,
        dictionary: Dictionary,
        inventory: Inventory,
        acts: Sequence[Act],
        variants: int,
        seed: int,
    ) -> None:
        attributes = {name: number for number, name in enumerate(dictionary.attributes)}
        numbers = {key_of(act): number for number, act in enumerate(acts)}
        turns = list(map(example_turn, records))
        lessons: list[Lesson] = []
        for record, turn, root in zip(records, turns, roots, strict=True):
            said = {numbers[key] for key in map(key_of, record.segments) if key in numbers} if acts else ()
            request = request_for(turn, dictionary, attributes, {})
            lessons.append(Lesson(request, root, sorted(said), len(lessons) not in untagged))

        self._variants = variants
        self._varied = np.zeros(len(records), np.int64)  # each example's first variant, or 0
        self._heard = np.zeros(len(records), np.int64)  # the lesson of what was heard of it, or 0
        borrowings = []
        if variants:
            variation = Variation(records, roots, dictionary, {act.attribute for act in acts}, seed)
            for index in (index for index, root in enumerate(roots) if root.children):
                self._varied[index] = len(lessons)
                for _ in range(variants):
                    text, root, donors = variation.vary(turns[index].text, roots[index])
                    borrowings += [(len(lessons), donor) for donor in donors]
                    request = request_for(Turn(text, turns[index].call), dictionary, attributes, {})
                    request.spans = [*request.spans, *variation.decoys(text, root, attributes)]
                    lessons.append(Lesson(request, root, lessons[index].acts))
        for index, alternatives in enumerate(heard):
            if alternatives:
                self._heard[index] = len(lessons)
                request = request_for(replace(turns[index], heard=alternatives), dictionary, attributes, {})
                lessons.append(replace(lessons[index], request=request, tagged=False))
        self._borrower, self._donor = np.array(borrowings, np.int64).reshape(-1, 2).T
        self.batch = unpack(pack([lesson.request for lesson in lessons]), CHARACTERS)
        self.targets, self.trees = targets_of(lessons, self.batch, inventory, list(attributes), len(acts))

    def order(self, examples: Longs, chance: Doubles, passes: float, random: np.random.Generator) -> Longs:
        """Shuffled passes. Each takes an example, by its `chance`, in one of its forms, and what was heard of it."""
        spoken = self.batch.spoken()
        usable = spoken.copy()
        usable[self._borrower[~np.isin(self._donor, examples)]] = False  # It would give a held-out example away.
        varied, heard = self._varied[examples], self._heard[examples]
        order = []
        for _ in range(int(np.ceil(passes))):
            form = random.integers(-1, self._variants, len(examples))
            chosen = np.where((form >= 0) & (varied > 0), varied + form, examples)
            chosen = np.where(usable[chosen], chosen, examples)[random.random(len(examples)) < chance]
            order.append(random.permutation(np.concatenate([chosen, heard[heard > 0]])))
        order[0] = order[0][: round(len(order[0]) * (passes - len(order) + 1))]
        joined: Longs = np.concatenate(order)
        return np.compress(spoken[joined], joined)
