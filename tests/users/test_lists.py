"""Lists that count, from the domain file to the result. The domain is synthetic."""

from itertools import product

import pytest

import entendre
from entendre.errors import EntendreError

DOMAIN = """
format: 1
language: en
attributes:
  contact: {file: contacts.txt}
  city: {values: [Paris, London, Berlin, Nice, Reading, Montpellier, {Saint-Étienne: [Sainté]}]}
  month: {values: [March, June, {April: [APR]}]}
  rate: {values: [interest, fee, {annual rate: [apr]}]}
  booking: {patterns: ['[A-Z]{2}\\d{4}']}
intents:
  call: |
    call [Anna Berg](contact)
    phone [Tom](contact) please
    please ring [Maria Lopez](contact) now
    can you call [Omar](contact) for me
    I want to talk to [Tom](contact)
  travel: |
    a ticket to [Paris](city)
    I want to go to [London](city)
    find a good train to [Berlin](city) please
    book a quiet seat to [Paris](city)
    how do I get to [London](city)
  statement: |
    my statement for [March](month)
    show the statement for [June](month) please
    what did I spend in [March](month)
  price: |
    what is the [interest](rate) on my card
    how high is the [fee](rate)
    tell me the [fee](rate) on my loan
  cancel: |
    cancel booking [AB1234](booking)
    please cancel [ZX9000](booking)
    drop my reservation [QT5511](booking)
"""
CONTACTS = ["Anna Berg", "Tom", "Maria Lopez", "Omar", "Catherine O'Neil", "Jean-Luc Picard", "Zoë"]


def train(folder, contacts):
    (folder / "contacts.txt").write_text("\n".join(contacts), "utf-8")
    (folder / "domain.yml").write_text(DOMAIN, "utf-8")
    return entendre.train([folder / "domain.yml"], vectors="none")


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return train(tmp_path_factory.mktemp("lists"), CONTACTS)


def values(model, text, **context):
    return [(segment.attribute, segment.value) for segment in model.parse(text, context=context).segments]


def test_a_listed_value_in_no_example_is_found(model):
    assert values(model, "call Catherine O'Neil please") == [("contact", "Catherine O'Neil")]
    assert values(model, "a ticket to sainté") == [("city", "Saint-Étienne")]


def test_a_listed_word_in_another_sense_is_not_forced_into_a_slot(model):
    assert values(model, "find a nice train to Berlin") == [("city", "Berlin")]


def test_a_synonym_belongs_to_one_attribute_in_any_case(model):
    assert values(model, "my statement for apr") == [("month", "April")]
    assert values(model, "what is the APR on my card") == [("rate", "annual rate")]


def test_a_closed_list_yields_its_own_values_or_an_unresolved_segment(model):
    (segment,) = model.parse("a ticket to Tokyo").segments
    assert (segment.attribute, segment.text, segment.value, segment.unresolved) == (
        "city",
        "Tokyo",
        None,
        True,
    )


@pytest.mark.parametrize(
    ("frame", "heard", "listed"),
    [
        ("a ticket to {}", "mont pellier", "Montpellier"),
        ("a ticket to {}", "saint etienne", "Saint-Étienne"),
        ("call {}", "zoe", "Zoë"),
        ("call {}", "jean luc pickard", "Jean-Luc Picard"),
        ("call {}", "kathryn o neill", "Catherine O'Neil"),
    ],
)
def test_a_recognisers_spelling_reaches_the_listed_value_with_lower_confidence(model, frame, heard, listed):
    (segment,) = model.parse(frame.format(heard)).segments
    (exact,) = model.parse(frame.format(listed)).segments
    assert segment.value == exact.value == listed
    assert segment.confidence < exact.confidence


def test_an_unrelated_name_reaches_no_value(model):
    assert values(model, "call Anna Schmidt") == [("contact", None)]


def test_lists_change_per_call_without_training(model):
    assert values(model, "call xavier de wit", lists={"contact": ["Xavier de Wit"]}) == [("contact", "Xavier de Wit")]
    assert values(model, "call my boss", lists={"contact": {"Li Wei": ["my boss"]}}) == [("contact", "Li Wei")]
    assert ("contact", "Xavier de Wit") not in values(model, "call xavier de wit")


def test_a_result_does_not_echo_the_calls_lists(model):
    result = model.parse("call Li", context={"lists": {"contact": ["Li"]}, "expects": ["contact"]})
    assert result.to_dict()["context"] == {"expects": ["contact"]}


def test_a_list_for_an_unknown_attribute_is_refused_by_name(model):
    with pytest.raises(EntendreError, match=r"contacts.*contact"):
        model.parse("call Li", context={"lists": {"contacts": ["Li"]}})


def test_intents_can_be_limited_per_call(model):
    assert model.parse("I want to talk to Paris", context={"intents": ["travel"]}).intent in ("travel", None)
    assert model.parse("I want to go to Tom", context={"intents": ["call"]}).intent in ("call", None)


def test_a_pattern_finds_an_unseen_code(model):
    assert values(model, "cancel booking kk4821 now") == [("booking", "kk4821")]


def test_a_long_list_survives_saving(tmp_path):
    parts = [
        first + second for first, second in product(["bar", "kel", "dom", "fir", "lun"], ["tak", "mol", "rud", "vin"])
    ]
    names = [f"{first} {middle}{last}".title() for first, middle, last in product(parts, repeat=3)]
    train(tmp_path, CONTACTS + names).save(tmp_path / "long.model")
    model = entendre.load(tmp_path / "long.model")
    assert values(model, "call keltak domrudfirvin") == [("contact", "Keltak Domrudfirvin")]
    assert values(model, "call celtack domrudfirvin") == [("contact", "Keltak Domrudfirvin")]
