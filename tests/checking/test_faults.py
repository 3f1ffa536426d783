from collections import Counter, defaultdict

from msgspec.structs import replace

from entendre.checking.faults import find_faults
from entendre.checking.folds import assign_folds
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.formats.markup import parse_markup
from entendre.records import Context, Record


def examples(*lines):
    return [
        replace(parse_markup(line.partition(": ")[2], line.partition(":")[0]), place=f"f:{number}")
        for number, line in enumerate(lines, 1)
    ]


def places(kind, records, **corpus):
    return [fault.place for fault in find_faults(Corpus(records=records, **corpus)) if fault.kind == kind]


def test_the_same_words_with_another_meaning_contradict():
    records = examples(
        "a: to [Lyon](city=Lyon)",
        "b: To [Lyon](city)!",
        "a: to Lyon",
        "a: to [Lyon](-city)",
        "a: to [Lyon](city=Paris)",
        "a: to  [LYON](city).",
    )
    assert places("contradiction", records) == ["f:2", "f:3", "f:4", "f:5"]
    assert places("duplicate", records) == ["f:6"]


def test_different_constants_contradict():
    records = examples("a: on [](domain=light)", "a: on [](domain=fan)")
    assert places("contradiction", records) == ["f:2"]


def test_another_question_is_no_contradiction():
    nights, guests = examples("a: [two](nights)", "a: [two](guests)")
    nights.context = Context(expects=["nights"])
    assert places("contradiction", [nights, guests]) == []


def test_templates_may_overlap():
    assert places("duplicate", [replace(r, template=r.place) for r in examples("a: x", "a: x")]) == []


def test_repeats_do_not_thicken_an_intent():
    records = examples(*(f"a: {word}" for word in "vwxyz"), *["b: one"] * 5)
    assert places("thin_intent", records) == ["f:6"]


def test_a_span_may_not_cut_a_word():
    records = examples("a: [Lyon](city)nais", "a: l'[hôtel](x), [3](n)nights at [8 p.m](t).", "a: un[do](x)")
    assert places("cut_word", records) == ["f:1", "f:3"]


def test_lists_must_be_used_and_unambiguous():
    attributes = {
        "city": Attribute(values=[Entry("Paris", ["the capital"]), Entry("Rome", ["The Capital"])]),
        "pet": Attribute(values=[Entry("cat"), Entry("Cat")]),
        "time": Attribute(type="time", everywhere=True),
    }
    corpus = {"domain": Domain(attributes=attributes), "places": {name: f"d:{name}" for name in attributes}}
    assert places("unused_list", examples("a: [Paris](city)"), **corpus) == ["d:pet"]
    assert places("ambiguous_phrase", [], **corpus) == ["d:city"]


def test_folds_keep_templates_and_repeats_together():
    records = [Record(text=f"w{n}", intent="a", template=f"t{n % 7}") for n in range(70)]
    records += [Record(text=f"W{n}!", intent="a") for n in range(7)]
    folds = assign_folds(records, 5)
    by_template = defaultdict(set)
    for index, fold in enumerate(folds):
        by_template[index % 7].add(fold)
    assert [len(held) for held in by_template.values()] == [1] * 7
    assert set(folds) == set(range(5))


def test_folds_spread_each_intent():
    records = [Record(text=f"w{n}", intent=str(n % 3)) for n in range(30)]
    spread = Counter(zip((record.intent for record in records), assign_folds(records, 5), strict=True))
    assert list(spread.values()) == [2] * 15
