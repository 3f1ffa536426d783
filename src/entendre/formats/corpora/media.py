"""MEDIA's XML: the client's turns, with their concepts and any frames."""

from xml.etree.ElementTree import Element as Tag

from entendre import limits
from entendre.domain import Corpus, Domain
from entendre.errors import EntendreError
from entendre.formats.corpora.xml import Document, squeezed
from entendre.records import MODES, Context, Element, Frame, Record, Segment
from entendre.validation import to_record

_NOTHING = ("", "null")
_MODES = {str(mode): mode for mode in MODES}


def read_media(document: Document) -> Corpus:
    """A record for each annotated turn of the client. The system's words before it are its prompt."""
    corpus = Corpus(domain=Domain(language="fr"))
    openers = {dialogue.find(".//turn") for dialogue in document.outermost("dialogue")}
    prompt, bare, contextual = "", 0, 0
    for turn in document.outermost("turn"):
        if turn in openers:
            prompt = ""
        if document.need(turn, "speaker") != "spk":
            prompt = _words(turn)
            continue
        if annotations := turn.findall("semAnnotation"):
            annotation = _choose(annotations, turn)
            contextual += annotation.get("withContext") == "true"
            corpus.records.append(_record(document, turn, annotation, prompt))
        else:
            bare += 1
        prompt = ""
    name = str(document.source.path)
    if not corpus.records:
        raise EntendreError(
            'no <turn speaker="spk"> holds a <semAnnotation>; see docs/formats.md for MEDIA\'s shape', name
        )
    if bare:
        corpus.notes.append(f"{name}: client turns left out, as they have no <semAnnotation>: {bare:,}")
    if contextual:
        corpus.notes.append(f'{name}: turns read from their withContext="true" annotation: {contextual:,}')
    return corpus


def _words(tag: Tag) -> str:
    transcription = tag.find("transcription")
    return squeezed(" ".join((tag if transcription is None else transcription).itertext()))


def _choose(annotations: list[Tag], turn: Tag) -> Tag:
    """The literal annotation, unless the frames point into another."""
    needed = {tag.get("semid") for tag in turn.iterfind("frameAnnotation//*[@semid]")} - {*_NOTHING}
    return min(
        annotations,
        key=lambda each: (not needed <= {sem.get("id") for sem in each}, each.get("withContext") == "true"),
    )


def _record(document: Document, turn: Tag, annotation: Tag, prompt: str) -> Record:
    text, labelled = "", []
    indices: dict[str | None, int | None] = dict.fromkeys((None, *_NOTHING))
    for sem in annotation:
        if sem.tag != "sem":
            raise EntendreError(f"found <{sem.tag}> in <semAnnotation>; it holds <sem>", document.place(sem))
        words = _words(sem)
        text += f" {words}" if text and words else words
        indices[sem.get("id")] = None
        if document.need(sem, "concept") not in _NOTHING:
            segment = _segment(document, sem)
            if words:
                segment.start, segment.end = len(text) - len(words), len(text)
            labelled.append((sem.get("id"), segment))
    labelled.sort(key=lambda item: item[1].start is None)
    indices.update((name, index) for index, (name, _) in enumerate(labelled) if name)
    record = Record(text=text, segments=[segment for _, segment in labelled], place=document.place(turn))
    if "id" in turn.attrib:
        record.id = turn.get("id")
    if prompt:
        record.context = Context(prompt=prompt)
    if (frames := turn.find("frameAnnotation")) is not None:
        record.frames = _Forest(document, frames, indices).roots()
        record.intent = record.frames[0].name if record.frames else None
    return to_record(record)


def _segment(document: Document, sem: Tag) -> Segment:
    mode, value = document.need(sem, "mode"), document.need(sem, "value")
    if mode not in _MODES:
        raise EntendreError(f"the mode is {mode!r}; write one of {' '.join(MODES)}", document.place(sem))
    specifier = sem.get("specif", "").removeprefix("-")
    return Segment(
        mode=_MODES[mode],
        attribute=sem.attrib["concept"],
        specifier=None if specifier in _NOTHING else specifier,
        value=None if value in _NOTHING else value,
    )


class _Forest:
    """A `frameAnnotation`'s flat list as trees. A shared frame nests in the first element that takes it."""

    def __init__(self, document: Document, annotation: Tag, indices: dict[str | None, int | None]) -> None:
        self._document, self._indices = document, indices
        self._frames: dict[str, Tag] = {}
        self._holders: dict[str, Tag] = {}
        self._built: set[str] = set()
        for tag in annotation.iterfind("frame"):
            if self._frames.setdefault(document.need(tag, "id"), tag) is not tag:
                raise self._fault(tag, f"two frames have the id {tag.get('id')!r}; give each its own")
        for tag in annotation.iterfind("frame/frlmt"):
            if (held := tag.get("subfrid", "")) in _NOTHING:
                continue
            if held not in self._frames:
                raise self._fault(tag, f"the subfrid {held!r} is no frame's id in this turn; correct it")
            self._holders.setdefault(held, tag)

    def roots(self) -> list[Frame]:
        roots = [self._frame(name, 1) for name in self._frames if name not in self._holders]
        for name, tag in self._frames.items():
            if name not in self._built:
                raise self._fault(tag, f"frame {name!r} is in or under a cycle; remove one of its subfrids")
        return roots

    def _frame(self, name: str, depth: int) -> Frame:
        tag = self._frames[name]
        if depth > limits.DEPTH:
            raise self._fault(tag, f"frames are nested more than {limits.DEPTH} deep; flatten the tree")
        self._built.add(name)
        elements = [self._element(inner, depth) for inner in tag.iterfind("frlmt")]
        return Frame(self._document.need(tag, "fname"), elements, id=name, segment=self._segment(tag))

    def _element(self, tag: Tag, depth: int) -> Element:
        name, segment, held = self._document.need(tag, "fename"), self._segment(tag), tag.get("subfrid", "")
        if held in _NOTHING:
            return Element(name, segment)
        if self._holders[held] is tag:
            return Element(name, segment, frame=self._frame(held, depth + 1))
        return Element(name, segment, ref=held)

    def _segment(self, tag: Tag) -> int | None:
        if (name := tag.get("semid")) not in self._indices:
            raise self._fault(tag, f"the semid {name!r} is no <sem>'s id in this turn; correct it")
        return self._indices[name]

    def _fault(self, tag: Tag, problem: str) -> EntendreError:
        return EntendreError(problem, self._document.place(tag))
