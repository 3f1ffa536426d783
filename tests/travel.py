"""A small synthetic travel corpus, shared by the tests of training and parsing."""

from functools import cache
from itertools import product

import entendre
from entendre.formats.markup import parse_markup

CITIES = ["Paris", "Lyon", "New York", "Saint-Étienne", "Oslo", "Villeneuve-d'Ascq", "Rome", "Cape Town"]
SENTENCES = {
    "fly": [
        "book a flight from [{0}](city/origin) to [{1}](city/destination)",
        "I want to fly to [{1}](city/destination) from [{0}](city/origin)",
        "any plane to [{1}](city/destination), please?",
        "I need a flight leaving from [{0}](city/origin)",
    ],
    "weather": ["what is the weather in [{0}](city)", "will it rain in [{1}](city)", "is [{0}](city) sunny"],
    "stay": ["find a hotel in [{0}](city)", "I need a room in [{1}](city) tonight", "book a hotel room"],
}


def examples():
    pairs = list(zip(CITIES, CITIES[3:] + CITIES[:3], strict=True))
    return [
        parse_markup(sentence.format(*pair), intent)
        for intent, sentences in SENTENCES.items()
        for sentence, pair in product(sentences, pairs[:5] if intent != "fly" else pairs)
    ]


@cache
def model():
    return entendre.train(examples(), vectors="none")


def meaning(result):
    return result.intent, [(one.mode, one.attribute, one.specifier, one.value) for one in result.segments]
