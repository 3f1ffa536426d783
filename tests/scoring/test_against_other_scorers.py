import random
import re
import shutil
import subprocess

import pytest
from corpus_samples import write
from seqeval.metrics import classification_report

from entendre import formats
from entendre.records import Record, Segment
from entendre.scoring import score


def test_span_figures_equal_seqeval(tmp_path):
    draw = random.Random(1)
    tags = ["O", "O", *(f"{prefix}-{name}" for prefix in "BI" for name in "abc")]
    expected = [draw.choices(tags, k=draw.randint(1, 9)) for _ in range(400)]
    found = [[draw.choice(tags) if draw.random() < 0.2 else tag for tag in row] for row in expected]
    texts = ("\n\n".join("\n".join(f"word {tag}" for tag in row) for row in side) for side in (expected, found))
    scores = score(*(formats.read(write(tmp_path, "a.conll", text)).records for text in texts))
    theirs = classification_report(expected, found, output_dict=True)
    for name, ours in {"micro avg": scores.spans, **scores.labels}.items():
        assert (ours.precision, ours.recall, ours.f1, ours.expected) == pytest.approx(tuple(theirs[name].values()))


MODES = {"+": "yes", "-": "no", "?": "ask", "~": "maybe"}
TOKENS = {
    "full": lambda s: f"{MODES[s.mode]}_{s.attribute}_{s.specifier}_{s.value}",
    "simplified": lambda s: f"{'no' if s.mode == '-' else 'yes'}_{s.attribute}_{s.specifier}_{s.value}",
    "relaxed": lambda s: f"{'no' if s.mode == '-' else 'yes'}_{s.attribute}_{s.value}",
    "values": lambda s: s.value,
}


def random_turn(draw):
    segments = [
        Segment(
            mode=draw.choice("++++-?~"),
            attribute=draw.choice("aab"),
            specifier=draw.choice([None, None, "s"]),
            value=draw.choice("xyz"),
            start=at,
            end=at + 1,
        )
        for at in range(draw.randint(0, 9))
    ]
    return Record(text="w" * 9, segments=segments)


@pytest.mark.skipif(not shutil.which("sctk"), reason="needs NIST's sctk")
@pytest.mark.parametrize("variant", TOKENS)
def test_the_understanding_error_rate_equals_sclite(tmp_path, variant):
    draw = random.Random(2)
    references, hypotheses = ([random_turn(draw) for _ in range(1_500)] for _ in range(2))
    for name, records in (("ref", references), ("hyp", hypotheses)):
        lines = (f"{' '.join(map(TOKENS[variant], r.segments))} (a_{n})\n" for n, r in enumerate(records))
        write(tmp_path, name, "".join(lines))
    command = [
        "sctk",
        "sclite",
        "-r",
        "ref",
        "trn",
        "-h",
        "hyp",
        "trn",
        "-i",
        "spu_id",
        "-o",
        "rsum",
        "stdout",
    ]
    output = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    _, words, _, *edits, errors, _ = map(int, re.findall(r"\d+", re.search(r"Sum .*", output)[0]))
    ours = getattr(score(references, hypotheses).understanding, variant)
    assert [ours.substitutions, ours.deletions, ours.insertions] == edits
    assert (ours.expected, ours.rate) == (words, errors / words)
