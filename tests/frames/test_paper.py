"""The paper's own examples, under a knowledge base that uses its names."""

from frames.building import drawn, spelled, turn

from entendre.domain import Domain, ElementType, FrameType, Rules
from entendre.frames.annotation import annotate
from entendre.frames.composers import project_corpus
from entendre.frames.projection import project
from entendre.frames.stretches import cut

FRAMES = {
    "ACCEPT": FrameType(concepts=["reponse=oui"]),
    "PERSON": FrameType(words=["je"], elements={"person_name": ElementType(words=["je"])}),
    "WANT": FrameType(
        words=["souhaite", "voudrais"],
        elements={
            "want_theme": ElementType(frames=["RESERVE"]),
            "want_agent": ElementType(frames=["PERSON"]),
        },
    ),
    "RESERVE": FrameType(
        concepts=["command-tâche=reservation", "commande=réservation"],
        elements={
            "res_customer": ElementType(frames=["PERSON"]),
            "res_rooms": ElementType(concepts=["chambre-quantité/réservation"]),
            "res_nights": ElementType(concepts=["séjour-nbNuit/réservation"]),
            "res_theme": ElementType(frames=["LODGING"]),
        },
    ),
    "LODGING": FrameType(
        words=["séjourner"],
        elements={
            "lodging_hotel": ElementType(concepts=["hotel"], frames=["HOTEL"]),
            "lodging_location": ElementType(frames=["LOCATION"]),
        },
    ),
    "HOTEL": FrameType(concepts=["hotel"]),
    "LOCATION": FrameType(
        concepts=["localisation"],
        words=["lieu", "endroit"],
        elements={
            "location_town": ElementType(concepts=["localisation_ville"], words=["paris", "marseille"]),
            "location_event": ElementType(concepts=["evenement"]),
        },
    ),
}
RULES = """
link(LODH, H) :- element(LODH, _, lodging_hotel), concept(LODH, hotel), frame(H, "HOTEL").
link(W, want_theme, R) :- frame(W, "WANT"), frame(R, "RESERVE").
link(W, want_agent, P) :- frame(W, "WANT"), frame(P, "PERSON").
link(R, res_customer, P) :- frame(R, "RESERVE"), frame(P, "PERSON").
create("LODGING") :- frame(_, "LOCATION").
link(L, lodging_location, P) :- frame(L, "LODGING"), frame(P, "LOCATION").
link(R, res_theme, L) :- frame(R, "RESERVE"), frame(L, "LODGING").
"""
DOMAIN = Domain(frames=FRAMES, rules=[Rules(RULES)])
ANNEXE_2 = turn(
    ("oui oui", "reponse", {"value": "oui"}),
    ("je souhaite réserver", "command-tâche", {"value": "reservation"}),
)
TABLE_2 = turn(
    ("Je voudrais réserver", "commande", {"value": "réservation"}),
    ("une chambre", "chambre-quantité", {"specifier": "réservation", "value": 1}),
    ("pour deux nuits", "séjour-nbNuit", {"specifier": "réservation", "value": 2}),
    ("à Marseille", "localisation-ville", {"specifier": "hôtel", "value": "Marseille"}),
)
FIGURE_1 = turn("séjourner dans", ("un hôtel", "hotel"), ("proche du Festival de Cannes", "evenement"))


def test_annexe_2_shares_one_person_between_two_elements():
    [record] = annotate(DOMAIN, [ANNEXE_2])
    assert drawn(record.frames) == (
        "ACCEPT() WANT(want_theme:RESERVE(res_customer:PERSON#f1(person_name=1)), want_agent>f1)"
    )
    assert [frame.segment for frame in record.frames] == [0, 1]


def test_table_2_becomes_one_reservation():
    [record] = annotate(DOMAIN, [TABLE_2])
    assert drawn(record.frames) == (
        "WANT(want_theme:RESERVE(res_customer:PERSON#f1(person_name=0), res_rooms=1, res_nights=2, "
        "res_theme:LODGING(lodging_location:LOCATION(location_town=3))), want_agent>f1)"
    )


def test_figure_1_projects_to_the_branch_of_section_4_3():
    [record] = annotate(DOMAIN, [FIGURE_1])
    _, hotel, event = project(record.frames, cut([record])[0])
    assert list(map(spelled, event)) == ["location_event-LOCATION-lodging_location-LODGING"]
    assert list(map(spelled, hotel)) == ["HOTEL-lodging_hotel-LODGING"]


def test_a_branch_stops_below_another_concepts_frame():
    [record] = annotate(DOMAIN, [TABLE_2])
    classes = project(record.frames, cut([record])[0])
    assert [list(map(spelled, each)) for each in classes[1:3]] == [["res_rooms"], ["res_nights"]]


def test_recomposition_restores_the_shared_frame_with_rules_or_without():
    records = annotate(DOMAIN, [ANNEXE_2, TABLE_2, FIGURE_1])
    for domain in (DOMAIN, Domain()):
        turns, recomposer = project_corpus(records, domain)
        assert list(map(drawn, recomposer.recompose(turns))) == [drawn(each.frames) for each in records]
