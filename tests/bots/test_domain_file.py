import unicodedata

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from msgspec import UNSET

from entendre.domain import Attribute, ElementType, Entry, Rules, SpecifierRule
from entendre.errors import EntendreError
from entendre.formats import read
from entendre.formats.bots import write_starter


def values(corpus, name="a"):
    return [entry.value for entry in corpus.domain.attributes[name].values]


def test_attributes_are_read_whole(domain):
    corpus = domain("""
        attributes:
          city: {values: [Lyon, {Saint-Étienne: [Sainté]}], open: true, modes: ["+", "-"]}
          paid: {type: date, past: true, everywhere: true, specifiers: [from, to]}
          code: {patterns: '[A-Z]\\d+'}
          note:
    """)
    assert corpus.domain.attributes == {
        "city": Attribute(values=[Entry("Lyon"), Entry("Saint-Étienne", ["Sainté"])], open=True, modes=["+", "-"]),
        "paid": Attribute(type="date", past=True, everywhere=True, specifiers=["from", "to"]),
        "code": Attribute(patterns=["[A-Z]\\d+"]),
        "note": Attribute(),
    }
    assert corpus.places["paid"].endswith("bot.yml:5")


def test_yaml_turns_no_word_into_another_type(domain):
    corpus = domain("""
        attributes: {a: {values: [no, on, 007, 12:30, 2027-03-05, 1e3, 75001]}}
        intents: {no: [no, off, 007, 12:30, null, 1.50]}
    """)
    assert values(corpus) == ["no", "on", "007", "12:30", "2027-03-05", "1e3", "75001"]
    assert [record.text for record in corpus.records] == ["no", "off", "007", "12:30", "null", "1.50"]
    assert corpus.records[0].intent == "no"


def test_numbers_are_numbers_among_numbers_or_with_a_type(domain):
    corpus = domain("""
        attributes:
          a: {values: [1, {2: [double]}]}
          b: {type: number, values: [{2: [a couple]}, {dontcare: any}]}
          c: {values: [101, attic]}
        examples: ["[it](c=101)"]
    """)
    assert corpus.domain.attributes["a"].values == [Entry(1, ["1"]), Entry(2, ["2", "double"])]
    assert values(corpus, "b") == [2, "dontcare"]
    assert corpus.records[0].segments[0].value == "101"


def test_examples_know_their_intent_context_and_line(domain):
    corpus = domain("""
        intents:
          on:
            constants: domain=light
            expects: room
            examples:
              - {text: "[hall](room)", prompt: Where?, context: {timezone: Europe/Paris}}
          off: |
            - [hall](room) off: now

            # a comment
            dark
        out_of_scope: [sing]
    """)
    on, off, dark, sing = corpus.records
    assert [(r.intent, r.place.rpartition(":")[2]) for r in corpus.records] == [
        ("on", "8"),
        ("off", "10"),
        ("off", "13"),
        (None, "14"),
    ]
    assert (on.context.expects, on.context.prompt, on.context.timezone) == (
        ["room"],
        "Where?",
        "Europe/Paris",
    )
    assert (on.segments[1].value, on.segments[1].start) == ("light", None)
    assert (off.text, off.context, dark.text, sing.template) == ("hall off: now", None, "dark", "")
    assert domain("examples: [hi]").records[0].intent is UNSET


