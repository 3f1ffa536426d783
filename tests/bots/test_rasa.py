import json

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from entendre.domain import Attribute, Entry
from entendre.errors import EntendreError
from entendre.formats import read
from entendre.formats.markup import to_markup

YAML = """
version: "3.1"
nlu:
- intent: fly
  examples: |
    - to [NYC](city:New York)
    - from [the big apple]{"entity": "city", "role": "from"} on [AF12](flight)
- intent: faq/hours
  examples:
  - text: |
      no
    metadata: {sentiment: neutral}
- synonym: New York
  examples: |
    - The Big Apple
- regex: flight
  examples: |
    - [A-Z]{2}\\d+
- lookup: city
  examples: |
    - Lyon
"""
MARKDOWN = """
<!-- ## intent:hidden
- never -->
## Intent: fly
- to [NYC](city:New York)  <!-- a comment -->
* from [the big apple]{"entity": "city", "role": "from"} on [AF12](flight)
## intent:faq/hours
- no
## synonym:New York
- The Big Apple
## regex:flight
- [A-Z]{2}\\d+
## lookup:city
data/cities.txt
"""
FROM = {"start": 5, "end": 18, "entity": "city", "role": "from", "value": "the big apple"}
JSON = {
    "common_examples": [
        {
            "text": "to NYC",
            "intent": "fly",
            "entities": [{"start": 3, "end": 6, "entity": "city", "value": "New York"}],
        },
        {
            "text": "from the big apple on AF12",
            "intent": "fly",
            "entities": [{"start": 22, "end": 26, "entity": "flight"}, FROM],
        },
        {"text": "no", "intent": "faq/hours"},
    ],
    "entity_synonyms": [{"value": "New York", "synonyms": ["The Big Apple"]}],
    "regex_features": [{"name": "flight", "pattern": "[A-Z]{2}\\d+"}],
    "lookup_tables": [{"name": "city", "elements": ["Lyon"]}],
}


@pytest.fixture
def nlu(write):
    def nlu(*lines, intent="i", more=""):
        examples = "".join(f"    - {line}\n" for line in lines)
        return write("data/nlu.yml", f"nlu:\n- intent: {intent}\n  examples: |\n{examples}{more}")

    return nlu


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("nlu.yml", YAML, 5),
        ("nlu.md", MARKDOWN, 4),
        ("nlu.json", json.dumps({"rasa_nlu_data": JSON}, indent=1), 4),
    ],
    ids=["yaml", "markdown", "json"],
)
def test_the_three_formats_give_one_bot(write, name, text, line):
    write("data/cities.txt", "Lyon\n")
    corpus = read(write(f"data/{name}", text))
    assert [(record.intent, to_markup(record)) for record in corpus.records] == [
        ("fly", "to [NYC](city=New York)"),
        ("fly", "from [the big apple](city/from=New York) on [AF12](flight)"),
        ("faq/hours", "no"),
    ]
    assert corpus.domain.attributes == {
        "city": Attribute(values=[Entry("New York", ["NYC", "The Big Apple"]), Entry("Lyon")], open=True),
        "flight": Attribute(patterns=["[A-Z]{2}\\d+"], open=True),
    }
    assert corpus.records[0].place.endswith(f"{name}:{line}")
    assert [note.rpartition(" ")[2] for note in corpus.notes] == ["metadata"] * (name == "nlu.yml")


@pytest.mark.parametrize(("start", "end"), [(2, 6), (3, 8)])
def test_decomposed_accents_do_not_move_a_span(write, start, end):
    entity = {"start": start, "end": end, "entity": "city", "value": "Se\u0300te"}
    example = {"text": "a\u0300 Se\u0300te ce soir", "intent": "i", "entities": [entity]}
    path = write("nlu.json", json.dumps({"rasa_nlu_data": {"common_examples": [example]}}))
    assert to_markup(read(path).records[0]) == "à [Sète](city) ce soir"


def test_a_group_is_a_nested_frame(nlu):
    line = '[2]{"entity": "n", "group": "1"} [ham]{"entity": "t", "group": 1}, [1]{"entity": "n", "group": "2"}'
    assert to_markup(read(nlu(line)).records[0]) == "[[2](n) [ham](t)](@group), [[1](n)](@group)"


def test_two_intents_are_two_frames_each_with_its_entities(nlu):
    more = "- intent: fly\n  examples: |\n    - to [Nice](city)\n"
    record = read(nlu("hi, to [Lyon](city)", intent="greet+fly", more=more)).records[0]
    assert record.intent == "greet"
    assert [(frame.name, len(frame.elements)) for frame in record.frames] == [("greet", 0), ("fly", 1)]


def test_words_may_have_two_labels(nlu):
    record = read(nlu('[Lyon][{"entity": "a"}, {"entity": "b"}]')).records[0]
    assert (record.text, [segment.attribute for segment in record.segments]) == ("Lyon", ["a", "b"])


def test_stray_brackets_stay_text_with_one_note(nlu):
    corpus = read(nlu("[Lyon] (city)", "a] (b|c) {d}"))
    assert [record.text for record in corpus.records] == ["[Lyon] (city)", "a] (b|c) {d}"]
    assert len(corpus.notes) == 1


def test_a_synonym_goes_only_to_the_entity_that_has_its_value(nlu):
    more = "- synonym: April\n  examples: |\n    - APR\n"
    corpus = read(nlu("in [april](month)", "the [APR](rate)", more=more))
    assert corpus.domain.attributes == {"month": Attribute(values=[Entry("April", ["APR"])], open=True)}


