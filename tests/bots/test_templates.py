from collections import Counter
from itertools import product

import pytest
from msgspec import UNSET

from entendre import values
from entendre.errors import EntendreError
from entendre.formats.bots.templates import BUDGET
from entendre.languages import facts


def texts(corpus):
    return sorted(record.text for record in corpus.records)


def test_a_small_template_gives_all_its_sentences(domain):
    corpus = domain("parts: {it: [the lamp, it]}\nintents: {i: ['(please|) turn <it> (on|off) (now)']}")
    ways = product(["please ", ""], ["the lamp", "it"], ["on", "off"])
    assert texts(corpus) == sorted(f"{a}turn {b} {c} (now)" for a, b, c in ways)
    assert {record.template for record in corpus.records} == {"(please|) turn <it> (on|off) (now)"}


def test_placeholders_label_values_and_synonyms(domain):
    corpus = domain("""
        attributes: {city: {values: [{Paris: [the capital]}]}}
        intents: {i: ["from {city/from}", "go [anywhere but {city}](-city)", "go [(there|)](place)"]}
    """)
    found = {
        record.text: [(s.mode, s.specifier, s.value, record.text[s.start : s.end]) for s in record.segments]
        for record in corpus.records
    }
    assert found["from the capital"] == [("+", "from", "Paris", "the capital")]
    assert found["go anywhere but Paris"] == [("-", None, "Paris", "anywhere but Paris")]
    assert found["go there"] == [("+", None, UNSET, "there")]
    assert found["go"] == []


def test_an_attribute_without_values_is_filled_from_the_examples(domain):
    assert texts(domain("intents: {i: ['say [hello](message)', 'write {message}']}")) == [
        "say hello",
        "write hello",
    ]


def test_words_labelled_in_a_template_fill_placeholders_too(domain):
    found = texts(domain("intents: {i: ['(say|shout) [hi|bye](message)', 'write {message}']}"))
    assert found[-2:] == ["write bye", "write hi"]


def test_constants_join_the_first_of_several_roots(domain):
    (record,) = domain("intents: {a: {constants: k=1, text: '[x](!a) and [y](!b)'}}").records
    assert [len(frame.elements) for frame in record.frames] == [1, 0]


@pytest.mark.parametrize("language", ["en", "fr"])
def test_every_built_in_phrase_is_a_value_of_its_type(language):
    samples = facts(language, "samples")
    assert set(samples) == set(values.TYPES)
    unread = [w for kind in samples for w in samples[kind] if values.read(kind, w, language=language) is None]
    assert unread == []


def test_a_vast_template_is_sampled_fairly_and_the_same_each_time(domain):
    text = f"intents: {{i: {{samples: 30, text: '{' '.join(f'(a{n}|b{n}|c{n})' for n in range(60))}'}}}}"
    corpus = domain(text)
    counts = Counter(word for record in corpus.records for word in record.text.split())
    assert (len(counts), set(counts.values())) == (180, {10})
    assert domain(text) == corpus


def test_templates_share_out_a_list_and_a_budget(domain, write):
    write("names.txt", "\n".join(f"name{n}" for n in range(5000)))
    lines = "".join(f"  - (a|b|c|d|e|f|g|h) w{n} {{name}}\n" for n in range(200))
    records = domain("attributes: {name: {file: names.txt}}\nexamples:\n" + lines).records
    assert len(records) == BUDGET
    assert len({record.segments[0].value for record in records}) == BUDGET


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("attributes: {city: {values: [a]}}\nexamples:\n  - to {cty}", 5, "unknown list .* mean 'city'"),
        ("attributes: {note: {}}\nexamples:\n  - say {note}", 5, "nothing can fill"),
        ("examples:\n  - <want> it", 4, "unknown part"),
        ("parts:\n  a: [x <b>]\n  b:\n    - y\n    - (z|<a>)", 7, r"includes itself \(a > b > a\)"),
        ("examples:\n  - (a|b c", 4, r"unclosed \("),
        ("examples:\n  - on|off", 4, "outside parentheses"),
        ("examples:\n  - (|)", 4, "no words"),
    ],
)
def test_a_faulty_template_names_its_line(domain, text, line, said):
    with pytest.raises(EntendreError, match=said) as caught:
        domain(text)
    assert caught.value.place.endswith(f":{line}")


@pytest.mark.parametrize(("step", "count", "said"), [("<p{0}><p{0}>", 60, "can grow past"), ("<p{0}>", 2000, "nested")])
@pytest.mark.parametrize("order", [1, -1])
def test_parts_cannot_multiply_or_nest_without_end(domain, step, count, said, order):
    parts = ["  p0: ['']\n", *(f"  p{n + 1}: {step.format(n)}\n" for n in range(count))]
    with pytest.raises(EntendreError, match=said):
        domain("parts:\n" + "".join(parts[::order]))


def test_aliases_cannot_multiply_samples_without_end(domain):
    template = "(a|b)" * 20 + "x" * 40_000
    with pytest.raises(EntendreError, match="fewer `samples`"):
        domain(f"examples: {{samples: 10000, examples: [&t '{template}', *t, *t]}}")
