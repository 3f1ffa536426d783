import json

import pytest
from corpus_samples import MASSIVE, MEDIA, write

from entendre import EntendreError, formats
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.formats.merging import merge

DOMAIN = "format: 1\nlanguage: en\nattributes:\n  city: {values: [Rome]}\nintents:\n  go:\n    - declared\n"


def rasa(text):
    return f"nlu:\n- intent: go\n  examples: |\n    - {text}\n"


def texts(path, **options):
    return [record.text for record in formats.read(path, **options).records]


def put(folder, *names):
    for name in names:
        write(folder, name, json.dumps({"text": name}))


def test_a_folder_gives_the_split_asked_for(tmp_path):
    put(tmp_path, "train.jsonl", "more_train.jsonl", "valid.jsonl", "test.jsonl", "LICENSE.txt")
    assert texts(tmp_path) == ["more_train.jsonl", "train.jsonl"]
    assert texts(tmp_path, split="dev") == texts(tmp_path, split="validation") == ["valid.jsonl"]
    assert len(texts(tmp_path, split=None)) == 4


def test_a_file_named_alone_is_read_whatever_the_split(tmp_path):
    put(tmp_path, "train.jsonl")
    assert texts(tmp_path / "train.jsonl", split="test") == ["train.jsonl"]


def test_training_data_never_stands_in_for_a_missing_split(tmp_path):
    put(tmp_path, "train.jsonl")
    with pytest.raises(EntendreError, match="no 'test' split, only train"):
        formats.read(tmp_path, split="test")


def test_bio_folders_are_splits(tmp_path):
    for split in ("train", "test"):
        write(tmp_path, f"{split}/seq.in", split)
        write(tmp_path, f"{split}/label", "x")
    assert (texts(tmp_path), texts(tmp_path, split="test")) == (["train"], ["test"])


def test_the_files_of_media_are_splits(tmp_path):
    for name in ("lot1", "lot2", "testHC_a_blanc", "testHC"):
        write(tmp_path, f"media_{name}.xml", MEDIA.replace("209_12_spk", name))
    ids = [[record.id for record in formats.read(tmp_path, split=s).records] for s in ("train", "dev", "test")]
    assert ids == [["lot1", "lot2"], ["testHC_a_blanc"], ["testHC"]]


def test_a_domain_beside_the_splits_gives_its_examples_to_training_only(tmp_path):
    put(tmp_path, "train.jsonl", "test.jsonl", "log.jsonl")
    write(tmp_path, "domain.yml", DOMAIN)
    test = formats.read(tmp_path, split="test")
    assert texts(tmp_path) == ["declared", "train.jsonl"]
    assert [record.text for record in test.records] == ["test.jsonl"] and "city" in test.domain.attributes
    assert "log.jsonl: not read" in test.notes[0]


def test_examples_beside_a_domain_are_read_and_its_lists_are_not(tmp_path):
    put(tmp_path, "more.jsonl")
    write(tmp_path, "domain.yml", DOMAIN)
    write(tmp_path, "cities.csv", "value,synonyms\nRome,Roma\n")
    write(tmp_path, "sheet.csv", "text,intent\ntyped,go\n")
    assert texts(tmp_path) == ["declared", "more.jsonl", "typed"]


def test_a_folder_without_splits_is_read_whole(tmp_path):
    put(tmp_path, "b.jsonl", "train_times.jsonl", "inner/c.jsonl", ".hidden.jsonl")
    write(tmp_path, "docs/README.md", "# About")
    assert texts(tmp_path, split="test") == ["b.jsonl", "inner/c.jsonl", "train_times.jsonl"]


def test_a_domain_is_the_training_split_beside_a_test_set(tmp_path):
    put(tmp_path, "test.jsonl")
    write(tmp_path, "domain.yml", DOMAIN)
    assert (texts(tmp_path), texts(tmp_path, split="test")) == (["declared"], ["test.jsonl"])


