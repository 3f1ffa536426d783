"""Frames, elements and links, as in section 5 of Meurs, Lefèvre & de Mori, "Approche bayésienne de la
composition sémantique dans les systèmes de dialogue oral".

A frame or an element is right if the reference has one of that name, whatever its order and links, and
each of the reference's is used once. Only the elements of right frames are judged. A link is a frame,
one of its elements, and the frame that is this element's value.
"""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from statistics import fmean

from entendre.readings.correctness import Reading, frames_of, same_text, trees_match
from entendre.records import walk
from entendre.scoring.figures import Matches, Rates, TreePart, Trees, share
from entendre.scoring.pairing import Pair

Counts = tuple[int, int, int]  # right, proposed, expected


def score_trees(pairs: Sequence[Pair]) -> Trees:
    """Every figure for trees."""
    frames, elements, links, all_elements = map(_rates, zip(*map(_count, pairs), strict=True))
    matching = list(filter(_matches, pairs))
    trees = Trees(frames, elements, links, all_elements, len(matching) / len(pairs))
    if _frames_have_spans(pairs):
        exact = sum(trees_match(pair.reference, pair.reading, frame_spans=True) for pair in matching)
        trees.exact_match_with_frame_spans = exact / len(pairs)
    return trees


def _matches(pair: Pair) -> bool:
    known = pair.right and bool(pair.reference.frames)
    return known or (not pair.failed and trees_match(pair.reference, pair.reading))


def _frames_have_spans(pairs: Sequence[Pair]) -> bool:
    return (
        all(same_text(pair.reference, pair.reading) for pair in pairs)
        and any(frame.start is not None for pair in pairs for frame in walk(pair.reference.frames or ()))
        and any(frame.start is not None for pair in pairs for frame in walk(pair.reading.frames))
    )


def _parts(reading: Reading) -> tuple[list[str], list[tuple[str, str]], list[tuple[str, str, str]]]:
    frames = list(walk(frames_of(reading)))
    names = {frame.id: frame.name for frame in frames}
    roles = [(frame.name, element) for frame in frames for element in frame.elements]
    links = [
        (name, element.name, element.frame.name if element.frame else names[element.ref])
        for name, element in roles
        if element.frame or element.ref is not None
    ]
    return [frame.name for frame in frames], [(name, element.name) for name, element in roles], links


def _count(pair: Pair) -> Iterator[Counts]:
    frames, elements, links = _parts(pair.reference)
    found_frames, found_elements, found_links = _parts(pair.reading)
    right = set(frames) & set(found_frames)
    yield _match(frames, found_frames)
    yield _match(*([item for item in side if item[0] in right] for side in (elements, found_elements)))
    yield _match(links, found_links)
    yield _match(elements, found_elements)


def _match(expected: Sequence[Hashable], proposed: Sequence[Hashable]) -> Counts:
    right = len(expected) if expected == proposed else (Counter(expected) & Counter(proposed)).total()
    return right, len(proposed), len(expected)


def _rates(turns: Sequence[Counts]) -> TreePart:
    # A turn that proposes nothing makes no false claim, and one that expects nothing misses nothing.
    precisions = [right / proposed if proposed else 1.0 for right, proposed, _ in turns]
    recalls = [right / expected if expected else 1.0 for right, _, expected in turns]
    means = [share(2 * p * r, p + r) for p, r in zip(precisions, recalls, strict=True)]
    pooled = Matches.of(*map(sum, zip(*turns, strict=True)))
    return TreePart(pooled, Rates(fmean(precisions), fmean(recalls), fmean(means)))
