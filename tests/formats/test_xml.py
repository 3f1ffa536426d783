import pytest
from corpus_samples import KNOWLEDGE, MEDIA, marked, read, refusal, write

from entendre.domain import ElementType, FrameType
from entendre.records import Element, Frame


def test_a_client_turn_gives_segments_with_their_lead_in_words(tmp_path):
    corpus = read(tmp_path, "a.xml", MEDIA.replace("UTF-8", "ISO-8859-1").encode("latin-1"))
    (record,) = corpus.records
    assert (record.id, record.text) == ("209_12_spk", "euh oui oui je souhaite réserver")
    assert marked(record) == [("reponse", "oui oui"), ("command-tâche", "je souhaite réserver")]
    assert [(s.mode, s.specifier, s.value) for s in record.segments] == [
        ("+", None, "oui"),
        ("~", "hotel", "reservation"),
    ]
    assert (record.context.prompt, corpus.domain.language) == ("vous confirmez", "fr")


def test_two_elements_share_one_frame(tmp_path):
    person = Frame("PERSON", [Element("person_name", 1)], id="F_02", segment=1)
    reserve = Frame("RESERVE", [Element("res_customer", 1, person)], id="F_03", segment=1)
    elements = [Element("want_theme", 1, reserve), Element("want_agent", 1, ref="F_02")]
    assert read(tmp_path, "a.xml", MEDIA).records[0].frames == [
        Frame("ACCEPT", [], id="F_01", segment=0),
        Frame("WANT", elements, id="F_04", segment=1),
    ]


def test_the_literal_annotation_is_read_unless_frames_point_into_the_other(tmp_path):
    literal = '<sem id="9" mode="?" concept="prix" value="null"><transcription>combien</transcription></sem>'
    both = MEDIA.replace(
        "<frameAnnotation>", f'<semAnnotation withContext="false">{literal}</semAnnotation><frameAnnotation>'
    )
    assert len(read(tmp_path, "a.xml", both).records[0].segments) == 2
    (segment,) = read(tmp_path, "a.xml", both.replace("frameAnnotation", "other")).records[0].segments
    assert (segment.mode, segment.attribute, segment.value) == ("?", "prix", None)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('id="209_12_spk"', 'id="209_12_spk', "a.xml:5: not well-formed XML"),
        ('mode="~"', 'modus="~"', "a.xml:13: <sem> has no 'mode'"),
        ('mode="~"', 'mode="!"', "a.xml:13: the mode is '!'"),
        ('subfrid="F_03"', 'subfrid="F_09"', "a.xml:24: the subfrid 'F_09'"),
        ('id="F_01" semid="262"', 'id="F_01" semid="7"', "a.xml:18: the semid '7'"),
        (
            'fename="person_name"',
            'fename="x" subfrid="F_04"',
            "a.xml:19: frame 'F_02' is in or under a cycle",
        ),
        ('speaker="spk"', 'speaker="client"', 'a.xml: no <turn speaker="spk">'),
        ("oui oui", "&outside;", "a.xml:10: it uses the entity 'outside'"),
    ],
)
def test_another_shape_names_its_line(tmp_path, old, new, message):
    assert refusal(tmp_path, "a.xml", MEDIA.replace(old, new)).startswith(message)


def test_entities_are_refused_whether_they_expand_or_refer_outside(tmp_path):
    other = write(tmp_path, "other.txt", "words")
    for declaration in (
        '<!ENTITY a "x">',
        f'<!ENTITY a SYSTEM "{other}">',
        f'<!ENTITY % a SYSTEM "{other}">',
    ):
        text = MEDIA.replace('SYSTEM "media.dtd"', f"[{declaration}]")
        assert refusal(tmp_path, "a.xml", text).startswith("a.xml:2: it uses the entity 'a'")


def test_a_knowledge_base_becomes_the_frames_of_a_domain(tmp_path):
    town = ElementType(concepts=["localisation_ville"], words=["paris", "orléans"])
    location = FrameType(concepts=["localisation"], words=["lieu", "endroit"], elements={"location_town": town})
    assert read(tmp_path, "a.xml", KNOWLEDGE).domain.frames == {"LOCATION": location}
    assert "a.xml:9: the csname 'LOCATION'" in refusal(tmp_path, "a.xml", f"<all>{KNOWLEDGE * 2}</all>")
    assert "neither" in refusal(tmp_path, "a.xml", "<html/>")
