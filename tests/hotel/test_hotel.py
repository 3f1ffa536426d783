"""The bundled domain is synthetic, so these tests show that it works, and say nothing of accuracy."""

from functools import cache

import pytest
from frames.building import drawn, spelled, turn

import entendre
from entendre import formats
from entendre.errors import EntendreError
from entendre.frames.annotation import annotate
from entendre.frames.composers import project_corpus
from entendre.frames.graph import shape
from entendre.frames.projection import project
from entendre.frames.stretches import cut
from entendre.hotel import LANGUAGES, domain_path
from entendre.records import MODES, walk
from entendre.validation import to_record

languages = pytest.mark.parametrize("language", LANGUAGES)


@cache
def corpus(language):
    return formats.read([domain_path(language)])


@cache
def annotated(language):
    return annotate(corpus(language).domain, corpus(language).records)


@cache
def model(language):
    return entendre.train(corpus(language), vectors="none")


def trees(record):
    return annotate(corpus("fr").domain, [record])[0].frames


@languages
def test_the_examples_show_every_attribute_role_and_mode(language):
    records, domain = corpus(language).records, corpus(language).domain
    segments = [segment for record in records for segment in record.segments]
    assert 1000 <= len(records) <= 1500 and not corpus(language).notes
    assert {segment.mode for segment in segments} == set(MODES)
    assert {segment.attribute for segment in segments} == set(domain.attributes)
    roles = {(name, role) for name, attribute in domain.attributes.items() for role in attribute.specifiers}
    assert {(each.attribute, each.specifier) for each in segments if each.specifier} == roles
    assert any(record.intent is None for record in records)


@languages
def test_the_knowledge_base_has_the_papers_scale(language):
    frames = corpus(language).domain.frames
    assert (len(frames), sum(len(frame.elements) for frame in frames.values())) == (21, 86)


@languages
def test_every_tree_keeps_its_intent_and_fits_the_knowledge_base(language):
    declared = corpus(language).domain.frames
    for flat, record in zip(corpus(language).records, annotated(language), strict=True):
        assert to_record(record).intent == flat.intent
        assert all(declared[root.name].concepts or not root.elements or root.name == "ask" for root in record.frames)
        for frame in walk(record.frames):
            for element in frame.elements:
                takes = declared[frame.name].elements[element.name].frames
                assert not element.frame or element.frame.name in takes


@languages
def test_projection_loses_almost_no_tree(language):
    records = [record for record in annotated(language) if record.frames]
    turns, recomposer = project_corpus(records, corpus(language).domain)
    kept = [shape(one) == shape(each.frames) for one, each in zip(recomposer.recompose(turns), records, strict=True)]
    assert sum(kept) >= 0.99 * len(kept)


def test_the_turn_of_annexe_2():
    record = turn(("oui oui", "answer", {"value": "oui"}), ("je souhaite réserver", "command", {"value": "réserver"}))
    assert drawn(trees(record)) == "accept() book()"


def test_the_segments_of_table_2():
    record = turn(
        ("Je voudrais réserver", "command", {"value": "réserver"}),
        ("une chambre", "rooms", {"specifier": "booking", "value": 1}),
        ("pour deux nuits", "nights", {"specifier": "booking", "value": 2}),
        ("à Marseille", "city", {"specifier": "hotel", "value": "Marseille"}),
    )
    assert drawn(trees(record)) == "book(room:room(count=1), stay:stay(nights=2), hotel:hotel(city=3))"


def test_the_branch_of_figure_1():
    record = turn("séjourner dans un hôtel", ("proche du Festival de Cannes", "event"))
    [branch] = project(trees(record), cut([record])[0])[1]
    assert spelled(branch) == "event-location-location-hotel-hotel-book"


@pytest.mark.parametrize(
    ("language", "text", "tree", "meaning"),
    [
        (
            "fr",
            "deux chambres à Lyon mais pas de parking",
            "book(room:room(count=0), hotel:hotel(city=1, excluded=2))",
            [("+", 2), ("+", "Lyon"), ("-", "parking")],
        ),
        (
            "fr",
            "non, pas mardi, plutôt du 3 au 5 mai pour deux",
            "book(stay:stay(excluded=1, date=2), party:party(guests=3)) refuse()",
            [("+", "non"), ("-", "2027-03-02"), ("+", {"from": "2027-05-03", "to": "2027-05-05"}), ("+", 2)],
        ),
        (
            "fr",
            "une chambre double et deux chambres simples",
            "book(room:room(count=0, type=1), room:room(count=2, type=3))",
            [("+", 1), ("+", "double"), ("+", 2), ("+", "simple")],
        ),
        ("fr", "quel est le prix ?", "ask(price:price(amount=0))", [("?", None)]),
        ("fr", "quelle est la capitale de l'Australie", "", []),
        (
            "en",
            "two rooms in Lyon from the 3rd to the 5th of May, no parking",
            "book(room:room(count=0), hotel:hotel(city=1, excluded=3), stay:stay(date=2))",
            [("+", 2), ("+", "Lyon"), ("+", {"from": "2027-05-03", "to": "2027-05-05"}), ("-", "parking")],
        ),
        ("en", "with wifi if possible", "book(hotel:hotel(optional=0))", [("~", "wifi")]),
        (
            "en",
            "a room in Lyon, is there parking?",
            "book(room:room(count=0), hotel:hotel#f1(city=1, facility=2)) ask(hotel>f1)",
            [("+", 1), ("+", "Lyon"), ("?", "parking")],
        ),
        (
            "en",
            "cancel reservation AB5678",
            "cancel(booking:booking(number=1))",
            [("+", "cancel"), ("+", "AB5678")],
        ),
    ],
)
def test_natural_sentences_are_understood(language, text, tree, meaning):
    result = model(language).parse(text, context={"now": "2027-03-01T10:00"})
    assert [(segment.mode, segment.value) for segment in result.segments] == meaning
    assert drawn(result.frames) == tree


def test_a_regional_code_finds_its_language_and_another_is_refused():
    assert domain_path("fr-CA") == domain_path("fr")
    with pytest.raises(EntendreError, match="choose en or fr"):
        domain_path("de")