def test_frames_and_rules_are_read_with_their_places(domain, write):
    rules = write("more.lp", "b.\n")
    found = domain("""
        specifier_rules: [{specifier: s, attributes: a, when: [b=c]}]
        frames:
          hotel: {words: [inn], elements: {near: {concepts: [city/near], frames: hotel}}}
        rules:
          - |
            a.
          - file: more.lp
    """).domain
    assert found.specifier_rules == [SpecifierRule(specifier="s", attributes=["a"], when=["b=c"])]
    assert found.frames["hotel"].elements == {"near": ElementType(concepts=["city/near"], frames=["hotel"])}
    assert found.rules == [Rules("a.\n", str(rules.with_name("bot.yml")), 8), Rules("b.\n", str(rules), 1)]


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("intent: {}", 3, "did you mean 'intents'"),
        ("attributes:\n  a:\n    valeus: [x]", 5, "did you mean 'values'"),
        ("attributes:\n  a: {type: numbre}", 4, "did you mean 'number'"),
        ("attributes:\n  a:\n    patterns:\n      - (?=x)", 6, "is faulty"),
        ("attributes:\n  a: {}\n  a: {}", 5, "duplicate name 'a', first on line 4"),
        ("attributes:\n  a:\n    values: Lyon, Nice\nexamples:\n  - to [nice](a)", 5, "these values as one"),
        ("attributes:\n  a:\n    values:\n      Lyon\n      Nice", 6, "joins these lines"),
        ("intents:\n  a:\n    hello\n    hi there", 5, "joins these lines"),
        ("intents:\n  a:\xa0hello\n  b: hi", 5, "line 4 has a no-break space"),
        ("attributes:\n  a: [x]", 4, "values"),
        ("attributes:\n  a: {open: maybe}", 4, "true or false"),
        ("attributes:\n  a: {everywhere: true}", 4, "no type"),
        ("attributes:\n  a: {modes: [x]}", 4, "unknown mode"),
        ("attributes:\n  a: {file: none.txt}", 4, "no file"),
        ("attributes:\n  a: {specifiers: [from]}\nexamples:\n  - x [y](a/form)", 6, "did you mean 'from'"),
        ("attributes:\n  a: {modes: '+'}\nexamples:\n  - x [y](-a)", 6, "does not allow"),
        ("intents:\n  a:\n    - ok\n    - to [Lyon(city)", 6, "unclosed"),
        ("intents:\n  a:\n    - [Lyon](city)", 5, "quote a line"),
        ("intents:\n  a:\n    - {city}", 5, "in quotes"),
        ("intents:\n  a:\n    - note: this", 5, "in quotes"),
        ('intents:\n  a:\n    - "open\n    - b\n', 5, "not valid YAML"),
        ("intents:\n  a:\n\t- b", 5, "indent with spaces"),
        ("intents:\n  a:\n    - é\x00", 5, "not valid YAML"),
        ("intents:\n  a:", 4, "no example"),
        ("intents:\n  a: ['[x](!b)']", 4, "agree"),
        ("intents:\n  a: {text: x, samples: 0}", 4, "samples"),
        ("examples: !!python/object/apply:os.getcwd []", 3, "tag"),
        ("frames:\n  a:\n    elements: {b: {frames: [c]}}", 5, "unknown frame"),
        ("examples: &a [*a]", 3, "alias"),
        ("examples: " + "[" * 100_000, 3, "nest"),
    ],
    ids=lambda given: str(given)[:40],
)
def test_a_fault_names_its_line(domain, text, line, said):
    with pytest.raises(EntendreError, match=said) as caught:
        domain(text)
    assert caught.value.place.endswith(f"bot.yml:{line}")


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("format: 2\nlanguage: en\nnovelty: 1", "upgrade"),
        ("language: en\nintents: {a: [b]}", "format: 1"),
        ("format: 1\nintents: {a: [b]}", "language: en"),
        ("format: 1\nlanguage: English", "language code"),
    ],
)
def test_format_and_language_are_required(write, text, said):
    with pytest.raises(EntendreError, match=said):
        read(write("bot.yml", text))


