"""Small synthetic files, for the tests of readers."""

import pytest

from entendre import EntendreError, formats

RECORDS = """\
{"id": "1", "text": "à Lyon", "intent": "book", "segments": [{"attribute": "city", "start": 2, "end": 6}]}
{"text": "bye", "intent": null, "unknown": 1}
"""
MASSIVE = """\
{"locale": "fr-FR", "partition": "train", "intent": "set", "utt": "à 8 h", "annot_utt": "à [time : 8 h]"}
{"locale": "fr-FR", "partition": "test", "intent": "stop", "utt": "arrête", "annot_utt": "arrête"}
"""
CONLL = """\
# intent = réserver
à O
Saint B-city
Étienne I-city

#1 B-rank
"""
SHEET = """\
text,intent
"Two rooms in [Orléans](city), please",réserver
"say ""no"" to [parking](-facility)",refuse
what's the weather,null
"""
TOP = """\
domain\tutterance\tsemantic_parse
x\tText Zoé's dad, 9am!\t[IN:SEND text [SL:TO [IN:KIN [SL:OF Zoé ] 's dad ] ] , [SL:AT 9 am ] [SL:BODY ] ! ]
"""
MEDIA = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE dialogues SYSTEM "media.dtd">
<dialogues><dialogue id="209">
<turn speaker="compere"><transcription>vous <Sync time="1"/>confirmez</transcription></turn>
<turn id="209_12_spk" speaker="spk">
  <semAnnotation withContext="true">
    <sem id="261" mode="+" concept="null" specif="" value=""><transcription>euh</transcription></sem>
    <sem id="262" mode="+" concept="reponse" specif="" value="oui">
      <transcription><Sync time="144"/><Event desc="bb"/>
        oui oui
      </transcription>
    </sem>
    <sem id="263" mode="~" concept="command-tâche" specif="-hotel" value="reservation">
      <transcription>je souhaite<Sync time="148"/>réserver</transcription>
    </sem>
  </semAnnotation>
  <frameAnnotation>
    <frame fname="ACCEPT" id="F_01" semid="262"/>
    <frame fname="PERSON" id="F_02" semid="263"><frlmt fename="person_name" semid="263"/></frame>
    <frame fname="RESERVE" id="F_03" semid="263">
      <frlmt fename="res_customer" semid="263" subfrid="F_02"/>
    </frame>
    <frame fname="WANT" id="F_04" semid="263">
      <frlmt fename="want_theme" semid="263 " subfrid="F_03"/>
      <frlmt fename="want_agent" semid="263 " subfrid="F_02"/>
    </frame>
  </frameAnnotation>
</turn>
</dialogue></dialogues>
"""
KNOWLEDGE = """\
<frame csname="LOCATION">
  <concept value="localisation" />
  <lexical_units value="lieu,endroit" />
  <framelement csname="location_town">
    <concept value="localisation_ville" />
    <specific_lexical_units value="paris, orléans..." />
  </framelement> ...
</frame>
"""
FILES = {
    "records.jsonl": RECORDS,
    "records.json": RECORDS,
    "massive.jsonl": MASSIVE,
    "words.conll": CONLL,
    "sheet.csv": SHEET,
    "trees.tsv": TOP,
    "media.xml": MEDIA,
    "frames.xml": KNOWLEDGE,
    "lines.txt": "un café\ntwo teas\n",
}


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(folder, name, content, **options):
    return formats.read(write(folder, name, content), **options)


def refusal(folder, name, content, **options):
    """The message of the error, without the folder."""
    with pytest.raises(EntendreError) as caught:
        read(folder, name, content, **options)
    return str(caught.value).replace(f"{folder}/", "")


def marked(record):
    return [(segment.attribute, record.text[segment.start : segment.end]) for segment in record.segments]
