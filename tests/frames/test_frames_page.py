"""The examples of docs/frames.md work as they are written."""

import re
from pathlib import Path

from frames.building import drawn

import entendre
from entendre import formats
from entendre.frames.annotation import annotate

PAGE = (Path(__file__).parents[2] / "docs" / "frames.md").read_text("utf-8")


def block(language):
    return re.search(f"```{language}\n(.*?)```", PAGE, re.DOTALL)[1]


def test_the_domain_gives_the_tree_shown_and_trains_a_network_that_ranks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pizza.yml").write_text(block("yaml"), "utf-8")
    result = entendre.train("pizza.yml", engine="2+1").parse("Two with ham and one without olives")
    assert drawn(result.frames) == "order(item:pizza(count=0, topping=1), item:pizza(count=2, without=3))"

    corpus = formats.read("pizza.yml")
    formats.write_records(annotate(corpus.domain, corpus.records), Path("trees.jsonl"))
    names = {}
    exec(block("python"), names)
    assert names["ranked"][0][1] == names["record"].frames
    assert names["score"] < 0