def test_aliases_work_but_cannot_exhaust_memory(domain):
    assert values(domain("attributes: {b: {values: &v [x, y]}, a: {values: *v}}")) == ["x", "y"]
    bomb = "".join(f"  - &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(30))
    with pytest.raises(EntendreError, match="aliases repeat"):
        domain("examples:\n  - &a0 []\n" + bomb)
    chain = "".join(f"  - &a{n + 1} {{examples: *a{n}}}\n" for n in range(300))
    with pytest.raises(EntendreError, match="aliases"):
        domain("examples:\n  - &a0 x\n" + chain)


def test_a_misspelt_attribute_is_noted(domain):
    (note,) = domain("attributes: {city: {}}\nexamples: ['[Lyon](ctiy) [now](when)']").notes
    assert "bot.yml:4" in note
    assert "did you mean 'city'" in note


def test_included_files_add_up_and_count_once(domain, write, tmp_path):
    write("shared.yml", "attributes: {a: {values: [x], open: true}}\nintents: {i: [one]}")
    write("more/deep/b.yaml", "include: ../../shared.yml\nintents: {i: [two]}")
    corpus = domain("include: [shared.yml, more]\nattributes: {a: {values: [{x: ex}, y]}}\nintents: {i: [three]}")
    assert corpus.domain.attributes["a"] == Attribute(values=[Entry("x", ["ex"]), Entry("y")], open=True)
    assert [record.text for record in corpus.records] == ["one", "two", "three"]
    assert read(tmp_path) == corpus


def test_an_included_file_may_give_the_region(domain, write):
    path = write("a.yml", "language: en-GB")
    corpus = domain("include: a.yml\nexamples:\n  - text: one long\n      line")
    assert (corpus.domain.language, corpus.records[0].text) == ("en-GB", "one long line")
    assert str(path) in corpus.includes


def test_one_value_may_hold_a_comma(domain):
    corpus = domain("attributes:\n  a:\n    values: Washington, D.C.\nexamples: ['to {a}']")
    assert values(corpus) == ["Washington, D.C."]
    assert "bot.yml:5: YAML reads these values as one" in corpus.notes[0]


@pytest.mark.parametrize("text", ["a: hello\n    there", f"a:\n    hello{' there' * 11}\n    there"])
def test_one_example_may_be_wrapped(domain, text):
    (record,) = domain(f"intents:\n  {text}").records
    assert record.text == " ".join(text.split()[1:])


def test_an_included_folder_gives_files_of_any_visible_name(domain, write):
    write("more/__shared.yml", "examples: [one]")
    write("more/.draft.yml", "examples: [two]")
    assert [record.text for record in domain("include: more").records] == ["one"]


def test_a_title_in_the_plural_is_no_header(domain, write):
    write("a.csv", "Stations\nstation\nLyon")
    assert values(domain("attributes: {station: {file: a.csv}}"), "station") == ["Lyon"]


@pytest.mark.parametrize("cell", ["2,5", "1 200", "1,200.5", "2.5E+00", "05/03/2027", "#DIV/0!"])
def test_a_typed_list_refuses_what_a_spreadsheet_formatted(domain, write, cell):
    write("a.csv", f"value;synonyms\n2.5;a few\n{cell};many")
    with pytest.raises(EntendreError, match=r"a.csv:3: .*spreadsheet"):
        domain("attributes: {a: {type: number, file: a.csv}}")


def test_included_files_must_agree_and_form_no_cycle(domain, write):
    write("a.yml", "attributes: {a: {type: date}}")
    with pytest.raises(EntendreError, match=r"bot.yml:4: type is 'time' here and 'date' at .*a.yml:1"):
        domain("include: a.yml\nattributes: {a: {type: time}}")
    write("a.yml", "include: bot.yml")
    with pytest.raises(EntendreError, match=r"a.yml:1: .*bot.yml > a.yml > bot.yml"):
        domain("include: a.yml")


@pytest.mark.parametrize(
    "table",
    [
        "value,synonyms\nSète,\nSaint-Étienne,Sainté|St-É\n",
        "\ufeffVALUE ;Synonym 1;Synonym 2\r\n\r\nSète;;\r\n;;\r\nSaint-Étienne; Sainté;St-É\r\n",
        'Value\n\nid\ta\tsynonyms\n1\tSète\n2\t"Saint-Étienne"\tSainté | St-É\n',
        unicodedata.normalize("NFD", "Towns, 2027\nvalue,synonyms\nSète\nSaint-Étienne,Sainté|St-É"),
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(domain, write, table):
    write("list.csv", table)
    found = domain("attributes: {a: {file: list.csv}}").domain.attributes["a"]
    assert found.values == [Entry("Sète"), Entry("Saint-Étienne", ["Sainté", "St-É"])]


def test_lists_come_from_lines_and_named_columns(domain, write):
    write("list.txt", "Smith, Jo\n\n 007 \nSmith, Jo\n")
    write("list.csv", "Name,Code\nNice,NCE\n")
    corpus = domain("attributes: {a: {file: [list.txt, {path: list.csv, column: name, synonyms: code}]}}")
    assert corpus.domain.attributes["a"].values == [Entry("Smith, Jo"), Entry("007"), Entry("Nice", ["NCE"])]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (b"Lyon\nNice\n", "csv:1: found no header"),
        (b"value\nLyon\nSmith, Jo\n", "csv:3: .*more cells"),
        (b'value\n"Lyon\nNice\n', "csv:2: not a valid row"),
        (b"value\nS\xe8te\n", "csv:2: .*--encoding"),
    ],
)
def test_an_unclear_table_is_refused(domain, tmp_path, table, said):
    (tmp_path / "list.csv").write_bytes(table)
    with pytest.raises(EntendreError, match=said):
        domain("attributes: {a: {file: list.csv}}")


def test_the_starter_never_overwrites(tmp_path):
    path = write_starter(tmp_path / "new")
    path.write_text("mine")
    with pytest.raises(EntendreError, match="already exists"):
        write_starter(path.parent)
    assert path.read_text() == "mine"


_KEYS = """attributes intents parts examples out_of_scope frames rules specifier_rules include values file
    patterns type modes text record context constants samples expects elements value synonyms path a nlu
    intent lookup regex synonym entities pipeline name slots utterances entity"""
_WORDS = ["a", "''", "1", "null", "number", "entity", "'{a}'", "<a>", "(a|)", "'[x](a)'", "'[a]'", "a=1", "."]
_TREES = st.recursive(
    st.sampled_from(_WORDS),
    lambda inner: (
        st.lists(inner, max_size=3).map(lambda items: f"[{', '.join(items)}]")
        | st.dictionaries(st.sampled_from(_KEYS.split()), inner, max_size=3).map(
            lambda pairs: "{" + ", ".join(f"{key}: {value}" for key, value in pairs.items()) + "}"
        )
    ),
    max_leaves=8,
)
_PLACES = {
    "domain": [
        *(f"format: 1\nlanguage: en\n{key}: %s" for key in _KEYS.split()[:9]),
        *(f"format: 1\nlanguage: en\nattributes: {{a: {{{key}: %s}}}}" for key in _KEYS.split()[9:14]),
        *(f"format: 1\nlanguage: en\nexamples: {{text: a, {key}: %s}}" for key in _KEYS.split()[15:20]),
    ],
    "rasa": ["%s", "nlu: %s", "entities: %s", "pipeline: %s", "nlu: [{intent: a, examples: %s}]"],
    "snips": ["%s", "name: a\nutterances: %s", "name: a\nslots: %s", "type: entity\nname: a\nvalues: %s"],
}


@pytest.mark.parametrize("format", _PLACES)
@settings(derandomize=True, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_any_yaml_is_read_or_refused_with_a_place(write, format, data):
    path = write("bot.yml", data.draw(st.sampled_from(_PLACES[format])) % data.draw(_TREES))
    try:
        assert all(record.place for record in read(path, format=format).records)
    except EntendreError as error:
        assert error.place