def test_what_is_not_carried_over_is_listed(nlu):
    more = "- regex: a\n  examples: |\n    - (?<=x)y\n- lookup: planets\n  examples: |\n    - Mars\n"
    first, second = read(nlu("[x](a)", more=more)).notes
    assert "nlu.yml:5: not carried over: the pattern '(?<=x)y'" in first
    assert "nlu.yml:8: not carried over: the lookup 'planets'" in second


def test_a_project_folder_gives_its_language_and_ducklings_entities(nlu, write, tmp_path):
    nlu("pay my [balance](amount-of-money)")
    write("config.yml", "language: fr\npipeline:\n- name: DucklingEntityExtractor\n")
    write("domain.yml", "intents: [i]\nentities: [time, amount-of-money, {ORG: {roles: [a]}}]\n")
    write("data/stories.yml", "version: '3.1'\nstories:\n- story: s\n")
    write("tests/nlu.yml", "nlu:\n- intent: held_out\n  examples: |\n    - never\n")
    write("deploy/chart.yml", "image: {{ not yaml }\n")
    corpus = read(tmp_path)
    assert ([record.intent for record in corpus.records], corpus.domain.language) == (["i"], "fr")
    assert "folder above" in read(tmp_path / "data").notes[-1]
    typed = Attribute(open=True, everywhere=True)
    assert corpus.domain.attributes == {
        "time": replace(typed, type="datetime"),
        "amount-of-money": replace(typed, type="money"),
    }
    assert [word for word in ("ORG", "stories", "tests") if word in "".join(corpus.notes)] == [
        "ORG",
        "stories",
        "tests",
    ]


def test_a_labelled_entity_is_not_ducklings_if_the_pipeline_has_none(nlu, write, tmp_path):
    nlu("at [teatime](time)")
    write("config.yml", "pipeline:\n- name: DIETClassifier\n")
    write("domain.yml", "entities: [time]\n")
    assert read(tmp_path).domain.attributes == {}


def test_other_tools_files_are_passed_over(nlu, write, tmp_path):
    nlu("hello")
    write("notes.md", "## Notes\n- a")
    write("package.json", '{"text": "a"}')
    write("travis.yml", "language: python")
    write("chart/role.yml", "rules:\n  {{- toYaml .Values.rules }}\n- a: [")
    corpus = read(tmp_path)
    assert ([record.text for record in corpus.records], corpus.domain.language) == (["hello"], None)


def test_the_language_is_that_of_the_usual_configuration(nlu, write, tmp_path):
    nlu("bonjour")
    write("config.yml", "language: fr_core_news_sm")
    write("config_de.yml", "language: de")
    assert read(tmp_path).domain.language == "fr"


def test_a_plus_that_joins_no_two_names_is_part_of_one(nlu):
    assert read(nlu("hi", intent="ask_c++")).records[0].intent == "ask_c++"


def test_an_emoji_may_be_escaped_as_in_json(write):
    path = write("nlu.yml", r'nlu: [{intent: i, examples: "- yes \uD83D\uDE00"}]')
    assert read(path).records[0].text == "yes 😀"


def test_no_markdown_example_is_lost_unsaid(write):
    corpus = read(write("nlu.md", "## intent:a\n- 1\n### more\n- 2 <!--\n### intent:b\n- 3\n## intnet:c\n- 4"))
    assert [(record.intent, record.text[0]) for record in corpus.records] == [("a", "1"), ("a", "2"), ("b", "3")]
    assert "nlu.md:7: skipped" in corpus.notes[0]


def test_the_oldest_json_lists_examples_apart(write):
    data = {"intent_examples": [{"text": "a", "intent": "i"}], "common_examples": [{"text": "b", "intent": "i"}]}
    assert [record.text for record in read(write("a.json", json.dumps({"rasa_nlu_data": data}))).records] == ["b", "a"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("a.yml", "nlu:\n- intent: i\n  examples: |\n    - ok\n    - [a]{entity: b}", "yml:5: the label"),
        ("a.yml", "nlu:\n- intnet: i\n", "yml:2: .*did you mean 'intent'"),
        ("a.json", '{"rasa_nlu_data":\n{"common_examples": [\n,', "json:3: not valid JSON"),
        ("a.json", '{"rasa_nlu_data":\n{"common_examples": [\n{"txt": 1}]}}', "json:3: .*`text`"),
    ],
)
def test_a_fault_names_its_line(write, name, text, said):
    with pytest.raises(EntendreError, match=said):
        read(write(name, text))


_SIGNS = [*'[](){}:+"a \n', "\n## intent:", "\n## lookup:", "\n## regex:", "\n- ", "<!--", '{"entity": "a"}']


@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from(_SIGNS)))
def test_any_markdown_is_read_or_refused_with_a_place(write, signs):
    try:
        assert all(record.place for record in read(write("a.md", "## intent:i\n- " + "".join(signs))).records)
    except EntendreError as error:
        assert error.place


def test_escapes_in_a_block_are_read_as_rasa_reads_them(write):
    block = "nlu:\n- intent: a\n  examples: |\n    - caf\\u00e9 \\U0001F600\n"
    assert read(write("a.yml", block)).records[0].text == "café 😀"
    assert read(write("a.yml", block + "# é")).records[0].text == r"caf\u00e9 \U0001F600"
