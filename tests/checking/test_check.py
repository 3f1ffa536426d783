import json

import pytest

from entendre.checking import Finding, Report, check
from entendre.checking.log import least_confident
from entendre.cli.console import show_lines
from entendre.domain import Attribute, Corpus, Domain, Entry
from entendre.errors import EntendreError
from entendre.formats.markup import parse_markup
from entendre.records import Record

THINGS = ["jazz", "rock", "blues", "opera", "folk", "soul", "pop", "funk"]


def bot(*more, **attributes):
    lines = [(f"{verb} some {thing} music", "play") for verb in ("play", "put on") for thing in THINGS]
    lines += [(f"{verb} the weather in town {n}", "weather") for verb in ("show", "tell me") for n in range(8)]
    records = [parse_markup(*line) for line in [*more, *lines]]
    for number, record in enumerate(records, 1):
        record.place = f"f:{number}"
    return Corpus(records=records, domain=Domain(language="en", attributes=attributes))


def places(report, kind):
    return [finding.place for finding in report.findings if finding.kind == kind]


def shown(report):
    return "\n".join(line for line, _ in report.lines())


def test_a_clean_bot_passes():
    report = check(bot(), folds=3, threshold=0.9, vectors="none")
    assert (report.findings, report.passed, report.folds) == ([], True, 3)
    assert json.loads(json.dumps(report.to_dict()))["cross_validation"]["turns"] == 32


def test_a_wrong_label_is_found_and_fails_a_strict_threshold():
    report = check(bot(("play some disco music", "weather")), folds=3, threshold=1, vectors="none")
    assert places(report, "mislabelled") == ["f:1"]
    assert not report.passed
    assert "Failed" in shown(report)


def test_an_example_that_cannot_be_learned_is_listed():
    report = check(bot(("play some jazz music", "weather")), folds=0, vectors="none")
    assert len(places(report, "misparsed")) == 1
    assert report.cross_validation is None


def test_a_labelled_span_that_has_no_value_is_listed():
    corpus = bot(("play it [loads of](count) times", "play"), count=Attribute(type="number", values=[Entry(1)]))
    assert places(check(corpus, folds=0, vectors="none"), "misparsed") == ["f:1"]


def test_matches_wanted_everywhere_are_not_errors():
    assert check(bot(number=Attribute(type="number", everywhere=True)), folds=0, vectors="none").findings == []


def test_a_threshold_is_not_passed_without_figures():
    corpus = Corpus(records=[Record(text="hi", intent="greet")], domain=Domain(language="en"))
    report = check(corpus, threshold=0.5, vectors="none")
    assert not report.passed
    assert "No cross-validation" in shown(report)


@pytest.mark.parametrize("options", [{"folds": 1}, {"threshold": 90}, {"threshold": 0.5, "folds": 0}])
def test_impossible_options_are_refused(options):
    with pytest.raises(EntendreError):
        check(bot(), **options)


def test_a_log_gives_its_distinct_least_confident_new_turns(tmp_path):
    turns = [("sure", 0.9), ("Hmm?", 0.3), ("hmm", 0.2), ("play some jazz music", 0.1), ("so-so", 0.5)]
    log = tmp_path / "log.jsonl"
    log.write_text("".join(json.dumps({"text": text, "confidence": p}) + "\n" for text, p in turns))
    found = least_confident(log, 2, bot().records)
    assert [(turn.text, turn.times, turn.place[-1]) for turn in found] == [("hmm", 2, "3"), ("so-so", 1, "5")]
    log.write_text('{"text": "a"}')
    with pytest.raises(EntendreError, match=r"jsonl:1: .*no confidence"):
        least_confident(log, 2, [])


def test_the_terminal_shows_users_text_as_text_on_one_line(capsys):
    finding = Finding("duplicate", "a/long/path/" * 20 + "nlu.yml:12", "[red]x[/red] \x1b[2J")
    show_lines(Report(examples=1, findings=[finding]).lines())
    assert f"  {finding.place}: [red]x[/red] \\x1b[2J\n" in capsys.readouterr().out
