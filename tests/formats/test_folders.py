import json

import pytest
from corpus_samples import MASSIVE, MEDIA, write

from entendre import EntendreError, formats
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.formats.merging import merge

DOMAIN = "format: 1\nlanguage: en\nattributes:\n  city: {values: [Rome]}\nintents:\n  go:\n    - declared\n"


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