def test_beside_splits_a_domain_may_have_several_files_and_other_yaml_is_left(tmp_path):
    put(tmp_path, "train.jsonl", "test.jsonl")
    write(tmp_path, "domain.yml", f"include: shared.yml\n{DOMAIN}")
    write(tmp_path, "shared.yml", "intents: {go: [shared]}")
    write(tmp_path, "dvc.yaml", "stages: {}")
    assert (texts(tmp_path), texts(tmp_path, split="test")) == (["shared", "declared", "train.jsonl"], ["test.jsonl"])


def test_a_projects_tooling_makes_no_splits(tmp_path):
    write(tmp_path, "data/nlu.yml", rasa("hello"))
    write(tmp_path, "requirements-dev.txt", "pytest\n")
    write(tmp_path, "config_test.yml", "pipeline: []\n")
    write(tmp_path, "docker-compose.train.yml", "services: {}\n")
    assert texts(tmp_path) == ["hello"]


@pytest.mark.parametrize("held_out", ["tests/nlu.yml", "data/nlu_test.yml"])
def test_a_bots_test_data_is_evaluated_and_never_trained_on(tmp_path, held_out):
    for name in ("data/nlu_train.yml", "data/covid_test.yml", "train_test_split/test_data.yml", held_out):
        write(tmp_path, name, rasa(name))
    write(tmp_path, "config.yml", "language: en\n")
    assert texts(tmp_path) == ["data/covid_test.yml", "data/nlu_train.yml"]
    assert texts(tmp_path, split="test") == [held_out]


def test_a_read_me_does_not_mix_the_splits_of_the_corpora_beside_it(tmp_path):
    write(tmp_path, "README.md", "# About")
    for name in ("train_Play_full.json", "validate_Play.json"):
        write(tmp_path, f"Play/{name}", json.dumps({"Play": [{"data": [{"text": name}]}]}))
    assert texts(tmp_path) == ["train_Play_full.json"]


def test_a_corpus_deeper_in_a_bots_folder_is_listed_as_not_read(tmp_path):
    put(tmp_path, "logs/turns.jsonl")
    write(tmp_path, "domain.yml", DOMAIN)
    corpus = formats.read(tmp_path)
    assert len(corpus.records) == 1 and "turns.jsonl: not read" in corpus.notes[0]


@pytest.mark.parametrize(
    "files",
    [
        {"a.yml": f"include: b.yml\n{DOMAIN}", "b.yml": "intents: {go: ['to {city}']}"},
        {"a.yml": rasa("to [NYC](city)"), "b.yml": "nlu: [{synonym: New York, examples: '- NYC'}]"},
        {
            "a.yml": "type: intent\nname: go\nutterances: ['to [city]']",
            "b.yml": "type: entity\nname: city\nvalues: [Rome]",
        },
    ],
    ids=["domain", "rasa", "snips"],
)
def test_a_bots_files_named_one_by_one_read_as_their_folder_does(tmp_path, files):
    named = formats.read([write(tmp_path, name, text) for name, text in files.items()])
    assert named == formats.read(tmp_path) and named.domain.attributes["city"].values


def test_an_empty_folder_is_refused(tmp_path):
    with pytest.raises(EntendreError, match="holds no data"):
        formats.read(tmp_path)


def test_two_languages_name_both_files(tmp_path):
    paths = write(tmp_path, "a.jsonl", MASSIVE), write(tmp_path, "b.yml", DOMAIN)
    with pytest.raises(EntendreError, match=r"b\.yml: language is 'en' here, but 'fr' in .*a\.jsonl"):
        formats.read(paths)


def declaring(language=None, **attribute):
    return Corpus(domain=Domain(language=language, attributes={"city": Attribute(**attribute)}))


def test_declarations_add_up():
    first = declaring("en", values=[Entry("Rome")], open=True)
    second = declaring("en-GB", values=[Entry("Rome"), Entry("Oslo")], specifiers=["to"])
    both = declaring("en-GB", values=[Entry("Rome"), Entry("Oslo")], open=True, specifiers=["to"])
    assert merge([("a", first), ("b", second)]) == both


def test_contradicting_declarations_are_named():
    with pytest.raises(EntendreError, match=r"b: attributes\.city\.type is 'time' here, but 'date' in a"):
        merge([("a", declaring(type="date")), ("b", declaring(type="time"))])
